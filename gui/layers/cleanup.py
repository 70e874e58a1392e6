"""What the clean-up took out of the body."""

from blocklens.core.explain.account import Chapter, Kind
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    for chapter in _cuts(scene):
        for step in chapter.details:
            if step.subject:
                canvas.frame(scene.geometry.of(step.subject), STRUCTURE, f"− {chapter.short_title}", hatched=True)


def _cuts(scene: Scene) -> list[Chapter]:
    return [chapter for chapter in scene.account.chapters if chapter.kind == Kind.CLEAN_UP] if scene.account else []


LAYER = Layer(
    "cleanup",
    "Clean-up",
    "What the clean-up took out of the body, with the setting that did it.",
    paint,
    lambda scene: scene.finished and bool(_cuts(scene)),
    (Key("▨", STRUCTURE, "cleaned away"),),
)
