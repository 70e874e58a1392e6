"""The text that the next key acts on."""

from PySide6.QtGui import QColor

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import GREY, INK
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    for _, box in scene.geometry.by_paragraph(scene.labelling.pick, canvas.visible):
        canvas.frame(box, QColor("white"), width=3, margin=3)
        canvas.frame(box, INK, width=1.5, margin=3, dashed=True)


LAYER = Layer(
    "pick",
    "",
    "The text that the next key acts on.",
    paint,
    lambda scene: scene.is_labelling,
    (Key("⬚", GREY, "the pick"),),
    for_labelling=True,
)
