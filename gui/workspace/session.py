"""The open workspace, which of its pages is on show, and which comes next."""

import shutil
from collections.abc import Callable, Iterable
from operator import attrgetter
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from blocklens.core.base.errors import BlocklensError
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.pipeline.merging import save_changes
from blocklens.core.pipeline.no_browser import require_model_that_can_run
from blocklens.core.pipeline.settings import Settings
from blocklens.core.sets.overview import View
from blocklens.core.workspace.annotators import tidy_name
from blocklens.core.workspace.entry import Entry, annotators_of
from blocklens.core.workspace.folder import ChangedElsewhere, Workspace
from blocklens.core.workspace.label_files import SETTLED, label_folders
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.own_settings import note_on_permissions
from blocklens.core.workspace.snapshots import crawl_cache
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.jobs import JobRunner
from blocklens.gui.models.loader import Loader
from blocklens.gui.review.session import ReviewSession

_MOST_SHOWN = 3
_needs_labels = attrgetter("needs_labels")


class WorkspaceSession(QObject):
    workspace_changed = Signal()
    labeller_changed = Signal()
    entries_changed = Signal()
    page_changed = Signal()
    settings_saved = Signal()

    def __init__(self, inspection: Inspection, loader: Loader, review: ReviewSession) -> None:
        super().__init__(inspection)
        self._inspection, self._loader, self._review = inspection, loader, review
        self.workspace: Workspace | None = None
        self.saved_settings = Settings()
        """These were last saved in the workspace."""
        self._opening_settings = Settings()
        self._has_unseen_settings = False
        """The window kept settings of its own on opening, so saving them would drop some of the workspace's."""
        self.jobs = JobRunner(self)
        """The long jobs, such as tuning, take turns."""
        self.is_for_approvals = False
        """The workspace was opened to keep approved pages, so the user stays with the page and the crawl on show."""
        self.labeller = ""
        """The user's labels are kept and signed under this name."""
        self.is_labeller_chosen = False
        """The name was given for this run, so the user has come to label pages, even those that others have."""
        self._id = self._next = ""
        self._problems: list[str] = []
        self._watcher = QFileSystemWatcher(self)
        self._reread = QTimer(self, singleShot=True, interval=300)
        self._reread.timeout.connect(self.read)
        self._watcher.directoryChanged.connect(lambda: self._reread.start())
        self.jobs.failed.connect(inspection.failed)
        self.entries_changed.connect(review.follow_entries)
        review.changed.connect(self._find_entry)
        loader.opened.connect(self._page_opened)

    @property
    def scorer(self) -> Scorer | None:
        return self._review.scorer if self.workspace else None

    @property
    def entries(self) -> dict[str, Entry]:
        return self.workspace.entries if self.workspace else {}

    @property
    def entry(self) -> Entry | None:
        """This is the page on show, where the workspace has it or a copy of it."""
        return self.entries.get(self._id)

    @property
    def is_blind(self) -> bool:
        return self.workspace is not None and self.workspace.is_blind

    @property
    def has_several_annotators(self) -> bool:
        return len(annotators_of(self.entries.values())) > 1

    @property
    def has_work(self) -> bool:
        """Whether the workspace should open for labelling."""
        waiting = [entry for entry in self.entries.values() if entry.needs_labels]
        if not (self.is_blind or self.is_labeller_chosen):
            waiting = [entry for entry in waiting if not entry.is_labelled_by_others]
        return self.workspace is not None and not self.is_for_approvals and bool(waiting or not self.entries)

    @property
    def has_unsaved_settings(self) -> bool:
        return self.workspace is not None and self._inspection.all_settings != self.saved_settings

    @property
    def has_unsaved_changes(self) -> bool:
        """Flags on the command line are unsaved too, but they are no change that leaving would lose."""
        return self.has_unsaved_settings and self._inspection.all_settings != self._opening_settings

    def open(self, folder: Path, *, keep_settings: bool = False, for_approvals: bool = False) -> None:
        """The workspace's own settings take the place of the present ones. With no file, those are the defaults."""
        try:
            workspace = Workspace(folder.absolute(), self.labeller)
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
        self.workspace, self.is_for_approvals = workspace, for_approvals
        self._has_unseen_settings = not _builds_on(self._inspection.all_settings, self.saved_settings)
        # Pages are approved under the present settings, so leaving without saving those would be a loss.
        self._opening_settings = self.saved_settings if for_approvals else self._inspection.all_settings
        self._review.set_workspace(workspace)
        if not keep_settings:
            self._review.keep()
        self._watch()
        self.workspace_changed.emit()
        self.entries_changed.emit()
        if self.entries and not for_approvals:
            self.show(self._next_to_label())
        self._show_problems()

    def close(self) -> None:
        if self.workspace is None:
            return
        self.jobs.cancel()
        self.workspace = None
        # This ends the workers, and with them a job that waits for one.
        self._review.set_workspace(None)
        self.jobs.close()
        self._id = ""
        self._watch()
        for signal in (self.workspace_changed, self.entries_changed, self.page_changed):
            signal.emit()

    def label_as(self, name: str) -> None:
        """From now on the labels on show are those of this annotator."""
        self.labeller, self.is_labeller_chosen = tidy_name(name), True
        if self.workspace:
            self.workspace.annotator = self.labeller
            self.read()
        self.labeller_changed.emit()
        if self.has_work and self.entry and not self.entry.needs_labels:
            self.show(self._next_to_label())

    def set_blind(self, is_blind: bool) -> None:
        if self.workspace:
            try:
                self.workspace.set_blind(is_blind)
            except BlocklensError as error:
                self._inspection.failed.emit(str(error))
            self.entries_changed.emit()

    def measure_again(self) -> None:
        """This is for a change that the cache of snapshots cannot see, such as a new font."""
        if workspace := self.workspace:
            before = self._opening_settings, self._has_unseen_settings
            self.close()
            shutil.rmtree(workspace.cache, ignore_errors=True)
            shutil.rmtree(crawl_cache(), ignore_errors=True)
            self.open(workspace.folder, keep_settings=True, for_approvals=self.is_for_approvals)
            self._opening_settings, self._has_unseen_settings = before

    def read(self) -> None:
        """Take in what another window, or git, has done to the folder."""
        if self.workspace is None:
            return
        before, known = (dict(self.entries), self.is_blind), self.workspace.problems
        try:
            self.workspace.read()
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
        self._watch()
        self.report(one for one in self.workspace.problems if one not in known)
        if (self.entries, self.is_blind) != before:
            self.entries_changed.emit()

    def show(self, name: str) -> None:
        if name in self.entries:
            self._loader.open_page(self.entries[name].input)

    def return_to(self, name: str) -> None:
        """Another page may be on its way, which this one then supersedes."""
        if name != self._id or self._loader.busy:
            self.show(name)

    def show_next_to_label(self, waits: Callable[[Entry], bool] = _needs_labels) -> bool:
        """Where no page needs labels, this shows simply the next. Return whether there is another page."""
        upcoming = self.entries.get(self._next)
        name = upcoming.id if upcoming and waits(upcoming) else self._next_to_label(waits)
        if not any(map(waits, self.entries.values())):
            self._inspection.status_message.emit("Every page is labelled or skipped.")
        if name == self._id:
            return False
        self.show(name)
        return True

    def list_by_agreement(self) -> None:
        self._review.set_view(View.ANNOTATORS)

    def show_next_in_dispute(self) -> None:
        """The pages come as the list has them, which puts those that differ most first."""
        ring = self._ring(self._review.overview.view == View.ANNOTATORS)
        if disputed := [name for name in ring if self.entries[name].disputed]:
            self.return_to(disputed[0])
        else:
            self._inspection.status_message.emit("No page is in dispute.")

    def save(self, entry: Entry, labels: Labels, *, is_settlement: bool = False) -> bool:
        """Where it fails the labels stay as they are on disk, and the user is told."""
        if self.workspace is None:
            return False
        try:
            (self.workspace.save_settlement if is_settlement else self.workspace.save)(entry, labels)
        except BlocklensError as error:
            self._inspection.failed.emit(f"That change was not saved. {error}")
            if isinstance(error, ChangedElsewhere):
                self.entries_changed.emit()
            return False
        self.entries_changed.emit()
        return True

    def take_copy(self, name: str) -> None:
        """The page on show has just been stored under this name."""
        self.read()
        if name in self.entries:
            self._review.pages.note_copy(self._loader.source, self.entries[name])
            self._find_entry()

    def is_on_show(self, source: str) -> bool:
        entry = self._review.pages.entry_of(source)
        return entry is not None and entry.id == self._id

    def save_settings_for_approval(self) -> None:
        """`evaluate` holds an approved page to the saved settings, so they must be those that gave its result."""
        if self.has_unsaved_settings and self._has_unseen_settings:
            self._inspection.failed.emit(
                "The page is approved. `evaluate` will use the workspace's saved settings, which differ from yours. "
                "Choose Save settings to replace them."
            )
        elif self.has_unsaved_settings:
            self.save_settings(occasion="Approved.")

    def save_settings(self, *, occasion: str = "") -> bool:
        if self.workspace is None:
            return False
        path, settings = self.workspace.settings_path, self._inspection.all_settings
        try:
            notes = save_changes(path, self.saved_settings, settings)
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
            return False
        self.saved_settings = self._opening_settings = settings
        self._has_unseen_settings = False
        self._inspection.status_message.emit(" ".join([occasion, f"Saved {path}.", *notes]).strip())
        self.settings_saved.emit()
        return True

    def report(self, problems: Iterable[str]) -> None:
        self._problems += problems
        self._show_problems()

    def _next_to_label(self, waits: Callable[[Entry], bool] = _needs_labels) -> str:
        """The pages come by name, unless the list has them by confidence. Those that nobody has labelled come first."""
        ring = self._ring(self._review.overview.view == View.TO_LABEL)
        wanted = [name for name in ring if name != self._id and waits(self.entries[name])]
        if not self.is_blind:
            wanted.sort(key=lambda name: self.entries[name].is_labelled_by_others)
        return (wanted or ring or [""])[0]

    def _ring(self, as_listed: bool) -> list[str]:
        """List the pages from the one after that on show, by name or as the Pages panel has them."""
        rows = [row for group in self._review.overview.groups for row in group.rows] if as_listed else []
        listed = [row.entry.id for row in rows if row.entry and row.entry.id in self.entries]
        order = list(dict.fromkeys([*listed, *self.entries]))
        at = order.index(self._id) + 1 if self._id in order else 0
        return order[at:] + order[:at]

    def _page_opened(self, source: str) -> None:
        self._find_entry()
        if self.entry and source == str(self.entry.path):
            self._next = self._next_to_label()
            QTimer.singleShot(200, self, self._load_next)
        self._show_problems()

    def _find_entry(self) -> None:
        """A crawled page may turn out to have a copy in the workspace only once it has been read."""
        entry = self._review.pages.entry_of(self._loader.source)
        if (name := entry.id if entry else "") != self._id:
            self._id = name
            self.page_changed.emit()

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
            top = self.workspace.folder
            folders = [top, top / "pages", top / SETTLED, *label_folders(top)]
            self._watcher.addPaths([str(folder) for folder in folders if folder.is_dir()])


def _builds_on(present: Settings, saved: Settings) -> bool:
    """Whether saving the present settings would only add to the saved ones."""
    keeps_values = saved.with_rules([]) in (Settings(), present.with_rules([]))
    return keeps_values and set(saved.rules) <= set(present.rules)
