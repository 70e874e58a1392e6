"""Small widgets that several panels are made of."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLayout, QToolButton, QVBoxLayout, QWidget

W = TypeVar("W", bound=QWidget)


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


def button(text: str, name: str, pressed: Callable[[], object], *, flat: bool = False) -> QToolButton:
    """`name` is its tooltip and what a screen reader calls it."""
    widget = named(QToolButton(autoRaise=flat), name)
    widget.setText(text)
    widget.setToolTip(name)
    widget.clicked.connect(lambda: pressed())
    return widget


def row(*parts: QWidget | None) -> QHBoxLayout:
    """A part that is None becomes a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return layout


def column(owner: QWidget, *parts: QWidget | QLayout, margin: int = 4) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(4)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
