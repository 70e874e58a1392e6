"""What the last change of settings gained and lost."""

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import SKY, VERMILION
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.change is not None
    for by_role, colour, sign in ((scene.change.lost, VERMILION, "−"), (scene.change.gained, SKY, "+")):
        for role, nodes in by_role.items():
            for number, (_, box) in enumerate(scene.geometry.by_paragraph(nodes, canvas.visible)):
                label = "" if number else f"{sign} {role}"
                canvas.frame(box, colour, label, width=2, fill=0.3 * (sign == "+"), hatched=sign != "+")


LAYER = Layer(
    "changes",
    "Changes",
    "What the last change of settings gained and lost, on the page and in the result's text.",
    paint,
    lambda scene: scene.finished and bool(scene.change),
    (Key("■", SKY, "gained"), Key("▨", VERMILION, "lost")),
)
