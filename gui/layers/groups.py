"""`expansion`: the first group at each width, and every group with the counter."""

from blocklens.core.methods.expansion.patent import ExpandedBody
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE, WORKING
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    body = scene.finding(ExpandedBody)
    assert body is not None
    # Wrappers often have the box of what they wrap, and the last width is the group itself.
    for box in {scene.box_of(span) for span in body.widening[:-1]}:
        canvas.frame(box, WORKING, dashed=True)
    for group in body.groups:
        label = f"{group.name} · counter {group.counter}" if group.counter else group.name
        colour = WORKING if group.kept else STRUCTURE
        canvas.frame(
            scene.box_of(group), colour, label, hatched=not group.kept, margin=5 if group is body.groups[0] else 1
        )


LAYER = Layer(
    "groups",
    "Groups",
    "For expansion: each group, with the count of groups in a row that have no <p> or <br>.",
    paint,
    lambda scene: scene.finished and scene.finding(ExpandedBody) is not None,
    (
        Key("┅", WORKING, "G1 before widening"),
        Key("□", WORKING, "group kept"),
        Key("▨", STRUCTURE, "group dropped"),
    ),
)
