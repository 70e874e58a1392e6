"""The search as it stood at one moment of the account."""

from PySide6.QtGui import QColor

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Role, Step, Verdict
from blocklens.core.explain.account import Kind, Moment
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.changes import paint_gained, paint_lost
from blocklens.gui.layers.colours import BODY, STRUCTURE, TITLE, WORKING, colour_of
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    moment = scene.moment
    assert moment is not None
    chapter = moment.chapter
    for role, nodes in _answers_so_far(scene, moment).items():
        # What another stage found is only outlined, so that it cannot be taken for this one's work.
        fill = 0.13 if role == chapter.stage.role else 0
        for block in scene.tree.cover(nodes):
            canvas.frame(scene.geometry.of(block), colour_of(role), fill=fill)
    if chapter.kind == Kind.SIGNAL:
        _paint_signal(canvas, scene, moment)
    elif not moment.is_outcome:
        colour_taken = colour_of(chapter.stage.role or "body")
        for step in chapter.steps[: moment.index + 1]:
            _paint_step(canvas, scene, step, colour_taken, is_present=step is moment.step)
    elif chapter.kind != Kind.ANSWER:
        paint_gained(canvas, scene, chapter.gained, chapter.short_title)
        paint_lost(canvas, scene, chapter.lost, chapter.short_title)


def _answers_so_far(scene: Scene, moment: Moment) -> dict[Role, Nodes]:
    assert scene.account is not None
    chapters = scene.account.chapters
    finished = chapters.index(moment.chapter) + (1 if moment.is_outcome else 0)
    return {chapter.stage.role: chapter.after for chapter in chapters[:finished] if chapter.stage.role}


def _paint_step(canvas: Canvas, scene: Scene, step: Step, colour_taken: QColor, *, is_present: bool) -> None:
    if step.subject is None:
        return
    canvas.frame(
        scene.geometry.of(step.subject),
        {Verdict.TAKEN: colour_taken, Verdict.REFUSED: STRUCTURE}.get(step.verdict, WORKING),
        f"{step.phase}: {step.subject.name} {step.verdict.value}" if is_present else "",
        width=3 if is_present else 1,
        fill=0.15 if step.verdict == Verdict.TAKEN else 0,
        dashed=step.verdict == Verdict.OPENED,
        hatched=step.verdict == Verdict.REFUSED,
    )


def _paint_signal(canvas: Canvas, scene: Scene, moment: Moment) -> None:
    """A signal's paragraphs lie scattered, so one box around them would show nothing."""
    step = moment.step
    if moment.is_outcome:
        nodes, label = moment.chapter.after, moment.chapter.stage.name
    elif step.subject:
        nodes, label = step.subject.nodes, f"{step.subject.name} {step.verdict.value}"
    else:
        return
    is_refused = step.verdict == Verdict.REFUSED
    for number, (_, box) in enumerate(scene.geometry.by_paragraph(nodes, canvas.visible)):
        colour, fill = (STRUCTURE, 0.0) if is_refused else (WORKING, 0.2)
        canvas.frame(box, colour, "" if number else label, width=2, fill=fill, hatched=is_refused)


LAYER = Layer(
    "steps",
    "",
    "The search as it stood at the step chosen.",
    paint,
    lambda scene: not scene.finished,
    (Key("┅", WORKING, "opened"), Key("■", TITLE, "title"), Key("■", BODY, "body"), Key("▨", STRUCTURE, "refused")),
)
