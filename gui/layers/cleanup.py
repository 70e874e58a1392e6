"""What the clean-up cut from the body, and what it added."""

from blocklens.core.base.trace import Verdict
from blocklens.core.explain.account import Chapter, Kind
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    for chapter in _changes(scene):
        for step in chapter.details:
            if step.subject:
                is_cut = step.verdict == Verdict.REFUSED
                label = f"{'−' if is_cut else '+'} {chapter.short_title}"
                canvas.frame(scene.geometry.of(step.subject), STRUCTURE, label, hatched=is_cut)


def _changes(scene: Scene) -> list[Chapter]:
    return [chapter for chapter in scene.account.chapters if chapter.kind == Kind.CLEAN_UP] if scene.account else []


LAYER = Layer(
    "cleanup",
    "Clean-up",
    "What the clean-up cut from the body or added to it, with the setting that did it.",
    paint,
    lambda scene: scene.finished and bool(_changes(scene)),
    (Key("▨", STRUCTURE, "cleaned away"),),
)
