"""Writing labels, with undo and redo from page to page."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from blocklens.core.base.errors import OutputError
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.retiring import restore, retire
from blocklens.gui.models.history import History
from blocklens.gui.workspace.session import WorkspaceSession


class _File(NamedTuple):
    """The user has two files for a page: their own labels, and their settlement of everyone's."""

    page: str
    is_settlement: bool = False


@dataclass
class _Step:
    file: _File
    """This file's own history has the step."""
    replaced: Sequence[str] = ()
    """The step is an approval that takes the place of these pages."""
    retired_in: Path | None = None


class LabelStore:
    def __init__(self, session: WorkspaceSession) -> None:
        self._session = session
        self._histories: dict[_File, History[Labels]] = {}
        self._steps = History(_Step(_File("")))
        self.is_writing = False
        """The session announces a write before the history knows of it, so listeners wait until this is false."""

    @property
    def can_undo(self) -> bool:
        return self._steps.can_undo

    @property
    def can_redo(self) -> bool:
        return self._steps.can_redo

    def save(self, entry: Entry, labels: Labels, gesture: Hashable = None, *, is_settlement: bool = False) -> bool:
        """Return whether the labels are on disk. Where they are not, the user has been told why."""
        file = _File(entry.id, is_settlement)
        self._histories.setdefault(file, History(self._saved(entry, file)))
        if labels == self._saved(entry, file):
            return True
        is_written = self._write(entry, labels, file)
        if is_written:
            self._record(file, labels, gesture)
        return is_written

    def retire_with_last_step(self, entries: Sequence[Entry]) -> None:
        """Undoing that step brings the pages back."""
        if entries:
            self._steps.current.replaced = [entry.id for entry in entries]
            self._swap_replaced(self._steps.current)

    def mark_step(self, entry: Entry) -> None:
        """Undo will come back to this page, though nothing on it has changed."""
        self._record(_File(entry.id), entry.labels)

    def take_in(self, entry: Entry) -> bool:
        """Return whether another window has changed the page's labels. Undo can then bring back ours."""
        file = _File(entry.id)
        is_changed = entry.labels != self._histories.setdefault(file, History(entry.labels)).current
        if is_changed:
            self._record(file, entry.labels)
        return is_changed

    def undo(self) -> None:
        if self.can_undo:
            self._travel(self._steps.current, lambda history: history.past[-1], History.undo)

    def redo(self) -> None:
        if self.can_redo:
            self._travel(self._steps.future[-1], lambda history: history.future[-1], History.redo)

    def _travel(
        self, step: _Step, wanted: Callable[[History[Labels]], Labels], move: Callable[[History[Any]], None]
    ) -> None:
        """Show the page of a step, and take the step there. What another window has written since is shown first."""
        file = step.file
        entry, history = self._session.entries.get(file.page), self._histories[file]
        if entry is None:
            move(self._steps)
        elif self._saved(entry, file) == history.current and self._write(entry, wanted(history), file):
            move(history)
            move(self._steps)
            self._swap_replaced(step)
        elif file.is_settlement and self._saved(entry, file) != history.current:
            self._record(file, self._saved(entry, file))
        self._session.return_to(file.page)

    def _swap_replaced(self, step: _Step) -> None:
        """Retire the pages that a step replaces once it is taken, and bring them back once it is undone."""
        if not (step.replaced and (workspace := self._session.workspace)):
            return
        try:
            if step is self._steps.current:
                if entries := [workspace.entries[name] for name in step.replaced if name in workspace.entries]:
                    step.retired_in = retire(workspace.folder, entries)
            elif step.retired_in:
                restore(workspace.folder, step.retired_in)
                step.retired_in = None
        except OutputError as error:
            self._session.report([str(error)])
        self._session.read()

    def _saved(self, entry: Entry, file: _File) -> Labels:
        return entry.settlement_by(self._session.labeller) if file.is_settlement else entry.labels

    def _write(self, entry: Entry, labels: Labels, file: _File) -> bool:
        self.is_writing = True
        try:
            return self._session.save(entry, labels, is_settlement=file.is_settlement)
        finally:
            self.is_writing = False

    def _record(self, file: _File, labels: Labels, gesture: Hashable = None) -> None:
        if self._histories[file].record(labels, gesture if file == self._steps.current.file else None):
            self._steps.record(_Step(file))
