"""Where a page shows its author and date: the lines around the title, and failing those the other short lines."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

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
_APART = frozenset({Furniture.COMMENTS, Furniture.MENU, Furniture.SIDEBAR, Furniture.RELATED, Furniture.DIALOG})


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
    is_apart = _apart_from(page, int(title[0]), _NODES_OF_LONG_MENU)
    before = texts[max(start - _TEXTS_BEFORE, 0) : start]
    before = [node for node in before if len(flow.pieces[node]) < _SENTENCE and not is_apart[node]]
    # A text above the title counts as further away than one that is as far below it.
    return sorted(near + before, key=lambda node: _distance(texts, start, stop, node))


def texts_elsewhere(page: Page, title: Nodes, comments: Sequence[range]) -> list[int]:
    """Give all the short texts outside comments, sidebars and menus, the nearest to the title first."""
    texts = page.flow.texts
    first_sentence = next((one.nodes[0] for one in page.paragraphs if one.prose >= _SENTENCE), 0)
    anchor = int(title[0]) if len(title) else first_sentence
    is_apart = _apart_from(page, anchor)
    for comment in comments:
        is_apart[comment.start : comment.stop] = True
    short = [node for one in page.paragraphs if _is_short(one) and not is_apart[one.nodes[0]] for node in one.nodes]
    start = bisect_left(texts, anchor)
    return sorted(short, key=lambda node: _distance(texts, start, start, node))


def names_around(page: Page, text: int) -> str:
    """Give the names and the microdata properties of a text's parent and grandparent."""
    parent = page.snapshot.parents[text]
    around = (parent, max(page.snapshot.parents[parent], 0))
    return " ".join([f"{page.names[one]} {page.snapshot.attribute(one, 'itemprop').lower()}" for one in around])


def _apart_from(page: Page, title: int, least_nodes: int = 0) -> NDArray[np.bool_]:
    """Mark the comments, sidebars and menus. Their names and dates are not the article's."""
    snapshot = page.snapshot
    is_apart = np.zeros(len(snapshot), dtype=bool)
    for node, kind in page.once(find_furniture).items():
        if kind in _APART and snapshot.ends[node] - node >= least_nodes and not snapshot.holds(node, title):
            is_apart[node : snapshot.ends[node]] = True
    return is_apart


def _is_short(line: Paragraph) -> bool:
    """A long list of links has little prose too."""
    return line.prose < _SENTENCE and len(line.nodes) <= _MOST_TEXTS_IN_LINE


def _distance(texts: list[int], start: int, stop: int, node: int) -> int:
    at = bisect_left(texts, node)
    return at - stop if at >= stop else _WEIGHT_OF_BEFORE * (start - at)
