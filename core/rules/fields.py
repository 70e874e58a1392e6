"""Reading a field from what a selector matches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from turbohtml import Element, Node

from blocklens.core.base.nodes import Nodes
from blocklens.core.fields import Field
from blocklens.core.fields.numbers import has_currency_sign
from blocklens.core.fields.types import ITEMS, NUMBER
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.rules.selector import Matches

_LONGEST_VALUE, _LONGEST_UNIT = 40, 3


class Reading(NamedTuple):
    texts: list[str]
    nodes: Nodes
    """These nodes show the texts. There are none where the page only declares them."""


def read_field(field: Field, matches: Matches) -> Reading:
    """A user's list is every match as it stands, as in Scrapy. The other fields prefer what is shown."""
    page, is_as_matched = matches.page, field.type is ITEMS
    read = field.type.read_lone if len(matches) == 1 else field.type.read
    texts: list[str] = []
    sources: list[Node | str] = []
    for match in matches.found if is_as_matched else _shown_first(matches):
        if found := [text for text in read(page, match) if text]:
            texts += found
            sources.append(match)
        if texts and not field.type.takes_every_match:
            break
    used = Matches(page, sources)
    # What a rule makes the title leaves the body, so there an attribute must not bring its element's text with it.
    nodes = (used.with_owners if field.is_users else used).nodes
    if field.is_users:
        return Reading(texts, nodes)
    return Reading(without_repeats(texts), nodes[page.flow.lengths[nodes] > 0])


def where_shown(field: Field, page: Page, texts: Sequence[str]) -> Nodes:
    """Find the first line or text that shows each of these values, or else the links that lead to them."""
    wanted, found = {_gist(field, text) for text in texts}, list[int]()
    for paragraph in page.paragraphs:
        for nodes in (*([node] for node in paragraph.nodes), paragraph.nodes):
            line = page.flow.line(nodes)
            if field.type.must_be:
                line = "".join(field.type.read(page, line)) if _is_bare(field, line) else ""
            if (gist := _gist(field, line)) and gist in wanted:
                wanted.remove(gist)
                found += nodes
        if not wanted:
            break
    if not found:
        addresses = set(texts)
        return Matches(
            page, [one for one in page.dom.document.select("a[href]") if one.attr("href") in addresses]
        ).nodes
    return np.unique(np.array(found, dtype=np.intp))


def _is_bare(field: Field, line: str) -> bool:
    """Among other words, a number that is no price is probably there by chance."""
    if len(line) > _LONGEST_VALUE:
        return False
    return field.type is not NUMBER or has_currency_sign(line) or sum(map(str.isalpha, line)) <= _LONGEST_UNIT


def _gist(field: Field, text: str) -> str:
    return text if field.type.must_be else " ".join(tokens(text))


def without_repeats(texts: Iterable[str]) -> list[str]:
    unique: dict[str, str] = {}
    for text in texts:
        unique.setdefault(text.casefold(), text)
    return list(unique.values())


def _shown_first(matches: Matches) -> list[Node | str]:
    """A page often has a hidden twin of its heading for another size of screen."""
    dom = matches.page.dom

    def is_hidden(match: Node | str) -> bool:
        is_meta = isinstance(match, Element) and match.tag == "meta"
        return not isinstance(match, str) and not is_meta and dom.node_of(match) is None

    return sorted(matches.found, key=is_hidden)
