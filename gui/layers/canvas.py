"""Drawing in the page's coordinates, with lines and labels that keep their size at any zoom."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QRegion

from blocklens.core.page.snapshot import Box, Boxes
from blocklens.gui.layers.colours import INK, PAPER, POINTED, STRUCTURE, VEIL, faded
from blocklens.gui.layers.placing import HEIGHT, place_labels


class _Label(NamedTuple):
    text: str
    anchor: QRectF
    colour: QColor


class Canvas:
    def __init__(self, painter: QPainter, zoom: float, origin: QPointF, size: QSize) -> None:
        self.painter, self.zoom = painter, zoom
        self._x, self._y = origin.x(), origin.y()
        self._size = size
        self.visible: Box = (self._x, self._y, self._x + size.width() / zoom, self._y + size.height() / zoom)
        self._labels: list[_Label] = []
        self._layer_labels: list[_Label] = []
        self.placed: list[tuple[str, QRectF]] = []
        """The labels that were drawn, with their places."""

    def sees(self, box: Box) -> bool:
        left, top, right, bottom = self.visible
        return box[2] >= left and box[0] <= right and box[3] >= top and box[1] <= bottom and any(box)

    def rect(self, box: Box, margin: float = 0) -> QRectF:
        zoom = self.zoom
        # A dashed line is slow in proportion to its length, in sight or not.
        top = max((box[1] - self._y) * zoom - margin, -64)
        bottom = min((box[3] - self._y) * zoom + margin, self._size.height() + 64)
        return QRectF((box[0] - self._x) * zoom - margin, top, (box[2] - box[0]) * zoom + 2 * margin, bottom - top)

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
        rect = self.rect(box, margin)
        if fill:
            self.painter.fillRect(rect, faded(colour, fill))
        if hatched:
            self.painter.fillRect(rect, QBrush(faded(colour, 0.45), Qt.BrushStyle.BDiagPattern))
        if width:
            style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
            self.painter.setPen(QPen(colour, width, style, j=Qt.PenJoinStyle.MiterJoin))
            self.painter.drawRect(rect.toRect())
        if label:
            self._layer_labels.append(_Label(label, rect, colour))

    def dim_all_but(self, clear: list[Box], margin: float, exceptions: list[Box]) -> None:
        """The exceptions are dimmed although they lie in a clear box."""
        region = QRegion(0, 0, self._size.width(), self._size.height())
        for box in clear:
            region -= QRegion(self.rect(box, margin).toRect())
        for box in exceptions:
            region += self.rect(box).toRect()
        self.painter.save()
        self.painter.setClipRegion(region)
        self.painter.fillRect(region.boundingRect(), VEIL)
        self.painter.restore()

    def end_layer(self) -> None:
        """Where labels compete for room, an upper layer's win, and within a layer the larger box's."""
        self._layer_labels.sort(key=lambda label: -label.anchor.width() * label.anchor.height())
        self._labels, self._layer_labels = self._layer_labels + self._labels, []

    def paint_labels(self, contents: Boxes) -> None:
        """No label covers any of the contents, which are the page's texts and pictures."""
        # The selection names its block, which the blocks' own layer need not do again.
        named = {one.text for one in self._labels if one.colour == POINTED}
        self._labels = [one for one in self._labels if one.colour == POINTED or one.text not in named]
        if not self._labels:
            return
        ratio, family = self.painter.device().devicePixelRatioF(), self.painter.font().family()
        pictures = [_picture_of(one.text, one.colour.rgb(), family, ratio) for one in self._labels]
        anchors = np.array([one.anchor.getCoords() for one in self._labels]).round()
        widths = np.array([picture.width() / ratio for picture in pictures])
        taken = (contents - (self._x, self._y, self._x, self._y)) * self.zoom
        spots = place_labels(anchors, widths, taken, (self._size.width(), self._size.height()))
        for label, picture, spot in zip(self._labels, pictures, spots, strict=True):
            if spot:
                self.placed.append((label.text, QRectF(QPointF(*spot[:2]), QPointF(*spot[2:]))))
                self.painter.drawImage(QPointF(*spot[:2]), picture)


@lru_cache(maxsize=1024)
def _picture_of(text: str, rgb: int, family: str, ratio: float) -> QImage:
    """Laying text out is the slowest part of a frame, so each label is drawn once."""
    colour, font = QColor(rgb), QFont(family)
    is_quiet = colour == STRUCTURE
    font.setPixelSize(10)
    font.setBold(not is_quiet)
    area = QRectF(0, 0, math.ceil(QFontMetricsF(font).horizontalAdvance(text)) + 8, HEIGHT)
    picture = QImage((area.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    picture.setDevicePixelRatio(ratio)
    picture.fill(0)
    is_light = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF() > 0.55
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(PAPER, 0.85) if is_quiet else colour)
        painter.drawRoundedRect(area, 3, 3)
        painter.setFont(font)
        painter.setPen(colour.darker(130) if is_quiet else INK if is_light else PAPER)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    return picture
