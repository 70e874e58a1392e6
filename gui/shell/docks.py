"""Where the panels stand. Each arrangement remembers its own places."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QLabel, QMainWindow, QTabBar, QTabWidget, QWidget

from blocklens.gui.shell.arrangements import STACKS, WIDTH, Arrangement, Panel
from blocklens.gui.shell.preferences import Preferences
from blocklens.gui.widgets.parts import column

_Area = Qt.DockWidgetArea


class _Holder(QWidget):
    """Qt leaves a dock behind another tab shown. Its panel is hidden in here, so that it does no work for nobody."""

    def __init__(self, panel: QWidget) -> None:
        super().__init__()
        column(self, panel, margin=0)

    def sizeHint(self) -> QSize:
        return QSize(WIDTH, 200)

    def minimumSizeHint(self) -> QSize:
        return QSize(300, 110)


class Docks(QObject):
    arranged = Signal()

    def __init__(self, window: QMainWindow, panels: Mapping[Panel, QWidget], preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self.arrangement = Arrangement.INSPECT
        self.is_unlocked = False
        """Only then do the panels have title bars, by which they can be moved, floated and closed."""
        self._only: Sequence[Panel] | None = None
        self._has_workspace = self._is_arranging = self._is_closed = False
        self.by_panel = {panel: QDockWidget(panel.value, window) for panel in Panel}
        self._headings = {panel: QLabel(panel.value, dock) for panel, dock in self.by_panel.items()}
        self._blanks = {panel: QWidget(dock) for panel, dock in self.by_panel.items()}
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setAnimated(False)
        for panel, dock in self.by_panel.items():
            dock.setObjectName(panel.value)
            self._headings[panel].setObjectName("heading")
            dock.setWidget(_Holder(panels[panel]))
            dock.visibilityChanged.connect(panels[panel].setVisible)
            dock.topLevelChanged.connect(self._dress)
            dock.toggleViewAction().triggered.connect(self._dress)

    def __getitem__(self, panel: Panel) -> QDockWidget:
        return self.by_panel[panel]

    def switch_to(self, arrangement: Arrangement) -> None:
        if arrangement != self.arrangement and not self._is_closed:
            self.remember()
            self.arrangement = arrangement
            self.restore()

    def remember(self) -> None:
        if self._only is None:
            self._preferences.keep_places(self.arrangement, self._window.saveState())

    def restore(self) -> None:
        self._arrange()
        self.arranged.emit()

    def show_only(self, panels: Sequence[Panel] | None) -> None:
        """No other panel can be opened, until None brings the arrangement back as it was."""
        if not self._is_closed:
            self.remember()
            self._only = panels
            for panel, dock in self.by_panel.items():
                dock.toggleViewAction().setVisible(panels is None or panel in panels)
            self._arrange()

    def reset(self) -> None:
        for arrangement in Arrangement:
            self._preferences.keep_places(arrangement, QByteArray())
        self.restore()

    def unlock(self, is_unlocked: bool) -> None:
        self.is_unlocked = is_unlocked
        self._dress()

    def show_workspace(self, is_open: bool) -> None:
        self._has_workspace = is_open
        self._show_workspace_panels()
        self._dress()

    def close(self) -> None:
        """Qt would hide floating panels only as it deletes the window, when the models that they tell are gone."""
        self._is_closed = True
        for dock in self.by_panel.values():
            if dock.isFloating():
                dock.hide()

    def bring_up(self, panel: Panel) -> None:
        if self._only is None or panel in self._only:
            self[panel].show()
            self[panel].raise_()
            self._dress()

    def in_order(self) -> list[Panel]:
        """List the open panels, as the arrangement has them."""
        usual = [panel for stack in self._stacks for panel in stack]
        return [panel for panel in dict.fromkeys([*usual, *Panel]) if not self[panel].isHidden()]

    def give_focus(self, panel: Panel) -> None:
        self.bring_up(panel)
        content = self[panel].widget()
        assert content is not None
        for widget in (content, *content.findChildren(QWidget)):
            if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                widget.setFocus(Qt.FocusReason.TabFocusReason)
                return

    @property
    def _stacks(self) -> dict[tuple[Panel, ...], int]:
        if self._only is None:
            return STACKS[self.arrangement]
        return {(panel,): 60 if panel == self._only[0] else 40 for panel in self._only}

    def _arrange(self) -> None:
        window, self._is_arranging = self._window, True
        # Qt cannot stack a panel that floats, and takes apart a stack that is added again, so all start from outside.
        for dock in self.by_panel.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        is_restored = self._only is None and window.restoreState(self._preferences.places(self.arrangement))
        if not is_restored:
            self._stack_by_default()
        self._add_new_panels()
        # A panel that has no place yet waits behind the settings, until the user asks for it.
        host = next(self[panel] for panel in (Panel.SETTINGS, *Panel) if self._is_placed(panel))
        for panel in Panel:
            if not self._is_placed(panel):
                window.addDockWidget(_Area.RightDockWidgetArea, self[panel])
                window.tabifyDockWidget(host, self[panel])
                self[panel].hide()
        self._show_workspace_panels()
        if not is_restored:
            self._size_by_default()
        self._is_arranging = False
        self._dress()

    def _stack_by_default(self) -> None:
        stacks = self._stacks
        for first, *_ in stacks:
            self._window.addDockWidget(_Area.RightDockWidgetArea, self[first])
        for first, *others in stacks:
            self[first].show()
            for panel in others:
                self._window.tabifyDockWidget(self[first], self[panel])
                self[panel].show()

    def _add_new_panels(self) -> None:
        """Places that an earlier version stored lack the panels that have come since. Each joins its usual tabs."""
        for stack in self._stacks:
            placed = [panel for panel in stack if self._is_placed(panel)]
            for panel in stack:
                if placed and panel not in placed:
                    self._window.addDockWidget(_Area.RightDockWidgetArea, self[panel])
                    self._window.tabifyDockWidget(self[placed[0]], self[panel])
                    self[panel].show()
                    self[placed[0]].raise_()

    def _size_by_default(self) -> None:
        stacks = self._stacks
        firsts = [self[stack[0]] for stack in stacks]
        for dock in firsts:
            dock.raise_()
        heights = [self._window.height() * share // 100 for share in stacks.values()]
        self._window.resizeDocks(firsts, [WIDTH] * len(firsts), Qt.Orientation.Horizontal)
        self._window.resizeDocks(firsts, heights, Qt.Orientation.Vertical)

    def _is_placed(self, panel: Panel) -> bool:
        return self._window.dockWidgetArea(self[panel]) != _Area.NoDockWidgetArea

    def _show_workspace_panels(self) -> None:
        wanted = [panel for stack in self._stacks for panel in stack]
        self[Panel.TUNE].setVisible(self._has_workspace and Panel.TUNE in wanted)
        self[Panel.TUNE].toggleViewAction().setEnabled(self._has_workspace)

    def _dress(self) -> None:
        """A panel says its name once: on its tab, or else in a heading."""
        if self._is_arranging:
            return
        for panel, dock in self.by_panel.items():
            has_tab = any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))
            wanted = self._blanks[panel] if has_tab else self._headings[panel]
            title = None if self.is_unlocked or dock.isFloating() else wanted
            for widget in (self._blanks[panel], self._headings[panel]):
                widget.setVisible(widget is title)
            if dock.titleBarWidget() is not title:
                dock.setTitleBarWidget(title)  # type: ignore[arg-type]  # None brings Qt's own back.
        for tabs in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            tabs.setAccessibleName("Panels")
