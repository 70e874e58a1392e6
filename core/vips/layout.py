"""A page's parts and separators, numbered so that every block is one range of nodes."""

import numpy as np

from blocklens.core.base.nodes import Nodes, totals_before
from blocklens.core.page.page import Page
from blocklens.core.vips.atoms import find_atoms
from blocklens.core.vips.parts import Part, Rule


class Layout:
    def __init__(self, page: Page) -> None:
        snapshot, flow = page.snapshot, page.flow
        self.snapshot, self.flow = snapshot, flow
        self.root = find_atoms(snapshot, flow) or Part((0, 0, 0, 0), Rule.ELEMENT, 0, 0, 0, 0, doc=10)
        self.stacks: list[Part] = []
        """This lists every part that has separators, each before those inside it."""
        order: list[int] = []
        separators = 0
        pending = [(self.root, False)]
        while pending:
            part, done = pending.pop()
            if not done:
                part.start = len(order)
                order += part.nodes
                if part.parts:
                    part.separators = separators
                    separators += len(part.parts) - 1
                    self.stacks.append(part)
                    pending.append((part, True))
                    pending += [(inner, False) for inner in reversed(part.parts)]
            part.stop = len(order)
        self.order: Nodes = np.array(order, dtype=np.intp)
        """This is all that is painted, in reading order."""
        self.positions: Nodes = np.full(len(snapshot), -1, dtype=np.intp)
        """This says where each node is in `order`, or -1."""
        self.positions[self.order] = np.arange(len(order))
        self.lengths: list[int] = totals_before(flow.lengths[self.order])
        """This counts the characters before each position."""
        self.link_lengths: list[int] = totals_before(flow.link_lengths[self.order])
        self._is_leaf = (self.positions >= 0) & (np.array(snapshot.ends) == np.arange(len(snapshot)) + 1)

    def leaves_among(self, nodes: Nodes) -> Nodes:
        """Returns the nodes that are painted texts or pictures."""
        return np.extract(self._is_leaf[nodes], nodes)
