"""With no browser: the text that is read although the page, as drawn, does not show it."""

from blocklens.core.base.wording import counted
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE, colour_of, faded
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    geometry, snapshot, lengths = scene.geometry, scene.result.page.snapshot, scene.result.page.flow.lengths
    if scene.labelling and scene.is_labelling:
        fields = {name: snapshot.mask(placed.nodes) for name, placed in scene.labelling.placed.fields.items()}
    else:
        fields = {role: snapshot.mask(scene.result.findings[role].nodes) for role in scene.result.fields}
    for nodes in geometry.markers:
        box = geometry.around(nodes[:1])
        if canvas.sees(box):
            canvas.frame(box, faded(STRUCTURE, 0.6), dashed=True, margin=0)
            for name, is_taken in fields.items():
                if size := int(lengths[nodes[is_taken[nodes]]].sum()):
                    canvas.frame(
                        box, colour_of(name), f"{name}: {counted(size, 'hidden character')}", fill=0.9, margin=0
                    )


LAYER = Layer(
    "hidden",
    "",
    "A square marks hidden text. A browser does not show it, but it is read when there is no browser.",
    paint,
    lambda scene: scene.finished and bool(scene.geometry.markers),
    (Key("▫", STRUCTURE, "hidden text"),),
    for_labelling=True,
)
