"""The labels of the page on show, its score, and a button for each key."""

import re
from dataclasses import replace
from functools import partial
from html import escape
from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QLineEdit, QScrollArea, QSizePolicy, QToolButton, QWidget

from blocklens.core.base.wording import counted, quoted
from blocklens.core.evaluation.scoring import score
from blocklens.core.workspace.entry import PageStatus, truth_of
from blocklens.core.workspace.labels import Field
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Mode
from blocklens.gui.widgets.parts import button, column, named, plain_label, row
from blocklens.gui.workspace.annotator import Annotator
from blocklens.gui.workspace.label_menu import LabelMenu
from blocklens.gui.workspace.pick_text import PickText
from blocklens.gui.workspace.session import WorkspaceSession

_STATES = {
    PageStatus.NEW: "The engine’s answer, not yet accepted.",
    PageStatus.DRAFT: "A draft, not yet accepted.",
    PageStatus.ACCEPTED: "Accepted.",
    PageStatus.NO_CONTENT: "Accepted as having no main content.",
    PageStatus.SKIPPED: "Skipped.",
    PageStatus.ONLY_BLOCKS: "Only its blocks are accepted.",
}
_ROLE_BUTTONS: dict[Field | None, str] = {
    "title": "Title",
    "body": "Body",
    "keywords": "Key",
    "author": "Author",
    "date": "Date",
    None: "✕",
}
_TYPED: tuple[Field, ...] = ("title", "keywords", "author", "date")


class LabelsPanel(QScrollArea):
    typing_finished = Signal()
    """Enter was pressed in a field, and the keys should be for labelling again."""

    def __init__(self, inspection: Inspection, session: WorkspaceSession, annotator: Annotator) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Labels")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._inspection, self._session, self._annotator = inspection, session, annotator
        self.state, self.score, self.lost = plain_label(), plain_label(bold=True), plain_label()
        self.warning = plain_label(bold=True)
        self.drop = button("Drop", "Drop the labels that are not on the page", annotator.drop_lost)
        self.pick = PickText(inspection, annotator)
        self.pick.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._bars: dict[Mode, QWidget] = {mode: QWidget() for mode in get_args(Mode)}
        self.fields = {name: named(QLineEdit(), f"Labelled {name}") for name in _TYPED}
        self.note = named(QLineEdit(), "Note")
        self._form = QFormLayout(verticalSpacing=1, horizontalSpacing=6)
        for name, field in self.fields.items():
            field.textEdited.connect(partial(self._save_typed, name))
            self._form.addRow(name.capitalize(), field)
        self._form.addRow("Note", self.note)
        for field in (*self.fields.values(), self.note):
            field.returnPressed.connect(self.typing_finished)
        self.note.textEdited.connect(annotator.set_note)
        lost, content = row(self.lost, self.drop), QWidget()
        lost.setStretch(0, 1)
        parts = column(content, self.state, self.warning, self.score, lost, *self._bars.values(), self.pick, self._form)
        parts.setSpacing(2)
        parts.setStretchFactor(self.pick, 100)
        parts.addStretch(1)
        self.setWidget(content)
        annotator.changed.connect(self._refresh)
        self._refresh()

    def add_buttons(self, menu: LabelMenu) -> None:
        accept, skip = (menu.accept, "Accept ⏎"), (menu.skip, "Skip")
        buttons: dict[Mode, list[list[tuple[QAction, str]]]] = {
            "inspect": [[(menu.label_content, "Label content"), (menu.label_blocks, "Label blocks")]],
            "content": [
                [accept, (menu.no_content, "No content"), skip],
                [(menu.roles[role], text) for role, text in _ROLE_BUTTONS.items()],
            ],
            "blocks": [[accept, (menu.merge, "Merge"), (menu.split, "Split"), skip]],
        }
        for mode, lines in buttons.items():
            rows = [row(*(_button_for(action, text) for action, text in line)) for line in lines]
            column(self._bars[mode], *rows, margin=0).setSpacing(1)

    def _save_typed(self, name: Field, text: str) -> None:
        self._annotator.type_in(name, _as_label(name, text))

    def _refresh(self) -> None:
        annotator = self._annotator
        for mode, bar in self._bars.items():
            bar.setVisible(annotator.is_ready and mode == annotator.mode)
        self.pick.setVisible(annotator.is_labelling)
        self._refresh_fields()
        self._refresh_lost()
        self.state.setText(self._state_line())
        self.warning.setText(f"⚠ {annotator.warning}")
        self.warning.setVisible(bool(annotator.warning))
        self.score.setText(self._score_line())
        self.score.setVisible(bool(self.score.text()))

    def _refresh_fields(self) -> None:
        """A field that already says what is saved is left alone, since the user may be typing in it."""
        labels, mode, is_ready = self._annotator.labels, self._annotator.mode, self._annotator.is_ready
        for name, field in self.fields.items():
            self._form.setRowVisible(field, is_ready and mode != "blocks")
            field.setReadOnly(mode != "content")
            label = labels.text(name) or ""
            shown = label.replace("\n", ", " if name == "keywords" else " ")
            if field.text() != shown and _as_label(name, field.text()) != label:
                field.setText(shown)
                field.setCursorPosition(0)
        self._form.setRowVisible(self.note, is_ready)
        if self.note.text() != labels.note:
            self.note.setText(labels.note)

    def _refresh_lost(self) -> None:
        scene = self._inspection.scene
        lost: list[tuple[str, str]] = []
        if scene and scene.labelling and self._annotator.mode == "blocks":
            lost += [("block", text) for text in scene.labelling.placed.lost_from_blocks]
        elif scene and scene.labelling:
            lost += scene.labelling.placed.lost
        if lost:
            self.lost.setText(f"⚠ {counted(len(lost), 'passage')} not on the page: {quoted(lost[0][1], 40)}")
            self.lost.setToolTip("<br>".join(f"<b>{name}</b> {escape(quoted(text, 90))}" for name, text in lost[:15]))
        self.lost.setVisible(bool(lost))
        self.drop.setVisible(bool(lost) and self._annotator.is_labelling)

    def _state_line(self) -> str:
        entry = self._session.entry
        if entry is None:
            return "The page on show is not in the workspace. Workspace > Add this page puts it there."
        if entry.problem:
            return entry.problem
        if self._annotator.mode == "blocks" and entry.status != PageStatus.SKIPPED:
            if not entry.labels.blocks:
                return _STATES[PageStatus.NEW]
            return _STATES[PageStatus.ACCEPTED if entry.labels.blocks_accepted else PageStatus.DRAFT]
        if entry.status == PageStatus.NEW and not self._annotator.labels.fields:
            return "Not labelled."
        return _STATES[entry.status]

    def _score_line(self) -> str:
        """A draft is scored too, for the user's sake. It counts in no figure of the workspace."""
        scene, entry = self._inspection.scene, self._session.entry
        if not (scene and entry and self._annotator.is_ready):
            return ""
        truth = truth_of(replace(entry.labels, status="accepted", blocks_accepted=True), entry.by_words)
        if truth.segments and (self._annotator.mode == "blocks" or truth.body is None):
            found = score(replace(truth, body=None), segments=[leaf.text for leaf in scene.tree.leaves(scene.pdoc)])
            return f"Blocks: F1 {found.segments:.3f}"
        if truth.body is None or self._annotator.mode == "blocks":
            return ""
        found = score(replace(truth, segments=None), body=scene.result.body)
        figures = {"P": found.precision, "R": found.recall, "F1": found.body}
        return "Body: " + "   ".join(f"{name} {'–' if one is None else f'{one:.3f}'}" for name, one in figures.items())


def _as_label(name: Field, typed: str) -> str:
    if name != "keywords":
        return typed.strip()
    keywords = (word.strip() for word in re.split("[,，、;；]", typed))
    return "\n".join(filter(None, keywords))


def _button_for(action: QAction, text: str) -> QToolButton:
    name = action.text().replace("&", "")
    widget = named(QToolButton(), name)
    action.setIconText(text)
    action.setToolTip(f"{name} ({action.shortcut().toString()})" if action.shortcut().toString() else name)
    widget.setDefaultAction(action)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return widget
