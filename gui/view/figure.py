"""A page, or a block of it, with its overlay and legend as a file."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTextDocument

from blocklens.browser.follower import Follower
from blocklens.browser.photograph import Photograph, photograph
from blocklens.browser.tab import Tab
from blocklens.core.base.wording import counted
from blocklens.core.page.snapshot import Box, Boxes
from blocklens.core.vips.block import Block
from blocklens.gui.layers import legend_html, paint_scene
from blocklens.gui.layers.blocks import frame_margins
from blocklens.gui.layers.canvas import LABEL_PIXELS, Canvas
from blocklens.gui.models.scene import Scene
from blocklens.gui.view.drawing import write_drawing

# Where a crop is this many times as wide as its names are tall, they have about 6 points in a column of 85 mm.
_NAMES_ACROSS = 30
# These are in pixels, where the names have their usual size.
_GUTTER, _AROUND_CROP, _NARROWEST = 100, 3, 160
# XML parsers refuse an attribute of over 10 MB, so the page goes into a file in strips.
_PIXELS_IN_STRIP = 1_500_000


@dataclass(frozen=True)
class Framing:
    crop: Block | None = None
    scale: float = 1
    name_size: float | None = None
    """The names' height in the page's pixels. By default it is the window's, or for a crop one that suits print."""

    def enlargement(self, scene: Scene) -> float:
        """The names are so many times as large as in the window."""
        if self.name_size or self.crop is None:
            return (self.name_size or LABEL_PIXELS) / LABEL_PIXELS
        left, _, right, _ = scene.geometry.of(self.crop)
        width = min(right, scene.result.page.snapshot.size[0]) - max(left, 0)
        return max(width / _NAMES_ACROSS / LABEL_PIXELS, 1)


def save_figure(
    tab: Tab, follower: Follower, scene: Scene, layers: Collection[str], framing: Framing, path: Path, form: str
) -> list[str]:
    """Return a sentence for each way in which the picture is not as it was asked for."""
    enlargement, block = framing.enlargement(scene), framing.crop
    # Lines grow less than names, or they would cover the text. A line of width 1 is so many of the page's pixels.
    unit = max(enlargement / 2, 1)
    if block and block.parent:
        scene = replace(scene, level=scene.level.with_open(block.parent, True))

    def crop(boxes: Boxes) -> Box:
        assert block is not None
        left, top, right, bottom = scene.geometry.moved_to(boxes).of(block)
        margin = (frame_margins(scene.tree.root, scene.level, scene.pdoc)[block] + _AROUND_CROP) * unit
        return left - margin, top - margin, right + margin, bottom + margin

    taken = photograph(tab, follower, framing.scale, crop if block else None)
    scene = replace(scene, geometry=scene.geometry.moved_to(taken.boxes), hovered=None)
    has_gutter = bool(block or framing.name_size)
    figure = _Figure(taken, scene, layers, unit, enlargement / unit, has_gutter)
    write_drawing(path, form, figure.size, figure.paint)
    notes = []
    if taken.scale < framing.scale:
        notes.append(f"The page is too large for that scale, so the picture has a scale of {taken.scale:.2f}.")
    if has_gutter and figure.left_out:
        notes.append(
            f"There was no room for {counted(figure.left_out, 'name')} beside the text. "
            "A lower --depth or a smaller --name-size leaves fewer out."
        )
    return notes


class _Figure:
    def __init__(
        self,
        taken: Photograph,
        scene: Scene,
        layers: Collection[str],
        unit: float,
        label_scale: float,
        has_gutter: bool,
    ) -> None:
        self._taken, self._scene, self._layers, self._unit = taken, scene, layers, unit
        self._label_scale, self._gutter = label_scale, _GUTTER * label_scale if has_gutter else 0
        self._scale = taken.scale * unit
        left, top, right, bottom = taken.area
        self._page = self._bounds = QRectF(0, 0, (right - left) / unit, (bottom - top) / unit)
        self.left_out = 0
        if has_gutter:
            self._make_room_for_names()
        # The legend goes under the page, so that a point in a whole picture is the same point on the page.
        self._legend = QTextDocument()
        size = f";font-size:{round(LABEL_PIXELS * label_scale)}px" if has_gutter else ""
        self._legend.setHtml(f'<span style="color:black{size}">{legend_html(scene, layers)}</span>')
        self._legend.setTextWidth(max(self._bounds.width(), _NARROWEST * label_scale))
        width, height = self._legend.textWidth(), self._bounds.height() + self._legend.size().height()
        self.size = QSize(round(width * self._scale), round(height * self._scale)).expandedTo(QSize(1, 1))

    def paint(self, painter: QPainter) -> None:
        painter.translate((-self._bounds.topLeft() * self._scale).toPoint())
        image = self._taken.image
        rows = max(_PIXELS_IN_STRIP // image.width(), 1)
        for top in range(0, image.height(), rows):
            # The strips overlap, or a viewer would show their seams.
            painter.drawImage(0, top, image.copy(0, top, image.width(), min(rows + 8, image.height() - top)))
        painter.scale(self._scale, self._scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self._scale != 1)
        self._paint_overlay(painter)
        painter.translate(self._bounds.bottomLeft())
        self._legend.drawContents(painter)

    def _make_room_for_names(self) -> None:
        """A trial shows how much of the gutter the names take. The rest of it is cut off."""
        nowhere = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(nowhere) as painter:
            canvas = self._paint_overlay(painter)
        self.left_out = canvas.left_out
        for _, place in canvas.placed:
            self._bounds = self._bounds.united(place)

    def _paint_overlay(self, painter: QPainter) -> Canvas:
        size = QSize(math.ceil(self._page.width()), math.ceil(self._page.height()))
        canvas = Canvas(painter, 1 / self._unit, QPointF(*self._taken.area[:2]), size, for_file=True)
        canvas.gutter, canvas.label_scale = self._gutter, self._label_scale
        painter.save()
        painter.setClipRect(self._page, Qt.ClipOperation.ReplaceClip)
        paint_scene(canvas, self._scene, self._layers)
        painter.restore()
        return canvas
