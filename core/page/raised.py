"""Footnote marks, powers and indices. In plain text they would fuse with the number before them."""

import re
from collections.abc import Iterable, Sequence

from blocklens.core.page.snapshot import Snapshot

_MARK = re.compile(r"[\[(（]?(?:(?:note|注) ?)?(\d{1,3}|[a-z]|[*†‡§]{1,3})[\])）]?")
_MARK_NAME = re.compile("footnote|noteref|fnref|_ftn|_edn|cite[-_]note|#fn", re.IGNORECASE)
# Letters after a number are mostly the ending of an ordinal, as in 2nd and 2e.
_POWER = re.compile(r"[-−+]?\d|[-−]?[b-df-np-z](?![^\W\d])")
_MOST_NODES_IN_A_MARK = 10


def is_note_mark(snapshot: Snapshot, pieces: Sequence[str], link: int) -> bool:
    """A mark is a raised number or sign that links to a place in a page."""
    end = snapshot.ends[link]
    if end - link > _MOST_NODES_IN_A_MARK or not _MARK.fullmatch("".join(pieces[link:end])):
        return False
    parent = snapshot.parents[link]
    if "sup" in (snapshot.tags[parent], snapshot.tags[snapshot.parents[parent]], *snapshot.tags[link:end]):
        return True
    names = [snapshot.attribute(link, name) for name in ("href", "class", "role", "rel")]
    return _MARK_NAME.search(" ".join(names)) is not None


def bracketed(pieces: Sequence[str], before: int, texts: Iterable[int]) -> dict[int, str]:
    """Return the new piece of a mark that is a bare number or letter."""
    first, *others = texts
    is_bare = not others and pieces[first].isalnum() and not pieces[before].endswith(("[", "(", "（"))
    return {first: f"[{pieces[first]}]"} if is_bare else {}


def signed(tag: str, before: str, piece: str) -> str:
    """Return a superscript or a subscript as it reads straight after the piece `before`."""
    if before[-1].isdecimal() and _POWER.match(piece):
        return f"^{piece}" if tag == "sup" else f"_{piece}"
    return piece
