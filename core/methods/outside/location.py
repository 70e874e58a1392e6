"""Where an extractor's text is on the page, and what is left of that text once rules have changed the nodes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.page.alignment import NOWHERE, Aligner, Stretch
from blocklens.core.page.flow import Flow
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens

_LEAST_IN_COMMON = 0.95


@dataclass(frozen=True, eq=False)
class Location:
    text: str
    nodes: Nodes
    stretches: Sequence[Stretch]
    """Together these are the whole text, in its own order."""

    @cached_property
    def unlocated(self) -> list[str]:
        """These passages of the text were not found among what the page shows."""
        return [self.text[start:stop].strip() for node, start, stop in self.stretches if node == NOWHERE]

    def text_for(self, nodes: Nodes, flow: Flow) -> str:
        """Returns the text without that of the nodes that are gone, and with the page's text of those that are new.

        Text that was not located stays, unless the text on each side of it is gone.
        """
        gone = set(np.setdiff1d(self.nodes, nodes).tolist())
        new = [node for node in np.setdiff1d(nodes, self.nodes).tolist() if flow.pieces[node]]
        if not gone and not new:
            return self.text
        # Each part is a node, some text, and whether that text goes straight on from the part before it.
        parts: list[tuple[int, str, bool]] = []
        goes_on = False
        for i, (node, start, stop) in enumerate(self.stretches):
            while new and new[0] < node:
                parts.append((new[0], flow.pieces[new.pop(0)], False))
                goes_on = False
            beside = {one.node for one in self.stretches[max(i - 1, 0) : i + 2]} - {NOWHERE}
            is_gone = bool(beside) and beside <= gone if node == NOWHERE else node in gone
            if not is_gone:
                parts.append((node, self.text[start:stop], goes_on))
            goes_on = not is_gone
        return _joined([*parts, *((node, flow.pieces[node], False) for node in new)], flow)


def locate(page: Page, text: str) -> Location:
    if not text.strip():
        return Location(text, no_nodes(), ())
    marks, stretches = page.once(Aligner).locate(text)
    return Location(text, np.unique(np.array([mark.node for mark in marks], dtype=np.intp)), stretches)


def are_alike(text: str, other: str) -> bool:
    """Tells whether two texts have nearly the same words."""
    words, others = Counter(tokens(text)), Counter(tokens(other))
    return (words & others).total() >= _LEAST_IN_COMMON * (words | others).total()


def _joined(parts: list[tuple[int, str, bool]], flow: Flow) -> str:
    texts: list[str] = []
    last = NOWHERE
    for node, text, goes_on in parts:
        if texts and not goes_on:
            gap = "\n" if NOWHERE in (last, node) else flow.gap_between(last, node)
            texts[-1], text = texts[-1].rstrip(), gap + text.lstrip()
        texts.append(text)
        last = node
    return "".join(texts).strip()
