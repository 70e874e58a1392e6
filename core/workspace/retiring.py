"""Taking a page's earlier copy out of a workspace, without deleting it."""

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


def retire(folder: Path, entries: Iterable[Entry]) -> None:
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
