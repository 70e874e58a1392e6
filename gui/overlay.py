"""The widget above the web view. It paints the layers, and turns the pointer into hovering and selecting."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from blocklens.gui.inspection import Inspection
from blocklens.gui.layers import paint_scene
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.navigation import relative
from blocklens.gui.scene import Selection


class Overlay(QWidget):
    def __init__(self, inspection: Inspection, parent: QWidget) -> None:
        super().__init__(parent)
        self._inspection = inspection
        self.zoom, self.origin = 1.0, QPointF()
        """The point of the page, in CSS pixels, that is at the widget's corner."""
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("Overlay")
        inspection.scene_changed.connect(self.update)

    def place(self, zoom: float, origin: QPointF) -> None:
        self.zoom, self.origin = zoom, origin
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if scene := self._inspection.scene:
            with QPainter(self) as painter:
                paint_scene(Canvas(painter, self.zoom, self.origin, self.size()), scene, self._inspection.layers)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = self._under(event)
        self._inspection.hover(under.block if under else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._inspection.hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._inspection.select(self._under(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Divide the leaf, down to the atom under the pointer."""
        while (scene := self._inspection.scene) and (was := scene.selection) and was.node is not None:
            if not was.block.children:
                return
            self._inspection.select(relative(scene, "child"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._inspection.select(None)
        else:
            event.ignore()

    def _under(self, event: QMouseEvent) -> Selection | None:
        scene, point = self._inspection.scene, self.origin + event.position() / self.zoom
        return Selection(*scene.geometry.pick(scene.tree, scene.pdoc, point.x(), point.y())) if scene else None
