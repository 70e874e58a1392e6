"""The widget above the web view. It paints the layers, and turns the pointer into hovering and selecting."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from blocklens.core.page.snapshot import Box
from blocklens.gui.layers import blocks, paint_scene, visible_layers
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import POINTED
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.navigation import drawn_at
from blocklens.gui.models.scene import Selection
from blocklens.gui.view.hover_card import HoverCard

# A click must be this near to a text, and a drag must go this far, in the widget's pixels.
_REACH, _SHORTEST_DRAG = 12, 6


class Overlay(QWidget):
    clicked = Signal(object, bool)
    """While labelling, this gives the clicked text or None, and whether Shift was held."""
    swept = Signal(object, object)
    """While labelling, this gives the box that was dragged out, and the text where the drag began."""
    asked_why = Signal()
    edge_passed = Signal(float)
    menu_wanted = Signal(QPoint)
    """The menu is about the selection, and goes at this place on the screen."""

    def __init__(self, inspection: Inspection, parent: QWidget) -> None:
        super().__init__(parent)
        self._inspection = inspection
        self.zoom, self.origin = 1.0, QPointF()
        """The origin is the point of the page, in CSS pixels, that is at the widget's corner."""
        self._drag: tuple[QPointF, QPointF] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("The page, with its overlay")
        self.card = HoverCard(self)
        inspection.scene_changed.connect(self.update)
        inspection.hover_changed.connect(self._show_card)
        inspection.result_changed.connect(self.card.hide)

    def place(self, zoom: float, origin: QPointF) -> None:
        if (zoom, origin) != (self.zoom, self.origin):
            self.zoom, self.origin = zoom, origin
            self.card.hide()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if scene := self._inspection.scene:
            with QPainter(self) as painter:
                canvas = Canvas(painter, self.zoom, self.origin, self.size())
                paint_scene(canvas, scene, self._inspection.layers, self._inspection.opacities)
                if box := self._swept_box():
                    canvas.frame(box, POINTED, fill=0.2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], self._point(event)
            y = event.position().y()
            if beyond := y - min(max(y, 0), self.height()):
                self.edge_passed.emit(beyond / self.zoom)
            self.update()
        elif not self._is_labelling:
            under = self._under(event.position())
            self._inspection.hover(under.block if under else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._inspection.hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._inspection.select(self._under(event.position()))
            self._drag = (self._point(event), self._point(event)) if self._is_labelling else None
            self.asked_why.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        scene, drag, box = self._inspection.scene, self._drag, self._swept_box()
        self._drag = None
        if scene and drag:
            first = scene.geometry.text_at(
                drag[0].x(), drag[0].y(), _REACH / self.zoom, or_picture=scene.is_labelling_blocks
            )
            if box:
                self.swept.emit(box, first)
            else:
                self.clicked.emit(first, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Open the block under the pointer one level further. With Shift, close the block around it."""
        scene, under = self._inspection.scene, self._under(event.position())
        if not (scene and under and self._shows_levels) or event.button() != Qt.MouseButton.LeftButton:
            return
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._inspection.open_block(under.block)
        elif under.block.parent and under.block.depth > 1:
            self._inspection.open_block(under.block.parent, False)
        self._inspection.hover(None)
        self._inspection.select(self._under(event.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self._inspection.select(self._under(QPointF(event.pos())))
        self.card.hide()
        self.menu_wanted.emit(event.globalPos())

    def _show_card(self) -> None:
        scene = self._inspection.scene
        if scene is None or scene.hovered is None:
            self.card.hide()
            return
        left, top, right, bottom = scene.geometry.of(scene.hovered)
        corners = ((QPointF(x, y) - self.origin) * self.zoom for x, y in ((left, top), (right, bottom)))
        self.card.show_beside(scene, scene.hovered, QRectF(*corners))

    @property
    def _is_labelling(self) -> bool:
        return self._inspection.scene is not None and self._inspection.scene.is_labelling

    @property
    def _shows_levels(self) -> bool:
        scene = self._inspection.scene
        return scene is not None and blocks.LAYER in visible_layers(scene, self._inspection.layers)

    def _swept_box(self) -> Box | None:
        if self._drag is None or (self._drag[1] - self._drag[0]).manhattanLength() * self.zoom < _SHORTEST_DRAG:
            return None
        rect = QRectF(*self._drag).normalized()
        return rect.left(), rect.top(), rect.right(), rect.bottom()

    def _point(self, event: QMouseEvent) -> QPointF:
        return self.origin + event.position() / self.zoom

    def _under(self, position: QPointF) -> Selection | None:
        scene, point = self._inspection.scene, self.origin + position / self.zoom
        if scene is None:
            return None
        block, node = scene.geometry.pick(scene.tree, scene.pdoc, point.x(), point.y())
        return Selection(drawn_at(scene, block, node) if self._shows_levels else block, node)
