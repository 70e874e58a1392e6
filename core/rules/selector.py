"""Checking a CSS, XPath or `ld:` selector, and finding what it matches on a page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from turbohtml import Document, Node

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.nodes import Nodes
from blocklens.core.page.declared import declared_values, is_ld, steps_of
from blocklens.core.page.dom import Declared, parse_document
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import PICTURES

_XPATH_START = re.compile(r"\.{0,2}/|\(|(re:|set:)?[a-z-]+\(|(descendant|descendant-or-self|child)::(?!text$|attr\()")
_STEP_TO_ROW = re.compile(r"[/>]\s*tr\b")
_LONGEST = 2000


@dataclass(frozen=True, eq=False)
class Matches:
    page: Page
    found: Sequence[Node | str]
    """This has all that the selector matches, shown or not. A value, such as an attribute's, is a string."""

    def __len__(self) -> int:
        return len(self.found)

    @cached_property
    def shown(self) -> list[int]:
        """These are the snapshot's nodes for the matches that a reader can see, in order."""
        nodes = (self.page.dom.node_of(one) for one in self.found if not isinstance(one, str))
        return [node for node in nodes if node is not None]

    @cached_property
    def with_owners(self) -> "Matches":
        """Here an attribute's element stands in for its value."""
        owners = (one.element if isinstance(one, Declared) else one for one in self.found)
        return Matches(self.page, [one for one in owners if one is not None])

    @cached_property
    def nodes(self) -> Nodes:
        """These are the texts and pictures inside the matches."""
        return content_of(self.page, self.page.dom.nodes_in(one for one in self.found if not isinstance(one, str)))


def find_matches(page: Page, selector: str) -> Matches:
    """Raises PageError where the page's snapshot has no HTML."""
    if is_ld(selector):
        return Matches(page, list(map(Declared, declared_values(page, selector))))
    expression = _as_xpath(selector)
    found = page.dom.xpath(expression) if expression else page.dom.document.select(selector)
    if not found and _STEP_TO_ROW.search(selector):
        found = _without_tbody(page, expression or selector)
    return Matches(page, found)


def query(document: Document, selector: str) -> Sequence[Node | str]:
    """This is for a tree that is no page's, and may change between two calls."""
    if expression := _as_xpath(selector):
        from blocklens.core.page.xpath import XPathTree

        return XPathTree(document).find(expression)
    return document.select(selector)


def checked_selector(selector: str) -> str:
    selector = selector.strip()
    if not selector:
        raise SettingsError("A selector cannot be empty.")
    if len(selector) > _LONGEST:
        raise SettingsError(f"A selector can have at most {_LONGEST:,} characters.")
    if is_ld(selector):
        steps_of(selector)
    elif expression := _as_xpath(selector):
        from blocklens.core.page.xpath import check_calls

        query(parse_document(""), selector)
        check_calls(expression)
    return selector


def content_of(page: Page, nodes: Nodes) -> Nodes:
    """Keeps the texts and pictures among these nodes."""
    return nodes[page.once(_is_content)[nodes]]


def _is_content(page: Page) -> NDArray[np.bool_]:
    is_content = np.array([tag in PICTURES for tag in page.snapshot.tags], dtype=bool)
    is_content[page.flow.texts] = True
    return is_content


@lru_cache(maxsize=4096)
def _as_xpath(selector: str) -> str:
    """This is empty for the CSS that a browser takes, which the page's own tree answers."""
    if _XPATH_START.match(selector):
        return selector
    try:
        if "::" not in selector:
            parse_document("").select(selector)
            return ""
    except (ValueError, RecursionError):
        pass
    from blocklens.core.page.xpath import xpath_of_css

    return xpath_of_css(selector)


def _without_tbody(page: Page, selector: str) -> list[Node | str]:
    """Scrapy's parser adds no `tbody` to a table, so a selector made for it may step from `table` to `tr`."""
    from blocklens.core.page.xpath import xpath_of_css

    try:
        return page.dom.xpath(selector if _XPATH_START.match(selector) else xpath_of_css(selector), with_tbody=False)
    except SettingsError:
        # It is CSS that Scrapy does not take.
        return []
