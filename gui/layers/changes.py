"""What the last change of settings gained and lost."""

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.snapshot import Box
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import SKY, VERMILION
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.change is not None
    for role, nodes in scene.change.lost.items():
        paint_lost(canvas, scene, nodes, role)
    for role, nodes in scene.change.gained.items():
        paint_gained(canvas, scene, nodes, role)


def paint_gained(canvas: Canvas, scene: Scene, nodes: Nodes, label: str) -> None:
    for number, box in enumerate(_boxes(canvas, scene, nodes)):
        canvas.frame(box, SKY, "" if number else f"+ {label}", width=2, fill=0.3)


def paint_lost(canvas: Canvas, scene: Scene, nodes: Nodes, label: str) -> None:
    for number, box in enumerate(_boxes(canvas, scene, nodes)):
        canvas.frame(box, VERMILION, "" if number else f"− {label}", width=2, hatched=True)


def _boxes(canvas: Canvas, scene: Scene, nodes: Nodes) -> list[Box]:
    return [box for _, box in scene.geometry.by_paragraph(scene.tree.layout.leaves_among(nodes), canvas.visible)]


LAYER = Layer(
    "changes",
    "Changes",
    "What the last change of settings gained and lost, on the page and in the result's text.",
    paint,
    lambda scene: scene.finished and bool(scene.change),
    (Key("■", SKY, "gained"), Key("▨", VERMILION, "lost")),
)
