"""Telling folded text from other hidden markup, with no browser. resources/js/unfold.js does so in a browser."""

from collections.abc import Iterable
from functools import cached_property

from turbohtml import Document, Element, Node

from blocklens.core.page import selectors
from blocklens.core.page.css.cascade import Looks
from blocklens.core.page.css.look import PLAIN
from blocklens.core.page.revealing import is_in_dialog


def says_read_more(text: str) -> bool:
    text = text.strip()
    return len(text) <= selectors.LONGEST_OPENER_WORDS and selectors.OPENER_WORDS.match(text) is not None


class Folds:
    def __init__(self, document: Document, looks: Looks) -> None:
        self._document, self._looks = document, looks
        self._holds_article: dict[Element, bool] = {}

    def is_fold(self, element: Element) -> bool:
        """The element is a closed `details`, or is hidden."""
        parent = element.parent
        if (
            not isinstance(parent, Element)
            or len(element.text) < selectors.SHORTEST_FOLD
            or not self._opens(element, parent)
        ):
            return False
        return not self._is_beside_text(element) and _holds_prose(element) and not is_in_dialog(element, self._looks)

    def _opens(self, element: Element, parent: Element) -> bool:
        if element.matches(selectors.PANEL):
            return True
        # What would open over the page is a menu or a tooltip.
        if self._looks.get(element, PLAIN).position == "absolute":
            return False
        own_id = element.attr("id", "")
        return bool(
            selectors.PANEL_NAME.search(f"{element.attr('class')} {own_id} {parent.attr('class')}")
            or (own_id and own_id in self._ids_with_openers)
            or _has_opener_beside(element, parent)
        )

    def _is_beside_text(self, element: Element) -> bool:
        around = element.closest(selectors.BESIDE_TEXT)
        if around is None:
            return False
        if around not in self._holds_article:
            self._holds_article[around] = around.select_one("h1, main") is not None
        return not self._holds_article[around]

    @cached_property
    def _ids_with_openers(self) -> set[str]:
        return {
            target.removeprefix("#")
            for opener in self._document.select(selectors.OPENER)
            for name in ("aria-controls", "data-target", "data-bs-target", "href")
            for target in (opener.attr(name) or "").split()
        }


def _holds_prose(element: Element) -> bool:
    if says_read_more(element.text) or element.select_one(selectors.FIELD):
        return False
    links = _length(element.select("a, button"))
    prose = _length([element]) - links - _length(element.select("script, style"))
    return prose >= selectors.SHORTEST_FOLD and prose > links


def _length(elements: Iterable[Element]) -> int:
    return sum(len("".join(element.text.split())) for element in elements)


def _has_opener_beside(element: Element, parent: Element) -> bool:
    before, after = first_element(element.previous_siblings), first_element(element.next_siblings)
    is_opener = before is not None and (before.matches(selectors.OPENER) or before.select_one(selectors.OPENER))
    if before is not None and is_opener and len(before.text.strip()) <= selectors.LONGEST_OPENER:
        return True
    if after is None:
        after = first_element(parent.next_siblings)
    return any(one is not None and says_read_more(one.text) for one in (before, after))


def first_element(nodes: Iterable[Node]) -> Element | None:
    return next((node for node in nodes if isinstance(node, Element)), None)
