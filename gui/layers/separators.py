"""The separators between the blocks that are shown: the heavier, the thicker."""

from blocklens.core.vips.block import Separator
from blocklens.core.vips.parts import Axis
from blocklens.gui.layers.blocks import blocks_in_sight
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import WORKING
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    for block in blocks_in_sight(canvas, scene):
        for separator in block.separators if scene.children_shown(block) else ():
            paint_separator(canvas, scene, separator, separator.name)


def paint_separator(canvas: Canvas, scene: Scene, separator: Separator, label: str) -> None:
    """A fixed layer lies over the page, so no line parts the two."""
    if separator.axis != Axis.LAYER:
        thickness = min(max(separator.weight, 1), 12) / 3
        canvas.frame(scene.box_of(separator), WORKING, label, width=0, fill=0.8, margin=thickness)


LAYER = Layer(
    "separators",
    "Separators",
    "The separators between the blocks shown, with their weights.",
    paint,
    lambda scene: scene.finished,
    (Key("▬", WORKING, "separator: thicker is heavier"),),
    on_by_default=False,
    needs_layout=True,
)
