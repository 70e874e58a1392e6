"""Step 3: the structure. Weights become degrees of coherence on one fixed scale, and blocks hang from them."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes, totals_before
from blocklens.core.vips.block import Block
from blocklens.core.vips.layout import Layout
from blocklens.core.vips.parts import Axis, Part


class Tree:
    """A tree has a page's blocks under one set of weights. PDoC only says how much of it is shown."""

    def __init__(self, layout: Layout, cues: NDArray[np.float64], cue_weights: NDArray[np.float64]) -> None:
        self.layout = layout
        self.cues, self.cue_weights = cues, cue_weights
        self.seen: list[float] = np.maximum(cues @ cue_weights, 0).round(6).tolist()
        """This is each separator's weight from its own cues."""
        self.weights = list(self.seen)
        """The same, but never less than the heaviest separator inside either side, so outer cuts come first."""
        heaviest: dict[Part, float] = {}
        for stack in reversed(layout.stacks):
            inner = [heaviest.get(part, 0.0) for part in stack.parts]
            numbers = slice(stack.separators, stack.separators + len(inner) - 1)
            weights = list(map(max, self.seen[numbers], inner, inner[1:]))
            if stack.axis == Axis.LAYER:
                weights = [max(9.0, *weights)] * len(weights)
            elif stack.doc:
                weights = [min(weight, 10.0 - stack.doc) for weight in weights]
            self.weights[numbers] = weights
            heaviest[stack] = max(weights)

    @cached_property
    def root(self) -> Block:
        return Block.of_part(self, None, "VB", self.layout.root)

    @staticmethod
    def coherence(weight: float) -> int:
        """Returns the DoC of a block whose heaviest inner separator has this weight."""
        return min(9, max(1, 10 - math.ceil(weight)))

    def shown(self, pdoc: int) -> Iterator[Block]:
        """Yields the root, and every block under it that has no leaf above it, in reading order."""
        pending = [self.root]
        while pending:
            block = pending.pop()
            yield block
            if not block.is_leaf(pdoc):
                pending += reversed(block.children)

    def leaves(self, pdoc: int) -> list[Block]:
        return [block for block in self.shown(pdoc) if block.is_leaf(pdoc) and block.stop > block.start]

    def find(self, name: str) -> Block | None:
        """Returns the block with a name such as VB2_2_1, in any letter case."""
        name = name.strip().upper()
        if not name.startswith("VB"):
            return None
        block = self.root
        for number in name[2:].split("_") if name[2:] else ():
            children = block.divide()
            if not (number.isdecimal() and 1 <= int(number) <= len(children)):
                return None
            block = children[int(number) - 1]
        return block

    def path_to(self, start: int, stop: int) -> list[Block]:
        """Returns the blocks that hold a range of the layout's order, from the root down to the smallest."""
        path = [self.root]
        while inner := [one for one in path[-1].divide() if one.start <= start and stop <= one.stop]:
            path.append(inner[0])
        return path

    def cover(self, nodes: Nodes) -> list[Block]:
        """Returns the largest blocks whose text is all among these nodes. Together they hold every painted one."""
        layout = self.layout
        chosen = layout.snapshot.mask(nodes)[layout.order]
        inside = totals_before(chosen)
        strangers = totals_before(~chosen & (layout.flow.lengths[layout.order] > 0))
        found, pending = [], [self.root]
        while pending:
            block = pending.pop()
            if inside[block.stop] == inside[block.start]:
                continue
            if strangers[block.stop] == strangers[block.start] or not block.divide():
                found.append(block)
            else:
                pending += reversed(block.divide())
        return found
