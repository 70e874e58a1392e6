"""The labels of the page on show, its score, and a button for each key."""

import re
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QProgressBar,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QWidget,
)

from blocklens.core.base.trace import Role
from blocklens.core.base.wording import counted, quoted
from blocklens.core.evaluation.block_errors import block_errors
from blocklens.core.evaluation.scoring import score
from blocklens.core.fields import Field, short_fields
from blocklens.core.fields.types import ITEMS
from blocklens.core.workspace.entry import truth_of
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Mode
from blocklens.gui.widgets.parts import button, column, named, plain_label, row
from blocklens.gui.workspace.annotator import LABELLING, Annotator
from blocklens.gui.workspace.key_button import KeyButton
from blocklens.gui.workspace.label_menu import LabelMenu
from blocklens.gui.workspace.label_state import state_line
from blocklens.gui.workspace.pick_text import PickText
from blocklens.gui.workspace.session import WorkspaceSession
from blocklens.gui.workspace.settle_box import SettleBox

# An item of a user's list may have commas in it.
_BETWEEN_ITEMS = " | "
_MODES: dict[Mode, str] = {"content": "Content", "blocks": "Blocks", "settle": "Settle"}


class LabelsPanel(QScrollArea):
    typing_finished = Signal()
    """Enter was pressed in a field, and the keys should be for labelling again."""

    def __init__(self, inspection: Inspection, session: WorkspaceSession, annotator: Annotator) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Labels")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._inspection, self._session, self._annotator = inspection, session, annotator
        self.modes, self.progress = named(QTabBar(), "What to label"), named(QProgressBar(), "Pages labelled")
        for title in _MODES.values():
            self.modes.addTab(title)
        self.modes.setUsesScrollButtons(False)
        self.modes.currentChanged.connect(lambda index: annotator.set_mode(list(_MODES)[index]))
        self.progress.setFixedHeight(self.fontMetrics().lineSpacing() + 2)
        self.state, self.score, self.lost = plain_label(), plain_label(dim=True), plain_label()
        self.asked, self.warning = plain_label(bold=True), plain_label(bold=True)
        self.drop = button("Drop", "Drop the labels that are not on the page", annotator.drop_lost)
        self.pick = PickText(inspection, annotator)
        self.pick.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._users_buttons, self._with_buttons = QGridLayout(), list[Field]()
        self._bars = {mode: QWidget() for mode in _MODES}
        self.fields: dict[Role, QLineEdit] = {}
        self.note = named(QLineEdit(), "Note")
        self._form = QFormLayout(verticalSpacing=1, horizontalSpacing=6)
        self._form.addRow("Note", self.note)
        self.note.returnPressed.connect(self.typing_finished)
        self.note.textEdited.connect(annotator.set_note)
        self._invitation, self.openers, content = QWidget(), row(), QWidget()
        column(self._invitation, self.openers, margin=0)
        top, lost = row(self.modes, self.progress, wide=self.progress), row(self.lost, self.drop, wide=self.lost)
        # The fields come before the buttons, since Enter accepts what they hold.
        lines = top, self.state, self._invitation, self.asked, self.warning, self._form, self.score, lost
        parts = column(content, *lines, *self._bars.values(), self.pick)
        parts.setContentsMargins(8, 0, 8, 4)
        parts.setSpacing(3)
        parts.setStretchFactor(self.pick, 100)
        parts.addStretch(1)
        for field in short_fields():
            self._add_field(field)
        self.setWidget(content)
        annotator.changed.connect(self._refresh)
        self._refresh()

    def add_buttons(self, menu: LabelMenu) -> None:
        accept, skip = (menu.accept, "Accept"), (menu.skip, "Skip")
        sizes = [(menu.widen, "Wider"), (menu.narrow, "Narrower")]
        roles = [(action, action.text().replace("&", "")) for action in menu.roles.values()]
        buttons: dict[Mode, list[list[tuple[QAction, str]]]] = {
            "content": [
                [accept, (menu.no_content, "No content"), skip],
                *(roles[start : start + 3] for start in range(0, len(roles), 3)),
                [*sizes, (menu.all_alike, "All like this")],
            ],
            "blocks": [
                [accept, skip],
                [(menu.accept_in_turn, "Accept, with the content in turn")],
                [(menu.merge, "Merge"), (menu.split, "Split")],
                sizes,
            ],
        }
        for mode, lines in buttons.items():
            rows = [row(*(KeyButton(action, text, action is menu.accept) for action, text in line)) for line in lines]
            own = [self._users_buttons] if mode == "content" else []
            column(self._bars[mode], *rows[:-1], *own, rows[-1], margin=0).setSpacing(3)
        self.settling = SettleBox(menu.settler, menu.sides)
        moves = (menu.previous, "Previous"), (menu.next, "Next"), (menu.split, "Split")
        keys = row(*(KeyButton(action, text) for action, text in moves))
        column(self._bars["settle"], self.settling, keys, KeyButton(menu.accept, "Accept", True), margin=0)
        self._annotator.changed.connect(partial(self._refresh_users_buttons, menu))

    def _refresh_users_buttons(self, menu: LabelMenu) -> None:
        fields = [field for field in self._annotator.fields.values() if field.is_users]
        if fields == self._with_buttons:
            return
        self._with_buttons = fields
        while (item := self._users_buttons.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        for number, field in enumerate(fields):
            self._users_buttons.addWidget(KeyButton(menu.users_role(field), field.title, False), *divmod(number, 3))

    def _add_field(self, field: Field) -> None:
        line = self.fields[field.name] = named(QLineEdit(), f"Labelled {field.noun}")
        line.textEdited.connect(partial(self._save_typed, field.name))
        line.returnPressed.connect(self.typing_finished)
        self._form.insertRow(self._form.rowCount() - 1, field.title, line)

    def _save_typed(self, name: Role, text: str) -> None:
        self._annotator.type_in(name, _as_label(self._annotator.fields[name], text))

    def _refresh(self) -> None:
        annotator = self._annotator
        for mode, bar in self._bars.items():
            bar.setVisible(annotator.is_ready and mode == annotator.mode)
        self.pick.setVisible(annotator.is_ready and annotator.mode in LABELLING)
        self._refresh_progress()
        self._refresh_fields()
        self._refresh_lost()
        self.state.setText(state_line(self._session, annotator))
        self.asked.setText(
            f"Click the {annotator.asked.noun}, or press Space if there is none." if annotator.asked else ""
        )
        self.asked.setVisible(annotator.asked is not None)
        self.warning.setText(f"⚠ {annotator.warning}")
        self.warning.setVisible(bool(annotator.warning))
        self.score.setText(self._score_line())
        self.score.setVisible(bool(self.score.text()))

    def _refresh_progress(self) -> None:
        entries, mode = self._session.entries.values(), self._annotator.mode
        done = sum(one.labels.blocks_accepted if mode == "blocks" else not one.needs_labels for one in entries)
        text = f"{done:,} of {counted(len(entries), 'page')} done"
        if mode == "settle":
            done = sum(not one.disputed for one in entries)
            text = f"{len(entries) - done:,} in dispute"
        self.progress.setRange(0, max(len(entries), 1))
        self.progress.setValue(done)
        self.progress.setFormat(text)
        with QSignalBlocker(self.modes):
            self.modes.setTabVisible(2, mode == "settle" or self._session.has_several_annotators)
            self.modes.setCurrentIndex(list(_MODES).index(mode) if mode in _MODES else 0)
            self.modes.setTabEnabled(1, self._annotator.can_label_blocks)
        self.modes.setTabToolTip(1, "" if self._annotator.can_label_blocks else "With no browser there are no blocks.")
        for widget in (self.modes, self.progress):
            widget.setVisible(self._session.workspace is not None)
        self._invitation.setVisible(not self._annotator.is_ready and self._session.entry is None)

    def _refresh_fields(self) -> None:
        """A field that already says what is saved is left alone, since the user may be typing in it."""
        labels, mode, is_ready = self._annotator.labels, self._annotator.mode, self._annotator.is_ready
        fields = self._annotator.fields
        for field in short_fields(fields):
            if field.name not in self.fields:
                self._add_field(field)
        for name, line in self.fields.items():
            self._form.setRowVisible(line, is_ready and mode in ("inspect", "content") and name in fields)
            line.setReadOnly(mode != "content")
            if name in fields:
                _show_label(line, fields[name], labels.text(name) or "")
        self._form.setRowVisible(self.note, is_ready and mode != "settle")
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

    def _score_line(self) -> str:
        """A draft is scored too, for the user's sake. It counts in no figure of the workspace."""
        scene, entry = self._inspection.scene, self._session.entry
        if not (scene and entry and self._annotator.is_ready) or scene.is_blind or self._annotator.mode == "settle":
            return ""
        labels = entry.labels if self._annotator.is_labelling else entry.agreed
        truth = truth_of(replace(labels, status="accepted", blocks_accepted=True), entry.by_words)
        if truth.segments and scene.is_rendered and (self._annotator.mode == "blocks" or truth.body is None):
            leaves = scene.tree.leaves(scene.pdoc)
            errors = block_errors(scene.labelling.placed.blocks, leaves) if scene.labelling else ""
            return f"Blocks: F1 {score(truth, {}, [leaf.text for leaf in leaves]).segments:.3f}. {errors}"
        if truth.body is None or self._annotator.mode == "blocks":
            return ""
        found = score(replace(truth, segments=None), scene.result.values)
        figures = {"P": found.precision, "R": found.recall, "F1": found.body}
        return "The engine’s body: " + "   ".join(
            f"{name} {'–' if one is None else f'{one:.3f}'}" for name, one in figures.items()
        )


def _show_label(line: QLineEdit, field: Field, label: str) -> None:
    between = _BETWEEN_ITEMS if field.type is ITEMS else ", " if field.type.is_list else " "
    shown = label.replace("\n", between)
    if line.text() != shown and _as_label(field, line.text()) != label:
        line.setText(shown)
        line.setCursorPosition(0)


def _as_label(field: Field, typed: str) -> str:
    if not field.type.is_list:
        return typed.strip()
    items = typed.split(_BETWEEN_ITEMS.strip()) if field.type is ITEMS else re.split("[,，、;；]", typed)
    return "\n".join(filter(None, map(str.strip, items)))
