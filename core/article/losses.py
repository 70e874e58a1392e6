"""Notes on what was opened for the body, and on what it has that text and Markdown cannot carry."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from blocklens.core.article.pictures import body_pictures, is_among
from blocklens.core.base.nodes import Nodes
from blocklens.core.base.notes import Note
from blocklens.core.base.wording import counted
from blocklens.core.page.grid import column_by_cell
from blocklens.core.page.page import Page
from blocklens.core.signals.footnotes import find_footnotes
from blocklens.core.signals.listings import find_listings

_EMBEDDED = {
    "video": ("video", "videos"),
    "audio": ("sound recording", "sound recordings"),
    "iframe": ("embedded frame", "embedded frames"),
    "embed": ("embedded frame", "embedded frames"),
    "canvas": ("drawing", "drawings"),
    "svg": ("drawing", "drawings"),
}
_PICTURE = ("picture with no address", "pictures with no address")
_FORMULA = ("formula with no TeX or MathML", "formulas with no TeX or MathML")
_FOOTNOTE = ("footnote", "footnotes")
_COLUMNS = ("very wide table's columns", "very wide tables' columns")
# In CSS pixels. What is smaller is an icon or a tracker.
_SMALLEST_EMBEDDED = 100


def notes_on_body(page: Page, body: Nodes) -> Iterator[Note]:
    snapshot = page.snapshot
    if not len(body):
        return
    chosen = snapshot.mask(body)
    if any(_has_chosen(page, chosen, fold) for fold in snapshot.unfolded):
        yield Note(
            "unfolded", "Some of the body was folded away, and has been opened. Switch page.unfold off to leave it out."
        )
    if any(_has_chosen(page, chosen, holder) for holder in snapshot.left_folded):
        yield Note("left-folded", "Text that is folded away in the body was left out, since page.unfold is off.")
    if lacking := note_on_losses(page, body):
        yield Note("not-carried", lacking)
    listings = page.once(find_listings)
    if count := sum(
        one.before >= 0 and chosen[one.before] and not chosen[one.code].any() for one in listings if one.code
    ):
        blocks = counted(int(count), "block")
        yield Note("code-left-out", f"The body leaves out {blocks} of code, although its text introduces that code.")


def note_on_losses(page: Page, body: Nodes) -> str:
    """This is empty where the output carries all of the body."""
    chosen = page.snapshot.mask(body)
    amounts = ", ".join(f"{count} {names[count > 1]}" for names, count in _losses(page, chosen).items())
    return f"The output lacks {amounts}, which it cannot carry." if amounts else ""


def _has_chosen(page: Page, chosen: NDArray[np.bool_], element: int) -> bool:
    return bool(chosen[element : page.snapshot.ends[element]].any())


def _losses(page: Page, chosen: NDArray[np.bool_]) -> Counter[tuple[str, str]]:
    snapshot, losses = page.snapshot, Counter[tuple[str, str]]()
    for node in snapshot.with_tag("table", *_EMBEDDED):
        if (tag := snapshot.tags[node]) == "table":
            is_large = snapshot.ends[node] - node > 100 and _has_chosen(page, chosen, node)
            losses[_COLUMNS] += is_large and not column_by_cell(snapshot, node)
        elif is_among(page, chosen, node) or (chosen[node] and not page.flow.lengths[node : snapshot.ends[node]].any()):
            losses[_EMBEDDED[tag]] += _is_content(page, node)
    losses[_PICTURE] = sum(not address for address in body_pictures(page, chosen).values())
    losses[_FORMULA] = sum(bool(chosen[one]) and not page.flow.pieces[one].startswith("$") for one in snapshot.formulas)
    for footnote in page.once(find_footnotes):
        is_carried = footnote.note is not None and _has_chosen(page, chosen, footnote.note)
        losses[_FOOTNOTE] += _has_chosen(page, chosen, footnote.mark) and not is_carried
    return +losses


def _is_content(page: Page, node: int) -> bool:
    snapshot = page.snapshot
    if page.flow.lengths[node : snapshot.ends[node]].any():
        return False
    if snapshot.tags[node] in ("video", "audio"):
        return True
    if snapshot.tags[node] == "svg" and snapshot.tags[snapshot.parents[node]] in ("a", "button", "span", "summary"):
        return False
    if snapshot.attribute(node, "aria-hidden") == "true":
        return False
    if snapshot.rendered:
        left, top, right, bottom = snapshot.boxes[node].tolist()
        return bool(min(right - left, bottom - top) >= _SMALLEST_EMBEDDED)
    width = snapshot.attribute(node, "width")
    return int(width) >= _SMALLEST_EMBEDDED if width.isdecimal() and len(width) < 6 else snapshot.tags[node] != "svg"
