"""A body as plain text, with some of it marked. A click on a passage selects it on the page."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QColor, QMouseEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from blocklens.core.base.nodes import Nodes
from blocklens.core.explain.comparison import Change
from blocklens.core.page.flow import Flow
from blocklens.core.pipeline.analysis import Analysis
from blocklens.gui.layers.colours import GAINED, LOST, faded
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.navigation import at_node


class Highlight(NamedTuple):
    """Text that is struck out is shown, but is never copied."""

    background: QColor
    is_struck: bool = False


class MarkedText(QTextEdit):
    def __init__(self, inspection: Inspection, name: str) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setAccessibleName(name)
        self._inspection = inspection
        self._shown: tuple[Flow | None, list[int], Mapping[int, Highlight], list[str]] | None = None
        self._visited = -1
        self._nodes: list[int] = []
        self._starts: list[int] = []
        self._struck: list[tuple[int, int]] = []

    def show_body(self, result: Analysis | None, change: Change | None) -> None:
        """What the change has lost is struck out. Text that is nowhere on the page comes first."""
        if result is None:
            self._show_nodes(None, [], {}, [])
            return
        nodes, marks = result.findings["body"].nodes, dict[int, Highlight]()
        if change:
            nodes = np.union1d(nodes, change.lost["body"])
            marks |= dict.fromkeys(change.gained["body"].tolist(), Highlight(GAINED))
            marks |= dict.fromkeys(change.lost["body"].tolist(), Highlight(LOST, is_struck=True))
        self._show_nodes(result.page.flow, nodes.tolist(), marks, result.unlocated)

    def _show_nodes(
        self, flow: Flow | None, nodes: list[int], marks: Mapping[int, Highlight], unlocated: list[str]
    ) -> None:
        if (flow, nodes, marks, unlocated) == self._shown:
            return
        same_page = self._shown is not None and self._shown[0] is flow
        position = self.verticalScrollBar().value() if same_page else 0
        self._shown = flow, nodes, marks, unlocated
        self._nodes = [node for node in nodes if flow and flow.pieces[node]]
        self._starts, self._struck = [], []
        self.clear()
        if flow is None:
            return
        cursor, spacing = QTextCursor(self.document()), QTextBlockFormat()
        cursor.beginEditBlock()
        spacing.setBottomMargin(5)
        cursor.setBlockFormat(spacing)
        italic = QTextCharFormat()
        italic.setFontItalic(True)
        cursor.insertText("".join(f"{text}\n" for text in unlocated), italic)
        last = -1
        for mark, run in groupby(self._nodes, marks.get):
            start = at = cursor.position()
            parts = []
            for node in run:
                parts.append((flow.gap_between(last, node) if last >= 0 else "") + flow.pieces[node])
                self._starts.append(at)
                # Qt counts in UTF-16.
                at += len(parts[-1].encode("utf-16-le", "replace")) // 2
                last = node
            cursor.insertText("".join(parts), _format(mark))
            if mark and mark.is_struck:
                self._struck.append((start, cursor.position()))
        cursor.endEditBlock()
        if position:
            # Until the text is laid out, the scroll bar is too short to go back to where it was.
            self.document().documentLayout().documentSize()
            self.verticalScrollBar().setValue(position)

    def show_next(self, nodes: Nodes) -> None:
        """Go to the next run of these texts, here and on the page. After the last comes the first."""
        scene = self._inspection.scene
        if scene and (starts := scene.result.page.flow.run_starts(nodes)):
            self._visited = next((node for node in starts if node > self._visited), starts[0])
            self._scroll_to(self._visited)
            self._inspection.select(at_node(scene, self._visited), reveal=True)

    def _scroll_to(self, node: int) -> None:
        if self._nodes:
            cursor = QTextCursor(self.document())
            cursor.setPosition(self._starts[max(bisect_right(self._nodes, node) - 1, 0)])
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + self.cursorRect(cursor).top() - self.viewport().height() // 4)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        scene = self._inspection.scene
        is_click = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if scene and self._nodes and is_click:
            at = bisect_right(self._starts, max(self.textCursor().position() - 1, 0)) - 1
            self._inspection.select(at_node(scene, self._nodes[max(at, 0)]), reveal=True)

    def createMimeDataFromSelection(self) -> QMimeData:
        cursor, parts = self.textCursor(), []
        at, end = cursor.selectionStart(), cursor.selectionEnd()
        for start, stop in [*self._struck, (end, end)]:
            if min(start, end) > at:
                cursor.setPosition(at)
                cursor.setPosition(min(start, end), QTextCursor.MoveMode.KeepAnchor)
                parts.append(cursor.selection().toPlainText())
            at = max(at, stop)
        data = QMimeData()
        data.setText("".join(parts).lstrip("\n"))
        return data


def _format(mark: Highlight | None) -> QTextCharFormat:
    form = QTextCharFormat()
    if mark:
        form.setBackground(faded(mark.background, 0.35))
        form.setFontStrikeOut(mark.is_struck)
    return form
