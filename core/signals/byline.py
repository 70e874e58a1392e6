"""Where a page shows its author and date: the lines around the title."""

from bisect import bisect_left
from dataclasses import dataclass

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page

_TEXTS_BEFORE = 6
_TEXTS_AFTER = 40
# A text this long is the article's own, and the byline is over after two of them.
_SENTENCE = 150


@dataclass(frozen=True)
class Fact:
    value: str
    origin: str


def texts_near(page: Page, title: Nodes) -> list[int]:
    """Give the short texts after the title, then those just before it."""
    if not len(title):
        return []
    texts, flow = page.flow.texts, page.flow
    start, stop = bisect_left(texts, title[0]), bisect_left(texts, title[-1]) + 1
    near, sentences = [], 0
    for node in texts[stop : stop + _TEXTS_AFTER]:
        if page.paragraphs[flow.paragraphs[node] - 1].prose < _SENTENCE:
            near.append(node)
            continue
        sentences += 1
        if sentences > 2:
            break
    return near + [node for node in texts[max(start - _TEXTS_BEFORE, 0) : start] if len(flow.pieces[node]) < _SENTENCE]
