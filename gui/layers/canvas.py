"""Drawing in the page's coordinates, with lines and labels that keep their size at any zoom."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen

from blocklens.core.page.snapshot import Box
from blocklens.gui.layers.colours import INK, faded

_Label = tuple[str, QRectF, QColor]


class Canvas:
    def __init__(self, painter: QPainter, zoom: float, origin: QPointF, size: QSize) -> None:
        self.painter, self.zoom = painter, zoom
        self._x, self._y = origin.x(), origin.y()
        self._area = QRectF(0, 0, size.width(), size.height())
        self.visible: Box = (self._x, self._y, self._x + size.width() / zoom, self._y + size.height() / zoom)
        self._labels: list[_Label] = []
        self._layer_labels: list[_Label] = []
        self.placed: list[tuple[str, QRectF]] = []
        """These labels found room."""

    def sees(self, box: Box) -> bool:
        left, top, right, bottom = self.visible
        return box[2] >= left and box[0] <= right and box[3] >= top and box[1] <= bottom and any(box)

    def rect(self, box: Box) -> QRectF:
        zoom = self.zoom
        rect = QRectF(
            (box[0] - self._x) * zoom, (box[1] - self._y) * zoom, (box[2] - box[0]) * zoom, (box[3] - box[1]) * zoom
        )
        # A dashed line is slow in proportion to its length, in sight or not.
        rect.setTop(max(rect.top(), -64))
        rect.setBottom(min(rect.bottom(), self._area.height() + 64))
        return rect

    def frame(
        self,
        box: Box,
        colour: QColor,
        label: str = "",
        *,
        width: float = 1,
        fill: float = 0,
        dashed: bool = False,
        hatched: bool = False,
        margin: float = 1,
    ) -> None:
        if not self.sees(box):
            return
        rect = self.rect(box).adjusted(-margin, -margin, margin, margin)
        if fill:
            self.painter.fillRect(rect, faded(colour, fill))
        if hatched:
            self.painter.fillRect(rect, QBrush(faded(colour, 0.6), Qt.BrushStyle.BDiagPattern))
        if width:
            self.painter.setPen(QPen(colour, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
            self.painter.drawRect(rect)
        if label:
            self._layer_labels.append((label, rect, colour))

    def end_layer(self) -> None:
        """Where labels compete for room, an upper layer's win, and within a layer the larger box's."""
        self._layer_labels.sort(key=lambda label: -label[1].width() * label[1].height())
        self._labels, self._layer_labels = self._layer_labels + self._labels, []

    def paint_labels(self) -> None:
        """A label that would cover another is left out. Hovering names every block."""
        font = QFont(self.painter.font())
        font.setPixelSize(10)
        self.painter.setFont(font)
        metrics = QFontMetricsF(font)
        named: set[str] = set()
        for text, rect, colour in self._labels:
            # "body VB2" says all that a lower layer's "VB2" would.
            if text in named:
                continue
            named.update(word for word in text.split() if word.startswith("VB"))
            spot = self._room_for(rect, metrics.horizontalAdvance(text) + 6, 13)
            if spot is not None:
                self.placed.append((text, spot))
                self.painter.fillRect(spot, colour)
                is_light = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF() > 0.55
                self.painter.setPen(INK if is_light else QColor("white"))
                self.painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, text)

    def _room_for(self, rect: QRectF, width: float, height: float) -> QRectF | None:
        """A label goes at an end of the box's top edge. The right end is first, as lines of text leave room there."""
        left = min(max(rect.left(), 0), self._area.width() - width)
        right = max(min(rect.right(), self._area.width()) - width, left)
        above = max(rect.top() - height, 0)
        for x, y in ((right, above), (left, above), (right, max(rect.top(), 0))):
            spot = QRectF(x, y, width, height)
            if not any(spot.intersects(other) for _, other in self.placed):
                return spot
        return None
