"""The running text, which several additions anchor on."""

from blocklens.core.signals.running_text import RunningText
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import WORKING
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    running = scene.finding(RunningText)
    assert running is not None
    for _, (_, top, right, bottom) in scene.geometry.by_paragraph(running.nodes, canvas.visible):
        # The scores have the left margin, and this bar the right one, or the very edge where the page has none.
        left = min(right + 6 / canvas.zoom, canvas.visible[2] - 4 / canvas.zoom)
        canvas.frame((left, top, left + 4 / canvas.zoom, bottom), WORKING, width=0, fill=1, margin=0)


LAYER = Layer(
    "running",
    "Running text",
    "The series of similar paragraphs that looks most like an article. Several additions start from it.",
    paint,
    lambda scene: scene.finished and scene.finding(RunningText) is not None,
    (Key("▐", WORKING, "running text"),),
    on_by_default=False,
)
