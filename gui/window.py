"""The main window. It only lays the panels out."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from blocklens import resources
from blocklens.core.settings import Settings
from blocklens.core.source import DEFAULT_TIMEOUT, STANDARD_INPUT, is_url
from blocklens.gui.commands import Commands
from blocklens.gui.inspection import Inspection
from blocklens.gui.loader import Loader
from blocklens.gui.menus import Menus
from blocklens.gui.page_view import PageView
from blocklens.gui.panels.address import AddressBar
from blocklens.gui.panels.banner import Banner
from blocklens.gui.panels.block_tree import BlockTree
from blocklens.gui.panels.breadcrumb import Breadcrumb
from blocklens.gui.panels.compare import ComparePanel
from blocklens.gui.panels.layer_bar import LayerBar
from blocklens.gui.panels.parts import column
from blocklens.gui.panels.result import ResultPanel
from blocklens.gui.panels.search import Search
from blocklens.gui.panels.settings import SettingsPanel
from blocklens.gui.panels.status import StatusBar
from blocklens.gui.panels.steps import StepsPanel
from blocklens.gui.panels.why import WhyPanel
from blocklens.gui.preferences import Preferences
from blocklens.gui.theme import Theme

_Area = Qt.DockWidgetArea
_ROOMY = QSize(1680, 960)


class Window(QMainWindow):
    def __init__(self, settings: Settings, timeout: float = DEFAULT_TIMEOUT, *, inline: bool = False) -> None:
        """With `inline` the engine runs in this thread, so a change has its result at once."""
        super().__init__()
        self.setWindowTitle("Blocklens")
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(resources.ICON)))
        self.preferences = Preferences()
        self.theme = Theme(self.preferences, self)
        inspection = self.inspection = Inspection(settings, self.preferences.layers, inline=inline)
        inspection.setParent(self)
        loader = self.loader = Loader(inspection, timeout)
        self.commands = Commands(inspection, loader, self)

        self.address, self.search = AddressBar(loader), Search(inspection)
        self.banner, self.page_view = Banner(inspection, loader), PageView(inspection, loader)
        self.breadcrumb, self.layer_bar = Breadcrumb(inspection), LayerBar(inspection)
        centre = QWidget()
        parts = column(centre, self.banner, self.page_view, self.breadcrumb, self.layer_bar, margin=0)
        parts.setSpacing(0)
        parts.setStretchFactor(self.page_view, 1)
        self.setCentralWidget(centre)
        self.status = StatusBar(inspection, loader)
        self.setStatusBar(self.status)

        self.tree, self.steps, self.why = BlockTree(inspection), StepsPanel(inspection), WhyPanel(inspection)
        self.result, self.settings = ResultPanel(inspection), SettingsPanel(inspection)
        self.compare = ComparePanel(inspection)
        panels = {"Blocks": self.tree, "Steps": self.steps, "Why": self.why}
        panels |= {"Result": self.result, "Settings": self.settings, "Compare": self.compare}
        self.docks = {title: QDockWidget(title, self) for title in panels}
        for title, panel in panels.items():
            self.docks[title].setObjectName(title)
            self.docks[title].setWidget(panel)
        self.menus = Menus(self)
        self._add_buttons()

        self.resize(self.screen().availableSize().boundedTo(_ROOMY))
        self.arrange_panels()
        geometry, places = self.preferences.layout
        if not self.restoreGeometry(geometry) and self.size() != _ROOMY:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreState(places)
        self.page_view.zoom_changed.connect(self.status.show_zoom)
        inspection.setting_wanted.connect(lambda: self.bring_up("Settings"))
        loader.opened.connect(self._opened)

    def arrange_panels(self) -> None:
        """Why, Settings and Result are all in sight at once, since mending a result takes all three."""
        docks = self.docks
        self.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for area, titles in (
            (_Area.LeftDockWidgetArea, ("Blocks", "Why")),
            (_Area.RightDockWidgetArea, ("Result", "Settings")),
            (_Area.BottomDockWidgetArea, ("Compare",)),
        ):
            for title in titles:
                self.addDockWidget(area, docks[title])
        self.tabifyDockWidget(docks["Blocks"], docks["Steps"])
        for title, dock in docks.items():
            dock.setFloating(False)
            dock.setVisible(title != "Compare")
        docks["Blocks"].raise_()
        self.resizeDocks([docks["Why"], docks["Settings"]], [300, 340], Qt.Orientation.Horizontal)
        halves = [docks[title] for title in ("Blocks", "Why", "Result", "Settings")]
        self.resizeDocks(halves, [self.height() // 2] * 4, Qt.Orientation.Vertical)

    def bring_up(self, title: str) -> None:
        self.docks[title].show()
        self.docks[title].raise_()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        source = _dropped(event.mimeData())
        if source.lower().endswith(".toml") and not is_url(source):
            self.commands.load_settings(source)
        elif source:
            self.loader.open(source)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.preferences.layers = self.inspection.layers
        self.preferences.layout = self.saveGeometry(), self.saveState()
        self.inspection.worker.close()
        self.loader.close()

    def _add_buttons(self) -> None:
        actions, bar = self.menus.actions, self.addToolBar("Tool bar")
        bar.setObjectName("Tool bar")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.addActions([actions["Open"], actions["Reload"], actions["Stop"]])
        bar.addWidget(self.address)
        bar.addActions([actions["Follow links"], actions["Compare"]])
        self.search.setFixedWidth(230)
        bar.addWidget(self.search)
        for text, name in (
            ("Undo", "Undo"),
            ("Reset", "Reset all settings"),
            ("Load", "Load settings"),
            ("Save", "Save settings"),
        ):
            self.settings.add_button(text, actions[name])

    def _opened(self, source: str) -> None:
        self.setWindowTitle(f"{source if is_url(source) else Path(source).name} – Blocklens")
        if source != STANDARD_INPUT and Path(source).parent != resources.SAMPLES["English article"].parent:
            self.preferences.remember(source)


def _dropped(data: QMimeData) -> str:
    for url in data.urls():
        if url.isLocalFile() or is_url(url.toString()):
            return url.toLocalFile() or url.toString()
    return data.text().strip() if is_url(data.text().strip()) else ""
