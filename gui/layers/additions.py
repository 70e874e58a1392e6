"""The patent's own answer, and what our additions to its steps gained and lost."""

from collections.abc import Sequence

import numpy as np

from blocklens.core.base.trace import ROLES
from blocklens.core.explain.account import Chapter, Kind
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.changes import paint_gained, paint_lost
from blocklens.gui.layers.colours import GAINED, LOST, STRUCTURE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.account is not None
    for role in ROLES:
        chapters = scene.account.chapters_for(role)
        additions = _additions_among(chapters)
        if not additions:
            continue
        patent, final = chapters[0].after, scene.result.findings[role].nodes
        canvas.frame(scene.geometry.around(patent), STRUCTURE, f"the patent's {role}", dashed=True, margin=6)
        # What a later addition undid is left out, and a node counts for the last addition that changed it.
        gained, lost = np.setdiff1d(final, patent), np.setdiff1d(patent, additions[-1].after)
        for chapter in reversed(additions):
            paint_gained(canvas, scene, np.intersect1d(gained, chapter.gained), chapter.short_title)
            paint_lost(canvas, scene, np.intersect1d(lost, chapter.lost), chapter.short_title)
            gained, lost = np.setdiff1d(gained, chapter.gained), np.setdiff1d(lost, chapter.lost)


def _additions_among(chapters: Sequence[Chapter]) -> list[Chapter]:
    return [chapter for chapter in chapters if chapter.kind == Kind.ADDITION]


LAYER = Layer(
    "additions",
    "Additions",
    "The patent's own answer, and what each of our additions gained and lost against it.",
    paint,
    lambda scene: scene.finished and scene.account is not None and bool(_additions_among(scene.account.chapters)),
    (Key("┅", STRUCTURE, "the patent's answer"), Key("■", GAINED, "gained"), Key("▨", LOST, "lost")),
)
