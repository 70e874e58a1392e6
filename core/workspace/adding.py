"""Putting a frozen page into a workspace."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from blocklens.core.base.errors import OutputError, PageError
from blocklens.core.base.files import write_output
from blocklens.core.base.workers import WorkerPool
from blocklens.core.inputs.folders import pages_in
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.source import is_url, without_endings
from blocklens.core.workspace.folder import BLIND
from blocklens.core.workspace.label_files import LABELS, label_folders, paths_of_page
from blocklens.core.workspace.retiring import is_retired

# This counts UTF-8 bytes, and is well short of what a file's name may have.
_LONGEST_ID = 100


@dataclass(frozen=True)
class Frozen:
    name: str
    """The id is made from this path, address or title."""
    ending: str
    data: bytes
    warning: str = ""


@dataclass(frozen=True)
class Added:
    id: str = ""
    """This is empty if the page could not be added."""
    message: str = ""


def add_pages(
    folder: Path, pages: Iterable[Input], freeze: Callable[[Input], Frozen], workers: WorkerPool
) -> Iterator[Added]:
    stored, job = _StoredPages(folder), partial(_frozen_or_error, freeze)
    for found in workers.map(job, pages, lambda page: f"{page.source} crashed the process that read it."):
        yield Added(message=found) if isinstance(found, str) else stored.add(found)


def store(folder: Path, frozen: Frozen) -> Added:
    return _StoredPages(folder).add(frozen)


class _StoredPages:
    """The folder is listed once, and each page in it is read at most once, however many are added."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._pages = folder, folder / "pages"
        self._is_shared_by_git = _is_shared_by_git(folder)
        self._ids_by_content: dict[tuple[str, bytes], str] = {}
        self._numbers_taken: Counter[str] = Counter()

    def add(self, frozen: Frozen) -> Added:
        """A page is never written over another, and the same page is not stored twice."""
        stem, content = _stem(frozen.name), sha256(frozen.data).digest()
        try:
            self._pages.mkdir(exist_ok=True)
            with FileLock(self._pages / ".lock"):
                free = self._free_id(stem, frozen.ending)
                same = self._ids_by_content.get((stem.casefold(), content))
                if self._is_shared_by_git and not same:
                    # Someone may add another page of this name to their own clone, and git could not merge the two.
                    stem = f"{stem}-{content.hex()[:6]}"
                    free = self._free_id(stem, frozen.ending)
                    same = self._ids_by_content.get((stem.casefold(), content))
                if same:
                    return Added(same, f"{frozen.name} is in the workspace already.")
                write_output(path := self._pages / f"{free}{frozen.ending}", frozen.data)
        except OSError as error:
            raise OutputError(f"{self._pages} cannot be written: {error.strerror}.") from None
        self._by_id[free.casefold()] = path
        return Added(free, frozen.warning)

    @cached_property
    def _by_id(self) -> dict[str, Path]:
        """Some file systems do not tell letter cases apart."""
        return {without_endings(path.name).casefold(): path for path in pages_in(self._pages)}

    def _free_id(self, stem: str, ending: str) -> str:
        while True:
            number = self._numbers_taken[stem.casefold()] + 1
            wanted = stem if number == 1 else f"{stem}-{number}"
            # Another program may have added a page since the folder was listed.
            newer = (self._pages / f"{wanted}{one}" for one in (ending, ".html", ".mhtml"))
            if other := self._by_id.get(wanted.casefold()) or next(filter(Path.exists, newer), None):
                content = stem.casefold(), sha256(other.read_bytes()).digest()
                self._ids_by_content.setdefault(content, without_endings(other.name))
            elif not (paths_of_page(self._folder, wanted) or is_retired(self._folder, wanted)):
                return wanted
            self._numbers_taken[stem.casefold()] = number


def _is_shared_by_git(folder: Path) -> bool:
    """A workspace is meant for several people once it is blind, or has the labels of two."""
    annotators = [one for one in label_folders(folder) if one.parent.name == LABELS]
    is_in_git = any((one / ".git").exists() for one in (folder / "pages").resolve().parents)
    is_new = not any((folder / "pages").glob("[!.]*"))
    return is_in_git and not is_new and ((folder / BLIND).exists() or len(annotators) > 1)


def _stem(source: str) -> str:
    name = source.partition("://")[2].removeprefix("www.") if is_url(source) else Path(source).name
    stem = re.sub(r"[^\w-]+", "-", without_endings(name)).encode(errors="ignore")[:_LONGEST_ID].decode(errors="ignore")
    return stem.strip("-") or "page"


def _frozen_or_error(freeze: Callable[[Input], Frozen], page: Input) -> Frozen | str:
    try:
        return freeze(page)
    except PageError as error:
        return str(error)
