"""What the clean-up cut from the body, and what it added."""

from blocklens.core.base.trace import Verdict
from blocklens.core.explain.account import Chapter, Kind
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.layers.spotlight import in_any_field
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    # A title or a keyword that was cut from the body is in its own field, and must not look struck out.
    is_in_field = scene.result.page.snapshot.mask(in_any_field(scene.result))
    for chapter in _changes(scene):
        for step in chapter.details:
            is_cut = step.verdict == Verdict.REFUSED
            if step.subject and not (is_cut and is_in_field[step.subject.nodes].any()):
                canvas.frame(scene.geometry.of(step.subject), STRUCTURE, chapter.short_title, hatched=is_cut)


def _changes(scene: Scene) -> list[Chapter]:
    return [chapter for chapter in scene.account.chapters if chapter.kind == Kind.CLEAN_UP] if scene.account else []


LAYER = Layer(
    "cleanup",
    "Clean-up",
    "What the clean-up cut from the body or added to it, with the setting that did it.",
    paint,
    lambda scene: scene.finished and bool(_changes(scene)),
    (Key("▨", STRUCTURE, "cut by clean-up"),),
)
