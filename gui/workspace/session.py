"""The open workspace, which of its pages is on show, and which comes next."""

import os
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from blocklens.browser.deferred import measure
from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.workers import WorkerPool
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.folder import ChangedElsewhere, Workspace
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.snapshots import SnapshotCache
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.models.task import Task

TO_LABEL = ("new", "draft")
_MOST_TOLD = 3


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
        self.saved_settings = self.first_settings = Settings()
        """Those in its file, and those that it was opened with."""
        self.order: list[str] = []
        """The pages as the table lists them."""
        self.scoring, self.work = Task(self), Task(self)
        """Rescoring follows the sliders. All other long jobs take turns."""
        self._id = self._next = ""
        self._untold: list[str] = []
        self._watcher = QFileSystemWatcher(self)
        self._reread = QTimer(self, singleShot=True, interval=300)
        self._reread.timeout.connect(self.read)
        self._watcher.directoryChanged.connect(lambda: self._reread.start())
        for task in (self.scoring, self.work):
            task.failed.connect(inspection.failed)
        loader.opened.connect(self._page_opened)

    @property
    def entries(self) -> dict[str, Entry]:
        return self.workspace.entries if self.workspace else {}

    @property
    def entry(self) -> Entry | None:
        """The page on show, where it is one of the workspace's."""
        return self.entries.get(self._id)

    @property
    def has_unsaved_settings(self) -> bool:
        return self.workspace is not None and self._inspection.all_settings != self.saved_settings

    def open(self, folder: Path, *, keep_settings: bool = False) -> None:
        try:
            workspace = Workspace(folder.absolute())
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
            return
        self.close()
        self._untold = workspace.problems
        try:
            self.saved_settings = workspace.settings()
        except BlocklensError as error:
            self.saved_settings = Settings()
            self._untold.insert(0, str(error))
        if not keep_settings and workspace.settings_path.exists():
            self._inspection.replace(self.saved_settings)
        workers = WorkerPool(min(max((os.cpu_count() or 1) // 2, 1), 3), niceness=5)
        self.workspace, self.first_settings = workspace, self._inspection.all_settings
        self.scorer = Scorer(workers, SnapshotCache(workspace.cache, measure), self._loader.options)
        self._watch()
        self.workspace_changed.emit()
        self.entries_changed.emit()
        if self.entries:
            self.show(self._following(1, to_label=True))
        self._tell()

    def close(self) -> None:
        if self.scorer is None:
            return
        self.scoring.cancel()
        self.work.cancel()
        self.scorer.workers.close()
        self.scoring.join()
        self.work.join()
        self.workspace = self.scorer = None
        self._id = ""
        self._watch()
        for signal in (self.workspace_changed, self.entries_changed, self.page_changed):
            signal.emit()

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
        self.tell(one for one in self.workspace.problems if one not in known)
        if self.entries != before:
            self.entries_changed.emit()

    def show(self, name: str) -> None:
        if name in self.entries:
            self._loader.open(str(self.entries[name].path))

    def turn(self, step: int) -> None:
        self.show(self._following(step))

    def go_on(self) -> None:
        """To the next page that needs labels, or else simply the next."""
        upcoming = self.entries.get(self._next)
        name = upcoming.id if upcoming and upcoming.status in TO_LABEL else self._following(1, to_label=True)
        if not any(entry.status in TO_LABEL for entry in self.entries.values()):
            self._inspection.status_message.emit("Every page is labelled or skipped.")
        if name != self._id:
            self.show(name)

    def save(self, labels: Labels) -> bool:
        """Where it fails the labels stay as they are on disk, and the user is told."""
        if self.workspace is None or self.entry is None:
            return False
        try:
            self.workspace.save(self.entry, labels)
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
        try:
            if self.workspace.settings() != self.saved_settings:
                self.saved_settings = self.workspace.settings()
                raise ChangedElsewhere(f"{self.workspace.settings_path} has changed. Save again to write over it.")
            self._inspection.all_settings.save(self.workspace.settings_path)
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
            return False
        self.saved_settings = self._inspection.all_settings
        self._inspection.status_message.emit(f"Saved {self.workspace.settings_path}.")
        self.settings_saved.emit()
        return True

    def tell(self, problems: Iterable[str]) -> None:
        self._untold += problems
        self._tell()

    def _following(self, step: int, *, to_label: bool = False) -> str:
        order = [name for name in self.order if name in self.entries] or list(self.entries)
        at = order.index(self._id) + step if self._id in order else 0
        ring = [order[(at + i) % len(order)] for i in range(len(order))]
        wanted = (name for name in ring if to_label and name != self._id and self.entries[name].status in TO_LABEL)
        return next(wanted, ring[0] if ring else "")

    def _page_opened(self, source: str) -> None:
        self._id = next((entry.id for entry in self.entries.values() if str(entry.path) == source), "")
        self.page_changed.emit()
        if self.entry:
            self._next = self._following(1, to_label=True)
            QTimer.singleShot(200, self, self._load_next)
        self._tell()

    def _load_next(self) -> None:
        if self._next in self.entries and self._next != self._id:
            self._loader.load_ahead(str(self.entries[self._next].path))

    def _tell(self) -> None:
        """Not during a load, whose start clears the banner."""
        if self._untold and not self._loader.busy:
            told, more, self._untold = self._untold[:_MOST_TOLD], len(self._untold) - _MOST_TOLD, []
            rest = [f"There are {more:,} more such problems."] if more > 0 else []
            self._inspection.failed.emit(" ".join(told + rest))

    def _watch(self) -> None:
        if watched := self._watcher.directories():
            self._watcher.removePaths(watched)
        if self.workspace:
            folders = (self.workspace.folder / name for name in ("", "labels", "pages"))
            self._watcher.addPaths([str(folder) for folder in folders if folder.is_dir()])
