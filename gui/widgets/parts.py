"""Small widgets that several panels are made of."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from blocklens.gui.widgets.icons import set_icon

W = TypeVar("W", bound=QWidget)
_Style = Qt.ToolButtonStyle


def named(widget: W, name: str) -> W:
    """Give a widget the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def plain_label(text: str = "", *, bold: bool = False, dim: bool = False) -> QLabel:
    """The label never takes its text for markup, and never widens its panel."""
    label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setText(text)
    label.setMinimumWidth(1)
    set_bold(label, bold)
    if dim:
        label.setForegroundRole(label.palette().ColorRole.PlaceholderText)
    return label


def set_bold(widget: QWidget, bold: bool) -> None:
    font = widget.font()
    if font.bold() != bold:
        font.setBold(bold)
        widget.setFont(font)


def button(text: str, name: str, pressed: Callable[[], object], *, flat: bool = False, icon: str = "") -> QToolButton:
    """`name` is its tooltip and what a screen reader calls it."""
    widget = named(QToolButton(autoRaise=flat), name)
    widget.setText(text)
    widget.setToolTip(name)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: pressed())
    if icon:
        set_icon(widget, icon)
        widget.setToolButtonStyle(_Style.ToolButtonTextBesideIcon if text else _Style.ToolButtonIconOnly)
    return widget


def button_for(action: QAction, text: str = "", *, flat: bool = True) -> QToolButton:
    """The button has the action's icon, and its tooltip gives the action's key."""
    name, key = action.text().replace("&", "").rstrip("…"), action.shortcut().toString()
    widget = named(QToolButton(autoRaise=flat), name)
    action.setToolTip(f"{name} ({key})" if key else name)
    if text:
        action.setIconText(text)
        widget.setToolButtonStyle(_Style.ToolButtonTextBesideIcon)
    widget.setDefaultAction(action)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def accented(widget: W) -> W:
    """The theme gives the accent colour to the one button that finishes a job."""
    widget.setProperty("accented", True)
    return widget


def shrinking(widget: W) -> W:
    """The widget takes the width that is left, however long its text is."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return widget


class Line(QLabel):
    """This is one line of plain text, which ends in an ellipsis where it does not fit."""

    def __init__(self, *, dim: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        shrinking(self)
        if dim:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(self.foregroundRole()))
            painter.drawText(self.rect(), self.alignment(), text)


def row(*parts: QWidget | None, wide: QWidget | None = None) -> QHBoxLayout:
    """A part that is None becomes a stretch, and the part that is `wide` takes the spare width."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part, 1 if part is wide else 0)
    return layout


def column(owner: QWidget, *parts: QWidget | QLayout, margin: int = 8) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(4)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
