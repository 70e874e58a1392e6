"""The open workspace, which of its pages is on show, and which comes next."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from blocklens.browser.deferred import measure
from blocklens.core.base.errors import BlocklensError
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.pipeline.merging import save_changes
from blocklens.core.pipeline.no_browser import require_model_that_can_run
from blocklens.core.pipeline.settings import Settings
from blocklens.core.review.summary_cache import cache_folder
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.folder import ChangedElsewhere, Workspace
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.own_settings import note_on_permissions
from blocklens.core.workspace.snapshots import SnapshotCache
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.jobs import JobRunner, background_workers
from blocklens.gui.models.loader import Loader

_MOST_SHOWN = 3


class WorkspaceSession(QObject):
    workspace_changed = Signal()
    entries_changed = Signal()
    page_changed = Signal()
    settings_saved = Signal()

    def __init__(self, inspection: Inspection, loader: Loader) -> None:
        super().__init__(inspection)
        self._inspection, self._loader = inspection, loader
        self.workspace: Workspace | None = None
        self.scorer: Scorer | None = None
        self.saved_settings = Settings()
        """These were last saved in the workspace."""
        self._opening_settings = Settings()
        self.order: list[str] = []
        """The table lists the pages in this order."""
        self.scoring, self.jobs = JobRunner(self), JobRunner(self)
        """Rescoring follows the sliders. All other long jobs take turns."""
        self.labeller = ""
        """Labels are signed with this name."""
        self._id = self._next = ""
        self._problems: list[str] = []
        self._watcher = QFileSystemWatcher(self)
        self._reread = QTimer(self, singleShot=True, interval=300)
        self._reread.timeout.connect(self.read)
        self._watcher.directoryChanged.connect(lambda: self._reread.start())
        for runner in (self.scoring, self.jobs):
            runner.failed.connect(inspection.failed)
        loader.opened.connect(self._page_opened)

    @property
    def entries(self) -> dict[str, Entry]:
        return self.workspace.entries if self.workspace else {}

    @property
    def entry(self) -> Entry | None:
        """This is the page on show, where it is one of the workspace's."""
        return self.entries.get(self._id)

    @property
    def has_unsaved_settings(self) -> bool:
        return self.workspace is not None and self._inspection.all_settings != self.saved_settings

    @property
    def has_unsaved_changes(self) -> bool:
        """Flags on the command line are unsaved too, but they are no change that leaving would lose."""
        return self.has_unsaved_settings and self._inspection.all_settings != self._opening_settings

    def open(self, folder: Path, *, keep_settings: bool = False) -> None:
        """The workspace's own settings take the place of the present ones. With no file, those are the defaults."""
        try:
            workspace = Workspace(folder.absolute())
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
            return
        self.close()
        self._problems = workspace.problems
        try:
            self.saved_settings = workspace.settings()
            require_model_that_can_run(self.saved_settings)
            used = self._inspection.all_settings if keep_settings else self.saved_settings
            self._problems += filter(None, [note_on_permissions(folder, used)])
        except BlocklensError as error:
            self.saved_settings = Settings()
            self._problems.insert(0, str(error))
        if not keep_settings:
            self._inspection.replace(self.saved_settings)
        self.workspace, self._opening_settings = workspace, self._inspection.all_settings
        self.scorer = Scorer(background_workers(), SnapshotCache(workspace.cache, measure), self._loader.options)
        self._watch()
        self.workspace_changed.emit()
        self.entries_changed.emit()
        if self.entries:
            self.show(self._following(1, to_label=True))
        self._show_problems()

    def close(self) -> None:
        if self.scorer is None:
            return
        self.scoring.cancel()
        self.jobs.cancel()
        # A job that waits for a worker process ends as soon as that does.
        self.scorer.workers.close()
        self.scoring.close()
        self.jobs.close()
        self.workspace = self.scorer = None
        self._id = ""
        self._watch()
        for signal in (self.workspace_changed, self.entries_changed, self.page_changed):
            signal.emit()

    def measure_again(self) -> None:
        """This is for a change that the cache of snapshots cannot see, such as a new font."""
        if workspace := self.workspace:
            opening_settings = self._opening_settings
            self.close()
            shutil.rmtree(workspace.cache, ignore_errors=True)
            shutil.rmtree(cache_folder(), ignore_errors=True)
            self.open(workspace.folder, keep_settings=True)
            self._opening_settings = opening_settings

    def read(self) -> None:
        """Take in what another window, or git, has done to the folder."""
        if self.workspace is None:
            return
        before, known = dict(self.entries), self.workspace.problems
        try:
            self.workspace.read()
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
        self._watch()
        self.report(one for one in self.workspace.problems if one not in known)
        if self.entries != before:
            self.entries_changed.emit()

    def show(self, name: str) -> None:
        if name in self.entries:
            self._loader.open_page(self.entries[name].input)

    def show_neighbour(self, step: int) -> None:
        self.show(self._following(step))

    def return_to(self, name: str) -> None:
        """Another page may be on its way, which this one then supersedes."""
        if name != self._id or self._loader.busy:
            self.show(name)

    def show_next_to_label(self) -> bool:
        """Where no page needs labels, this shows simply the next. Return whether there is another page."""
        upcoming = self.entries.get(self._next)
        name = upcoming.id if upcoming and upcoming.needs_labels else self._following(1, to_label=True)
        if not any(entry.needs_labels for entry in self.entries.values()):
            self._inspection.status_message.emit("Every page is labelled or skipped.")
        if name == self._id:
            return False
        self.show(name)
        return True

    def save(self, entry: Entry, labels: Labels) -> bool:
        """Where it fails the labels stay as they are on disk, and the user is told."""
        if self.workspace is None:
            return False
        try:
            self.workspace.save(entry, labels.signed(self.labeller))
        except BlocklensError as error:
            self._inspection.failed.emit(f"That change was not saved. {error}")
            if isinstance(error, ChangedElsewhere):
                self.entries_changed.emit()
            return False
        self.entries_changed.emit()
        return True

    def save_settings(self) -> bool:
        if self.workspace is None:
            return False
        path, settings = self.workspace.settings_path, self._inspection.all_settings
        try:
            notes = save_changes(path, self.saved_settings, settings)
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
            return False
        self.saved_settings = self._opening_settings = settings
        self._inspection.status_message.emit(" ".join([f"Saved {path}.", *notes]))
        self.settings_saved.emit()
        return True

    def report(self, problems: Iterable[str]) -> None:
        self._problems += problems
        self._show_problems()

    def _following(self, step: int, *, to_label: bool = False) -> str:
        order = [name for name in self.order if name in self.entries] or list(self.entries)
        at = order.index(self._id) + step if self._id in order else 0
        ring = [order[(at + i) % len(order)] for i in range(len(order))]
        wanted = (name for name in ring if to_label and name != self._id and self.entries[name].needs_labels)
        return next(wanted, ring[0] if ring else "")

    def _page_opened(self, source: str) -> None:
        self._id = next((entry.id for entry in self.entries.values() if str(entry.path) == source), "")
        self.page_changed.emit()
        if self.entry:
            self._next = self._following(1, to_label=True)
            QTimer.singleShot(200, self, self._load_next)
        self._show_problems()

    def _load_next(self) -> None:
        if self._next in self.entries and self._next != self._id:
            self._loader.load_ahead(self.entries[self._next].input)

    def _show_problems(self) -> None:
        """They wait until a load is over, since it clears the banner."""
        if self._problems and not self._loader.busy:
            sentences = self._problems[:_MOST_SHOWN]
            if more := len(self._problems) - len(sentences):
                sentences.append(f"There are {more:,} more such problems.")
            self._problems = []
            self._inspection.failed.emit(" ".join(sentences))

    def _watch(self) -> None:
        if watched := self._watcher.directories():
            self._watcher.removePaths(watched)
        if self.workspace:
            folders = (self.workspace.folder / name for name in ("", "labels", "pages"))
            self._watcher.addPaths([str(folder) for folder in folders if folder.is_dir()])
