"""The blocks as they are labelled."""

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import BLUE, GREEN, ORANGE, PURPLE, SKY
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene

_CYCLE = (BLUE, ORANGE, GREEN, PURPLE, SKY)


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    for number, block in enumerate(scene.labelling.placed.blocks):
        colour = _CYCLE[number % len(_CYCLE)]
        canvas.frame(scene.geometry.around(block.nodes), colour, str(number + 1), width=2, margin=2)
        # A block need not be a rectangle, so its own text is tinted.
        for _, box in scene.geometry.by_paragraph(block.nodes, canvas.visible):
            canvas.frame(box, colour, width=0, fill=0.25)


LAYER = Layer(
    "labelled blocks",
    "",
    "The blocks as they are labelled.",
    paint,
    lambda scene: scene.labelling is not None and scene.labelling.mode == "blocks",
    (Key("■", BLUE, "labelled blocks, each with a number and a colour"),),
    for_labelling=True,
)
