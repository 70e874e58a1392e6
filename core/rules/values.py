"""What a user means by pointing at a field's value, and the selectors of declared values that give the same."""

import re
from collections.abc import Iterator, Sequence

from turbohtml import Element

from blocklens.core.fields import Field
from blocklens.core.fields.numbers import has_currency_sign
from blocklens.core.fields.types import DATE, ITEMS, NUMBER
from blocklens.core.page.declared import ld_selectors
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.rules.fields import read_field
from blocklens.core.rules.selector import find_matches

_ADDRESS_WORDS = frozenset({"link", "links", "url", "urls", "href", "src", "next", "previous", "image", "images"})
_REST_OF_NUMBER = re.compile(r"\W*(\d\d\W*)?")
_LONGEST_VALUE = 30


def likely_type(page: Page, node: int) -> str:
    """This is only what the dialog for a new field starts with."""
    element = page.dom.element_of(node)
    text = page.flow.line(page.snapshot.subtree(node))
    if len(text) <= _LONGEST_VALUE and DATE.read(page, text):
        return "date"
    is_link, line = element.closest("a[href]") is not None, element.text
    if (not is_link or has_currency_sign(line)) and sum(map(str.isalpha, text)) <= 3 and NUMBER.read(page, text):
        return "number"
    return "list" if not is_link and element.closest("li") else "text"


def address_holder(page: Page, node: int) -> int | None:
    """Return the picture that the node is, or the link that it is in."""
    snapshot = page.snapshot
    if snapshot.tags[node] == "img":
        return node
    links = (one for one in (node, *snapshot.ancestors(node)) if snapshot.tags[one] == "a")
    return next((one for one in links if page.dom.element_of(one).attr("href")), None)


def address_ending(page: Page, node: int) -> str:
    return "::attr(src)" if page.snapshot.tags[node] == "img" else "::attr(href)"


def wants_address(field: Field, page: Page, holder: int) -> bool:
    """A link gives its words, unless the field's name or the link itself says otherwise."""
    element = page.dom.element_of(holder)
    has_no_words = not tokens(page.flow.line(page.snapshot.subtree(holder)))
    return has_no_words or element.matches("[rel~=next]") or not _ADDRESS_WORDS.isdisjoint(re.split("[_-]", field.name))


def rung_of_value(field: Field, page: Page, rungs: Sequence[int]) -> int:
    """A word stands for its whole item of a list, and a digit or a currency sign for its whole number."""
    flow, snapshot = page.flow, page.snapshot
    lines = [flow.text(snapshot.subtree(rung)) for rung in rungs[:6]]
    chosen = 0
    if field.type is NUMBER:
        while chosen + 1 < len(lines) and len(lines[chosen + 1]) <= _LONGEST_VALUE:
            is_number = any(map(str.isdigit, lines[chosen]))
            if is_number and not _is_number_cut_short(lines[chosen], lines[chosen + 1]):
                break
            chosen += 1
    elif field.type is ITEMS:
        while chosen + 1 < len(lines) and "\n" not in lines[chosen + 1] and not _is_item(page, rungs[chosen]):
            chosen += 1
        # Of several elements around the very same text, a list's item or one with a name makes the steadier selector.
        same = [rung for rung, line in zip(rungs[: chosen + 1], lines, strict=False) if line == lines[chosen]]
        return max(same, key=lambda rung: (snapshot.tags[rung] == "li", bool(page.names[rung].strip()), -rung))
    return rungs[chosen]


def _is_number_cut_short(text: str, around: str) -> bool:
    before, _, after = around.partition(text)
    has_cents_after = bool(_REST_OF_NUMBER.fullmatch(after)) and any(map(str.isdigit, after))
    is_cents = len(text.strip("^., ")) == 2 and bool(re.fullmatch(r"\W*\d[\d., ]*", before))
    return has_cents_after or is_cents


def _is_item(page: Page, node: int) -> bool:
    """An `li` or a table's cell is an item. So is one of several alike that make up most of their line."""
    element, snapshot, lengths = page.dom.element_of(node), page.snapshot, page.flow.lengths
    if element.tag in ("li", "td", "th") or element.parent is None:
        return True
    alike = [one for one in element.parent.children if isinstance(one, Element) and _is_like(one, element)]
    parent = snapshot.parents[node]
    return len(alike) > 1 and 2 * lengths[page.dom.nodes_in(alike)].sum() > lengths[snapshot.subtree(parent)].sum()


def _is_like(first: Element, second: Element) -> bool:
    classes = first.attr("class")
    return first.tag == second.tag and (first.tag == "a" or (bool(classes) and classes == second.attr("class")))


def declared_alike(field: Field, selector: str, pages: Sequence[Page]) -> list[str]:
    """List the selectors of declared values that give what `selector` gives on the first page.

    One that gives something else on another of the pages was the same only by chance.
    """

    def parts(page: Page, selector: str) -> object:
        return field.type.parts(field.type.value(read_field(field, find_matches(page, selector)).texts))

    shown = [parts(page, selector) for page in pages]

    def agrees(declared: str) -> bool:
        others = ((parts(page, declared), wanted) for page, wanted in zip(pages[1:], shown[1:], strict=True))
        return parts(pages[0], declared) == shown[0] and all(one == other for one, other in others if one and other)

    found = filter(agrees, _declared_selectors(pages[0]) if shown[0] else ())
    # Where the price and the lowest price are equal, the field's name tells which was meant.
    return sorted(found, key=lambda one: not one.lower().endswith(f".{field.name.replace('_', '')}"))


def _declared_selectors(page: Page) -> Iterator[str]:
    yield from ld_selectors(page)
    yield from (f'link[rel="{relation}"]::attr(href)' for relation in ("next", "prev"))
