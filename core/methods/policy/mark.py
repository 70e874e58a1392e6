"""A mark is a function that finds one kind of thing on a page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.signals.posts import Discussion
from blocklens.core.signals.running_text import RunningText


class Marked(NamedTuple):
    """One place on the page that has a mark."""

    nodes: Sequence[int]
    reason: str
    """It reads on after "Not body: " or "Body: "."""
    needs: Sequence[Sequence[int]] = ()
    """The mark acts here only where the body has a node from each of these lists."""
    share: float = 0
    """Where the mark's setting is a threshold, the mark acts here only if this is above it."""


@dataclass(frozen=True, eq=False)
class Landmarks:
    """What a mark is found from."""

    page: Page
    title: Nodes
    running_text: RunningText
    discussion: Discussion
    keywords: range = range(0)
    scope: bytearray | None = None
    """This has a byte for each node, which is 1 in the body. A mark may skip any place where it could not act on that.

    There is none where the places must serve every body that the thresholds may give.
    """
    _found: "dict[Mark, list[Marked]]" = field(default_factory=dict)

    def places_with(self, mark: "Mark") -> list[Marked]:
        """Each mark is sought once, however the thresholds move."""
        if self.scope is not None:
            return list(mark(self))
        if mark not in self._found:
            self._found[mark] = list(mark(self))
        return self._found[mark]

    def touches(self, nodes: Sequence[int]) -> bool:
        """Tell whether any of these nodes is in the scope."""
        return self.scope is None or has_any(self.scope, nodes)

    def touching(self, elements: Iterable[int]) -> list[int]:
        """Return those of the elements that have a node in the scope."""
        scope, ends = self.scope, self.page.snapshot.ends
        return [node for node in elements if scope is None or scope.find(1, node, ends[node]) >= 0]

    def span(self) -> range:
        """Return the nodes from the scope's first to its last."""
        if self.scope is None:
            return inside(self.page, 0)
        return range(max(self.scope.find(1), 0), self.scope.rfind(1) + 1)

    def lines(self) -> dict[int, Paragraph]:
        """Return the paragraphs that touch the scope, by their places in `page.paragraphs`."""
        paragraphs = self.page.paragraphs
        if self.scope is None:
            return dict(enumerate(paragraphs))
        touch = np.logical_or.reduceat(np.frombuffer(self.scope, bool), self.page.paragraph_starts)
        return {at: paragraphs[at] for at in touch.nonzero()[0].tolist()}


Mark = Callable[[Landmarks], Iterable[Marked]]


def inside(page: Page, element: int) -> range:
    return range(element, page.snapshot.ends[element])


def has_any(is_among: bytearray, nodes: Sequence[int]) -> bool:
    """`is_among` has a byte for each node."""
    if isinstance(nodes, range):
        return is_among.find(1, nodes.start, nodes.stop) >= 0
    return any(node >= 0 and is_among[node] for node in nodes)
