"""What the Workspace menu does."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from blocklens.browser.deferred import freeze
from blocklens.browser.freezing import freeze_tab
from blocklens.core.base.files import write_output
from blocklens.core.base.progress import Progress
from blocklens.core.base.wording import counted
from blocklens.core.evaluation.fine_tuning import Trained
from blocklens.core.evaluation.score_table import scores_csv
from blocklens.core.inputs.listing import list_inputs
from blocklens.core.pipeline.command_line import command_line
from blocklens.core.pipeline.merging import save_changes
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace import exports
from blocklens.core.workspace.adding import Added, Frozen, add_pages, store
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.folder import create_workspace, is_workspace
from blocklens.core.workspace.own_settings import SETTINGS_FILE
from blocklens.core.workspace.retiring import approved_copies
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.panels.address import source_of
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.widgets.dialogs import PAGES, NewFolderDialog, ask_where, reporting
from blocklens.gui.workspace.session import WorkspaceSession

_Button = QMessageBox.StandardButton


class WorkspaceCommands:
    def __init__(
        self,
        inspection: Inspection,
        loader: Loader,
        session: WorkspaceSession,
        review: ReviewSession,
        window: QWidget,
        may_leave: Callable[[], bool],
    ) -> None:
        """`may_leave` asks the user about settings and picks that are not saved."""
        self._inspection, self._loader, self._window = inspection, loader, window
        self._session, self._review, self._may_leave = session, review, may_leave
        self.may_stop_being_blind: Callable[[], bool] = lambda: True
        self._with_every_annotator = False

    def create(self) -> None:
        """The present settings are saved in the new workspace, so only another workspace can miss them."""
        folder = NewFolderDialog.ask(self._window, "Choose a folder for the new workspace")
        if folder and is_workspace(folder):
            self.open_folder(folder)
        elif folder and (self._session.workspace is None or self._may_leave()):
            self._start_in(folder)

    def open(self) -> None:
        if folder := self._ask_folder("Open a workspace, or a folder with pages/ and truth.jsonl"):
            self.open_folder(folder)

    def open_folder(self, folder: Path) -> None:
        if self._may_leave():
            self._session.open(folder)

    def close(self) -> None:
        if self._may_leave():
            self._session.close()

    def add_files(self) -> None:
        self.add(QFileDialog.getOpenFileNames(self._window, "Add pages", "", PAGES)[0])

    def add_folder(self) -> None:
        if folder := self._ask_folder("Add the pages in a folder"):
            self.add([str(folder)])

    def add_addresses(self) -> None:
        text, accepted = QInputDialog.getMultiLineText(self._window, "Add URLs", "One address a line:")
        self.add([source_of(line) for line in text.splitlines() if accepted and line.strip()])

    def add(self, names: list[str]) -> None:
        workspace, scorer = self._session.workspace, self._session.scorer
        freezing = partial(freeze, loading=self._loader.loading)
        if not (workspace and scorer and names):
            return

        def job(progress: Progress) -> list[Added]:
            found = []
            pages = list_inputs(names, tell=lambda sentence: found.append(Added(message=sentence)))
            for added in add_pages(workspace.folder, pages, freezing, scorer.workers):
                found.append(added)
                progress(len(found), 0)
            return found

        self._session.jobs.start("Adding pages", job, self._show_added)

    def add_this_page(self) -> None:
        added = None
        with reporting(self._inspection, ""):
            if (workspace := self._session.workspace) and (frozen := self._freeze_this_page()):
                added = store(workspace.folder, frozen)
        if added:
            self._show_added([added], show=True)

    def prepare_approval(self) -> list[Entry] | None:
        """Copy the page on show into the workspace. With none open, ask for one.

        Return the earlier copies that the approval is to replace, or None where it cannot go on.
        """
        if self._session.workspace is None:
            folder = NewFolderDialog.ask(self._window, "Choose a folder to keep the approved pages in")
            if folder and is_workspace(folder):
                self._session.open(folder, keep_settings=True, for_approvals=True)
            elif folder:
                self._start_in(folder, for_approvals=True)
        replaced = None
        with reporting(self._inspection, ""):
            if entry := self._session.entry:
                replaced = [] if entry.truth or entry.labels.fields else self._ask_to_replace()
            elif (workspace := self._session.workspace) and (frozen := self._freeze_this_page()):
                replaced = self._ask_to_replace(frozen)
                if replaced is not None:
                    self._session.take_copy(store(workspace.folder, frozen).id)
        return replaced if self._session.entry else None

    def export(self, form: str) -> None:
        scorer, entries = self._session.scorer, list(self._session.entries.values())
        if scorer and (folder := self._ask_folder("Choose an empty folder to export to")):
            loading, settings = self._loader.loading, self._inspection.all_settings
            job = partial(exports.export, scorer.workers, scorer.cache, entries, loading, settings, form, folder)
            job = partial(job, every_annotator=self._with_every_annotator and self._session.has_several_annotators)
            self._session.jobs.start(
                "Exporting", job, lambda done: self._report(f"Exported {counted(done[0], 'page')}.", done[1])
            )

    def export_every_annotator(self, is_wanted: bool) -> None:
        self._with_every_annotator = is_wanted

    def toggle_blind(self) -> None:
        if not self._inspection.is_blind or self.may_stop_being_blind():
            self._session.set_blind(not self._session.is_blind)

    def export_scores(self) -> None:
        if path := ask_where(self._window, self._inspection, "Export the scores", "scores", "csv"):
            by_method = {self._inspection.all_settings.method: self._review.overview.scores}
            with reporting(self._inspection, f"Saved {path}."):
                write_output(path, scores_csv(self._session.entries.values(), by_method))

    def ask_labeller(self) -> None:
        question = "Each name has labels of its own. Sign labels as:"
        name, accepted = QInputDialog.getText(self._window, "Labels", question, text=self._session.labeller)
        if accepted and name.strip():
            self._session.label_as(name)

    def use_model(self, trained: Trained) -> None:
        folder = self._session.workspace.folder if self._session.workspace else Path()
        if path := ask_where(self._window, self._inspection, "Save the model", str(folder / "auto"), "model"):
            with reporting(self._inspection, f"Saved {path}."):
                trained.model.save(path)
                self._inspection.replace(self._inspection.all_settings.with_model(path).updated(method="auto"))

    def copy_command_line(self) -> None:
        if workspace := self._session.workspace:
            words = command_line(
                "evaluate", str(workspace.folder), self._inspection.all_settings, self._session.saved_settings
            )
            QGuiApplication.clipboard().setText(words)
            message = "Copied the command line."
            present, saved = self._inspection.all_settings, self._session.saved_settings
            if (present.sites, present.rules) != (saved.sites, saved.rules):
                message += " It lacks the settings for single sites, so save the settings too."
            self._inspection.status_message.emit(message)

    def _start_in(self, folder: Path, *, for_approvals: bool = False) -> None:
        with reporting(self._inspection, ""):
            create_workspace(folder)
            notes = save_changes(folder / SETTINGS_FILE, Settings(), self._inspection.all_settings)
            self._session.open(folder, keep_settings=True, for_approvals=for_approvals)
            self._inspection.status_message.emit(" ".join(["The workspace starts from these settings.", *notes]))

    def _freeze_this_page(self) -> Frozen | None:
        """The page is frozen as it stands, with whatever the user has dismissed or logged in to."""
        if not (snapshot := self._loader.snapshot):
            return None
        with self._loader.borrowed() as (tab, _):
            return freeze_tab(tab, snapshot)

    def _ask_to_replace(self, frozen: Frozen | None = None) -> list[Entry] | None:
        """Ask whether the page replaces the approved copies of its address. Return None if the user cancels."""
        address = scene.result.page.address if (scene := self._inspection.scene) else ""
        copies = approved_copies(self._session.entries.values(), address)
        if not copies or (frozen and any(entry.path.read_bytes() == frozen.data for entry in copies)):
            return []
        question = (
            "An earlier copy of this address is approved. Replace it?\n\n"
            "Yes moves it and its labels to the workspace's folder “retired”. No keeps both."
        )
        answer = QMessageBox.question(self._window, "Approve", question, _Button.Yes | _Button.No | _Button.Cancel)
        return {_Button.Yes: copies, _Button.No: []}.get(answer)

    def _show_added(self, added: list[Added], *, show: bool = False) -> None:
        self._session.read()
        names = [one.id for one in added if one.id]
        if names and (show or self._session.entry is None):
            self._session.show(names[0])
        self._report(f"Added {counted(len(names), 'page')}.", (one.message for one in added))

    def _report(self, success: str, problems: Iterable[str]) -> None:
        self._inspection.status_message.emit(success)
        self._session.report(filter(None, problems))

    def _ask_folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self._window, title)
        return Path(name) if name else None
