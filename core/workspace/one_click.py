"""Labelling from blank: which field to ask for, and what one click takes for it.

Only the click and the page's markup decide. No method's stage, score or model is used, so a blind label stays blind.
"""

import re
from collections.abc import Collection, Iterable
from itertools import takewhile

from blocklens.core.fields import Field, Fields
from blocklens.core.fields.types import DATE, NAMES
from blocklens.core.page.alignment import Mark
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS, Snapshot
from blocklens.core.page.tokens import tokens
from blocklens.core.signals.names import names_in
from blocklens.core.workspace.labels import Labels

_STRUCTURE = {*HEADINGS, "li", "dt", "dd", "blockquote", "pre", "td", "th", "p"}
_APART = {"aside", "nav", "form", "button", "header", "footer"}
_PART_OF_LINE = re.compile(r"[^|·•—–\s](?:[^|·•—–]*[^|·•—–\s])?")
_MOST_LEVELS = 4
_LONGEST_JOINING_WORD = 3


def next_field(labels: Labels, fields: Fields, passed: Collection[str]) -> Field | None:
    """Fields are asked for as a page usually has them: single values, then the body, and then lists."""
    ordered = sorted(fields.values(), key=lambda one: (one.type.is_list, one.name == "body"))
    return next((one for one in ordered if not labels.fields.get(one.name) and one.name not in passed), None)


def texts_for(page: Page, field: Field, clicked: int) -> list[int]:
    """Return the texts that a click on one text picks for a field."""
    if field.name == "body":
        return _running_text(page, clicked)
    if field.type.is_list:
        return _list_items(page, clicked)
    paragraph = _paragraph(page, clicked)
    if field.type is DATE:
        is_spread = not DATE.parts(page.flow.pieces[clicked]) and DATE.parts(page.flow.line(paragraph))
        return paragraph if is_spread else [clicked]
    return _linked_names(page, clicked) if field.type is NAMES else paragraph


def words_for(page: Page, field: Field, clicked: int) -> Mark | None:
    """A byline often has the author and the date in one text. Return the part that is the field's, if it has one."""
    piece = page.flow.pieces[clicked]
    is_one_text = field.type is NAMES and _linked_names(page, clicked) == [clicked]
    if is_one_text and (names := [name for name in names_in(piece) if name in piece]):
        return Mark(clicked, piece.index(names[0]), piece.rindex(names[-1]) + len(names[-1]))
    if field.type is DATE:
        for part in _PART_OF_LINE.finditer(piece):
            if day := DATE.parts(part[0]):
                starts = [word.start() for word in re.finditer(r"\w+", part[0])]
                start = max((one for one in starts if DATE.parts(part[0][one:]) == day), default=0)
                return Mark(clicked, part.start() + start, part.end())
    return None


def bylines(page: Page, labelled: Collection[int]) -> set[int]:
    """Return the texts of each paragraph that is mostly labelled already. The rest of it is a word such as "By"."""
    lengths, found = page.flow.lengths, set[int]()
    for nodes in (one.nodes for one in page.paragraphs):
        if 2 * sum(lengths[node] for node in nodes if node in labelled) > lengths[nodes].sum():
            found.update(nodes)
    return found


def _paragraph(page: Page, node: int) -> list[int]:
    return page.paragraphs[page.flow.paragraphs[node] - 1].nodes


def _linked_names(page: Page, clicked: int) -> list[int]:
    """Where the clicked name is a link, take the like links that only a word such as "and" parts from it."""
    snapshot, flow = page.snapshot, page.flow

    def is_alike(node: int) -> bool:
        links = flow.links[node], flow.links[clicked]
        folders = {snapshot.attribute(link, "href").rstrip("/").rpartition("/")[0] for link in links}
        return min(links) >= 0 and len(folders) == 1 and not DATE.parts(flow.pieces[node])

    def reach(nodes: Iterable[int]) -> int:
        near = takewhile(lambda node: is_alike(node) or len(flow.pieces[node].strip()) <= _LONGEST_JOINING_WORD, nodes)
        return [clicked, *filter(is_alike, near)][-1]

    paragraph = _paragraph(page, clicked)
    at = paragraph.index(clicked)
    first, last = reach(reversed(paragraph[:at])), reach(paragraph[at + 1 :])
    return [node for node in paragraph if first <= node <= last]


def _path(snapshot: Snapshot, element: int) -> list[tuple[str, str]]:
    """Describe an element by its tag, and each ancestor by its tag and first class."""
    above = snapshot.ancestors(element)
    classes = ((one, snapshot.attribute(one, "class").split() or [""]) for one in above)
    return [(snapshot.tags[element], ""), *((snapshot.tags[one], re.sub(r"\d+", "", own[0])) for one, own in classes)]


def _running_text(page: Page, clicked: int) -> list[int]:
    """Take the paragraphs that are marked up as the clicked one is, and the headings, lists and tables among them."""
    snapshot, paragraphs = page.snapshot, page.paragraphs
    container = _plain_paragraph_beside(snapshot, page.flow.containers[clicked])
    tag, path = snapshot.tags[container], _path(snapshot, container)
    alike = {
        number
        for number, one in enumerate(paragraphs)
        if snapshot.tags[one.container] == tag and _path(snapshot, one.container) == path
    }
    parents = {snapshot.parents[paragraphs[number].container] for number in alike}

    def belongs(number: int) -> bool:
        """Plain structure beside those paragraphs counts. A box with its own class, such as an advert, does not."""
        element = paragraphs[number].container
        chain = list(takewhile(lambda one: one not in parents, (element, *snapshot.ancestors(element))))
        tags = {snapshot.tags[one] for one in chain}
        if not chain or chain[-1] == 0 or tags & _APART or not tags & _STRUCTURE:
            return False
        is_boxed = any(snapshot.tags[one] in ("div", "section") and snapshot.attribute(one, "class") for one in chain)
        return not (is_boxed or "figure" in tags) or bool(tags & {"pre", "table"})

    def goes_on(number: int) -> bool:
        """Beyond the first and the last of them, a line of links is more likely a menu, and an `h1` the title."""
        one = paragraphs[number]
        return belongs(number) and 2 * one.prose > one.size and snapshot.tags[one.container] != "h1"

    taken = {page.flow.paragraphs[clicked] - 1, *alike}
    first, last = min(taken), max(taken)
    taken.update(filter(belongs, range(first, last)))
    taken.update(takewhile(goes_on, range(first - 1, -1, -1)), takewhile(goes_on, range(last + 1, len(paragraphs))))
    numbers = sorted(taken)
    # A heading at the end is that of whatever follows the article.
    while numbers[-1] > last and snapshot.tags[paragraphs[numbers[-1]].container] in HEADINGS:
        numbers.pop()
    return [node for number in numbers for node in paragraphs[number].nodes]


def _plain_paragraph_beside(snapshot: Snapshot, element: int) -> int:
    """A click in a list, a quotation or a table stands for the paragraphs that it lies among, if there are any."""
    for one in reversed([element, *snapshot.ancestors(element)][:_MOST_LEVELS]):
        if snapshot.tags[one] in ("ul", "ol", "dl", "blockquote", "pre", "table", *HEADINGS):
            siblings = snapshot.children(snapshot.parents[one])
            return next((sibling for sibling in siblings if snapshot.tags[sibling] == "p"), element)
    return element


def _list_items(page: Page, clicked: int) -> list[int]:
    """Take the clicked link or list item and those of its kind beside it, or else the clicked text."""
    snapshot, flow = page.snapshot, page.flow
    item = next((one for one in snapshot.ancestors(clicked) if snapshot.tags[one] in ("a", "li")), None)
    if item is None:
        return [clicked]
    path, found = _path(snapshot, item), [item]
    for around in list(snapshot.ancestors(item))[: _MOST_LEVELS - 1]:
        inside = (one for one in snapshot.with_tag(snapshot.tags[item]) if snapshot.holds(around, one))
        found = [one for one in inside if _path(snapshot, one) == path]
        if len(found) > 1 or (around == flow.containers[clicked] and snapshot.tags[around] in ("p", "ul", "ol")):
            break
    return [node for one in found for node in snapshot.subtree(one).tolist() if tokens(flow.pieces[node])]
