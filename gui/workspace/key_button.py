"""A button of the Labels panel."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton

from blocklens.gui.widgets.parts import accented, shrinking


class KeyButton(QToolButton):
    """The button shows its action's key at its right end."""

    def __init__(self, action: QAction, text: str, is_main: bool = False, key: str = "") -> None:
        super().__init__()
        self.setAccessibleName(action.text().replace("&", ""))
        self._key = key or action.shortcut().toString().replace("Return", "⏎") or ("⏎" if is_main else "")
        action.setIconText(text)
        self.setDefaultAction(action)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        shrinking(accented(self) if is_main else self)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            is_on_accent = self.property("accented") and self.isEnabled()
            painter.setPen((self.palette().highlightedText() if is_on_accent else self.palette().link()).color())
            flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect().adjusted(0, 0, -7, 0), flags, self._key)
