"""Reading a field from what a selector matches."""

from collections.abc import Iterable
from typing import NamedTuple

from turbohtml import Element, Node

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.fields import Field
from blocklens.core.rules.selector import Matches


class Reading(NamedTuple):
    texts: list[str]
    nodes: Nodes
    """These nodes show the texts. There are none where the page only declares them."""


def read_field(field: Field, matches: Matches) -> Reading:
    page = matches.page
    texts: list[str] = []
    sources: list[Node] = []
    for match in _shown_first(matches):
        found = [text for text in field.type.read(page, match) if text]
        texts += found
        if found and not isinstance(match, str):
            sources.append(match)
        if texts and not field.type.takes_every_match:
            break
    nodes = Matches(page, sources).nodes if sources else no_nodes()
    return Reading(without_repeats(texts), nodes[page.flow.lengths[nodes] > 0])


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
