"""The pick's text. Selecting some of it picks those characters alone."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from blocklens.core.page.alignment import Mark
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.workspace.annotator import Annotator


class PickText(QPlainTextEdit):
    def __init__(self, inspection: Inspection, annotator: Annotator) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("The pick's text")
        self.setPlaceholderText("Click or drag on the page. To pick part of a paragraph, then select it here.")
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 12)
        self._inspection, self._annotator = inspection, annotator
        self._starts: dict[Mark, int] = {}
        self._text = ""
        annotator.changed.connect(self._refresh)
        self.selectionChanged.connect(self._pick_selection)

    def _refresh(self) -> None:
        scene, marks = self._inspection.scene, self._annotator.marks
        if marks == list(self._starts):
            return
        self._starts, parts, length = {}, [], 0
        for before, mark in zip([None, *marks], marks, strict=False):
            assert scene is not None
            flow = scene.result.page.flow
            parts += [flow.gap_between(before.node, mark.node) if before else "", flow.pieces[mark.node]]
            self._starts[mark] = length + len(parts[-2])
            length = self._starts[mark] + len(parts[-1])
        self._text = "".join(parts)
        self.setPlainText(self._text)

    def _pick_selection(self) -> None:
        cursor: QTextCursor = self.textCursor()
        # Qt counts in UTF-16.
        units = self._text.encode("utf-16-le", "replace")
        ends = cursor.selectionStart(), cursor.selectionEnd()
        start, stop = (len(units[: 2 * end].decode("utf-16-le", "replace")) for end in ends)
        marks = [Mark(one.node, max(start - at, 0), min(stop - at, one.stop)) for one, at in self._starts.items()]
        self._annotator.pick_part([mark for mark in marks if mark.stop > mark.start])
