"""The leaves of the block tree, with their names."""

from collections.abc import Iterator

from blocklens.core.vips.block import Block
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE, faded
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def blocks_in_sight(canvas: Canvas, scene: Scene) -> Iterator[Block]:
    pending = [scene.tree.root]
    while pending:
        block = pending.pop()
        if canvas.sees(scene.geometry.of(block)):
            yield block
            if not block.is_leaf(scene.pdoc):
                pending += block.children


def paint(canvas: Canvas, scene: Scene) -> None:
    for block in blocks_in_sight(canvas, scene):
        if block.is_leaf(scene.pdoc):
            canvas.frame(scene.geometry.of(block), faded(STRUCTURE, 0.55), block.name)


LAYER = Layer(
    "blocks",
    "Blocks",
    "The leaves of the block tree at the present PDoC, with their names.",
    paint,
    lambda scene: scene.finished,
    (Key("□", STRUCTURE, "block"),),
    needs_layout=True,
)
