"""Where two methods disagree."""

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.changes import paint_gained, paint_lost
from blocklens.gui.layers.colours import GAINED, LOST
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.comparison is not None
    change = scene.comparison.change
    paint_lost(canvas, scene, change.lost["body"], f"only {change.before.method}", sign="")
    paint_gained(canvas, scene, change.gained["body"], f"only {change.after.method}", sign="")


LAYER = Layer(
    "disputes",
    "Disputes",
    "The text that only one of the two compared methods takes as body.",
    paint,
    lambda scene: scene.finished and scene.comparison is not None,
    (Key("■", GAINED, "only this method"), Key("▨", LOST, "only the other method")),
)
