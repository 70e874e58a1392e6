"""`auto`: each paragraph's score, from blue through nothing to orange."""

import numpy as np

from blocklens.core.methods.auto.body import ScoredBody
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import BLUE, ORANGE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    body = scene.finding(ScoredBody)
    assert body is not None
    flow, last = scene.result.page.flow, None
    for node, box in scene.geometry.by_paragraph(np.flatnonzero(flow.lengths), canvas.visible):
        score = body.score_of(flow.paragraphs[node] - 1)
        colour = ORANGE if score >= 0.5 else BLUE
        # The figure is for the close calls, which are what a threshold moves. A table's cells share one.
        label = f"{score:.0%}" if 0.1 <= score <= 0.9 and score != last else ""
        last = score
        canvas.frame(box, colour, label, width=0, fill=0.08 + 0.36 * abs(score - 0.5), margin=0)


LAYER = Layer(
    "scores",
    "Scores",
    "For auto: each paragraph's score as a heat map, with the figure where it is between 10% and 90%.",
    paint,
    lambda scene: scene.finding(ScoredBody) is not None,
    (Key("■", BLUE, "scores low"), Key("■", ORANGE, "scores high")),
)
