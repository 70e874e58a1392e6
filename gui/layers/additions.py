"""The patent's own answer, and what our additions to its steps gained and lost."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Role
from blocklens.core.explain.account import Account, Chapter, Kind
from blocklens.core.fields import FIELDS
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.changes import paint_gained, paint_lost
from blocklens.gui.layers.colours import GAINED, LOST, STRUCTURE
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.layers.spotlight import in_any_field
from blocklens.gui.models.scene import Scene


class _Shown(NamedTuple):
    answers: list[tuple[Role, Nodes]]
    changes: list[tuple[str, Nodes, Nodes]]
    """Each addition has its name, and what it gained and lost."""


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.account is not None
    shown = _work_out(scene.account)
    for role, nodes in shown.answers:
        canvas.frame(scene.geometry.around(nodes), STRUCTURE, f"patent's {role}", dashed=True, margin=6)
    for name, gained, lost in shown.changes:
        paint_gained(canvas, scene, gained, name)
        paint_lost(canvas, scene, lost, name)


@lru_cache(maxsize=1)
def _work_out(account: Account) -> _Shown:
    shown = _Shown([], [])
    # A title that an addition has taken out of the body is not lost.
    in_result = in_any_field(account.result)
    for role in FIELDS:
        chapters = account.chapters_for(role)
        additions = _additions_among(chapters)
        if not additions:
            continue
        patent, final = chapters[0].after, account.result.findings[role].nodes
        shown.answers.append((role, patent))
        # What a later addition undid is left out, and a node counts for the last addition that changed it.
        gained, lost = np.setdiff1d(final, patent), np.setdiff1d(patent, np.union1d(additions[-1].after, in_result))
        for chapter in reversed(additions):
            own = np.intersect1d(gained, chapter.gained), np.intersect1d(lost, chapter.lost)
            shown.changes.append((chapter.short_title, *own))
            gained, lost = np.setdiff1d(gained, chapter.gained), np.setdiff1d(lost, chapter.lost)
    return shown


def _additions_among(chapters: Sequence[Chapter]) -> list[Chapter]:
    return [chapter for chapter in chapters if chapter.kind == Kind.ADDITION]


LAYER = Layer(
    "additions",
    "Additions",
    "What the patent's own steps find, and what each of our additions gains or loses.",
    paint,
    lambda scene: scene.finished and scene.account is not None and bool(_additions_among(scene.account.chapters)),
    (Key("┅", STRUCTURE, "the patent's answer"), Key("■", GAINED, "gained"), Key("▨", LOST, "lost")),
)
