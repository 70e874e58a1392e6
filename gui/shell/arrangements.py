"""The panels, and which of them each of the three jobs needs."""

from enum import StrEnum


class Panel(StrEnum):
    """The stored preferences know each panel by its value, which is also its title."""

    RESULT = "Result"
    WHY = "Why"
    SETTINGS = "Settings"
    RULES = "Rules"
    BLOCKS = "Blocks"
    MARKUP = "Markup"
    STEPS = "Steps"
    COMPARE = "Compare"
    PAGES = "Pages"
    TUNE = "Tune"
    LABELS = "Labels"


class Arrangement(StrEnum):
    INSPECT = "Inspect"
    REVIEW = "Review"
    LABEL = "Label"


WIDTH = 400
"""The panels stand in one column of this width, so the page keeps its size from one arrangement to the next."""
STACKS: dict[Arrangement, dict[tuple[Panel, ...], int]] = {
    # A laptop's screen has room for two panels. A slider or a verdict can be seen together with the result or a step.
    Arrangement.INSPECT: {
        (Panel.RESULT, Panel.BLOCKS, Panel.MARKUP, Panel.STEPS, Panel.COMPARE): 55,
        (Panel.WHY, Panel.SETTINGS, Panel.RULES): 45,
    },
    Arrangement.REVIEW: {
        (Panel.PAGES,): 60,
        (Panel.RESULT, Panel.WHY, Panel.SETTINGS, Panel.RULES, Panel.COMPARE, Panel.TUNE): 40,
    },
    Arrangement.LABEL: {(Panel.LABELS,): 60, (Panel.WHY, Panel.PAGES): 40},
}
"""Each stack is a row of tabs, with its share of the height."""
