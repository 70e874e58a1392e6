"""The separators between the blocks that are shown: the heavier, the thicker."""

from blocklens.core.vips.parts import Axis
from blocklens.gui.layers.blocks import blocks_in_sight
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import WORKING
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    for block in blocks_in_sight(canvas, scene):
        for separator in block.separators if scene.children_shown(block) else ():
            if separator.axis == Axis.LAYER:
                continue
            one, other = scene.geometry.of(separator.before), scene.geometry.of(separator.after)
            side = 1 if separator.axis == Axis.HORIZONTAL else 0
            middle = (min(one[side + 2], other[side + 2]) + max(one[side], other[side])) / 2
            half = min(max(separator.weight, 1), 12) / 3 / canvas.zoom
            left, top, right, bottom = scene.geometry.of(block)
            line = (left, middle - half, right, middle + half) if side else (middle - half, top, middle + half, bottom)
            canvas.frame(line, WORKING, f"{separator.weight:.1f}", width=0, fill=0.8, margin=0)


LAYER = Layer(
    "separators",
    "Separators",
    "The separators between the blocks shown, with their weights.",
    paint,
    lambda scene: True,
    (Key("▬", WORKING, "separator: thicker is heavier"),),
    on_by_default=False,
    needs_layout=True,
)
