"""The true blocks as tints, and the found ones against them as frames."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor

from blocklens.core.evaluation.block_errors import BlockErrors, block_errors
from blocklens.core.page.snapshot import Boxes, box_around
from blocklens.core.vips.layout import Layout
from blocklens.core.vips.tree import Tree
from blocklens.core.workspace.places import Placed
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import EXTRA, MISSED, STRUCTURE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene

# A tint means nothing by itself, as on a map. It only tells a block from its neighbours.
TINTS = [QColor(name) for name in ("#f2c500", "#5b8def", "#7cc33a", "#ff7f50", "#9a86d8", "#a08060")]


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    blocks = scene.labelling.placed.blocks
    for block, tint in zip(blocks, _tints(blocks, scene.tree.layout), strict=True):
        # A block need not be a rectangle, so each run of it is tinted by itself.
        for box in scene.geometry.by_run(block.nodes, canvas.visible):
            canvas.frame(box, TINTS[tint], fill=0.25, margin=1)
    if not scene.is_blind:
        _paint_found(canvas, scene, blocks)


def _paint_found(canvas: Canvas, scene: Scene, blocks: tuple[Placed, ...]) -> None:
    """While the user labels, only the wrong blocks are framed."""
    geometry, errors = scene.geometry, _errors(blocks, scene.tree, scene.pdoc)
    pieces = {leaf for leaves in errors.split.values() for leaf in leaves}
    for leaf in scene.tree.leaves(scene.pdoc):
        if count := errors.joined.get(leaf):
            canvas.frame(geometry.of(leaf), EXTRA, f"joins {count}", width=2, margin=3)
        elif leaf in pieces:
            canvas.frame(geometry.of(leaf), MISSED, width=1.5, dashed=True, margin=2)
        elif not scene.is_labelling:
            canvas.frame(geometry.of(leaf), STRUCTURE, margin=2)
    for number, leaves in errors.split.items():
        canvas.frame(geometry.around(blocks[number].nodes), MISSED, f"split in {len(leaves)}", width=0)


@lru_cache(maxsize=1)
def _errors(blocks: tuple[Placed, ...], tree: Tree, pdoc: int) -> BlockErrors:
    return block_errors(blocks, tree.leaves(pdoc))


@lru_cache(maxsize=1)
def _tints(blocks: tuple[Placed, ...], layout: Layout) -> list[int]:
    return tints_for(np.array([box_around(layout.snapshot.boxes[block.nodes]) for block in blocks]).reshape(-1, 4))


def tints_for(boxes: Boxes) -> list[int]:
    """Each box takes the tint that is in use farthest from it. Large ones have most neighbours, and choose first."""
    tints = np.full(len(boxes), -1)
    for number in np.argsort(-(boxes[:, 2:] - boxes[:, :2]).prod(axis=1), kind="stable"):
        gaps = np.maximum(boxes[:, :2] - boxes[number, 2:], boxes[number, :2] - boxes[:, 2:]).clip(0)
        distances = np.hypot(*gaps.T)
        tints[number] = np.argmax([distances[tints == tint].min(initial=np.inf) for tint in range(len(TINTS))])
    return [int(tint) for tint in tints]


def applies(scene: Scene) -> bool:
    labelling = scene.labelling
    if labelling is None or not (scene.finished and scene.is_rendered):
        return False
    return labelling.mode == "blocks" or (labelling.mode == "inspect" and bool(labelling.placed.blocks))


LAYER = Layer(
    "truth",
    "True blocks",
    "The labelled blocks against the found ones, in place of the other layers.",
    paint,
    applies,
    (
        Key("■", TINTS[1], "a true block, in any tint"),
        Key("□", STRUCTURE, "found"),
        Key("⬚", MISSED, "found, but only part of a true block"),
        Key("□", EXTRA, "found, but joins true blocks"),
    ),
    on_by_default=False,
    for_labelling=True,
    stands_alone=True,
)
