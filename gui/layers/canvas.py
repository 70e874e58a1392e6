"""Drawing in the page's coordinates, with lines and labels that keep their size at any zoom."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QRegion,
    QTransform,
)

from blocklens.core.page.snapshot import Box, Boxes
from blocklens.gui.layers.colours import INK, PAPER, POINTED, STRUCTURE, VEIL, faded
from blocklens.gui.layers.placing import HEIGHT, place_labels

LABEL_PIXELS = 10


class _Label(NamedTuple):
    text: str
    anchor: QRectF
    colour: QColor


class Canvas:
    labels_within = False

    def __init__(self, painter: QPainter, zoom: float, origin: QPointF, size: QSize, *, for_file: bool = False) -> None:
        self.painter, self.zoom = painter, zoom
        self.for_file = for_file
        """A file may be enlarged at will, so it gets shapes and text where the window gets quicker bitmaps."""
        self._x, self._y = origin.x(), origin.y()
        self._size = size
        self.visible: Box = (self._x, self._y, self._x + size.width() / zoom, self._y + size.height() / zoom)
        self._labels: list[_Label] = []
        self._layer_labels: list[_Label] = []
        self.placed: list[tuple[str, QRectF]] = []
        """The labels that were drawn, with their places."""
        self.label_scale = 1.0
        """For print, the labels are so many times their usual size."""
        self.gutter = 0.0
        """A figure may have blank paper of this width all round it, for labels alone."""
        self.left_out = 0
        """So many labels found no room."""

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
            self._hatch(rect, faded(colour, 0.45))
        if width:
            style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
            self.painter.setPen(QPen(colour, width, style, j=Qt.PenJoinStyle.MiterJoin))
            self.painter.drawRect(rect.toRect())
        if label:
            self._layer_labels.append(_Label(label, rect, colour))

    def _hatch(self, rect: QRectF, colour: QColor) -> None:
        if not self.for_file:
            self.painter.fillRect(rect, QBrush(colour, Qt.BrushStyle.BDiagPattern))
            return
        self.painter.setPen(QPen(colour, 0.7))
        # Along each line, x + y is the same.
        for total in range(math.ceil(rect.left() + rect.top()), math.floor(rect.right() + rect.bottom()), 8):
            first, last = max(rect.left(), total - rect.bottom()), min(rect.right(), total - rect.top())
            self.painter.drawLine(QLineF(first, total - first, last, total - last))

    def dim_all_but(self, clear: list[Box], margin: float, exceptions: list[Box]) -> None:
        """The exceptions are dimmed although they lie in a clear box."""
        region = QRegion(0, 0, self._size.width(), self._size.height())
        for box in clear:
            region -= QRegion(self.rect(box, margin).toRect())
        for box in exceptions:
            region += self.rect(box).toRect()
        dimmed = QPainterPath()
        dimmed.addRegion(region)
        self.painter.fillPath(dimmed, VEIL)

    def end_layer(self) -> None:
        """Where labels compete for room, an upper layer's win, and within a layer the larger box's."""
        self._layer_labels.sort(key=lambda label: -label.anchor.width() * label.anchor.height())
        self._labels, self._layer_labels = self._layer_labels + self._labels, []

    def paint_labels(self, contents: Boxes) -> None:
        """No label covers any of the contents, which are the page's texts and pictures."""
        # The selection names its block, which the blocks' own layer need not do again.
        named = {one.text for one in self._labels if one.colour == POINTED}
        self._labels = [one for one in self._labels if one.colour == POINTED or one.text not in named]
        if self.gutter:
            # A label in the gutter would seem to name the part of a box that is in sight.
            whole = QRectF(QPointF(), self._size).adjusted(-4, -4, 4, 4)
            self._labels = [one for one in self._labels if whole.contains(one.anchor)]
            self.painter.setClipping(False)
        if not self._labels:
            return
        ratio, family = self.painter.device().devicePixelRatioF(), self.painter.font().family()
        anchors = np.array([one.anchor.getCoords() for one in self._labels]).round()
        widths = np.array([_width_of(one.text, one.colour.rgb(), family) for one in self._labels], dtype=float)
        taken = (contents - (self._x, self._y, self._x, self._y)) * self.zoom
        gutter, size, scale = self.gutter, (self._size.width(), self._size.height()), self.label_scale
        room = int((size[0] + 2 * gutter) / scale), int((size[1] + 2 * gutter) / scale)
        taken = taken.clip(0, [*size, *size])
        is_name = np.array([one.colour.rgb() in (STRUCTURE.rgb(), POINTED.rgb()) for one in self._labels])
        spots = place_labels(
            (anchors + gutter) / scale, widths, is_name, (taken + gutter) / scale, room, within=self.labels_within
        )
        to_canvas = QTransform().translate(-gutter, -gutter).scale(scale, scale)
        self.painter.save()
        self.painter.setTransform(to_canvas, True)
        for label, spot in zip(self._labels, spots, strict=True):
            if not spot:
                self.left_out += 1
                continue
            area = QRectF(QPointF(*spot[:2]), QPointF(*spot[2:]))
            self.placed.append((label.text, to_canvas.mapRect(area)))
            if self.for_file:
                # A page's tag may have a control character in its name, which XML cannot hold.
                text = "".join(filter(str.isprintable, label.text))
                _draw_label(self.painter, area, text, label.colour.rgb(), family)
            else:
                self.painter.drawImage(area.topLeft(), _picture_of(label.text, label.colour.rgb(), family, ratio))
        self.painter.restore()


def _font_of(rgb: int, family: str) -> QFont:
    font = QFont(family)
    font.setPixelSize(LABEL_PIXELS)
    font.setBold(rgb != STRUCTURE.rgb())
    return font


@lru_cache(maxsize=1024)
def _width_of(text: str, rgb: int, family: str) -> int:
    return math.ceil(QFontMetricsF(_font_of(rgb, family)).horizontalAdvance(text)) + 8


@lru_cache(maxsize=1024)
def _picture_of(text: str, rgb: int, family: str, ratio: float) -> QImage:
    """Laying text out is the slowest part of a frame, so each label is drawn once."""
    area = QRectF(0, 0, _width_of(text, rgb, family), HEIGHT)
    picture = QImage((area.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    picture.setDevicePixelRatio(ratio)
    picture.fill(0)
    with QPainter(picture) as painter:
        _draw_label(painter, area, text, rgb, family)
    return picture


def _draw_label(painter: QPainter, area: QRectF, text: str, rgb: int, family: str) -> None:
    colour = QColor(rgb)
    is_quiet = colour == STRUCTURE
    is_light = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF() > 0.55
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(PAPER, 0.85) if is_quiet else colour)
    painter.drawRoundedRect(area, 3, 3)
    painter.setFont(_font_of(rgb, family))
    painter.setPen(colour.darker(130) if is_quiet else INK if is_light else PAPER)
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
