"""The articles that a page loads below its own, so that the reader can scroll on."""

import re
from collections.abc import Iterator

from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.metadata import declares_article
from blocklens.core.signals.names import LABEL
from blocklens.core.signals.written_date import read_date

_NEXT = re.compile(
    r"\W*(?:next (?:article|story)|nächster (?:artikel|beitrag)|article suivant|siguiente (?:artículo|noticia)"
    r"|следующая (?:статья|новость)|下一篇)\W*",
    re.IGNORECASE,
)
_LONGEST_BYLINE = 100
_LINES_OF_BYLINE = 2


def find_next_articles(page: Page, title: int) -> Iterator[range]:
    """`title` is the first text of the page's own title."""
    snapshot = page.snapshot
    own = snapshot.nearest("article", title)
    for other in snapshot.with_tag("article") if own >= 0 else ():
        if other >= snapshot.ends[own] and (declares_article(page) or _has_own_head(page, other)):
            yield range(other, snapshot.ends[other])
    for node in page.named(class_names.NEXT_ARTICLE):
        if node >= title:
            yield range(node, snapshot.ends[node])
    headline = page.flow.containers[title]
    if snapshot.tags[headline] in HEADINGS:
        for heading in snapshot.with_tag(*{"h1", "h2", snapshot.tags[headline]}):
            if heading > title and (article := _announced(page, heading) or _made_like(page, headline, heading)):
                yield article


def _has_own_head(page: Page, article: int) -> bool:
    tags = page.snapshot.tags
    headings = [node for node in range(article, page.snapshot.ends[article]) if tags[node] in ("h1", "h2")]
    return any(tags[node] == "h1" for node in headings) or any(_has_byline(page, node) for node in headings[:1])


def _announced(page: Page, heading: int) -> range:
    """Return what follows a line such as "Next article", where that stands just above the heading."""
    line = page.flow.text_before(page.flow.text_after(heading))
    if line < 0 or not _NEXT.fullmatch(page.flow.pieces[line]):
        return range(0)
    return range(line, page.snapshot.ends[page.snapshot.common_ancestor(line, heading)])


def _made_like(page: Page, headline: int, heading: int) -> range:
    """Return the article that a heading opens, if the template of the page's own has made it. A chapter is none."""
    snapshot = page.snapshot
    around = snapshot.common_ancestor(headline, heading)
    if around == headline:
        return range(0)
    own, other = _child_holding(page, around, headline), _child_holding(page, around, heading)
    if _kind(page, own) != _kind(page, other):
        return range(0)
    is_named = snapshot.tags[own] in ("article", "main") or class_names.ARTICLE.search(_kind(page, own)[1])
    is_first = HEADINGS.isdisjoint(snapshot.tags[other:heading])
    # The slides of a gallery are made alike too, but one `article` holds them all.
    is_apart = snapshot.tags[heading] == "h1" or snapshot.nearest("article", other) < 0
    if own != headline and is_named and is_first and is_apart and snapshot.tags[headline] == "h1":
        return range(other, snapshot.ends[other])
    names = _kind(page, headline)[1]
    is_alike = names == _kind(page, heading)[1] and (names or snapshot.tags[headline] == snapshot.tags[heading])
    if is_alike and _has_byline(page, headline) and _has_byline(page, heading):
        return range(other, snapshot.ends[around if own == headline else other])
    return range(0)


def _child_holding(page: Page, parent: int, node: int) -> int:
    parents = page.snapshot.parents
    while parents[node] > parent:
        node = parents[node]
    return node


def _kind(page: Page, element: int) -> tuple[str, str]:
    return page.snapshot.tags[element], class_names.first_class(page.snapshot.attribute(element, "class")).lower()


def _has_byline(page: Page, heading: int) -> bool:
    flow = page.flow
    after = flow.text_after(page.snapshot.ends[heading] - 1)
    start = flow.paragraphs[after] - 1
    lines = page.paragraphs[start : start + _LINES_OF_BYLINE] if after >= 0 else []
    texts = [flow.line(line.nodes) for line in lines if line.size < _LONGEST_BYLINE]
    return any(LABEL.match(text) or read_date(text, page.snapshot.head.language) for text in texts)
