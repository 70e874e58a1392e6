"""The search as it stood at one step of the trace."""

from blocklens.core.base.trace import Verdict
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import BLUE, GREEN, GREY, ROLES, VERMILION
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.step is not None
    steps = scene.result.trace[: scene.step + 1]
    now = steps[-1]
    for step in steps:
        taken, refused = step.verdict == Verdict.TAKEN, step.verdict == Verdict.REFUSED
        # Of an earlier search, only what it found still matters.
        if step.subject is None or not (taken or step.role == now.role):
            continue
        colour = ROLES[step.role] if taken else GREY if refused else BLUE
        canvas.frame(
            scene.geometry.of(step.subject),
            colour,
            f"{step.stage}: {step.subject.name} {step.verdict.value}" if step is now else "",
            width=3 if step is now else 1,
            fill=0.15 * taken,
            dashed=step.verdict == Verdict.OPENED,
            hatched=refused,
        )


LAYER = Layer(
    "steps",
    "",
    "The search as it stood at the step chosen.",
    paint,
    lambda scene: not scene.finished,
    (Key("┅", BLUE, "opened"), Key("■", VERMILION, "title"), Key("■", GREEN, "body"), Key("▨", GREY, "refused")),
)
