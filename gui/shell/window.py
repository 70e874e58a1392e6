"""The main window. It makes the models and the panels, and lays them out."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QWidget

from blocklens import resources
from blocklens.core.base.wording import some_of
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import PASTED, STANDARD_INPUT, is_url
from blocklens.core.methods import stop_extractors
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.folder import is_workspace
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.models.picker import Picker
from blocklens.gui.panels.address import AddressBar
from blocklens.gui.panels.banner import Banner
from blocklens.gui.panels.block_tree import BlocksPanel
from blocklens.gui.panels.compare import ComparePanel
from blocklens.gui.panels.hints import Hints
from blocklens.gui.panels.layer_bar import LayerBar
from blocklens.gui.panels.markup import MarkupTree
from blocklens.gui.panels.picker_bar import PickerBar
from blocklens.gui.panels.result import ResultPanel
from blocklens.gui.panels.rules import RulesPanel
from blocklens.gui.panels.search import Search
from blocklens.gui.panels.settings import SettingsPanel
from blocklens.gui.panels.status import StatusBar
from blocklens.gui.panels.steps import StepsPanel
from blocklens.gui.panels.why import WhyPanel
from blocklens.gui.review.export import ReportExport
from blocklens.gui.review.panel import PagesPanel
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.shell.arrangements import Arrangement, Panel
from blocklens.gui.shell.blindfold import Blindfold
from blocklens.gui.shell.commands import Commands
from blocklens.gui.shell.docks import Docks
from blocklens.gui.shell.menus import Menus
from blocklens.gui.shell.preferences import Preferences
from blocklens.gui.shell.settings_commands import SettingsCommands
from blocklens.gui.shell.theme import Theme
from blocklens.gui.shell.tool_bar import ToolBar
from blocklens.gui.view.page_view import PageView
from blocklens.gui.widgets.parts import button_for, column
from blocklens.gui.workspace.annotator import Annotator
from blocklens.gui.workspace.commands import WorkspaceCommands
from blocklens.gui.workspace.finishing import Finishing
from blocklens.gui.workspace.job_bar import JobBar
from blocklens.gui.workspace.labels_panel import LabelsPanel
from blocklens.gui.workspace.offers import offer_learnt, offer_trained, offer_tuned
from blocklens.gui.workspace.picking import Picking
from blocklens.gui.workspace.session import WorkspaceSession
from blocklens.gui.workspace.settler import Settler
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
        self.commands, self.picker = Commands(inspection, loader, self), Picker(inspection)
        self.review = ReviewSession(inspection, loader)
        self.report = ReportExport(inspection, self.review, self)
        self.picker.find_others = self.review.other_pages
        self._add_page()

        self.blocks, self.steps, self.why = BlocksPanel(inspection), StepsPanel(inspection), WhyPanel(inspection)
        self.result, self.settings = ResultPanel(inspection), SettingsPanel(inspection)
        self.compare, self.rules = ComparePanel(inspection), RulesPanel(inspection)
        self.review.changed.connect(lambda: self.rules.show_counts(self.review.rule_counts))
        self.pages = PagesPanel(inspection, loader, self.review)
        self.markup = MarkupTree(inspection)
        panels: dict[Panel, QWidget] = {Panel.BLOCKS: self.blocks, Panel.STEPS: self.steps, Panel.WHY: self.why}
        panels |= {Panel.RESULT: self.result, Panel.SETTINGS: self.settings, Panel.COMPARE: self.compare}
        panels |= {Panel.RULES: self.rules, Panel.PAGES: self.pages, Panel.MARKUP: self.markup}
        self.docks = Docks(self, panels | self._add_workspace(), self.preferences)
        self.menus = Menus(self)
        self._add_buttons()
        self._blindfold = Blindfold(self)

        self.resize(self.screen().availableSize().boundedTo(_ROOMY))
        if not self.restoreGeometry(self.preferences.geometry) and self.size() != _ROOMY:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.docks.restore()
        self.page_view.overlay.menu_wanted.connect(self._show_rules_menu)
        self.page_view.overlay.asked_why.connect(self._show_why)
        self.docks.arranged.connect(self._follow_arrangement)
        self.annotator.mode_changed.connect(self._follow_mode)
        inspection.setting_wanted.connect(lambda: self.docks.bring_up(Panel.SETTINGS))
        loader.opened.connect(self._opened)
        loader.many_wanted.connect(self._open_many)

    def resume(self) -> None:
        """With no page named, open the last workspace again, or else a sample. Settings from flags stay."""
        folder = self.preferences.workspace
        if folder and is_workspace(folder):
            self.session.open(folder, keep_settings=self.inspection.all_settings != Settings())
        if not self.session.entries:
            self.loader.open(str(resources.SAMPLES["English article"]))
        self.show_first_hints()

    def show_first_hints(self) -> None:
        if not self.preferences.has_seen_hints:
            self.hints.start()
            self.preferences.has_seen_hints = True

    def focus_next_panel(self) -> None:
        """The page counts as a panel, and one that is behind a tab comes to the front."""
        panels = self.docks.in_order()
        focus = self.focusWidget()
        at = next((number for number, one in enumerate(panels) if self.docks[one].isAncestorOf(focus)), -1)
        if at + 1 < len(panels):
            self.docks.give_focus(panels[at + 1])
        else:
            self.page_view.setFocus()

    def may_leave(self, *, is_quitting: bool = True) -> bool:
        return self._may_drop_picks() and self.settings_commands.may_discard(is_quitting=is_quitting)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A key comes here when the panel with the focus has no use for it."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.picker.draft:
            self.picker.cancel()
        else:
            self.inspection.select(None)
            self.picking.click(None)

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
            self.settings_commands.load(sources[0])
        elif self.session.workspace and is_on_pages:
            self.workspace_commands.add(sources)
        else:
            self.loader.open(sources[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self.may_leave():
            event.ignore()
            return
        self.preferences.layers, self.preferences.geometry = self.inspection.layers, self.saveGeometry()
        workspace = None if self.session.is_for_approvals else self.session.workspace
        self.preferences.workspace = workspace.folder if workspace else None
        self.docks.remember()
        self.preferences.write()
        self.docks.close()
        stop_extractors()
        self.session.close()
        self.review.close_crawl()
        self.review.listing.close()
        self.report.jobs.close()
        self.inspection.worker.close()
        self.loader.close()

    def _may_drop_picks(self) -> bool:
        if not (pages := self.settler.pages_with_unsaved_picks):
            return True
        question = (
            f"You have picked sides on {some_of(pages)}, and have not pressed Enter to settle. "
            "Leave, and lose those picks?"
        )
        yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
        return QMessageBox.question(self, "Settling", question, yes | no, no) == yes

    def _add_page(self) -> None:
        inspection, loader, centre = self.inspection, self.loader, QWidget()
        self.address, self.search, self.hints = AddressBar(loader), Search(inspection), Hints()
        self.banner, self.page_view = Banner(inspection, loader), PageView(inspection, loader)
        self.layer_bar, self.picker_bar = LayerBar(inspection), PickerBar(inspection, self.picker)
        parts = column(centre, self.hints, self.banner, self.page_view, self.picker_bar, self.layer_bar, margin=0)
        parts.setSpacing(0)
        parts.setStretchFactor(self.page_view, 1)
        self.setCentralWidget(centre)
        self.status = StatusBar(inspection, loader)
        self.setStatusBar(self.status)
        self.page_view.zoom_changed.connect(self.status.show_zoom)
        self.picker.changed.connect(lambda: self.layer_bar.setVisible(self.picker.draft is None))
        self.picker_bar.closed.connect(self.page_view.setFocus)

    def _add_workspace(self) -> dict[Panel, QWidget]:
        inspection, loader = self.inspection, self.loader
        session = self.session = WorkspaceSession(inspection, loader, self.review)
        self.annotator, self.tuner = Annotator(inspection, session), Tuner(inspection, session, self.review)
        self.picking = Picking(inspection, self.annotator)
        self.finishing = Finishing(inspection, session, self.annotator)
        self.settler = Settler(inspection, session, self.annotator)
        self.settings_commands = SettingsCommands(inspection, session, self)
        may_leave = partial(self.may_leave, is_quitting=False)
        commands = WorkspaceCommands(inspection, loader, session, self.review, self, may_leave)
        self.workspace_commands = commands
        self.labels = LabelsPanel(inspection, session, self.annotator)
        self.tuning, self.job_bar = TunePanel(inspection, session, self.review, self.tuner), JobBar(session.jobs)
        self.status.insertPermanentWidget(1, self.job_bar)
        self.job_bar.hide()
        self.page_view.overlay.clicked.connect(self.picking.click)
        self.page_view.overlay.clicked.connect(lambda node, _: self.settler.click(node))
        self.labels.typing_finished.connect(self.page_view.setFocus)
        self.page_view.overlay.swept.connect(self.picking.sweep)
        session.labeller = self.preferences.labeller
        session.labeller_changed.connect(self._remember_labeller)
        session.workspace_changed.connect(self._workspace_changed)
        self.tuner.tuned.connect(lambda tuned: offer_tuned(self, tuned, partial(inspection.replace, tuned.settings)))
        self.tuner.learnt.connect(lambda found: offer_learnt(self, found, partial(inspection.replace, found.settings)))
        self.tuner.trained.connect(lambda trained: offer_trained(self, trained, partial(commands.use_model, trained)))
        return {Panel.LABELS: self.labels, Panel.TUNE: self.tuning}

    def _add_buttons(self) -> None:
        menus = self.menus
        self.tool_bar = ToolBar(self.inspection, menus, self.address, self.search)
        self.addToolBar(self.tool_bar)
        self.labels.add_buttons(menus.label)
        for action, text in zip(menus.ways_to_label, ("New…", "Open…", "Add this page"), strict=True):
            self.labels.openers.addWidget(button_for(action, text, flat=False))
        for action, text in ((menus.open, "Open a file…"), (menus.open_folder, "Open a folder…")):
            self.pages.openers.addWidget(button_for(action, text, flat=False))
        self.labels.openers.addStretch()
        self.pages.openers.addStretch()
        self.pages.buttons.addWidget(button_for(menus.approve, "Approve", flat=False))
        self.pages.buttons.addWidget(button_for(menus.save_settings))
        self.rules.buttons.addWidget(button_for(menus.save_settings))
        for action in (menus.reset_settings, menus.load_settings, menus.save_settings):
            self.settings.buttons.addWidget(button_for(action))

    def _open_many(self, name: str) -> None:
        if is_workspace(Path(name)):
            self.workspace_commands.open_folder(Path(name))
        else:
            self.review.open_crawl(name)
            self.preferences.remember(name)
            self.docks.switch_to(Arrangement.REVIEW)
            self._open_approvals(name)

    def _open_approvals(self, crawl: str) -> None:
        """The workspace's settings come too, unless the user has chosen others outside any workspace."""
        folder, present = self.preferences.approvals_of(crawl), self.session.workspace
        if not (folder and is_workspace(folder)):
            return
        if present is None:
            self.session.open(folder, keep_settings=self.inspection.all_settings != Settings(), for_approvals=True)
        elif present.folder != folder and self.may_leave():
            self.session.open(folder, for_approvals=True)

    def approve(self) -> None:
        if (replaced := self.workspace_commands.prepare_approval()) is not None:
            self.finishing.approve(replaced)
        if self.session.workspace and self.review.crawl_name:
            self.preferences.keep_approvals(self.review.crawl_name, self.session.workspace.folder)

    def _workspace_changed(self) -> None:
        workspace = self.session.workspace
        self.docks.show_workspace(workspace is not None)
        if workspace:
            self.preferences.remember(str(workspace.folder))
            if self.annotator.mode == "inspect":
                self.docks.switch_to(Arrangement.REVIEW)
        elif not self.review.crawl_name:
            self.docks.switch_to(Arrangement.INSPECT)

    def _follow_arrangement(self) -> None:
        """A click on the page labels in Label, and nowhere else."""
        is_for_labels = self.docks.arrangement == Arrangement.LABEL
        if is_for_labels == (self.annotator.mode == "inspect"):
            self.annotator.set_mode("content" if is_for_labels else "inspect")
        if self.docks.arrangement == Arrangement.REVIEW:
            self.docks.bring_up(Panel.PAGES)
        self.page_view.setFocus()

    def _remember_labeller(self) -> None:
        self.preferences.labeller = self.session.labeller

    def _show_rules_menu(self, place: QPoint) -> None:
        if not self.inspection.is_blind:
            self.menus.rules.popup(place)

    def _show_why(self) -> None:
        """In Inspect, Why may be behind the settings. One that the user has closed stays closed."""
        if self.docks.arrangement == Arrangement.INSPECT and not self.docks[Panel.WHY].isHidden():
            self.docks.bring_up(Panel.WHY)

    def _follow_mode(self) -> None:
        if self.annotator.mode != "inspect":
            self.docks.switch_to(Arrangement.LABEL)
            if self.annotator.mode == "settle":
                self.docks.bring_up(Panel.PAGES)
        elif self.docks.arrangement == Arrangement.LABEL:
            self.docks.switch_to(Arrangement.REVIEW if self.session.workspace else Arrangement.INSPECT)

    def _opened(self, source: str) -> None:
        name = source if is_url(source) else Path(source).name
        if self.session.entry and self.session.workspace:
            name = f"{name} – {self.session.workspace.folder.name}"
            self.page_view.setFocus()
        elif source in self.review.pages.crawl:
            name = Path(self.review.crawl_name).name
        elif source not in (STANDARD_INPUT, PASTED) and Path(source) not in resources.SAMPLES.values():
            self.preferences.remember(source)
        self.setWindowTitle(f"{name} – Blocklens")


def _dropped(data: QMimeData) -> list[str]:
    urls = [url.toLocalFile() or url.toString() for url in data.urls() if url.isLocalFile() or is_url(url.toString())]
    text = data.text().strip()
    return [text] if is_url(text) and not urls else urls
