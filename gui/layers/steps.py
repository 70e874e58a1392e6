"""The search as it stood at one step: what the step is about, what it made, and the verdicts before it."""

from PySide6.QtGui import QColor

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Role, Span, Step, Verdict
from blocklens.core.explain.account import Kind, Moment
from blocklens.core.vips.block import Separator
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.changes import paint_gained, paint_lost
from blocklens.gui.layers.colours import BODY, STRUCTURE, TITLE, WORKING, colour_of
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.layers.separators import paint_separator
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    moment = scene.moment
    if moment is None:
        assert scene.step is not None
        _paint_present(canvas, scene, scene.vips[scene.step], WORKING)
        return
    chapter = moment.chapter
    for role, nodes in _answers_so_far(scene, moment).items():
        # What another stage found is only outlined, so that it cannot be taken for this one's work.
        fill = 0.13 if role == chapter.stage.role else 0
        for number, block in enumerate(scene.tree.cover(nodes)):
            canvas.frame(scene.box_of(block), colour_of(role), "" if number else role, fill=fill)
    if chapter.kind == Kind.SIGNAL:
        _paint_signal(canvas, scene, moment)
    elif not moment.is_outcome:
        colour_taken = colour_of(chapter.stage.role or "body")
        for step in chapter.steps[: moment.index]:
            if step.verdict != Verdict.NOTED:
                _paint_subject(canvas, scene, step, colour_taken)
        _paint_present(canvas, scene, moment.step, colour_taken)
    elif chapter.kind != Kind.ANSWER:
        paint_gained(canvas, scene, chapter.gained, chapter.short_title)
        paint_lost(canvas, scene, chapter.lost, chapter.short_title)


def _answers_so_far(scene: Scene, moment: Moment) -> dict[Role, Nodes]:
    assert scene.account is not None
    chapters = scene.account.chapters
    finished = chapters.index(moment.chapter) + (1 if moment.is_outcome else 0)
    return {chapter.stage.role: chapter.after for chapter in chapters[:finished] if chapter.stage.role}


def _paint_present(canvas: Canvas, scene: Scene, step: Step, colour_taken: QColor) -> None:
    # A later layer's labels win, so the step's own comes last, after those of its parts and its focus.
    canvas.end_layer()
    # VIPS names its pieces only once they are the block's children.
    has_names = not scene.vips or step.verdict == Verdict.OPENED
    for part in step.parts:
        if isinstance(part, Separator):
            paint_separator(canvas, scene, part, part.name)
        elif part is not step.focus:
            canvas.frame(scene.box_of(part), WORKING, part.name if has_names else "", fill=0.06)
    canvas.end_layer()
    if step.focus:
        canvas.frame(scene.box_of(step.focus), WORKING, step.focus.name if has_names else "", width=2, fill=0.18)
    canvas.end_layer()
    if isinstance(step.subject, Separator):
        for side in (step.subject.before, step.subject.after):
            canvas.frame(scene.box_of(side), STRUCTURE, side.name)
        paint_separator(canvas, scene, step.subject, step.summary)
    else:
        _paint_subject(canvas, scene, step, colour_taken, is_present=True)


def _paint_subject(canvas: Canvas, scene: Scene, step: Step, colour_taken: QColor, *, is_present: bool = False) -> None:
    if step.subject is None:
        return
    boxes = [scene.box_of(step.subject)]
    if isinstance(step.subject, Span) and step.verdict == Verdict.REFUSED:
        # One box around a sidebar and a footer would hatch the article too.
        boxes = scene.geometry.by_run(step.subject.nodes, canvas.visible)
    fill = 0.08 if step.verdict == Verdict.NOTED and not step.parts and step.subject is not scene.tree.root else 0
    for box in boxes:
        canvas.frame(
            box,
            {Verdict.TAKEN: colour_taken, Verdict.REFUSED: STRUCTURE}.get(step.verdict, WORKING),
            step.summary if is_present and box is boxes[0] else "",
            width=3 if is_present else 1,
            fill=0.15 if step.verdict == Verdict.TAKEN else fill,
            dashed=step.verdict == Verdict.OPENED,
            hatched=step.verdict == Verdict.REFUSED,
            margin=6 if is_present and step.parts else 2,
        )


def _paint_signal(canvas: Canvas, scene: Scene, moment: Moment) -> None:
    """A signal's paragraphs lie scattered, so one box around them would show nothing."""
    step = moment.step
    if moment.is_outcome:
        nodes, label = moment.chapter.after, moment.chapter.stage.name
    elif step.subject:
        nodes, label = step.subject.nodes, step.summary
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
    (
        Key("■", WORKING, "made by this step"),
        Key("┅", WORKING, "searched"),
        Key("■", TITLE, "title"),
        Key("■", BODY, "body"),
        Key("▨", STRUCTURE, "left out"),
    ),
)
