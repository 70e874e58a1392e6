"""Putting a frozen page into a workspace."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from filelock import FileLock

from blocklens.core.base.errors import OutputError, PageError
from blocklens.core.base.files import write_output
from blocklens.core.base.workers import WorkerPool
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.source import is_url, pages_in, without_endings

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
    for found in workers.map(
        partial(_frozen_or_error, freeze), pages, lambda page: f"{page.source} ended the process that read it."
    ):
        yield Added(message=found) if isinstance(found, str) else store(folder, found)


def store(folder: Path, frozen: Frozen) -> Added:
    """A page is never written over another, and the same page is not stored twice."""
    name = frozen.name.partition("://")[2].removeprefix("www.") if is_url(frozen.name) else Path(frozen.name).name
    stem = re.sub(r"[^\w-]+", "-", without_endings(name)).encode(errors="ignore")[:_LONGEST_ID].decode(errors="ignore")
    stem = stem.strip("-") or "page"
    try:
        (folder / "pages").mkdir(exist_ok=True)
        with FileLock(folder / "pages" / ".lock"):
            # Some file systems do not tell letter cases apart.
            taken = {without_endings(path.name).casefold(): path for path in pages_in(folder / "pages")}
            for number in count(1):
                wanted = stem if number == 1 else f"{stem}-{number}"
                other = taken.get(wanted.casefold())
                if other and other.read_bytes() == frozen.data:
                    return Added(without_endings(other.name), f"{frozen.name} is in the workspace already.")
                if not other and not (folder / "labels" / f"{wanted}.json").exists():
                    break
            write_output(folder / "pages" / f"{wanted}{frozen.ending}", frozen.data)
    except OSError as error:
        raise OutputError(f"{folder / 'pages'} cannot be written: {error.strerror}.") from None
    return Added(wanted, frozen.warning)


def _frozen_or_error(freeze: Callable[[Input], Frozen], page: Input) -> Frozen | str:
    try:
        return freeze(page)
    except PageError as error:
        return str(error)
