"""The blocks chosen as title, body and keywords."""

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import ROLES
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    for role, blocks in scene.result.chosen.items():
        in_sight = [block for block in blocks if canvas.sees(scene.geometry.of(block))]
        # A body of many small blocks would be lost under their names.
        named = sorted(in_sight, key=lambda block: -block.area)[: 3 if role == "body" else 1]
        for block in in_sight:
            label = f"{role} {block.name}" if block in named else ""
            canvas.frame(scene.geometry.of(block), ROLES[role], label, width=2, fill=0.13)


LAYER = Layer(
    "result",
    "Result",
    "The blocks chosen as title, body and keywords.",
    paint,
    lambda scene: scene.finished,
    tuple(Key("■", colour, role) for role, colour in ROLES.items()),
)
