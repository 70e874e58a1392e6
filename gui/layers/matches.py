"""While the user makes a rule: all that its selector matches."""

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import POINTED
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    for number, nodes in enumerate(scene.matches, 1):
        label = f"{number} of {len(scene.matches)}" if len(scene.matches) > 1 else "match"
        canvas.frame(scene.geometry.around(nodes), POINTED, label, width=2, fill=0.16, margin=2)


LAYER = Layer(
    "matches",
    "",
    "Everything that the selector matches.",
    paint,
    lambda scene: bool(scene.matches),
    (Key("■", POINTED, "matched"),),
)
