"""Choosing a method: one of ours, a library, a user's function or a file of predictions."""

from collections.abc import Callable
from html import escape
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QPalette, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from blocklens.core.inputs.loading import RENDER
from blocklens.core.methods import METHODS, method_named
from blocklens.core.methods.outside.predictions import PREFIX
from blocklens.core.pipeline.no_browser import can_run
from blocklens.gui.models.inspection import Inspection

_Index = QModelIndex | QPersistentModelIndex
_SUMMARY = Qt.ItemDataRole.AccessibleDescriptionRole
_PADDING = 5


def method_title(name: str) -> str:
    return PREFIX + Path(name.removeprefix(PREFIX)).name if name.startswith(PREFIX) else name


class _NameAndSummary(QStyledItemDelegate):
    """Draws a method's name, and under it the line that says what the method is."""

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        width = option.fontMetrics.horizontalAdvance(index.data(_SUMMARY) or "")
        return QSize(width + 4 * _PADDING, 2 * option.fontMetrics.height() + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, option.palette.alternateBase())
        inside = option.rect.adjusted(2 * _PADDING, _PADDING, 0, -_PADDING)
        dim = option.palette.color(QPalette.ColorRole.PlaceholderText)
        is_enabled = index.flags() & Qt.ItemFlag.ItemIsEnabled
        painter.setPen(option.palette.color(QPalette.ColorRole.Text) if is_enabled else dim)
        painter.drawText(inside, Qt.AlignmentFlag.AlignTop, index.data())
        painter.setPen(dim)
        painter.drawText(inside, Qt.AlignmentFlag.AlignBottom, index.data(_SUMMARY))


class MethodChooser(QComboBox):
    def __init__(self, inspection: Inspection, name: str, present: Callable[[], str], choose: Callable[[str], None]):
        """The list has the methods with a fixed name, and those that the user has chosen since the window opened."""
        super().__init__()
        self.setAccessibleName(name)
        self._inspection, self._present = inspection, present
        self._shown: object = None
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(200)
        self._items = QStandardItemModel(self)
        self.setModel(self._items)
        self.setItemDelegate(_NameAndSummary(self))
        for method_name in METHODS:
            self.addItem(method_name, method_name)
        self.activated.connect(lambda: choose(self.currentData()))
        inspection.settings_changed.connect(self._refresh)
        inspection.rival_changed.connect(self._refresh)
        self._refresh()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0))
        super().showPopup()

    def _refresh(self) -> None:
        settings, present = self._inspection.settings, self._present()
        # A drag of any slider comes here at each move.
        if self._shown == (shown := (settings.method, present, settings[RENDER])):
            return
        self._shown = shown
        for name in (settings.method, present):
            if self.findData(name) < 0:
                self.addItem(method_title(name), name)
        for number in range(self.count()):
            item, name = self._items.item(number), self.itemData(number)
            item.setEnabled(can_run(name, settings))
            item.setData(method_named(name).summary if item.isEnabled() else "Needs a browser.", _SUMMARY)
        self.setCurrentIndex(self.findData(present))
        self.setToolTip(f"<span>{self.accessibleName()}: {escape(self.currentData(_SUMMARY))}</span>")
