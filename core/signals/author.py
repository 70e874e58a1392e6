"""Who wrote the page."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page
from blocklens.core.signals.byline import Fact, texts_near
from blocklens.core.signals.headline import Headline, fold

_META = ("author", "article:author", "parsely-author", "citation_author", "dc.creator", "sailthru.author", "byl")
_LABEL = re.compile(
    r"^\W*(?:(?:(?:written|posted|words|authored|article|story) )?by\b|von\b|par\b|por\b"
    r"|(?:authors?|autor|auteur|автор)\s*:|(?:本文)?作者\s*[:：]?|文\s*[/:：]|记者)\s*:?\s*",
    re.IGNORECASE,
)
# Chinese bylines put the date, the source and the author on one line.
_LABEL_IN_LINE = re.compile(r"\s作者\s*[:：]\s*(.+?)(?=\s+\S+[:：]|$)")
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\s+"
_AFTER_NAME = re.compile(
    rf"\s+[|·•–—-]\s.*|\s+(?:on|in|am|updated|published)\b.*|[,\s]*(?:\S*\d\d|\b\d\b|{_MONTH}\d\d?\b).*", re.IGNORECASE
)
_NAMED = re.compile("(?<![a-z])(author|byline)(?![a-z])")
_AUTHOR_PAGE = re.compile("/auth?or(s|en)?/.")
_NOT_A_NAME = re.compile(r"://|@|^www\.|^\W*\d+\W*$|^#|^_:")
_LONGEST_NAME = 100
_LONGEST_BYLINE = 60


def find_author(page: Page, title: Nodes) -> Fact | None:
    """Several authors are joined by semicolons. The site's own name stands only where no one else is named."""
    sites = page.once(Headline).sites
    publisher = None
    for origin, values in _candidates(page, title):
        names = (_LABEL.sub("", value).strip(" ,:：") for value in values)
        usable = [name for name in names if 1 < len(name) <= _LONGEST_NAME and not _NOT_A_NAME.search(name)]
        if usable:
            fact = Fact("; ".join(dict.fromkeys(usable)), origin)
            if fold(fact.value) not in sites:
                return fact
            publisher = publisher or fact
    return publisher


def _candidates(page: Page, title: Nodes) -> Iterator[tuple[str, list[str]]]:
    yield "JSON-LD author", page.linked_data.values("author")
    for name in _META:
        yield f"meta {name}", page.snapshot.head.declared(name)
    near = texts_near(page, title)
    for name in _author_links(page, near):
        yield "author link", [name]
    for name in _bylines(page, near):
        yield "byline", [name]
    yield "JSON-LD creator", page.linked_data.values("creator")


def _author_links(page: Page, near: list[int]) -> Iterator[str]:
    snapshot, flow = page.snapshot, page.flow
    for link in dict.fromkeys(flow.links[node] for node in near if flow.links[node] >= 0):
        if "author" in snapshot.attribute(link, "rel") or _AUTHOR_PAGE.search(snapshot.attribute(link, "href")):
            yield flow.line(snapshot.subtree(link))


def _bylines(page: Page, near: list[int]) -> Iterator[str]:
    snapshot, flow = page.snapshot, page.flow
    for node, following in zip_longest(near, near[1:]):
        piece, parent = flow.pieces[node], snapshot.parents[node]
        is_named = _NAMED.search(f"{page.names[parent]} {snapshot.attribute(parent, 'itemprop')}")
        is_labelled = _LABEL.match(piece)
        if found := _LABEL_IN_LINE.search(piece):
            yield found[1]
        elif (is_named or is_labelled) and len(_AFTER_NAME.sub("", piece) if is_labelled else piece) <= _LONGEST_BYLINE:
            name = _LABEL.sub("", piece) or (flow.pieces[following] if following else "")
            # "By the end of the year" starts a sentence, not a byline.
            if is_named or not (name[:1].islower() and " " in name):
                yield _AFTER_NAME.sub("", name)
