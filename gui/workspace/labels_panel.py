"""The labels of the page on show, its score, and a button for each key."""

import re
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QScrollArea, QSizePolicy, QToolButton, QWidget

from blocklens.core.base.wording import counted, quoted
from blocklens.core.evaluation.scoring import score
from blocklens.core.workspace.entry import truth_of
from blocklens.core.workspace.labels import Field
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.actions import Actions
from blocklens.gui.widgets.parts import button, column, named, plain_label, row
from blocklens.gui.workspace.annotator import Annotator
from blocklens.gui.workspace.pick_text import PickText
from blocklens.gui.workspace.session import WorkspaceSession

_BUTTONS = {
    "inspect": [{"Label content": "Label content", "Label blocks": "Label blocks"}],
    "content": [
        {"Accept and go on": "Accept ⏎", "No main content": "No content", "Skip this page": "Skip"},
        {"Title": "Title", "Body": "Body", "Keyword": "Key", "Author": "Author", "Date": "Date", "No role": "✕"},
    ],
    "blocks": [
        {"Accept and go on": "Accept ⏎", "Merge blocks": "Merge", "Split block": "Split", "Skip this page": "Skip"}
    ],
}
_STATES = {
    "new": "The engine’s answer, not yet accepted.",
    "draft": "A draft, not yet accepted.",
    "accepted": "Accepted.",
    "no content": "Accepted as having no main content.",
    "skipped": "Skipped.",
    "blocks": "Only its blocks are accepted.",
}
_TYPED: tuple[Field, ...] = ("title", "keywords", "author", "date")


class LabelsPanel(QScrollArea):
    def __init__(self, inspection: Inspection, session: WorkspaceSession, annotator: Annotator) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Labels")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._inspection, self._session, self._annotator = inspection, session, annotator
        self.state, self.score, self.lost = plain_label(), plain_label(bold=True), plain_label()
        self.drop = button("Drop", "Drop the labels that are not on the page", annotator.drop_lost)
        self.pick = PickText(inspection, annotator)
        self.pick.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._bars = {mode: QWidget() for mode in _BUTTONS}
        self.fields = {name: named(QLineEdit(), f"Labelled {name}") for name in _TYPED}
        self.note = named(QLineEdit(), "Note")
        self._form = QFormLayout(verticalSpacing=1, horizontalSpacing=6)
        for name, field in self.fields.items():
            field.editingFinished.connect(partial(self._typed, name))
            self._form.addRow(name.capitalize(), field)
        self._form.addRow("Note", self.note)
        self.note.textEdited.connect(annotator.set_note)
        lost, content = row(self.lost, self.drop), QWidget()
        lost.setStretch(0, 1)
        parts = column(content, self.state, self.score, lost, *self._bars.values(), self.pick, self._form)
        parts.setSpacing(2)
        parts.setStretchFactor(self.pick, 100)
        parts.addStretch(1)
        self.setWidget(content)
        annotator.changed.connect(self._refresh)
        self._refresh()

    def add_buttons(self, actions: Actions) -> None:
        for mode, lines in _BUTTONS.items():
            rows = [row(*(_button_for(actions, name, text) for name, text in line.items())) for line in lines]
            column(self._bars[mode], *rows, margin=0).setSpacing(1)

    def _typed(self, name: Field) -> None:
        field = self.fields[name]
        if field.isModified():
            field.setModified(False)
            words = (word.strip() for word in re.split("[,，、;；]", field.text()))
            self._annotator.type_in(name, "\n".join(filter(None, words)) if name == "keywords" else field.text())

    def _refresh(self) -> None:
        annotator, entry, scene = self._annotator, self._session.entry, self._inspection.scene
        labels, mode, is_ready = annotator.labels, annotator.mode, annotator.is_ready
        for name, bar in self._bars.items():
            bar.setVisible(is_ready and name == mode)
        self.pick.setVisible(is_ready and mode != "inspect")
        for number, (name, field) in enumerate(self.fields.items()):
            self._form.setRowVisible(number, is_ready and mode != "blocks")
            field.setReadOnly(mode != "content")
            if not field.isModified():
                field.setText((labels.text(name) or "").replace("\n", ", " if name == "keywords" else " "))
                field.setCursorPosition(0)
        self._form.setRowVisible(self.note, is_ready)
        if self.note.text() != labels.note:
            self.note.setText(labels.note)
        lost = scene.labelling.placed.lost if scene and scene.labelling else []
        lost = [(name, text) for name, text in lost if (name == "block") == (mode == "blocks")]
        if lost:
            self.lost.setText(f"⚠ {counted(len(lost), 'passage')} not on the page: {quoted(lost[0][1], 40)}")
            self.lost.setToolTip("<br>".join(f"<b>{name}</b> {escape(quoted(text, 90))}" for name, text in lost[:15]))
        self.lost.setVisible(bool(lost))
        self.drop.setVisible(bool(lost) and mode != "inspect")
        self.score.setText(self._score_line())
        self.score.setVisible(bool(self.score.text()))
        if entry is None:
            self.state.setText("The page on show is not in the workspace. Workspace > Add this page puts it there.")
        elif mode == "blocks" and not entry.problem:
            self.state.setText(
                _STATES["accepted" if labels.blocks_accepted else "draft" if entry.labels.blocks else "new"]
            )
        else:
            self.state.setText(
                entry.problem
                or ("Not labelled." if not labels.fields and entry.status == "new" else _STATES[entry.status])
            )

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


def _button_for(actions: Actions, name: str, text: str) -> QToolButton:
    action, widget = actions[name], named(QToolButton(), name)
    action.setIconText(text)
    action.setToolTip(f"{name} ({action.shortcut().toString()})" if action.shortcut().toString() else name)
    widget.setDefaultAction(action)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return widget
