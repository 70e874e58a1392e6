"""While the user settles a page: where its annotators differ, and nothing else."""

import numpy as np

from blocklens.core.base.nodes import no_nodes
from blocklens.core.fields import noun_of
from blocklens.core.workspace.consensus import BLOCKS
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import BODY, STRUCTURE, colour_of
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.layers.spotlight import dim_around
from blocklens.gui.models.scene import Scene


def paint_ground(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    nodes = np.unique(np.concatenate([no_nodes(), *(one.nodes for one in scene.labelling.contested)]))
    dim_around(canvas, scene.geometry, {"": nodes})


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    for one in scene.labelling.contested:
        colour = STRUCTURE if one.is_taken is False or one.field == BLOCKS else colour_of(one.field)
        for number, box in enumerate(scene.geometry.by_run(one.nodes, canvas.visible)):
            name = "" if number else f"{noun_of(one.field)}: {one.holders}"
            fill = 0.2 if one.is_taken else 0
            canvas.frame(box, colour, name, width=2, fill=fill, dashed=one.is_taken is False, margin=0)


LAYER = Layer(
    "differences",
    "",
    "Where the annotators differ.",
    paint,
    lambda scene: scene.labelling is not None and scene.labelling.mode == "settle",
    (Key("□", BODY, "only some annotators have it"), Key("■", BODY, "taken"), Key("⬚", STRUCTURE, "left out")),
    for_labelling=True,
    paint_ground=paint_ground,
)
