"""The pick's text. The next role goes to the words that are selected in it, where some are."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from blocklens.core.base.wording import counted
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
        self.selectionChanged.connect(self._hand_over_selection)

    def _refresh(self) -> None:
        marks = self._annotator.picked
        if marks != list(self._starts):
            self._show(marks)
        elif self.textCursor().hasSelection() and not self._annotator.has_selected_words:
            # The same text has been picked anew, and a role would now be for all of it.
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def _show(self, marks: list[Mark]) -> None:
        self._starts, text, last = {}, "", None
        if scene := self._inspection.scene:
            flow = scene.result.page.flow
            for mark in marks:
                if not mark.stop:
                    self._starts[mark] = len(text)
                    continue
                if last:
                    text += flow.gap_between(last.node, mark.node)
                self._starts[mark] = len(text)
                text += flow.pieces[mark.node]
                last = mark
        # Qt would make one character of CR and LF, and so shift all that follows.
        self._text = text.replace("\r", " ")
        self.setPlainText(self._text or (counted(len(marks), "picture") if marks else ""))

    def _hand_over_selection(self) -> None:
        cursor = self.textCursor()
        if not cursor.hasSelection():
            self._annotator.select_words(None)
            return
        start, stop = self._characters_before(cursor.selectionStart()), self._characters_before(cursor.selectionEnd())
        marks = [Mark(one.node, max(start - at, 0), min(stop - at, one.stop)) for one, at in self._starts.items()]
        self._annotator.select_words([mark for mark in marks if mark.stop > mark.start])

    def _characters_before(self, position: int) -> int:
        """Qt counts in units of UTF-16."""
        return len(self._text.encode("utf-16-le", "replace")[: 2 * position].decode("utf-16-le", "replace"))
