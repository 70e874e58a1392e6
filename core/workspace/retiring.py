"""Taking a page's earlier copy out of a workspace, without deleting it, and bringing it back."""

import glob
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from blocklens.core.base.errors import OutputError
from blocklens.core.inputs.reading import address_in
from blocklens.core.workspace.entry import Entry


def approved_copies(entries: Iterable[Entry], address: str) -> list[Entry]:
    """A page that `truth.jsonl` names is left out, since its line would stay behind."""
    approved = (entry for entry in entries if entry.truth and not entry.record)
    return [entry for entry in approved if address and address_in(str(entry.path)) == address]


def retire(folder: Path, entries: Iterable[Entry]) -> Path:
    """The pages and everyone's labels move to a new, numbered folder in `retired/`, where nothing reads them."""
    places = (folder / "retired" / str(number) for number in count(1))
    try:
        place = next(one for one in places if not one.exists())
        for entry in entries:
            for path in (entry.path, *(one.path for one in entry.files)):
                moved = place / path.relative_to(folder)
                moved.parent.mkdir(parents=True, exist_ok=True)
                path.rename(moved)
    except OSError as error:
        raise OutputError(f"The earlier copy cannot be moved to {folder / 'retired'}: {error.strerror}.") from None
    return place


def restore(folder: Path, place: Path) -> None:
    """Move back what `retire` has put in that place. No file is written over."""
    moves = {path: folder / path.relative_to(place) for path in place.rglob("*") if path.is_file()}
    if taken := next(filter(Path.exists, moves.values()), None):
        raise OutputError(f"The earlier copy stays in {place}, since there is another {taken} now.")
    try:
        for path, original in moves.items():
            original.parent.mkdir(parents=True, exist_ok=True)
            path.rename(original)
    except OSError as error:
        raise OutputError(f"The earlier copy cannot be moved back from {place}: {error.strerror}.") from None
    shutil.rmtree(place, ignore_errors=True)


def is_retired(folder: Path, page_id: str) -> bool:
    return any(folder.glob(f"retired/*/pages/{glob.escape(page_id)}.*"))
