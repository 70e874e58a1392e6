"""The chosen method's body against another's, as one text with the differences marked."""

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from blocklens.core.base.wording import quoted
from blocklens.core.explain.comparison import Comparison
from blocklens.core.pipeline.analysis import Analysis
from blocklens.gui.layers.colours import GAINED, LOST, swatch
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.panels.marked_text import MarkedText
from blocklens.gui.panels.method_chooser import MethodChooser, method_title
from blocklens.gui.widgets.parts import Line, button, column, plain_label, row


class ComparePanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.rival = MethodChooser(inspection, "Method to compare with", lambda: inspection.rival, inspection.set_rival)
        self.swap = button("Swap", "Use the other method, and compare it with this one", inspection.swap_methods)
        self.next_dispute = button(
            "Next", "Go to the next text that only one method takes", self._show_next, icon="down"
        )
        self.own, self.other, self.remark = Line(), Line(), plain_label(dim=True)
        self.text = MarkedText(inspection, "Both bodies")
        keys = [
            row(QLabel(swatch(colour, sign)), line, wide=line)
            for sign, colour, line in (("■", GAINED, self.own), ("▨", LOST, self.other))
        ]
        top = row(QLabel("Against"), self.rival, self.swap, None, self.next_dispute)
        parts = column(self, top, *keys, self.remark, self.text)
        parts.setStretchFactor(self.text, 1)
        parts.setSpacing(2)
        inspection.comparison_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._inspection.set_comparing(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._inspection.set_comparing(False)

    def _refresh(self) -> None:
        scene = self._inspection.scene
        comparison = scene.comparison if scene else None
        change = comparison.change if comparison else None
        self.next_dispute.setEnabled(bool(change and len(change.gained["body"]) + len(change.lost["body"])))
        self.text.show_body(change.after if change is not None else None, change)
        self.text.setPlaceholderText("" if comparison else "Running both methods…" if scene else "No page is open.")
        self.remark.setText(_remark(comparison) if comparison else "")
        self.remark.setVisible(bool(self.remark.text()))
        if comparison is None:
            self.own.clear()
            self.other.clear()
        else:
            gained, lost = comparison.change.amounts
            self.own.setText(_figures(comparison, comparison.change.after, gained))
            self.other.setText(_figures(comparison, comparison.change.before, lost))

    def _show_next(self) -> None:
        scene = self._inspection.scene
        if scene and scene.comparison:
            change = scene.comparison.change
            self.text.show_next(np.union1d(change.gained["body"], change.lost["body"]))


def _figures(comparison: Comparison, result: Analysis, alone: int) -> str:
    time = f"{comparison.seconds[result.method] * 1000:,.0f} ms"
    return f"Only {method_title(result.method)}: {alone:,} of {len(result.body):,} characters · {time}"


def _remark(comparison: Comparison) -> str:
    own, other = comparison.change.after, comparison.change.before
    if other.error:
        return other.error
    sentences = []
    if other.title != own.title:
        sentences.append(
            f"The other method's title is {quoted(other.title, 40)}."
            if other.title
            else "The other method finds no title."
        )
    if other.outside and (missing := other.outside.unlocated):
        sentences.append(
            f"{sum(map(len, missing)):,} of its characters were not found on the page. Press Swap to see them."
        )
    return " ".join(sentences)
