"""Showing an article that waits for a script, with no browser.

resources/js/reveal.js does so in a browser, and tests/test_revealing.py holds both to the same answers.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from turbohtml import Document, Element, Node
from turbohtml.cssom import StyleDeclaration

from blocklens.core.page.css.cascade import Looks
from blocklens.core.page.css.look import PLAIN, Hiding
from blocklens.core.page.selectors import ARTICLE_LENGTH, ARTICLE_SHARE, DIALOG, FADES_IN, MOST_ROUNDS, STORY_LENGTH
from blocklens.core.page.tags import display_of, prose_in

_ROOTS = ("html", "body")
_KEEPS_ITS_ROOM = (Hiding.TRANSPARENT, Hiding.INVISIBLE)


def reveal(document: Document, looks: Looks, is_revealed: bool, is_fold: Callable[[Element], bool]) -> bool:
    """Take the hiding out of the looks of what waits. Return whether any of the page has been revealed by now."""
    for _ in range(MOST_ROUNDS):
        waiting = _Round(document, looks, is_fold).waiting(is_revealed)
        if not waiting:
            break
        is_revealed = True
        for element in waiting:
            looks[element] = looks[element]._replace(hiding=None, is_visible=True)
    return is_revealed


def is_in_dialog(element: Element, looks: Looks) -> bool:
    # A page that was saved with a dialog open has its body pinned, and is no dialog itself.
    around = (one for one in (element, *element.ancestors) if isinstance(one, Element) and one.tag not in _ROOTS)
    return element.closest(DIALOG) is not None or any(looks.get(one, PLAIN).position == "fixed" for one in around)


class _Round:
    def __init__(self, document: Document, looks: Looks, is_fold: Callable[[Element], bool]) -> None:
        self._document, self._looks, self._is_fold = document, looks, is_fold
        self._hidden: dict[Node, Hiding] = {element: look.hiding for element, look in looks.items() if look.hiding}
        self._undisplayed = {element for element, look in looks.items() if look.hiding is Hiding.DISPLAY_NONE}

    def waiting(self, is_revealed: bool) -> list[Element]:
        invisible, undisplayed, cut_off = [], [], []
        for element, hiding in self._hidden.items():
            assert isinstance(element, Element)
            if hiding in _KEEPS_ITS_ROOM or (hiding is Hiding.DISPLAY_NONE and element.tag in _ROOTS):
                if self._is_reached(element):
                    invisible.append(element)
            elif hiding is Hiding.DISPLAY_NONE:
                undisplayed.append(element)
            elif hiding is Hiding.COLLAPSED and self._cuts_off_article(element):
                cut_off.append(element)
        found = self._article_among(invisible, is_revealed) or self._undisplayed_article(undisplayed) or cut_off
        return found + [element for element in invisible if self._waits_in_place(element) and self._prose_in(element)]

    def _undisplayed_article(self, undisplayed: list[Element]) -> list[Element]:
        """It may be hidden whole, or paragraph by paragraph."""
        if whole := set(filter(self._holds_article, undisplayed)):
            return [next(filter(whole.__contains__, self._document.iter_elements()))]
        runs = defaultdict[Node | None, list[Element]](list)
        for element in undisplayed:
            if element.tag == "p":
                runs[element.parent].append(element)
        stories = (run for holder, run in runs.items() if self._is_story(run, holder) and self._is_reached(run[0]))
        return next(stories, [])

    def _is_reached(self, element: Element) -> bool:
        """Whether it would be shown but for its own hiding."""
        is_in_template = element.closest("template:not([shadowrootmode])") is not None
        is_in_hidden = not self._hidden.keys().isdisjoint(element.ancestors)
        return not (is_in_hidden or is_in_template or is_in_dialog(element, self._looks))

    def _article_among(self, invisible: list[Element], is_revealed: bool) -> list[Element]:
        """Those of one kind count together, since some pages fade in each paragraph."""
        kinds = defaultdict[str, list[Element]](list)
        for element in invisible:
            if not self._is_inline(element):
                kinds[element.attr("class") or element.tag].append(element)
        return [element for kind in kinds.values() if self._is_article(kind, is_revealed) for element in kind]

    def _is_article(self, kind: list[Element], is_revealed: bool) -> bool:
        def has(selector: str) -> bool:
            return any(one.matches(selector) or one.select_one(selector) for one in kind)

        if any(one.tag in _ROOTS for one in kind) or (is_revealed and has("h1")):
            return True
        prose = sum(map(self._prose_in, kind))
        if prose < ARTICLE_LENGTH:
            return False
        is_in_flow = any(self._looks[one].position != "absolute" for one in kind)
        return (is_in_flow and has("main, h1")) or prose >= ARTICLE_SHARE * self._page_prose

    def _waits_in_place(self, element: Element) -> bool:
        """It keeps its place empty until a script defines it, or fades it in on scrolling."""
        if self._looks[element].position not in ("static", "float") or element.closest("a, [aria-hidden=true]"):
            return False
        names = f"{element.attr('class')} {' '.join(element.attrs)}"
        style = StyleDeclaration.parse(element.attr("style") or "")
        is_animated = FADES_IN.search(names) is not None or "transform" in style
        return "-" in element.tag or (is_animated and not self._is_inline(element))

    def _holds_article(self, element: Element) -> bool:
        """Text at `display: none` is meant to be hidden, unless the page shows next to nothing else."""
        paragraphs = list(element.iter_elements("p"))
        length = sum(len(paragraph.text) for paragraph in paragraphs)
        if length < 2 * ARTICLE_LENGTH or not self._is_reached(element):
            return False
        if element.tag == "main" or element.select_one("h1, main"):
            return length >= self._page_prose
        if element.tag == "article" and len(paragraphs) >= 3:
            return 2 * length >= self._page_prose
        return self._is_story(paragraphs, element.parent)

    def _is_story(self, paragraphs: list[Element], holder: Node | None) -> bool:
        if len(paragraphs) < 5 or holder is None or not holder.closest("article, main"):
            return False
        length = sum(len(paragraph.text) for paragraph in paragraphs)
        return length >= STORY_LENGTH and length >= 3 * self._page_prose

    def _cuts_off_article(self, element: Element) -> bool:
        """It has no height, though it holds most of the text."""
        if len(element.text) < STORY_LENGTH or len(element.select("p")) < 5 or not self._is_reached(element):
            return False
        is_most = self._prose_in(element) >= max(STORY_LENGTH, ARTICLE_SHARE * self._page_prose)
        return is_most and not self._is_fold(element)

    def _is_inline(self, element: Element) -> bool:
        return display_of(element.tag, self._looks[element]) == "inline"

    @cached_property
    def _page_prose(self) -> int:
        return self._prose_in(self._document)

    def _prose_in(self, root: Node) -> int:
        return 0 if root.closest("a[href]") else prose_in(root, self._undisplayed)
