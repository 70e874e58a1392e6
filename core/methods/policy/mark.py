"""A mark is a function that finds one kind of thing on a page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page
from blocklens.core.signals.posts import Discussion
from blocklens.core.signals.running_text import RunningText


@dataclass(frozen=True)
class Marked:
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
    _found: "dict[Mark, list[Marked]]" = field(default_factory=dict)

    def places_with(self, mark: "Mark") -> list[Marked]:
        """Each mark is sought once, however the thresholds move."""
        if mark not in self._found:
            self._found[mark] = list(mark(self))
        return self._found[mark]


Mark = Callable[[Landmarks], Iterable[Marked]]


def inside(page: Page, element: int) -> range:
    return range(element, page.snapshot.ends[element])
