"""Reading a title, keywords, an author or a date from what a selector matches."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turbohtml import Element, Node

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.page.page import Page
from blocklens.core.rules.selector import Matches, readings_of
from blocklens.core.signals.declared_keywords import KEYWORD_DELIMITERS
from blocklens.core.signals.written_date import read_date

_KEYWORDS_LABEL = re.compile(r"^[^,，、;；|:：]{1,20}(?::\s|：)\s*")
_AUTHOR_LABEL = re.compile(
    r"^(?:(?:written |posted )?by\b:?|von |par |por |(?:authors?|autor|auteur|作者)\s*[:：])\s*", re.I
)
_LONGEST_DATE = 200


class Field(NamedTuple):
    texts: list[str]
    nodes: Nodes
    """These nodes show the texts. There are none where the page only declares them."""


def read_field(kind: str, matches: Matches) -> Field:
    """A title or a date is the first match that gives one. Keywords and authors come from every match."""
    page = matches.page
    texts: list[str] = []
    sources: list[Node] = []
    for match in _shown_first(matches):
        found = [text for text in _READERS[kind](page, match) if text]
        texts += found
        if found and not isinstance(match, str):
            sources.append(match)
        if texts and kind in ("title", "date"):
            break
    nodes = Matches(page, sources).nodes if sources else no_nodes()
    return Field(without_repeats(texts), nodes[page.flow.lengths[nodes] > 0])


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


def _title(page: Page, match: Node | str) -> list[str]:
    return readings_of(page, match)[:1]


def _keywords(page: Page, match: Node | str) -> Iterator[str]:
    """A match that holds links or list items is the whole list, and each of those is a keyword."""
    items: list[Node | str] = []
    if isinstance(match, Element):
        items += match.select("a") or match.select("li")
    is_one_keyword = bool(items) or (isinstance(match, Element) and match.tag in ("a", "li"))
    for item in items or [match]:
        for text in readings_of(page, item)[:1]:
            words = [text] if is_one_keyword else KEYWORD_DELIMITERS.split(_KEYWORDS_LABEL.sub("", text))
            yield from (word.strip(" ,，、").lstrip("# ") for word in words)


def _author(page: Page, match: Node | str) -> list[str]:
    return [_AUTHOR_LABEL.sub("", text).strip(" ,") for text in readings_of(page, match)[:1]]


def _date(page: Page, match: Node | str) -> list[str]:
    readings = readings_of(page, match)
    if isinstance(match, Element):
        # "Two days ago" often has its day in a `time` element inside it, or in a tooltip.
        stamps = [time.attr("datetime") or "" for time in match.select("time")]
        readings = [*stamps, *readings, match.attr("title") or ""]
    days = (read_date(text[:_LONGEST_DATE], page.snapshot.head.language) for text in readings)
    return [day.isoformat() for day in days if day][:1]


_READERS = {"title": _title, "keywords": _keywords, "author": _author, "date": _date}
