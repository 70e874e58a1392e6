"""Trying selectors on altered copies of a page, to see which still find their element."""

import re
from collections.abc import Iterable
from copy import deepcopy

from turbohtml import Document, Element

from blocklens.core.page.dom import parse_document
from blocklens.core.rules.selector import query

# Each is the risk that one failure adds. Siblings come and go between any two pages, and wrappers with a redesign.
_LOST_TO_SIBLING, _LOST_TO_WRAPPER, _TAKES_BANNER = 5.0, 0.2, 0.4
_LEVELS = 6
_BANNER = "<div><h1>News</h1><div><p>We have a <a href=/new>new look</a>.</p></div></div>"
_ODD_LETTER = re.compile(r"[^\w:-]")


def risks_of_change(element: Element, selectors: Iterable[str]) -> dict[str, float]:
    """Return a risk for each of an element's selectors, which is 0 for one that survives every change.

    A copy has one change: a banner at the top, or a wrapper around or a sibling before the element or an ancestor.
    """
    risks = dict.fromkeys(selectors, 0.0)
    document, lineage = _bare_copy(element)

    def charge_if_lost(risk: float) -> None:
        for selector in risks:
            risks[selector] += 0 if lineage[0] in query(document, selector) else risk

    for level in lineage[:-2][:_LEVELS]:
        level.insert_before(sibling := Element(_plain(level.tag)))
        charge_if_lost(_LOST_TO_SIBLING)
        sibling.extract()
        level.wrap(wrapper := Element("div"))
        charge_if_lost(_LOST_TO_WRAPPER)
        wrapper.unwrap()
    before = {selector: query(document, selector) for selector in risks}
    lineage[-2].insert_adjacent_html("afterbegin", _BANNER)
    return {one: risk + _TAKES_BANNER * (query(document, one) != before[one]) for one, risk in risks.items()}


def _bare_copy(element: Element) -> tuple[Document, list[Element]]:
    """Copy only what the element's selectors can see, which is quick on a page of any size.

    That is the element, its ancestors, and the earlier siblings that `:nth-of-type` counts. The list runs from the
    element's copy up to the root.
    """
    lineage = [deepcopy(element)]
    while isinstance(parent := element.parent, Element):
        copy = _emptied(parent)
        earlier = sum(isinstance(one, Element) and one.tag == element.tag for one in element.previous_siblings)
        copy.extend([Element(_plain(element.tag)) for _ in range(earlier)])
        copy.append(lineage[-1])
        lineage.append(copy)
        element = parent
    document = parse_document("<!DOCTYPE html>")
    document.children[-1].replace_with(lineage[-1])
    return document, lineage


def _emptied(element: Element) -> Element:
    return Element(_plain(element.tag), {_plain(name): element.attr(name) or "" for name in element.attrs})


def _plain(name: str) -> str:
    return _ODD_LETTER.sub("_", name)
