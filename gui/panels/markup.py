"""The page's markup as a tree, linked both ways with the page. The groups and the chosen text are marked."""

from PySide6.QtCore import QEvent, QModelIndex, QRect, QSize
from PySide6.QtGui import QBrush, QPainter, QShowEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from blocklens.gui.layers.colours import POINTED, colour_of, faded
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.markup import Index, Marks, Markup
from blocklens.gui.models.navigation import at_element
from blocklens.gui.models.scene import Scene

_INDENT = 10
# The tree scrolls sideways to keep a chosen row from starting further right than this.
_DEEPEST_START = 120
_ROW_WIDTH = 600


class _MarkedRows(QStyledItemDelegate):
    """A row that a field took whole is tinted, and one that holds some of a field has a bar in its colour."""

    marks: Marks | None = None
    hovered: int | None = None

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        node = index.internalId()
        if self.marks and (group := self.marks.groups.get(node)):
            option.text = f"{group.name}{'' if group.kept else ' (dropped)'}  {option.text}"
            option.font.setBold(True)
        if node == self.hovered:
            option.backgroundBrush = QBrush(faded(POINTED, 0.2))
        elif self.marks and (field := self.marks.field_of(node)) and field[1]:
            option.backgroundBrush = QBrush(faded(colour_of(field[0]), 0.22))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if self.marks and (field := self.marks.field_of(index.internalId())):
            painter.fillRect(QRect(option.rect.topLeft(), QSize(2, option.rect.height())), colour_of(field[0]))


class MarkupTree(QTreeView):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(headerHidden=True, uniformRowHeights=True, indentation=_INDENT)
        self.setMouseTracking(True)
        self.setAccessibleName("Markup")
        self.setHorizontalScrollMode(QTreeView.ScrollMode.ScrollPerPixel)
        self.header().setStretchLastSection(False)
        self._inspection, self.rows = inspection, _MarkedRows(self)
        self.markup: Markup | None = None
        self._is_following = False
        self.setItemDelegate(self.rows)
        self.entered.connect(lambda index: inspection.hover_element(index.internalId()))
        self.expanded.connect(self._widen_for)
        inspection.result_changed.connect(self._show_result)
        inspection.selection_changed.connect(self._show_selection)
        inspection.hover_changed.connect(self._show_hover)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_result()
        self._show_selection()

    def leaveEvent(self, event: QEvent) -> None:
        self._inspection.hover_element(None)

    def currentChanged(self, current: Index, previous: Index) -> None:
        across = self.horizontalScrollBar().value()
        super().currentChanged(current, previous)
        self.horizontalScrollBar().setValue(across)
        if (scene := self._inspection.scene) and current.isValid() and not self._is_following:
            self._inspection.select(at_element(scene, current.internalId()), reveal=True)

    def _show_result(self) -> None:
        """Behind another tab, the tree waits until it is looked at."""
        scene = self._inspection.scene
        if not self.isVisible():
            return
        snapshot, old = scene.result.page.snapshot if scene else None, self.markup
        self.rows.marks = Marks(scene) if scene else None
        if snapshot is not (old.snapshot if old else None):
            self.markup = Markup(snapshot, self) if snapshot else None
            self.setModel(self.markup)
            self.setColumnWidth(0, _ROW_WIDTH)
            if old:
                old.deleteLater()
            if scene and self.markup:
                self._open_down_to(self.markup.index_of(_first_chosen(scene)))
        self.viewport().update()

    def _show_selection(self) -> None:
        scene = self._inspection.scene
        if not (self.isVisible() and scene and self.markup):
            return
        index = QModelIndex()
        if selection := scene.selection:
            index = self.markup.index_of(selection.target)
        if index != self.currentIndex():
            self._is_following = True
            self.setCurrentIndex(index)
            self._open_down_to(index)
            self._is_following = False

    def _show_hover(self) -> None:
        scene = self._inspection.scene
        self.rows.hovered = scene.hovered.element if scene and scene.hovered else None
        self.viewport().update()

    def _open_down_to(self, index: QModelIndex) -> None:
        if index.isValid():
            self.scrollTo(index, QTreeView.ScrollHint.PositionAtCenter)
            self.horizontalScrollBar().setValue(self._start_of(index) - _DEEPEST_START)

    def _widen_for(self, index: QModelIndex) -> None:
        self.setColumnWidth(0, max(self.columnWidth(0), self._start_of(index) + _ROW_WIDTH))

    def _start_of(self, index: QModelIndex) -> int:
        assert self.markup is not None
        return _INDENT * (1 + len(list(self.markup.snapshot.ancestors(index.internalId()))))


def _first_chosen(scene: Scene) -> int:
    """The tree opens at the body's first text, or else at the page's."""
    layout = scene.tree.layout
    nodes = [*layout.leaves_among(scene.result.findings["body"].nodes)[:1], *layout.order[:1], 0]
    return int(nodes[0])
