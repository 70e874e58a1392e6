"""Where the nodes of a page that was only parsed lie on the same page as the browser draws it.

This is for drawing and pointing alone. The engine never sees any of it.
"""

from bisect import bisect
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.counterparts import counterparts_in_snapshot
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import TEXT, Boxes, Snapshot, box_around
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.tree import Tree

# Hidden text stands as a square of so many CSS pixels, beside the nearest text that is shown.
_MARKER, _GAP = 12, 3
# Chromium cuts a text into pieces of at most 65,536 characters. No shorter text than this has been cut.
_LONG_TEXT = 30_000


class Projection:
    def __init__(self, parsed: Page, rendered: Snapshot) -> None:
        self._parsed, self._rendered = parsed, rendered
        self._later_pieces = _later_pieces(rendered)
        self.counterparts = _counterparts(parsed.snapshot, rendered, self._later_pieces)
        """This has the rendered node for each parsed one, or -1."""
        texts = np.array(parsed.flow.texts, dtype=np.intp)
        self.hidden: Nodes = np.extract(self.counterparts[texts] < 0, texts)
        """The parser reads these texts, and the browser does not show them."""
        shown = np.extract(self.counterparts[texts] >= 0, texts).tolist()
        neighbours = [_nearest(parsed.snapshot, shown, node) for node in self.hidden.tolist()]
        self._neighbours = np.array(neighbours, dtype=np.intp)

    def boxes(self, rendered_boxes: Boxes) -> Boxes:
        """Return a box for each parsed node. That of an element that is not shown is empty."""
        rendered_boxes = rendered_boxes.copy()
        for first, later in self._later_pieces.items():
            rendered_boxes[first] = box_around(rendered_boxes[[first, *later]])
        boxes = np.where(self.counterparts[:, None] >= 0, rendered_boxes[self.counterparts], 0.0)
        left, top, right, bottom = boxes[self._neighbours].T
        follows = self._neighbours < self.hidden
        x = np.clip(np.where(follows, right + _GAP, left - _GAP - _MARKER), 0, self._rendered.size[0] - _MARKER)
        y = np.maximum(np.where(follows, bottom - _MARKER, top), 0)
        boxes[self.hidden] = np.stack([x, y, x + _MARKER, y + _MARKER], axis=1)
        return boxes

    def to_rendered(self, parsed: Nodes, /) -> Nodes:
        """Return the rendered nodes for some parsed ones. A node that is not shown has none."""
        nodes = np.setdiff1d(self.counterparts[parsed], -1)
        later = [piece for first, pieces in self._later_pieces.items() if first in nodes for piece in pieces]
        return np.union1d(nodes, np.array(later, dtype=np.intp))

    def to_parsed(self, rendered: Nodes, /) -> Nodes:
        return np.flatnonzero(np.isin(self.counterparts, rendered))

    @cached_property
    def markers(self) -> list[Nodes]:
        """Each marker stands for these hidden texts."""
        places = 2 * self._neighbours + (self._neighbours < self.hidden)
        return [np.extract(places == place, self.hidden) for place in np.unique(places)]

    @cached_property
    def tree(self) -> Tree:
        """These blocks are what the pointer hovers over and selects."""
        parsed, rendered = self._parsed.snapshot, self._rendered
        borrowed = np.array(rendered.style_ids)[self.counterparts] + len(parsed.styles)
        page = Page(
            replace(
                parsed,
                styles=(*parsed.styles, *rendered.styles),
                style_ids=np.where(self.counterparts >= 0, borrowed, parsed.style_ids).tolist(),
                boxes=self.boxes(rendered.boxes),
                viewport=rendered.viewport,
                size=rendered.size,
            )
        )
        # The paragraphs have to be those that the engine has judged.
        page.flow = self._parsed.flow
        return Engine(page).tree(Settings())


def _later_pieces(rendered: Snapshot) -> dict[int, list[int]]:
    """For each very long text that the browser has cut up, this gives its first piece and the others."""
    found: dict[int, list[int]] = {}
    first_of: dict[int, int] = {}
    for node in rendered.with_tag(TEXT):
        if len(rendered.texts[node - 1]) > _LONG_TEXT and rendered.parents[node - 1] == rendered.parents[node]:
            first_of[node] = first_of.get(node - 1, node - 1)
            found.setdefault(first_of[node], []).append(node)
    return found


def _counterparts(parsed: Snapshot, rendered: Snapshot, later_pieces: dict[int, list[int]]) -> Nodes:
    """A text that the browser has moved, as into a shadow root, is found by its words."""

    def shown_words(first: int) -> str:
        return "".join(_words(rendered, piece) for piece in (first, *later_pieces.get(first, ())))

    found = np.full(len(parsed), -1, dtype=np.intp)
    for node, other in counterparts_in_snapshot(parsed, rendered).items():
        if _words(parsed, node) == shown_words(other):
            found[node] = other
    unpaired = defaultdict[str, list[int]](list)
    for other in sorted(set(rendered.with_tag(TEXT)) - set(found.tolist()), reverse=True):
        unpaired[shown_words(other)].append(other)
    for node in np.flatnonzero(found < 0).tolist():
        if (words := _words(parsed, node)) and unpaired[words]:
            found[node] = unpaired[words].pop()
    return found


def _words(snapshot: Snapshot, node: int) -> str:
    """A formula's words depend on how it was read, so they do not count."""
    return "".join(snapshot.texts[node].split()) if snapshot.tag_in_html(node) == TEXT else ""


def _nearest(snapshot: Snapshot, shown: list[int], node: int) -> int:
    """Of the shown texts before and after a node, this is the one in the smaller element with it, or else the root."""
    at = bisect(shown, node)
    return max(shown[max(at - 1, 0) : at + 1], key=lambda other: snapshot.common_ancestor(other, node), default=0)
