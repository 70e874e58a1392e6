"""Step 2, second half: weigh each separator. Its cues are read once; the settings say what each is worth."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.setting import Section, Setting, Values
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import BOTTOM, LEFT, RIGHT, TOP, Snapshot
from blocklens.core.vips.layout import Layout
from blocklens.core.vips.parts import Axis, Part

SECTION = Section("vips", "Blocks (VIPS)")
PDOC = SECTION.count(
    "pdoc",
    6,
    1,
    10,
    "Permitted degree of coherence. Blocks are divided until they reach it, so raise it for smaller blocks.",
    title="Detail of blocks (PDoC)",
)


def _cue(name: str, title: str, default: float, help: str) -> Setting[float]:
    return SECTION.number(name, default, 0, 5, help, title=title)


# In the order of `_cues_between`.
CUES = (
    _cue("gap", "Weight of a gap", 1.4, "Weight for each doubling of a separator's width, from 8 px up."),
    _cue("rule", "Weight of a rule or border", 1.0, "Weight for a rule or a border in a separator."),
    _cue(
        "background", "Weight of a new background", 1.0, "Weight for different backgrounds on a separator's two sides."
    ),
    _cue(
        "font", "Weight of a new font", 0.4, "Weight for a change of font size or weight across a horizontal separator."
    ),
    _cue(
        "heading",
        "Weight before a heading",
        0.4,
        "Further weight where the smaller font is above, as before a heading.",
    ),
    _cue("alike", "Weight off between similar paragraphs", 1.2, "Weight taken off between two paragraphs in one font."),
    _cue("under_heading", "Weight off under a heading", 1.2, "Weight taken off between a heading and what it heads."),
    _cue(
        "siblings",
        "Weight off between similar items",
        1.5,
        "Weight taken off between elements with one tag and class, such as items of a list.",
    ),
    _cue(
        "container",
        "Weight of a container",
        1.2,
        "Weight for each side that is a layout element with several blocks in it.",
    ),
    _cue("size", "Weight of size", 0.7, "Weight for each doubling of the number of atoms on the smaller side."),
)
_CONTAINERS = frozenset(
    {"div", "td", "table", "section", "nav", "aside", "header", "footer", "main", "article", "form"}
)
_WIDEST_GAP = 120.0
_LONGEST_HEADING = 120


def read_cues(page: Page) -> NDArray[np.float64]:
    """Returns a row for each separator and a column for each of `CUES`. What lightens one is negative."""
    layout = page.once(Layout)
    rows = [
        _cues_between(layout.snapshot, before, after, stack.axis)
        for stack in layout.stacks
        for before, after in pairwise(stack.parts)
    ]
    return np.array(rows, dtype=np.float64).reshape(-1, len(CUES))


def cue_weights(settings: Values) -> NDArray[np.float64]:
    return np.array([settings[cue] for cue in CUES])


def gap_between(before: Part, after: Part, axis: Axis) -> float:
    if axis == Axis.VERTICAL:
        return max(0.0, after.box[0] - before.box[2], before.box[0] - after.box[2])
    return max(0.0, after.box[1] - before.box[3]) if axis == Axis.HORIZONTAL else 0.0


def _cues_between(snapshot: Snapshot, before: Part, after: Part, axis: Axis) -> tuple[float, ...]:
    if axis == Axis.VERTICAL:
        left, right = (before, after) if before.box[0] <= after.box[0] else (after, before)
        ruled = bool(left.borders & RIGHT or right.borders & LEFT)
    else:
        ruled = bool(before.borders & BOTTOM or after.borders & TOP)
    font = heading = alike = under_heading = False
    if axis == Axis.HORIZONTAL and before.length and after.length:
        above, below = snapshot.style_of[before.last], snapshot.style_of[after.first]
        upper, lower = (above.font_size, above.font_weight), (below.font_size, below.font_weight)
        font, heading = upper != lower, upper < lower
        under_heading = upper > lower and before.atoms <= 2 and before.length <= _LONGEST_HEADING
        alike = not (font or before.parts or after.parts)
    return (
        math.log2(1 + min(gap_between(before, after, axis), _WIDEST_GAP) / 8),
        ruled,
        before.background != after.background,
        font,
        heading,
        -alike,
        -under_heading,
        -_are_siblings(snapshot, before.element, after.element),
        _is_container(snapshot, before) + _is_container(snapshot, after),
        math.log2(min(before.atoms, after.atoms)),
    )


def _is_container(snapshot: Snapshot, part: Part) -> bool:
    return bool(part.parts) and part.element >= 0 and snapshot.tags[part.element] in _CONTAINERS


def _are_siblings(snapshot: Snapshot, one: int, other: int) -> bool:
    if one < 0 or other < 0 or snapshot.tags[one] != snapshot.tags[other] or snapshot.attribute(one, "id"):
        return False
    return snapshot.attribute(one, "class").split()[:1] == snapshot.attribute(other, "class").split()[:1]
