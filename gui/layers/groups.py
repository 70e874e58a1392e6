"""`expansion`: the first group at each width, and the groups after it with the counter."""

from blocklens.core.base.wording import counted
from blocklens.core.methods.expansion.patent import ExpandedBody
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import GREY, ORANGE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    body, progress = scene.finding(ExpandedBody), scene.progress
    assert body is not None
    for number, span in enumerate(body.widening[:progress]):
        canvas.frame(scene.geometry.of(span), ORANGE, span.name, dashed=True, margin=4 + 3 * number)
    for group in body.groups[: None if progress is None else max(0, progress - len(body.widening))]:
        label = f"{group.name}: {counted(group.targets, 'target')}, counter {group.counter}"
        colour = ORANGE if group.kept else GREY
        canvas.frame(scene.geometry.of(group), colour, label, width=2, hatched=not group.kept, margin=3)


LAYER = Layer(
    "groups",
    "Groups",
    "For expansion: each group with its targets and the counter.",
    paint,
    lambda scene: scene.finding(ExpandedBody) is not None,
    (Key("┅", ORANGE, "widening"), Key("□", ORANGE, "group kept"), Key("▨", GREY, "group dropped")),
)
