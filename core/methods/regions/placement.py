"""Where a block lies: central across, and central or high down the page."""

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Reason, Test
from blocklens.core.base.wording import percent
from blocklens.core.page.snapshot import Box, Snapshot

SECTION = Section("position", "Position")
ACROSS = SECTION.share(
    "max_across",
    0.3,
    "How far a well-placed block's centre may lie left or right of the page's.",
    high=0.5,
    title="Furthest to the side",
)
BELOW = SECTION.share(
    "max_below",
    0.3,
    "How far a well-placed block's centre may lie below the page's.",
    high=0.5,
    title="Furthest below the middle",
)


def misplacement(snapshot: Snapshot, box: Box, settings: Values) -> Reason | None:
    """Returns why a box is not well placed, or None where it is."""
    # One long line of code can widen a page far beyond what a reader takes for its width.
    width, height = snapshot.viewport[0], snapshot.size[1]
    across = abs((max(box[0], 0) + min(box[2], width)) / 2 / width - 0.5)
    below = (box[1] + box[3]) / 2 / height - 0.5
    for setting, offset, where in ((ACROSS, across, "width to the side of"), (BELOW, below, "height below")):
        limit = settings[setting]
        if min(offset, 0.5) > limit:
            sentence = (
                f"its centre is {percent(offset)} of the page's {where} the middle, and {percent(limit)} is allowed."
            )
            return sentence, Test(setting, offset, limit)
    return None
