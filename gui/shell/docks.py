"""Where the panels stand."""

from collections.abc import Mapping
from enum import Enum

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractButton, QDockWidget, QMainWindow, QTabWidget, QWidget


class Panel(str, Enum):
    """The stored preferences know each panel by its value, which is also its title."""

    BLOCKS = "Blocks"
    STEPS = "Steps"
    PAGES = "Pages"
    WHY = "Why"
    LABELS = "Labels"
    RESULT = "Result"
    TUNE = "Tune"
    SETTINGS = "Settings"
    COMPARE = "Compare"


_Area = Qt.DockWidgetArea
# Why, Settings and Result are all in sight at once, since mending a result takes all three.
_PLACES = {
    _Area.LeftDockWidgetArea: ((Panel.BLOCKS, Panel.STEPS, Panel.PAGES), (Panel.WHY, Panel.LABELS)),
    _Area.RightDockWidgetArea: ((Panel.RESULT, Panel.TUNE), (Panel.SETTINGS,)),
    _Area.BottomDockWidgetArea: ((Panel.COMPARE,),),
}
_FOR_WORKSPACE = (Panel.TUNE, Panel.PAGES, Panel.LABELS)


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


class Docks(dict[Panel, QDockWidget]):
    def __init__(self, window: QMainWindow, panels: Mapping[Panel, QWidget]) -> None:
        super().__init__({panel: _Dock(panel.value, window) for panel in panels})
        self._window, self._has_workspace = window, False
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for panel, widget in panels.items():
            self[panel].setObjectName(panel.value)
            self[panel].setWidget(widget)

    def restore(self, places: QByteArray) -> None:
        """Arranging the panels first would leave Qt with a spare tab bar, which it then shows over the menus."""
        self._window.restoreState(places)
        if any(self._window.dockWidgetArea(dock) == _Area.NoDockWidgetArea for dock in self.values()):
            self.arrange()

    def arrange(self) -> None:
        window = self._window
        # Qt cannot stack a panel that floats, and takes apart a stack that is added again, so all start from outside.
        for dock in self.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for area, stacks in _PLACES.items():
            for first, *_ in stacks:
                window.addDockWidget(area, self[first])
            for first, *others in stacks:
                for panel in others:
                    window.tabifyDockWidget(self[first], self[panel])
        for panel, dock in self.items():
            dock.setVisible(panel not in (Panel.COMPARE, *_FOR_WORKSPACE))
        self.show_workspace(self._has_workspace)
        window.resizeDocks([self[Panel.WHY], self[Panel.SETTINGS]], [310, 330], Qt.Orientation.Horizontal)
        halves = [self[panel] for panel in (Panel.BLOCKS, Panel.WHY, Panel.RESULT, Panel.SETTINGS)]
        window.resizeDocks(halves, [window.height() // 2] * 4, Qt.Orientation.Vertical)

    def show_workspace(self, is_open: bool) -> None:
        self._has_workspace = is_open
        for panel in _FOR_WORKSPACE:
            self[panel].setVisible(is_open)
            self[panel].toggleViewAction().setEnabled(is_open)
        for panel in (Panel.PAGES, Panel.LABELS, Panel.RESULT) if is_open else (Panel.BLOCKS, Panel.WHY, Panel.RESULT):
            self[panel].raise_()

    def hide_floating(self) -> None:
        """Qt would hide them only as it deletes the window, when the models that a panel tells of it are gone."""
        for dock in self.values():
            if dock.isFloating():
                dock.hide()

    def bring_up(self, panel: Panel) -> None:
        self[panel].show()
        self[panel].raise_()
