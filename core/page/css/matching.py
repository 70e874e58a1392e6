"""Finding the elements that a selector matches, in a time that grows with the page and not with its square."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property

from turbohtml import Document, Element
from turbohtml.convert import css_specificity
from turbohtml.query import Matcher

from blocklens.core.page.css.syntax import BRACKETS

_ESCAPE = re.compile(r"\\(?:([0-9a-f]{1,6})\s?|(.))", re.DOTALL)
_LETTER = r"[^\s.#:>+~()\[\]\\*|]"
_WORD = rf"(?:{_LETTER}++|\\[0-9a-f]{{1,6}}\s?|\\.)++"
_CLASS_OR_ID = re.compile(rf"[.#]({_LETTER}+)")
_FIRST_CLASS_OR_ID = re.compile(rf"\s*[.#]({_WORD})")
_BRACKETED = re.compile(r"[(\[].*[)\]]", re.DOTALL)
_PART = re.compile(
    rf"""(?P<sign>[.#:]?)(?P<word>{_WORD}) | \[(?P<attribute>[a-z][\w-]*)=["']?(?P<value>[\w-]+)["']?\]
    | {BRACKETS} | (?P<combinator>[\s>+~]+)""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE_OF = {".": "class", "#": "id", "": ""}
# A browser knows these and turbohtml does not. Like `:hover`, none matches an element of a page at rest.
_NEVER_MATCHED = re.compile(
    r"""(?<!\\):(?::?(?:before|after|first-line|first-letter) | host | popover-open | fullscreen | autofill
    | :(?:placeholder|selection|marker|backdrop|file-selector-button|-webkit-[\w-]+))(?![\w(-])""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_OTHER_BROWSERS = re.compile(r"[^(]*(?<!\\):-(?:moz|ms|o)-")
# A browser refuses a name that starts with a digit, and most of what follows a pseudo-element. turbohtml does not.
_MISREAD = re.compile(r"(?<!\\)[.#]-?\d|:defined|(?:::[\w-]++|:before|:after)\s*+[^,]")
# Trying a selector on an element is quick. Only a page that needs more tries than this is worth indexing.
_TRIES_WITH_NO_INDEX = 1_000_000
_MOST_TRIES = 20_000_000


class TooManyTriesError(Exception):
    """The page has thousands of rules that no name narrows down, and thousands of elements to try them on."""


class ElementFinder:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._index = cache(self._elements_by_word)
        self._tries = 0

    def may_match(self, selector: str) -> bool:
        """One that asks for a class or an id that the page lacks does not, and nor does a pseudo-element's."""
        selector = selector.lower()
        if "\\" in selector:
            first = _FIRST_CLASS_OR_ID.match(selector)
            return first is None or _unescaped(first[1]) in self._classes_and_ids
        if "(" in selector or "[" in selector:
            selector = _BRACKETED.sub(" ", selector)
        return self._classes_and_ids.issuperset(_CLASS_OR_ID.findall(selector)) and "::" not in selector

    def matches(self, selector: str, among: Collection[Element] | None = None) -> list[Element]:
        """Where the selector is not `is_surely_valid`, these are all the elements that it may match."""
        if self._tries > _MOST_TRIES:
            raise TooManyTriesError
        if ":defined" in selector:
            # turbohtml takes no element for defined.
            return [element for element in self._candidates(selector) if among is None or element in among]
        try:
            matcher = Matcher(_readable(selector))
            if self._tries < _TRIES_WITH_NO_INDEX:
                self._tries += self._size if among is None else len(among)
                return matcher.select(self._document) if among is None else matcher.filter(among)
            found = matcher.filter(self._candidates(selector))
        except (ValueError, RecursionError):
            found = [] if _OF_OTHER_BROWSERS.match(selector) else self._candidates(selector)
        return [element for element in found if among is None or element in among]

    def _candidates(self, selector: str) -> list[Element]:
        """Give the elements with the selector's rarest name, or those inside them if it is an ancestor's name."""
        own: list[list[Element]] = []
        holders: list[list[Element]] = []
        for sign, word, attribute, value, combinator in _PART.findall(selector.lower()):
            if combinator:
                holders += own if combinator.strip() in ("", ">") else []
                own = []
            elif attribute or (word and sign != ":"):
                own.append(self._index(attribute or _ATTRIBUTE_OF[sign]).get(value or _unescaped(word), []))
        found, holding = min(own, key=len, default=self._index("")["*"]), min(holders, key=len, default=None)
        if holding is not None and len(holding) < len(found):
            found = list({inner: None for holder in holding for inner in holder.iter_elements()})
        self._tries += len(found)
        return found

    def _elements_by_word(self, attribute: str) -> dict[str, list[Element]]:
        """With no attribute, an element's words are its tag and `*`."""
        found = defaultdict[str, list[Element]](list)
        for element in self._document.select(f"[{attribute}]" if attribute else "*"):
            for word in (element.attr(attribute) or "").lower().split() if attribute else (element.tag, "*"):
                found[word].append(element)
        self._tries += self._size
        return found

    @cached_property
    def _size(self) -> int:
        return int(str(self._document.xpath("string(count(//*))")))

    @cached_property
    def _classes_and_ids(self) -> set[str]:
        values = {*self._document.xpath_iter("//@class"), *self._document.xpath_iter("//@id")}
        return set(" ".join(map(str, values)).lower().split())


def specificity(selector: str) -> tuple[int, int, int] | None:
    """A selector that cannot be read has none."""
    try:
        return css_specificity(_readable(selector))[0]
    except (ValueError, RecursionError):
        return None


def is_surely_valid(selector: str) -> bool:
    return specificity(selector) is not None and not _MISREAD.search(selector)


def _readable(selector: str) -> str:
    return _NEVER_MATCHED.sub(":hover", selector) if ":" in selector else selector


def _unescaped(word: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[2] or chr(min(int(escape[1], 16), 0x10FFFF)).lower(), word)
