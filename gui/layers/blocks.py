"""The blocks down to the chosen level, with their names. A parent is drawn around its children."""

from collections.abc import Iterator
from functools import lru_cache

from blocklens.core.vips.block import Block
from blocklens.core.vips.level import Level
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE, faded
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene

# A parent's frame lies this many screen pixels outside its children's, up to a limit that keeps it off its neighbours.
_SPACING, _WIDEST_MARGIN = 3, 13


def blocks_in_sight(canvas: Canvas, scene: Scene) -> Iterator[Block]:
    pending = [scene.tree.root]
    while pending:
        block = pending.pop()
        if canvas.sees(scene.geometry.of(block)):
            yield block
            pending += scene.children_shown(block)


def paint(canvas: Canvas, scene: Scene) -> None:
    margins = frame_margins(scene.tree.root, scene.level, scene.pdoc)
    for block in blocks_in_sight(canvas, scene):
        is_parent = bool(scene.children_shown(block))
        if block.parent or not is_parent:
            colour = faded(STRUCTURE, 0.9 if is_parent else 0.55)
            canvas.frame(scene.geometry.of(block), colour, block.name, margin=margins[block])


@lru_cache(maxsize=1)
def frame_margins(root: Block, level: Level, pdoc: int) -> dict[Block, int]:
    margins: dict[Block, int] = {}
    for block in reversed(level.blocks(root, pdoc)):
        around_children = [margins[child] + _SPACING for child in level.children(block, pdoc)]
        margins[block] = min(max(around_children, default=1), _WIDEST_MARGIN)
    return margins


LAYER = Layer(
    "blocks",
    "Blocks",
    "The blocks down to the chosen level, with their names. Double-click a block to open it one level further.",
    paint,
    lambda scene: scene.finished,
    (Key("□", STRUCTURE, "block"),),
    needs_layout=True,
)
