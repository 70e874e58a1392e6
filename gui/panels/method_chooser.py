"""Choosing a method: one of ours, a library, a user's function or a file of predictions."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QComboBox

from blocklens.core.methods import METHODS
from blocklens.core.methods.outside.predictions import PREFIX
from blocklens.core.pipeline.no_browser import can_run
from blocklens.gui.models.inspection import Inspection


def method_title(name: str) -> str:
    return PREFIX + Path(name.removeprefix(PREFIX)).name if name.startswith(PREFIX) else name


class MethodChooser(QComboBox):
    def __init__(self, inspection: Inspection, name: str, present: Callable[[], str], choose: Callable[[str], None]):
        """The list has the methods with a fixed name, and those that the user has chosen since the window opened."""
        super().__init__()
        self.setToolTip(name)
        self.setAccessibleName(name)
        self._inspection, self._present = inspection, present
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(200)
        self._items = QStandardItemModel(self)
        self.setModel(self._items)
        for method_name in METHODS:
            self.addItem(method_name, method_name)
        self.activated.connect(lambda: choose(self.currentData()))
        inspection.settings_changed.connect(self._refresh)
        inspection.rival_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for number, (name, method) in enumerate(METHODS.items()):
            item, is_able = self._items.item(number), can_run(name, self._inspection.settings)
            item.setEnabled(is_able)
            item.setToolTip(method.summary if is_able else f"{name} works on the page's layout, so it needs a browser.")
        for name in (self._inspection.settings.method, self._present()):
            if self.findData(name) < 0:
                self.addItem(method_title(name), name)
        self.setCurrentIndex(self.findData(self._present()))
