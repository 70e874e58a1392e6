"""The result, ready to copy, with what the last change gained and lost."""

from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from blocklens.core.base.trace import Role
from blocklens.core.base.wording import quoted
from blocklens.core.explain.comparison import Change
from blocklens.core.pipeline.analysis import Analysis
from blocklens.gui.layers.colours import ROLES, SKY, VERMILION
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.navigation import at_node
from blocklens.gui.panels.marked_text import Highlight, MarkedText
from blocklens.gui.widgets.parts import button, column, plain_label, row

_LONGEST_SHOWN = 90


def text_of(result: Analysis, role: Role) -> str:
    return {"title": result.title, "body": result.body, "keywords": ", ".join(result.keywords)}[role]


class ResultPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self._visited = -1
        self.fields: dict[Role, QLabel] = {
            "title": plain_label(bold=True),
            "keywords": plain_label(),
            "body": plain_label(),
        }
        self.copy_buttons = {
            role: button("Copy", f"Copy the {role}", partial(self.copy, role), flat=True) for role in self.fields
        }
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        for line, (role, field) in enumerate(self.fields.items()):
            field.setAccessibleName(role.capitalize())
            field.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            grid.addWidget(QLabel(f'<span style="color:{ROLES[role].name()}">■</span> {role.capitalize()}'), line, 0)
            grid.addWidget(field, line, 1)
            grid.addWidget(self.copy_buttons[role], line, 2)
        self.byline = plain_label(dim=True)
        self.byline.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.summary = plain_label()
        self.next_change = button("Show", "Go to the next change", self._show_next_change, flat=True)
        self.body = MarkedText(inspection, "Body text")
        changes = row(self.summary, self.next_change)
        changes.setStretch(0, 1)
        column(self, grid, self.byline, self.body, changes).setStretch(2, 1)
        inspection.result_changed.connect(self._refresh)
        inspection.layers_changed.connect(self._refresh)
        self._refresh()

    def copy(self, role: Role) -> None:
        if scene := self._inspection.scene:
            QGuiApplication.clipboard().setText(text_of(scene.result, role))
            self._inspection.status_message.emit(f"Copied the {role}.")

    def _refresh(self) -> None:
        scene = self._inspection.scene
        change = scene.change if scene and "changes" in self._inspection.layers else None
        for role, field in self.fields.items():
            text = text_of(scene.result, role) if scene else ""
            self.copy_buttons[role].setEnabled(bool(text))
            if role == "body" and scene and text:
                confidence = scene.result.confidence
                text = f"{len(text):,} characters" + ("" if confidence is None else f", {confidence:.0%} sure")
            elif scene and role != "body":
                field.setToolTip(_origin(scene.result, role))
            field.setAccessibleDescription(text)
            text = text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
            field.setText(text or ("None found" if scene else ""))
        facts = {"author": scene.result.author, "date": scene.result.date} if scene else {}
        self.byline.setText(" · ".join(value[:_LONGEST_SHOWN] for value in facts.values() if value))
        self.byline.setToolTip(
            "<br>".join(_origin(scene.result, name) for name in facts if facts[name]) if scene else ""
        )
        self.byline.setVisible(any(facts.values()))
        self.summary.setText("" if change is None else _summary(change))
        self.summary.setVisible(change is not None)
        self.next_change.setVisible(bool(change))
        self.body.setPlaceholderText("No body was found. The Why panel says why." if scene else "No page is open.")
        if scene is None:
            self.body.show_nodes(None, [], {})
            return
        nodes = scene.result.findings["body"].nodes
        marks: dict[int, Highlight] = {}
        if change:
            nodes = np.union1d(nodes, change.lost["body"])
            marks |= dict.fromkeys(change.gained["body"].tolist(), Highlight(SKY))
            marks |= dict.fromkeys(change.lost["body"].tolist(), Highlight(VERMILION, is_struck=True))
        self.body.show_nodes(scene.result.page.flow, nodes.tolist(), marks)

    def _show_next_change(self) -> None:
        scene = self._inspection.scene
        if scene and scene.change:
            starts = scene.result.page.flow.run_starts(
                np.concatenate([*scene.change.gained.values(), *scene.change.lost.values()])
            )
            self._visited = next((node for node in starts if node > self._visited), starts[0])
            self.body.scroll_to(self._visited)
            self._inspection.select(at_node(scene, self._visited), reveal=True)


def _origin(result: Analysis, field: str) -> str:
    """A tooltip is rich text, and a meta tag's name is the page's to choose."""
    origins = escape(", ".join(result.origins[field]))
    return f"<span>{field.capitalize()} from {origins}</span>" if origins else ""


def _summary(change: Change) -> str:
    lengths = change.after.page.flow.lengths
    gained, lost = (int(lengths[nodes["body"]].sum()) for nodes in (change.gained, change.lost))
    parts = [f"Body: +{gained:,} −{lost:,} characters."] if gained or lost else []
    verbs: dict[Role, str] = {"title": "Title was", "keywords": "Keywords were"}
    for role, verb in verbs.items():
        before = text_of(change.before, role)
        if before != text_of(change.after, role):
            parts.append(f"{verb} {quoted(before) if before else 'not found'}.")
    return " ".join(parts) or "The last change left the result as it was."
