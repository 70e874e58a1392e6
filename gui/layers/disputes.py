"""Where the methods disagree about the body."""

import numpy as np

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import ORANGE, YELLOW
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.comparison is not None
    disputed, last = scene.comparison.disputed, None
    for node, box in scene.geometry.by_paragraph(np.array(list(disputed), dtype=np.intp), canvas.visible):
        canvas.frame(box, YELLOW, width=0, fill=0.4)
        canvas.frame(box, ORANGE, "" if disputed[node] == last else f"only {', '.join(disputed[node])}", dashed=True)
        last = disputed[node]


LAYER = Layer(
    "disputes",
    "Disputes",
    "While the Compare panel is open: the text that only some methods take for body.",
    paint,
    lambda scene: scene.finished and scene.comparison is not None,
    (Key("■", YELLOW, "methods disagree"),),
)
