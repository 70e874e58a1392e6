"""Checking a CSS or XPath selector, and finding what it matches on a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from turbohtml import Document, Node, Text, XPathString

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.nodes import Nodes
from blocklens.core.page.dom import parse_document
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import PICTURES

_XPATH_START = re.compile(r"\.{0,2}/|\(|[a-z-]+\(|(descendant|descendant-or-self|child)::")
_STRING = re.compile("\"[^\"]*\"|'[^']*'")
_CALL_OR_VARIABLE = re.compile(r"(?<![\w-])(?!(?:and|or|div|mod)\b)(?:[\w-]+:)?[a-zA-Z][\w-]*\s*\(|\$")
_LONGEST = 2000


@dataclass(frozen=True, eq=False)
class Matches:
    page: Page
    found: Sequence[Node | str]
    """This has all that the selector matches, shown or not. An XPath can also give an attribute's value."""

    def __len__(self) -> int:
        return len(self.found)

    @cached_property
    def shown(self) -> list[int]:
        """These are the snapshot's nodes for the matches that a reader can see, in order."""
        nodes = (self.page.dom.node_of(one) for one in self.found if not isinstance(one, str))
        return [node for node in nodes if node is not None]

    @cached_property
    def nodes(self) -> Nodes:
        """These are the texts and pictures inside the matches."""
        return content_of(self.page, self.page.dom.nodes_in(one for one in self.found if not isinstance(one, str)))


def find_matches(page: Page, selector: str) -> Matches:
    """Raises PageError where the page's snapshot has no HTML."""
    return Matches(page, query(page.dom.document, selector))


def checked_selector(selector: str) -> str:
    selector = selector.strip()
    if not selector:
        raise SettingsError("A selector cannot be empty.")
    if len(selector) > _LONGEST:
        raise SettingsError(f"A selector can have at most {_LONGEST:,} characters.")
    empty = parse_document("")
    query(empty, selector)
    if _is_xpath(selector):
        # A wrong call inside a predicate would only fail on a page that reaches it.
        for call in _calls_in(selector):
            _run_xpath(empty, call, selector)
    return selector


def content_of(page: Page, nodes: Nodes) -> Nodes:
    """Keeps the texts and pictures among these nodes."""
    return nodes[page.once(_is_content)[nodes]]


def _is_content(page: Page) -> NDArray[np.bool_]:
    is_content = np.array([tag in PICTURES for tag in page.snapshot.tags], dtype=bool)
    is_content[page.flow.texts] = True
    return is_content


def _is_xpath(selector: str) -> bool:
    return _XPATH_START.match(selector) is not None


def query(document: Document, selector: str) -> Sequence[Node | str]:
    if not _is_xpath(selector):
        try:
            return document.select(selector)
        except (ValueError, RecursionError) as error:
            reason = str(error).rpartition('": ')[2]
            raise SettingsError(f"{selector!r} is not a valid CSS selector: {reason}.") from None
    found = _run_xpath(document, selector, selector)
    if isinstance(found, str):
        return [found] if found else []
    if not isinstance(found, list):
        raise SettingsError(f"{selector!r} gives a number or a truth value, and a rule needs elements or text.")
    return list(dict.fromkeys(one for match in found for one in _as_nodes(match)))


def _run_xpath(document: Document, expression: str, selector: str) -> object:
    try:
        return document.xpath(expression, smart_strings=True)
    except (ValueError, TypeError, RecursionError, re.error) as error:
        raise SettingsError(f"{selector!r} is not valid XPath: {str(error).removeprefix('xpath: ')}.") from None


def _as_nodes(match: Node | str) -> list[Node | str]:
    """XPath gives a text as a string, which has to be found again among its parent's children."""
    if isinstance(match, XPathString) and match.is_text and (parent := match.getparent()) is not None:
        return [child for child in parent.children if isinstance(child, Text) and child.data == match]
    return [match]


def _calls_in(expression: str) -> Iterator[str]:
    masked = _STRING.sub(lambda string: " " * len(string[0]), expression)
    for call in _CALL_OR_VARIABLE.finditer(masked):
        if call[0] == "$":
            yield "$variable"
            continue
        depth, end = 1, call.end()
        while depth and end < len(masked):
            depth += {"(": 1, ")": -1}.get(masked[end], 0)
            end += 1
        yield expression[call.start() : end]
