"""`expansion`: the first group at each width, and the groups after it with the counter."""

from blocklens.core.methods.expansion.patent import ExpandedBody
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE, WORKING
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    body, progress = scene.finding(ExpandedBody), scene.progress
    assert body is not None
    for number, span in enumerate(body.widening[:progress]):
        canvas.frame(scene.geometry.of(span), WORKING, span.name, dashed=True, margin=4 + 3 * number)
    for group in body.groups[: None if progress is None else max(0, progress - len(body.widening))]:
        label = f"{group.name}: {group.counter}"
        colour = WORKING if group.kept else STRUCTURE
        canvas.frame(scene.geometry.of(group), colour, label, hatched=not group.kept, margin=1)


LAYER = Layer(
    "groups",
    "Groups",
    "For expansion: each group, with the counter as it stood after it.",
    paint,
    lambda scene: scene.finding(ExpandedBody) is not None,
    (
        Key("┅", WORKING, "widening"),
        Key("□", WORKING, "group kept, with the counter"),
        Key("▨", STRUCTURE, "group dropped"),
    ),
)
