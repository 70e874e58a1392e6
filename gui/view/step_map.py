"""While the user steps, this map beside the page shows all that a step is about, however tall that is."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from blocklens.core.page.snapshot import Box
from blocklens.gui.layers import visible_layers
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import PAPER, POINTED, STRUCTURE, faded
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Scene

WIDTH = 170
_BORDER = 10
# The map covers at least so many CSS pixels of the page's height.
_LEAST_HEIGHT = 2400


class _Squeezed(Canvas):
    """The canvas has one scale across and another down, so that a long page keeps a width that can be seen."""

    labels_within = True

    def __init__(self, painter: QPainter, shown: Box, size: QSize) -> None:
        self.across, self.down = _scales(shown, size)
        super().__init__(painter, min(self.across, self.down), QPointF(), size)
        self.visible = shown

    def rect(self, box: Box, margin: float = 0) -> QRectF:
        top, bottom = (min(max((y - self.visible[1]) * self.down, -64), 4000) for y in (box[1], box[3]))
        rect = QRectF(QPointF(box[0] * self.across, top), QPointF(box[2] * self.across, bottom))
        return rect.adjusted(-margin / 2, -margin / 2, margin / 2, margin / 2).translated(_BORDER, _BORDER)

    def drop_label(self, text: str) -> None:
        self._labels = [label for label in self._labels if label.text != text]


def _scales(shown: Box, size: QSize) -> tuple[float, float]:
    return (size.width() - 2 * _BORDER) / shown[2], max(size.height() - 2 * _BORDER, 1) / (shown[3] - shown[1])


class StepMap(QWidget):
    pressed = Signal(float)
    """This gives the height on the page, in CSS pixels."""

    def __init__(self, inspection: Inspection, parent: QWidget) -> None:
        super().__init__(parent)
        self._inspection = inspection
        self._page_height, self._in_sight = 1.0, (0.0, 1.0)
        self.shown: Box = (0, 0, 1, 1)
        """This part of the page is on the map."""
        self.labels: list[str] = []
        self._picture = QImage()
        self.setAccessibleName("Map of the step")
        self.setToolTip("A map of the step. The violet frame is the part that you see. Click to go elsewhere.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        inspection.step_changed.connect(self._draw_again)
        inspection.layers_changed.connect(self._draw_again)

    def place(self, page_height: float, top: float, bottom: float) -> None:
        if page_height != self._page_height:
            self._draw_again()
        self._page_height, self._in_sight = page_height, (top, bottom)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scene = self._inspection.scene
        if scene is None:
            return
        if self._picture.size() != self.size() * self.devicePixelRatioF():
            self._draw(scene)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._picture)
            painter.setPen(QPen(POINTED, 1))
            in_sight = (0, self._in_sight[0], self.shown[2], self._in_sight[1])
            painter.drawRect(_Squeezed(painter, self.shown, self.size()).rect(in_sight).adjusted(-7, 0, 6, 0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(self.shown[1] + (event.position().y() - _BORDER) / _scales(self.shown, self.size())[1])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _draw_again(self) -> None:
        self._picture = QImage()
        self.update()

    def _draw(self, scene: Scene) -> None:
        self.shown = self._part_to_show(scene)
        self._picture = QImage(self.size() * self.devicePixelRatioF(), QImage.Format.Format_RGB32)
        self._picture.setDevicePixelRatio(self.devicePixelRatioF())
        self._picture.fill(self.palette().window().color().darker(110))
        with QPainter(self._picture) as painter:
            painter.setFont(self.font())
            canvas = _Squeezed(painter, self.shown, self.size())
            painter.fillRect(canvas.rect(self.shown), PAPER)
            contents = scene.geometry.boxes[scene.geometry.contents(self.shown)]
            for box in contents.tolist():
                painter.fillRect(canvas.rect(box), faded(STRUCTURE, 0.22))
            for layer in visible_layers(scene, self._inspection.layers):
                layer.paint(canvas, scene)
                canvas.end_layer()
            if step := scene.present_step:
                # The page has the step's own label, and here it would crowd out the names of the parts.
                canvas.drop_label(step.summary)
            # There is no text here that a label could cover.
            canvas.paint_labels(contents[:0])
            self.labels = [text for text, _ in canvas.placed]

    def _part_to_show(self, scene: Scene) -> Box:
        view = scene.view_of_step()
        top, bottom = (view[0][1], view[0][3]) if view else (0, self._page_height)
        height = max(min(max(1.1 * (bottom - top), _LEAST_HEIGHT), self._page_height), 1)
        top = max(min((top + bottom - height) / 2, self._page_height - height), 0)
        return 0, top, scene.tree.layout.snapshot.viewport[0], top + height
