"""A workspace's folder: `pages/`, `labels/`, `settings.toml`, and in a corpus `truth.jsonl`."""

import json
import os
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from blocklens.core.base.errors import OutputError, WorkspaceError
from blocklens.core.base.files import write_output
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.folders import pages_in
from blocklens.core.inputs.source import without_endings
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.corpus import Record, is_scored_by_words, labels_of, read_records, unknown_keys
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.own_settings import SETTINGS_FILE, own_settings

FORMAT_VERSION = 1
MARKER, TRUTH = "workspace.json", "truth.jsonl"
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
    for name, text in (_FOR_GIT | {MARKER: json.dumps({"version": FORMAT_VERSION}) + "\n"}).items():
        if not (folder / name).exists():
            write_output(folder / name, text.encode())


class Workspace:
    def __init__(self, folder: Path) -> None:
        """Opening writes nothing, and raises WorkspaceError only where no page could be opened."""
        if not is_workspace(folder):
            raise WorkspaceError(f"{folder} is not a workspace: it has neither {MARKER} nor {TRUTH}.")
        self.folder = folder
        self.settings_path = folder / SETTINGS_FILE
        self._check_version()
        is_own = (folder / MARKER).exists() and os.access(folder, os.W_OK)
        self.cache = folder.absolute() / ".cache" if is_own else user_cache_path("blocklens") / "snapshots"
        self.entries: dict[str, Entry] = {}
        self._problems: list[str] = []
        self.read()

    @property
    def problems(self) -> list[str]:
        return self._problems + [entry.problem for entry in self.entries.values() if entry.problem]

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
        blank = (Entry(name, path, Labels(), records.get(name, {}), by_words=by_words) for name, path in pages.items())
        self.entries = {entry.id: self._with_labels(entry) for entry in blank}
        # macOS leaves a `._` twin of each file in archives and on foreign disks.
        files = (path for path in self.folder.glob("labels/*.json") if not path.name.startswith("._"))
        strays = (path for path in files if path.stem not in pages)
        self._problems = problems + [f"{path} has no page in pages/." for path in sorted(strays)]

    def save(self, entry: Entry, labels: Labels) -> Entry:
        """Replace the labels that `entry` holds, unless the file no longer has those."""
        path, data = self._label_file(entry), labels.to_bytes()
        if entry.problem:
            raise WorkspaceError(entry.problem)
        try:
            path.parent.mkdir(exist_ok=True)
            with FileLock(path.parent / ".lock", timeout=_LOCK_SECONDS):
                present = self.entries[entry.id] = self._with_labels(entry)
                if present.stored != entry.stored or present.problem:
                    raise ChangedElsewhere(f"{path} was changed by someone else, and their labels are now shown.")
                write_output(path, data)
        except Timeout:
            raise OutputError(f"{path} cannot be written: another program holds its lock.") from None
        except OSError as error:
            raise OutputError(f"{path} cannot be written: {error.strerror}.") from None
        self.entries[entry.id] = replace(entry, labels=labels, stored=data)
        return self.entries[entry.id]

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

    def _label_file(self, entry: Entry) -> Path:
        return self.folder / "labels" / f"{entry.id}.json"

    def _with_labels(self, entry: Entry) -> Entry:
        path, data, problem = self._label_file(entry), None, ""
        try:
            data = path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            problem = f"{path} cannot be read: {error.strerror}."
        known = self.entries.get(entry.id)
        if known and (known.stored, known.path, known.record) == (data, entry.path, entry.record) and not problem:
            return known
        try:
            if data is not None:
                labels = Labels.from_bytes(data)
            else:
                labels = labels_of(entry.record) if entry.record and not problem else Labels()
        except ValueError as error:
            labels, problem = Labels(), f"{path} {error}. It is left as it is."
        return replace(entry, labels=labels, stored=data, problem=problem)

    def _check_version(self) -> None:
        path = self.folder / MARKER
        try:
            version = int(json.loads(decode(path.read_bytes()))["version"]) if path.exists() else FORMAT_VERSION
        except (OSError, ValueError, LookupError, TypeError):
            raise WorkspaceError(f'{path} is damaged: it should read {{"version": {FORMAT_VERSION}}}.') from None
        if version > FORMAT_VERSION:
            raise WorkspaceError(
                f"{path} has format version {version}, and this Blocklens reads up to {FORMAT_VERSION}."
            )
