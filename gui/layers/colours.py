"""Each colour has one meaning, in every layer and panel and in both themes.

Most hues are Okabe and Ito's, which colour-blind readers can tell apart. A label or a pattern backs each one up.
"""

from PySide6.QtGui import QColor

from blocklens.core.fields import FIELDS, users


def colour_of(field: str) -> QColor:
    return QColor(FIELDS[field].colour if field in FIELDS else users.COLOUR)


TITLE, BODY, KEYWORDS = map(colour_of, ("title", "body", "keywords"))
POSTS = QColor("#8a5a2b")
GAINED = QColor("#56b4e9")
"""The result has this text, and the one that it is compared with does not."""
LOST = QColor("#d55e00")
"""The result lacks this text, and the one that it is compared with has it."""
EXTRA = QColor("#d61ad6")
"""The result's body has this text, and the labelled body does not."""
MISSED = QColor("#007f86")
"""The labelled body has this text, and the result's does not."""
WORKING = QColor("#e69f00")
"""This is a method's own working: scores, drawn cells, groups, separators and running text."""
STRUCTURE = QColor("#566173")
"""This is for blocks, and for what a step has passed over."""
POINTED = QColor("#6a4fd8")
"""The user points at this, or has selected it. It is the window's accent too."""
VEIL = QColor(28, 33, 46, 26)
"""This dims what is left out. It is light enough to leave grey text readable."""
INK, PAPER = QColor("#1b1d22"), QColor("#ffffff")


def swatch(colour: QColor, sign: str = "■") -> str:
    """Return a sign in a colour, as rich text."""
    return f'<span style="color:{colour.name()}">{sign}</span>'


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))
