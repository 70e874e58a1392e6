"""Where a block lies: central across, and central or high down the page."""

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Reason, Test
from blocklens.core.base.wording import percent, percent_beside
from blocklens.core.page.snapshot import Box, Snapshot

SECTION = Section("position", "Position")
ACROSS = SECTION.share(
    "max_across",
    0.3,
    "How far a block's centre may be to the left or right of the page's centre.",
    high=0.5,
    title="Distance allowed to the side",
)
BELOW = SECTION.share(
    "max_below",
    0.3,
    "How far a block's centre may be below the page's centre.",
    high=0.5,
    title="Distance allowed below the middle",
)


def misplacement(snapshot: Snapshot, box: Box, settings: Values) -> Reason | None:
    """Returns why a box is not well placed, or None where it is."""
    across, below = _offsets(snapshot, box)
    if min(across, 0.5) > settings[ACROSS]:
        return f"it lies too far to the side. {_across(across, settings)}", Test(ACROSS, across, settings[ACROSS])
    if min(below, 0.5) > settings[BELOW]:
        return f"it lies too low on the page. {_below(below, settings)}", Test(BELOW, below, settings[BELOW])
    return None


def placement(snapshot: Snapshot, box: Box, settings: Values) -> str:
    """Returns both tests of a box's place with their numbers, one to a line."""
    across, below = _offsets(snapshot, box)
    return f"{_across(across, settings)}\n{_below(below, settings)}"


def _offsets(snapshot: Snapshot, box: Box) -> tuple[float, float]:
    # One long line of code can widen a page far beyond what a reader takes for its width.
    width, height = snapshot.viewport[0], snapshot.size[1]
    return abs((max(box[0], 0) + min(box[2], width)) / 2 / width - 0.5), (box[1] + box[3]) / 2 / height - 0.5


def _across(offset: float, settings: Values) -> str:
    share = percent_beside(offset, settings[ACROSS])
    return f"Its centre is {share} of the page's width from the middle; {percent(settings[ACROSS])} is allowed."


def _below(offset: float, settings: Values) -> str:
    if offset < 0:
        return "Its centre is in the upper half of the page."
    share = percent_beside(offset, settings[BELOW])
    return f"Its centre is {share} of the page's height below the middle; {percent(settings[BELOW])} is allowed."
