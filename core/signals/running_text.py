"""The page's running text: the paragraphs of the one kind that most looks like an article.

The published methods have no such notion. Several settings that go beyond them use it as an anchor.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.furniture import find_furniture

TEXT_TAGS = HEADINGS | {"p", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "pre", "figure", "section"}
"""Elements that structure an article, as opposed to those that lay out a page."""
# So many bytes of each paragraph are worth next to nothing, or a long menu would outweigh a short article.
_LABEL = 30
# What text is worth inside furniture, and before the title.
_IN_FURNITURE = 0.35
_BEFORE_TITLE = 0.2
# Text that starts after this much other text under the title is worth half.
_FAR = 2500


@dataclass(frozen=True, eq=False)
class RunningText:
    sizes: NDArray[np.int64]
    """For each node, how much running text it is."""
    furniture: dict[int, str]
    """The elements named as furniture, but for those that hold the running text."""

    @property
    def nodes(self) -> Nodes:
        return np.flatnonzero(self.sizes)

    def share(self, nodes: Nodes) -> float:
        return float(self.sizes[nodes].sum() / max(self.sizes.sum(), 1))


def find_running_text(page: Page, title: Nodes) -> RunningText:
    snapshot = page.snapshot
    furniture = find_furniture(page)
    title_at = int(title[0]) if len(title) else -1
    kinds, doubts = _classify(page, furniture, title_at)
    members: dict[int, list[Paragraph]] = defaultdict(list)
    scores: dict[int, float] = defaultdict(float)
    distances: dict[int, float] = {}
    passed = 0.0
    for paragraph in page.paragraphs:
        container, first = paragraph.container, paragraph.nodes[0]
        if first == title_at or paragraph.prose * 2 < paragraph.size:
            continue
        kind = kinds[container]
        members[kind].append(paragraph)
        worth = max(paragraph.prose - _LABEL, paragraph.prose / 20) * doubts[container]
        if snapshot.tags[container] in HEADINGS or snapshot.style_of[container].white_space == "keep":
            worth /= 4
        if first < title_at:
            worth *= _BEFORE_TITLE
        elif title_at >= 0:
            # An article starts under its title. Comments and footers start after much other text.
            distances.setdefault(kind, passed)
            passed += worth
        scores[kind] += worth

    def score(kind: int) -> float:
        return scores[kind] / (1 + distances.get(kind, 0) / _FAR)

    sizes = np.zeros(len(snapshot), dtype=np.int64)
    if scores:
        nodes = [node for paragraph in members[max(scores, key=score)] for node in paragraph.nodes]
        nodes = [node for node in nodes if node > title_at] or nodes
        sizes[nodes] = page.prose[nodes]
    before = [0, *np.cumsum(sizes).tolist()]

    def is_furniture(node: int) -> bool:
        """A paragraph such as `p.byline` is of the article's kind, and is furniture all the same."""
        held = before[snapshot.ends[node]] - before[node]
        return not held or (snapshot.tags[node] == "p" and held * 4 < before[-1])

    return RunningText(sizes, {node: kind for node, kind in furniture.items() if is_furniture(node)})


def _classify(page: Page, furniture: dict[int, str], title_at: int) -> tuple[list[int], list[float]]:
    """For each node: its kind, and how far its ancestors' names discount it.

    Two nodes are of one kind where the same tags and classes lead down to the layout elements around them.
    """
    snapshot = page.snapshot
    kinds, doubts = [0] * len(snapshot), [1.0] * len(snapshot)
    paths: dict[tuple[int, str, str], int] = {}
    for node in range(1, len(snapshot)):
        parent, tag, style = snapshot.parents[node], snapshot.tags[node], snapshot.style_of[node]
        kinds[node], doubts[node] = kinds[parent], doubts[parent]
        if tag == "#text":
            continue
        doubted = (node in furniture or style.position == "fixed") and not snapshot.holds(node, title_at)
        if doubted:
            doubts[node] = _IN_FURNITURE ** (2 if doubts[node] < 1 or furniture.get(node) == "a footer" else 1)
        if (tag not in TEXT_TAGS and style.display != "inline") or (doubted and tag != "p"):
            name = "".join(snapshot.attribute(node, "class").split()[:1]).rstrip("0123456789")
            kinds[node] = paths.setdefault((kinds[parent], tag, name), len(paths) + 1)
    return kinds, doubts
