"""Every method's result side by side, with its time, and the text that they disagree on marked."""

from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from blocklens.core.base.wording import quoted
from blocklens.core.methods import METHODS
from blocklens.gui.layers.colours import YELLOW
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.navigation import at_node
from blocklens.gui.panels.marked_text import Highlight, MarkedText
from blocklens.gui.widgets.parts import button, column, plain_label, row


class ComparePanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self._visited = -1
        self.summary = plain_label()
        self.next_dispute = button("Next dispute", "Go to the next text in dispute", self._show_next)
        self.headings = {name: plain_label(name) for name in METHODS}
        self.bodies = {name: MarkedText(inspection, f"Body by {name}") for name in METHODS}
        self.use_buttons = {name: button("Use", f"Use {name}", partial(self._use, name), flat=True) for name in METHODS}
        sides = row()
        self._sides = {name: QWidget() for name in METHODS}
        for name, side in self._sides.items():
            heading = row(self.headings[name], self.use_buttons[name])
            heading.setStretch(0, 1)
            column(side, heading, self.bodies[name], margin=0).setStretch(1, 1)
            sides.addWidget(side, 1)
        top = row(self.summary, self.next_dispute)
        top.setStretch(0, 1)
        column(self, top, sides).setStretch(1, 1)
        inspection.comparison_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._inspection.set_comparing(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._inspection.set_comparing(False)

    def _use(self, name: str) -> None:
        self._inspection.change(self._inspection.settings.updated(method=name))

    def _refresh(self) -> None:
        scene = self._inspection.scene
        comparison = scene.comparison if scene else None
        self.next_dispute.setEnabled(bool(comparison and comparison.disputed))
        if scene is None or comparison is None:
            self.summary.setText("Running every method…" if scene else "Open a page to compare the methods on it.")
            for name, body in self.bodies.items():
                self.headings[name].setText(name)
                body.show_nodes(None, [], {})
            return
        flow = scene.result.page.flow
        disputed = int(flow.lengths[list(comparison.disputed)].sum())
        self.summary.setText(f"The methods disagree on {disputed:,} characters." if disputed else "The bodies agree.")
        marks = dict.fromkeys(comparison.disputed, Highlight(YELLOW))
        for name, side in self._sides.items():
            side.setVisible(name in comparison.results)
        for name, result in comparison.results.items():
            if name not in METHODS:
                continue
            figures = f"{len(result.body):,} characters, {comparison.seconds[name] * 1000:,.0f} ms"
            title = quoted(result.title, 24) if result.title else "no title"
            self.headings[name].setText(f"{name}: {figures}\n{title}, {len(result.keywords)} keywords")
            self.use_buttons[name].setEnabled(name != self._inspection.settings.method)
            self.bodies[name].show_nodes(flow, result.findings["body"].nodes.tolist(), marks)

    def _show_next(self) -> None:
        scene = self._inspection.scene
        if scene and scene.comparison and scene.comparison.disputed:
            starts = scene.result.page.flow.run_starts(scene.comparison.disputed)
            self._visited = next((node for node in starts if node > self._visited), starts[0])
            for body in self.bodies.values():
                body.scroll_to(self._visited)
            self._inspection.select(at_node(scene, self._visited), reveal=True)
