"""Where the panels stand."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractButton, QDockWidget, QMainWindow, QTabWidget, QWidget

_Area = Qt.DockWidgetArea
# Why, Settings and Result are all in sight at once, since mending a result takes all three.
_PLACES = {
    _Area.LeftDockWidgetArea: (("Blocks", "Steps", "Pages"), ("Why", "Labels")),
    _Area.RightDockWidgetArea: (("Result", "Tune"), ("Settings",)),
    _Area.BottomDockWidgetArea: (("Compare",),),
}
_FOR_WORKSPACE = ("Tune", "Pages", "Labels")


class _Dock(QDockWidget):
    """Fusion's buttons for floating and closing are black in every theme."""

    def __init__(self, title: str, window: QMainWindow) -> None:
        super().__init__(title, window)
        self.topLevelChanged.connect(self._tint_buttons)
        self._tint_buttons()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._tint_buttons()

    def _tint_buttons(self) -> None:
        for button in self.findChildren(QAbstractButton, options=Qt.FindChildOption.FindDirectChildrenOnly):
            picture = button.icon().pixmap(QSize(10, 10), self.devicePixelRatio())
            with QPainter(picture) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                painter.fillRect(picture.rect(), self.palette().windowText())
            button.setIcon(picture)


class Docks(dict[str, QDockWidget]):
    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget]) -> None:
        super().__init__({title: _Dock(title, window) for title in panels})
        self._window, self._has_workspace = window, False
        for title, panel in panels.items():
            self[title].setObjectName(title)
            self[title].setWidget(panel)

    def arrange(self) -> None:
        window = self._window
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for area, stacks in _PLACES.items():
            for first, *_ in stacks:
                window.addDockWidget(area, self[first])
            for first, *others in stacks:
                for title in others:
                    window.tabifyDockWidget(self[first], self[title])
        for title, dock in self.items():
            dock.setFloating(False)
            dock.setVisible(title != "Compare")
        self.show_workspace(self._has_workspace)
        window.resizeDocks([self["Why"], self["Settings"]], [310, 330], Qt.Orientation.Horizontal)
        halves = [self[title] for title in ("Blocks", "Why", "Result", "Settings")]
        window.resizeDocks(halves, [window.height() // 2] * 4, Qt.Orientation.Vertical)

    def show_workspace(self, is_open: bool) -> None:
        self._has_workspace = is_open
        for title in _FOR_WORKSPACE:
            self[title].setVisible(is_open)
            self[title].toggleViewAction().setEnabled(is_open)
        for title in ("Pages", "Labels", "Result") if is_open else ("Blocks", "Why", "Result"):
            self[title].raise_()

    def bring_up(self, title: str) -> None:
        self[title].show()
        self[title].raise_()
