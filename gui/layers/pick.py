"""The picked text, which the next labelling key acts on."""

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import PAPER, POINTED
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    for _, box in scene.geometry.by_paragraph(scene.labelling.pick, canvas.visible):
        canvas.frame(box, PAPER, width=3, margin=3)
        canvas.frame(box, POINTED, width=2, margin=3, dashed=True)


LAYER = Layer(
    "pick",
    "",
    "The picked text, which the next labelling key acts on.",
    paint,
    lambda scene: scene.is_labelling,
    (Key("⬚", POINTED, "picked text"),),
    for_labelling=True,
)
