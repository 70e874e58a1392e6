"""`expansion`: the first group at each width, and the groups after it with the counter."""

from blocklens.core.methods.expansion import Groups
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import GREY, ORANGE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    figure, progress = scene.figure, scene.progress
    assert isinstance(figure, Groups)
    for number, span in enumerate(figure.widening[:progress]):
        canvas.frame(scene.geometry.of(span), ORANGE, span.name, dashed=True, margin=4 + 3 * number)
    for group in figure.groups[: None if progress is None else max(0, progress - len(figure.widening))]:
        label = f"{group.name}: {group.targets} target{'s' * (group.targets != 1)}, counter {group.counter}"
        colour = ORANGE if group.kept else GREY
        canvas.frame(scene.geometry.of(group), colour, label, width=2, hatched=not group.kept, margin=3)


LAYER = Layer(
    "groups",
    "Groups",
    "For expansion: each group with its targets and the counter.",
    paint,
    lambda scene: isinstance(scene.figure, Groups),
    (Key("┅", ORANGE, "widening"), Key("□", ORANGE, "group kept"), Key("▨", GREY, "group dropped")),
)
