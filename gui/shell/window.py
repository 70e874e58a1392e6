"""The main window. It only lays the panels out."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from blocklens import resources
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import PASTED, STANDARD_INPUT, is_url
from blocklens.core.pipeline.settings import Settings
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.panels.address import AddressBar
from blocklens.gui.panels.banner import Banner
from blocklens.gui.panels.block_tree import BlockTree
from blocklens.gui.panels.breadcrumb import Breadcrumb
from blocklens.gui.panels.compare import ComparePanel
from blocklens.gui.panels.layer_bar import LayerBar
from blocklens.gui.panels.result import ResultPanel
from blocklens.gui.panels.search import Search
from blocklens.gui.panels.settings import SettingsPanel
from blocklens.gui.panels.status import StatusBar
from blocklens.gui.panels.steps import StepsPanel
from blocklens.gui.panels.why import WhyPanel
from blocklens.gui.shell.commands import Commands
from blocklens.gui.shell.docks import Docks, Panel
from blocklens.gui.shell.menus import Menus
from blocklens.gui.shell.preferences import Preferences
from blocklens.gui.shell.theme import Theme
from blocklens.gui.view.page_view import PageView
from blocklens.gui.widgets.parts import column, set_bold
from blocklens.gui.workspace.annotator import Annotator
from blocklens.gui.workspace.commands import WorkspaceCommands
from blocklens.gui.workspace.job_bar import JobBar
from blocklens.gui.workspace.labels_panel import LabelsPanel
from blocklens.gui.workspace.pages_panel import PagesPanel
from blocklens.gui.workspace.review import review_trained, review_tuned
from blocklens.gui.workspace.scoreboard import Scoreboard
from blocklens.gui.workspace.session import WorkspaceSession
from blocklens.gui.workspace.tune_panel import TunePanel
from blocklens.gui.workspace.tuner import Tuner

_ROOMY = QSize(1680, 960)


class Window(QMainWindow):
    def __init__(self, settings: Settings, loading: Loading, *, inline: bool = False) -> None:
        """With `inline` the engine runs in this thread, so a change has its result at once."""
        super().__init__()
        self.setWindowTitle("Blocklens")
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(resources.ICON)))
        self.preferences = Preferences()
        self.theme = Theme(self.preferences, self)
        inspection = self.inspection = Inspection(settings, self.preferences.layers, inline=inline)
        inspection.setParent(self)
        loader = self.loader = Loader(inspection, loading)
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
        panels: dict[Panel, QWidget] = {Panel.BLOCKS: self.tree, Panel.STEPS: self.steps, Panel.WHY: self.why}
        panels |= {Panel.RESULT: self.result, Panel.SETTINGS: self.settings, Panel.COMPARE: self.compare}
        self.docks = Docks(self, panels | self._add_workspace())
        self.menus = Menus(self)
        self._add_buttons()

        self.resize(self.screen().availableSize().boundedTo(_ROOMY))
        geometry, places = self.preferences.layout
        if not self.restoreGeometry(geometry) and self.size() != _ROOMY:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.docks.restore(places)
        self._workspace_changed()
        self.page_view.zoom_changed.connect(self.status.show_zoom)
        inspection.setting_wanted.connect(lambda: self.docks.bring_up(Panel.SETTINGS))
        loader.opened.connect(self._opened)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A key comes here when the panel with the focus has no use for it."""
        if event.key() == Qt.Key.Key_Escape:
            self.inspection.select(None)
            self.annotator.click(None)
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        sources = _dropped(event.mimeData())
        if not sources:
            return
        place = self.mapToGlobal(event.position().toPoint())
        is_on_pages = self.pages.isVisible() and self.pages.rect().contains(self.pages.mapFromGlobal(place))
        if sources[0].lower().endswith(".toml") and not is_url(sources[0]):
            self.commands.load_settings(sources[0])
        elif self.session.workspace and is_on_pages:
            self.workspace_commands.add(sources)
        else:
            self.loader.open(sources[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self.workspace_commands.may_leave():
            event.ignore()
            return
        self.preferences.layers = self.inspection.layers
        self.preferences.layout = self.saveGeometry(), self.saveState()
        self.docks.hide_floating()
        self.session.close()
        self.inspection.worker.close()
        self.loader.close()

    def _add_workspace(self) -> dict[Panel, QWidget]:
        inspection, loader = self.inspection, self.loader
        session = self.session = WorkspaceSession(inspection, loader)
        self.annotator, self.scoreboard = Annotator(inspection, session), Scoreboard(inspection, session)
        self.tuner = Tuner(inspection, session, self.scoreboard)
        commands = self.workspace_commands = WorkspaceCommands(inspection, loader, session, self.scoreboard, self)
        self.pages = PagesPanel(inspection, session, self.scoreboard)
        self.labels = LabelsPanel(inspection, session, self.annotator)
        self.tuning, self.job_bar = TunePanel(inspection, session, self.scoreboard, self.tuner), JobBar(session.jobs)
        self.status.insertPermanentWidget(0, self.job_bar)
        self.job_bar.hide()
        self.page_view.overlay.clicked.connect(self.annotator.click)
        self.labels.typing_finished.connect(self.page_view.setFocus)
        self.page_view.overlay.swept.connect(self.annotator.sweep)
        loader.folder_wanted.connect(commands.open_folder)
        session.workspace_changed.connect(self._workspace_changed)
        self.tuner.tuned.connect(lambda tuned: review_tuned(self, tuned, partial(inspection.replace, tuned.settings)))
        self.tuner.trained.connect(lambda trained: review_trained(self, trained, partial(commands.use_model, trained)))
        return {Panel.PAGES: self.pages, Panel.LABELS: self.labels, Panel.TUNE: self.tuning}

    def _add_buttons(self) -> None:
        menus, bar = self.menus, self.addToolBar("Tool bar")
        bar.setObjectName("Tool bar")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.addActions([menus.open, menus.reload, menus.stop])
        bar.addWidget(self.address)
        for action in (menus.label.label_content, menus.follow_links, menus.compare):
            bar.addAction(action)
            # Fusion hardly marks a checked button in the dark.
            action.toggled.connect(partial(set_bold, bar.widgetForAction(action)))
        self.labels.add_buttons(menus.label)
        self.search.setFixedWidth(230)
        bar.addWidget(self.search)
        self.settings.add_button("Undo", menus.undo)
        self.settings.add_button("Reset", menus.reset_settings)
        self.settings.add_button("Load", menus.load_settings)
        self.settings.add_button("Save", menus.save_settings)

    def _workspace_changed(self) -> None:
        workspace = self.session.workspace
        self.docks.show_workspace(workspace is not None)
        self.menus.label.label_content.setVisible(workspace is not None)
        if workspace:
            self.preferences.remember(str(workspace.folder))

    def _opened(self, source: str) -> None:
        name = source if is_url(source) else Path(source).name
        if self.session.entry and self.session.workspace:
            name = f"{name} – {self.session.workspace.folder.name}"
            self.page_view.setFocus()
        elif source not in (STANDARD_INPUT, PASTED) and Path(source) not in resources.SAMPLES.values():
            self.preferences.remember(source)
        self.setWindowTitle(f"{name} – Blocklens")


def _dropped(data: QMimeData) -> list[str]:
    urls = [url.toLocalFile() or url.toString() for url in data.urls() if url.isLocalFile() or is_url(url.toString())]
    text = data.text().strip()
    return [text] if is_url(text) and not urls else urls
