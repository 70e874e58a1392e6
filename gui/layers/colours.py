"""Okabe and Ito's colours, which colour-blind readers can tell apart. A label or a pattern backs each one up."""

from PySide6.QtGui import QColor

from blocklens.core.base.trace import Role
from blocklens.core.workspace.labels import Field

ORANGE = QColor("#e69f00")
SKY = QColor("#56b4e9")
GREEN = QColor("#009e73")
YELLOW = QColor("#f0e442")
BLUE = QColor("#0072b2")
VERMILION = QColor("#d55e00")
PURPLE = QColor("#cc79a7")
GREY = QColor("#777777")
INK = QColor("#1b1b1b")
ROLES: dict[Role, QColor] = {"title": VERMILION, "body": GREEN, "keywords": PURPLE}
FIELDS: dict[Field, QColor] = {"title": ORANGE, "keywords": PURPLE, "author": YELLOW, "date": SKY}


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))
