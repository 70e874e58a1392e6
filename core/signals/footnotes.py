"""Footnotes, found by following their marks."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from turbohtml import Element

from blocklens.core.page.page import Page

# In characters. What is longer is a section that a mark links to.
_LONGEST_NOTE = 3000
_BACK = re.compile(r"[\s↩↑⤴⏎^\ufe0e\ufe0f]+\d?|\W*(back|return|jump up)\b.{0,20}", re.IGNORECASE)


@dataclass(frozen=True)
class Footnote:
    mark: int
    note: int | None
    """This is the element that holds the note, or None where the page does not show it."""


def find_footnotes(page: Page) -> list[Footnote]:
    snapshot, marks = page.snapshot, page.flow.note_marks
    if not marks:
        return []
    addresses = {mark: snapshot.attribute(mark, "href").partition("#") for mark in marks}
    targets = _targets(page, {unquote(fragment) for _, _, fragment in addresses.values()})
    found = []
    for mark, (document, _, fragment) in addresses.items():
        target = targets.get(unquote(fragment))
        # A mark with no place to lead to keeps its note in an attribute, for a tooltip.
        if (target is None or not fragment) and (not document or document.startswith("javascript:")):
            found.append(Footnote(mark, None))
        # A link to an earlier place leads from a note back to the text.
        elif target is not None and target >= snapshot.ends[mark]:
            found.append(Footnote(mark, _note_at(page, target, mark)))
    return found


def links_back(page: Page, note: int) -> list[int]:
    """Return the links from a note back to the text, and any box that holds only such links."""
    snapshot, found = page.snapshot, []
    for node in range(note + 1, snapshot.ends[note]):
        is_local = snapshot.tags[node] == "a" and "#" in snapshot.attribute(node, "href")
        text = page.flow.text(snapshot.subtree(node)) if is_local else ""
        if (is_local and _BACK.fullmatch(text)) or "cite-backlink" in snapshot.attribute(node, "class"):
            found.append(node)
    return found


def _targets(page: Page, names: set[str]) -> dict[str, int]:
    snapshot, found = page.snapshot, dict[str, int]()
    for node, attributes in enumerate(snapshot.attributes):
        if attributes and (name := attributes.get("id") or attributes.get("name") or "") in names:
            found.setdefault(name, node)
    if found.keys() != names and snapshot.has_html:
        # An empty anchor has no node.
        for anchor in page.dom.document.select("a[name]:empty, a[id]:empty, span[id]:empty"):
            name = anchor.attr("id") or anchor.attr("name") or ""
            if name in names and isinstance(anchor.parent, Element) and (node := page.dom.node_of(anchor.parent) or 0):
                found.setdefault(name, node)
    return found


def _note_at(page: Page, target: int, mark: int) -> int | None:
    """The target is the note, or only the number or the anchor that it starts with."""
    snapshot, lengths = page.snapshot, page.flow.lengths
    note = target
    if lengths[note : snapshot.ends[note]].sum() < 8 or snapshot.style_of[note].display == "inline":
        note = page.flow.containers[target]
        if lengths[note : snapshot.ends[note]].sum() < 8 and snapshot.tags[note] != "li":
            note = snapshot.parents[note]
    if snapshot.holds(note, mark) or note < 0:
        note = target
    return note if 0 < lengths[note : snapshot.ends[note]].sum() <= _LONGEST_NOTE else None
