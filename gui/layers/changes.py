"""What the last change of settings gained and lost."""

from blocklens.core.base.nodes import Nodes
from blocklens.core.fields import noun_of
from blocklens.core.page.snapshot import Box
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import GAINED, LOST
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.change is not None
    for role, nodes in scene.change.lost.items():
        paint_lost(canvas, scene, nodes, noun_of(role))
    for role, nodes in scene.change.gained.items():
        paint_gained(canvas, scene, nodes, noun_of(role))


def paint_gained(canvas: Canvas, scene: Scene, nodes: Nodes, label: str, sign: str = "+ ") -> None:
    for number, box in enumerate(_boxes(canvas, scene, nodes)):
        canvas.frame(box, GAINED, "" if number else sign + label, width=2, fill=0.22)


def paint_lost(canvas: Canvas, scene: Scene, nodes: Nodes, label: str, sign: str = "− ") -> None:
    for number, box in enumerate(_boxes(canvas, scene, nodes)):
        canvas.frame(box, LOST, "" if number else sign + label, width=2, hatched=True)


def _boxes(canvas: Canvas, scene: Scene, nodes: Nodes) -> list[Box]:
    return scene.geometry.by_run(nodes, canvas.visible)


LAYER = Layer(
    "changes",
    "Changes",
    "What the last change of settings gained and lost, on the page and in the result's text.",
    paint,
    lambda scene: scene.finished and scene.comparison is None and bool(scene.change),
    (Key("■", GAINED, "gained"), Key("▨", LOST, "lost")),
)
