"""The blocks as they are labelled."""

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    for number, block in enumerate(scene.labelling.placed.blocks):
        canvas.frame(scene.geometry.around(block.nodes), STRUCTURE, str(number + 1), width=2, margin=2)
        # A block need not be a rectangle, so its own text is tinted, and every other block's is hatched.
        for _, box in scene.geometry.by_paragraph(block.nodes, canvas.visible):
            canvas.frame(box, STRUCTURE, width=0, fill=0.15, hatched=number % 2 == 1)


LAYER = Layer(
    "labelled blocks",
    "",
    "The blocks as they are labelled.",
    paint,
    lambda scene: scene.labelling is not None and scene.labelling.mode == "blocks",
    (Key("■", STRUCTURE, "labelled blocks, each with a number"),),
    for_labelling=True,
)
