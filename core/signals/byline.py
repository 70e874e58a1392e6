"""Where a page shows its author and date: the lines around the title, and failing those the other short lines."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.signals.furniture import Furniture, find_furniture

_TEXTS_BEFORE = 6
_TEXTS_AFTER = 40
# A text this long is the article's own, and the byline is over after two of them.
_SENTENCE = 150
_MOST_TEXTS_IN_LINE = 60
_WEIGHT_OF_BEFORE = 8
# A short bar above the title may be named as a menu, and still hold the byline.
_NODES_OF_LONG_MENU = 60
_APART = (Furniture.COMMENTS, Furniture.MENU, Furniture.SIDEBAR, Furniture.RELATED, Furniture.DIALOG)


@dataclass(frozen=True, eq=False)
class Fact:
    """A fact is an author or a date that was found."""

    value: str
    origin: str
    reason: str = ""
    """This sentence says why it was chosen, and reads on after "Author: " or "Date: "."""
    nodes: Nodes = field(default_factory=no_nodes)
    """These texts show it. There are none where the page only declares it."""
    is_declared: bool = False


def texts_near(page: Page, title: Nodes, comments: Sequence[range]) -> list[int]:
    """Give the short texts after the title, then those just before it, the nearest first."""
    if not len(title):
        return []
    texts, flow = page.flow.texts, page.flow
    start, stop = bisect_left(texts, title[0]), bisect_left(texts, title[-1]) + 1
    near, sentences = [], set()
    end = min((comment.start for comment in comments if comment.start > title[-1]), default=len(page.snapshot))
    for node in texts[stop : min(stop + _TEXTS_AFTER, bisect_left(texts, end))]:
        line = page.paragraphs[flow.paragraphs[node] - 1]
        if _is_short(line):
            near.append(node)
        elif line.prose >= _SENTENCE:
            sentences.add(flow.paragraphs[node])
        if len(sentences) > 2:
            break
    before = [node for node in texts[max(start - _TEXTS_BEFORE, 0) : start] if len(flow.pieces[node]) < _SENTENCE]
    for part in _apart_from(page, int(title[0]), range(before[0], before[-1] + 1)) if before else ():
        if len(part) >= _NODES_OF_LONG_MENU:
            before = [node for node in before if node not in part]
    return _nearest_first(page, np.array(near + before, dtype=np.intp), start, stop)


def texts_elsewhere(page: Page, title: Nodes, comments: Sequence[range]) -> list[int]:
    """Give all the short texts outside comments, sidebars and menus, the nearest to the title first."""
    first_sentence = next((one.nodes[0] for one in page.paragraphs if one.prose >= _SENTENCE), 0)
    anchor = int(title[0]) if len(title) else first_sentence
    is_apart = np.zeros(len(page.snapshot), dtype=bool)
    for part in (*_apart_from(page, anchor, range(len(page.snapshot))), *comments):
        is_apart[part.start : part.stop] = True
    short = [node for one in page.paragraphs if not is_apart[one.nodes[0]] and _is_short(one) for node in one.nodes]
    start = bisect_left(page.flow.texts, anchor)
    return _nearest_first(page, np.array(short, dtype=np.intp), start, start)


def names_around(page: Page, text: int) -> str:
    """Give the names and the microdata properties of a text's parent and grandparent."""
    parent = page.snapshot.parents[text]
    around = (parent, max(page.snapshot.parents[parent], 0))
    return " ".join([f"{page.names[one]} {page.snapshot.attribute(one, 'itemprop').lower()}" for one in around])


def _apart_from(page: Page, title: int, span: range) -> Iterator[range]:
    """Give the comments, sidebars and menus that overlap the span. Their names and dates are not the article's."""
    ends = page.snapshot.ends
    for node, kind in page.once(find_furniture).items():
        if node < span.stop and ends[node] > span.start and kind in _APART and not page.snapshot.holds(node, title):
            yield range(node, ends[node])


def _is_short(line: Paragraph) -> bool:
    """A long list of links has little prose too."""
    return line.prose < _SENTENCE and len(line.nodes) <= _MOST_TEXTS_IN_LINE


def _nearest_first(page: Page, texts: Nodes, start: int, stop: int) -> list[int]:
    """The title runs from `start` to `stop` among the page's texts. A text above it counts as further away."""
    places = page.text_nodes.searchsorted(texts)
    distances = np.where(places >= stop, places - stop, _WEIGHT_OF_BEFORE * (start - places))
    nearest_first: list[int] = texts[distances.argsort(kind="stable")].tolist()
    return nearest_first
