"""A workspace's folder: its pages, each annotator's labels, the settings, and in a corpus `truth.jsonl`."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from blocklens.core.base.errors import OutputError, SettingsError, WorkspaceError
from blocklens.core.base.files import write_output
from blocklens.core.base.wording import some_of
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.folders import pages_in
from blocklens.core.inputs.source import without_endings
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.annotators import folder_of
from blocklens.core.workspace.corpus import Record, is_scored_by_words, labels_of, read_records, unknown_keys
from blocklens.core.workspace.entry import Entry, annotators_of
from blocklens.core.workspace.label_files import (
    LABELS,
    LabelFile,
    label_paths,
    new_path,
    paths_of_page,
    read_label_files,
)
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.own_settings import SETTINGS_FILE, own_settings

FORMAT_VERSION = 2
MARKER, TRUTH, BLIND = "workspace.json", "truth.jsonl", "blind.txt"
_MARKER_TEXT = json.dumps({"version": FORMAT_VERSION}) + "\n"
_BLIND_TEXT = "While this file is here, Blocklens shows annotators neither its own answer nor each other's labels.\n"
_LOCK_SECONDS = 5
# Pages are stored as they came, and a checkout must not change their line ends.
_FOR_GIT = {".gitignore": ".cache/\n.lock\n.*.tmp\n", ".gitattributes": "pages/** -text\n"}


class ChangedElsewhere(WorkspaceError):
    """Another window, or git, has written a page's labels since they were read."""


def is_workspace(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in (MARKER, TRUTH))  # noqa: PTH113, which never raises.


def create_workspace(folder: Path) -> None:
    """A folder that is a workspace already is left as it is."""
    if is_workspace(folder):
        return
    try:
        (folder / "pages").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"{folder} cannot be made a workspace: {error.strerror}.") from None
    for name, text in (_FOR_GIT | {MARKER: _MARKER_TEXT}).items():
        if not (folder / name).exists():
            write_output(folder / name, text.encode())


class Workspace:
    def __init__(self, folder: Path, annotator: str = "") -> None:
        """Opening writes nothing, and raises WorkspaceError only where no page could be opened.

        Each entry's own labels are those of `annotator`, or with no name the first that the page has.
        """
        if not is_workspace(folder):
            raise WorkspaceError(f"{folder} is not a workspace: it has neither {MARKER} nor {TRUTH}.")
        self.folder, self.annotator = folder, annotator
        self.settings_path = folder / SETTINGS_FILE
        self._version = self._checked_version()
        self.is_blind = False
        is_own = (folder / MARKER).exists() and os.access(folder, os.W_OK)
        self.cache = folder.absolute() / ".cache" if is_own else user_cache_path("blocklens") / "snapshots"
        self.entries: dict[str, Entry] = {}
        self._problems: list[str] = []
        self.read()

    @property
    def problems(self) -> list[str]:
        return self._problems + [one.problem for entry in self.entries.values() for one in entry.files if one.problem]

    @property
    def note_on_unknown_keys(self) -> str:
        """Such a key may be a label under a wrong name, or the user's own data."""
        keys = ", ".join(map(repr, unknown_keys(entry.record for entry in self.entries.values())))
        return f"{self.folder / TRUTH} has keys that Blocklens does not read: {keys}." if keys else ""

    def settings(self) -> Settings:
        return own_settings(self.folder)

    def read(self) -> None:
        """Read the folder afresh. An entry whose files are as they were stays the same object."""
        pages, problems = self._pages()
        records: dict[str, Record] = {}
        if (self.folder / TRUTH).exists():
            records, wrong = read_records(self.folder / TRUTH, pages)
            problems += wrong
        by_words = bool(records) and all(map(is_scored_by_words, records.values()))
        self.is_blind, paths = (self.folder / BLIND).exists(), label_paths(self.folder)
        types = self._field_types()
        blank = (
            Entry(name, path, Labels(), records.get(name, {}), by_words=by_words, field_types=types)
            for name, path in pages.items()
        )
        self.entries = {entry.id: self._with_labels(entry, paths.get(entry.id, [])) for entry in blank}
        strays = (path for name, own in paths.items() if name not in pages for path in own)
        self._problems = problems + [f"{path} has no page in pages/." for path in sorted(strays)]

    def keep_only(self, annotator: str) -> None:
        """Set everyone else's labels aside, until the folder is read again."""
        names = annotators_of(self.entries.values())
        if folder_of(annotator) not in map(folder_of, names):
            known = f" Its annotators are {some_of(names)}." if names else ""
            raise WorkspaceError(f"{self.folder} has no labels by {annotator!r}.{known}")
        self.entries = {name: entry.of_annotator(annotator) for name, entry in self.entries.items()}

    def set_blind(self, is_blind: bool) -> None:
        """A file of its own says so, since git could not merge two changes to one line of the marker."""
        with self._locked(self.folder / BLIND):
            if is_blind:
                self._raise_version()
                write_output(self.folder / BLIND, _BLIND_TEXT.encode())
            else:
                (self.folder / BLIND).unlink(missing_ok=True)
        self.read()

    def save(self, entry: Entry, labels: Labels) -> Entry:
        """Replace the annotator's own labels, unless the file no longer has those that `entry` holds."""
        if entry.problem:
            raise WorkspaceError(entry.problem)
        own = self._own_file(entry.files)
        if labels.from_engine is None:
            labels = replace(labels, from_engine=entry.labels.from_engine)
        path = own.path if own else new_path(self.folder, entry.id, self.annotator, is_settlement=False)
        with self._locked(path):
            present = self._read_again(entry)
            if present.labels != entry.labels or present.problem or (not own and self._own_file(present.files)):
                raise ChangedElsewhere(f"{path} was changed by someone else, and their labels are now shown.")
            return self._write(present, path, labels, is_settlement=False)

    def save_settlement(self, entry: Entry, settlement: Labels) -> Entry:
        """Replace the annotator's settlement, which `Entry.settlement` makes. Empty labels withdraw it."""
        path = new_path(self.folder, entry.id, self.annotator, is_settlement=True)
        with self._locked(path):
            present = self._read_again(entry)
            if problem := next((one.problem for one in present.files if one.path == path), ""):
                raise WorkspaceError(problem)
            return self._write(present, path, settlement, is_settlement=True)

    @contextmanager
    def _locked(self, path: Path) -> Iterator[None]:
        try:
            (self.folder / LABELS).mkdir(exist_ok=True)
            with FileLock(self.folder / LABELS / ".lock", timeout=_LOCK_SECONDS):
                yield
        except Timeout:
            raise OutputError(f"{path} cannot be written: another program holds its lock.") from None
        except OSError as error:
            raise OutputError(f"{path} cannot be written: {error.strerror}.") from None

    def _write(self, entry: Entry, path: Path, labels: Labels, *, is_settlement: bool) -> Entry:
        labels = labels.signed(self.annotator) if self.annotator else labels
        written = LabelFile(path, labels.to_bytes(), labels, is_settlement=is_settlement)
        path.parent.mkdir(parents=True, exist_ok=True)
        self._raise_version()
        write_output(path, written.data)
        return self._read_again(entry, written)

    def _raise_version(self) -> None:
        """An earlier Blocklens would miss the annotators' folders, so it has to refuse the workspace."""
        if self._version < FORMAT_VERSION:
            write_output(self.folder / MARKER, _MARKER_TEXT.encode())
            self._version = FORMAT_VERSION

    def _field_types(self) -> dict[str, str]:
        try:
            return self.settings().field_types
        except SettingsError:
            # The labels still open. Whatever needs the settings reports the error.
            return {}

    def _pages(self) -> tuple[dict[str, Path], list[str]]:
        pages: dict[str, Path] = {}
        problems = []
        try:
            # git keeps no empty folder.
            paths = pages_in(self.folder / "pages") if (self.folder / "pages").exists() else []
        except OSError as error:
            raise WorkspaceError(f"{error.filename} cannot be read: {error.strerror}.") from None
        for path in paths:
            if (first := pages.setdefault(without_endings(path.name), path)) is not path:
                problems.append(f"{path} is left out, since {first} has the same name.")
        return pages, problems

    def _own_file(self, files: tuple[LabelFile, ...]) -> LabelFile | None:
        annotated = (one for one in files if not one.is_settlement)
        return next((one for one in annotated if not self.annotator or one.owner == folder_of(self.annotator)), None)

    def _read_again(self, entry: Entry, *written: LabelFile) -> Entry:
        self.entries[entry.id] = self._with_labels(entry, paths_of_page(self.folder, entry.id), *written)
        return self.entries[entry.id]

    def _with_labels(self, entry: Entry, paths: list[Path], *written: LabelFile) -> Entry:
        known = self.entries.get(entry.id)
        files = read_label_files(self.folder, paths, [*(known.files if known else ()), *written])
        annotated = [one for one in files if not one.is_settlement]
        unsigned = next((one for one in annotated if not one.owner), None)
        if unsigned is None and entry.record:
            unsigned = LabelFile(self.folder / TRUTH, b"", labels_of(entry.record))
        annotated = [one for one in annotated if one.owner]
        own = self._own_file(files)
        # Labels that nobody has signed are for anyone to carry on with, and give way to whoever has done so.
        is_carried_on = any(one.labels.from_engine is not False and not one.problem for one in annotated)
        if unsigned and not is_carried_on:
            annotated.append(unsigned)
            own = own or (None if self.is_blind and self.annotator else unsigned)
        found = replace(
            entry,
            labels=own.labels if own else Labels(),
            problem=own.problem if own else "",
            others=tuple(one.labels for one in annotated if one is not own and not one.problem),
            settlements=tuple(
                one.labels for one in files if one.is_settlement and one.labels.settles and not one.problem
            ),
            files=files,
        )
        return known if known and known.is_like(found) else found

    def _checked_version(self) -> int:
        path = self.folder / MARKER
        try:
            version = int(json.loads(decode(path.read_bytes()))["version"]) if path.exists() else FORMAT_VERSION
        except (OSError, ValueError, LookupError, TypeError):
            raise WorkspaceError(f'{path} is damaged: it should read {{"version": {FORMAT_VERSION}}}.') from None
        if version > FORMAT_VERSION:
            raise WorkspaceError(
                f"{path} has format version {version}, and this Blocklens reads up to {FORMAT_VERSION}."
            )
        return version
