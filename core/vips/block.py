"""A visual block. It divides when asked, and remembers its children."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.snapshot import PICTURES, Box, Style, box_around
from blocklens.core.vips.parts import Axis, Part, Rule, area, union
from blocklens.core.vips.pieces import find_pieces
from blocklens.core.vips.weights import gap_between

if TYPE_CHECKING:
    from blocklens.core.vips.tree import Tree


@dataclass(frozen=True)
class Separator:
    """A separator keeps two neighbouring children of a block apart."""

    number: int
    before: "Block"
    after: "Block"
    axis: Axis
    width: float
    weight: float

    @property
    def name(self) -> str:
        return f"{self.weight:.1f}"

    @property
    def nodes(self) -> Nodes:
        """These lie on its two sides."""
        return self.before.tree.layout.order[self.before.start : self.after.stop]


@dataclass(eq=False, repr=False)
class Block:
    """A block is the nodes `start` to `stop` of the layout's order."""

    tree: "Tree"
    parent: "Block | None"
    name: str
    box: Box
    start: int
    stop: int
    rule: Rule
    doc: int
    part: Part | None
    """This is its atom, or the stack that it is all or some of. An inline piece has none."""
    span: range = range(0)
    """This says which of the stack's parts it holds."""

    @classmethod
    def of_part(cls, tree: "Tree", parent: "Block | None", name: str, part: Part) -> "Block":
        span = range(len(part.parts))
        doc = _coherence(tree, part, span) if part.parts else part.doc
        return cls(tree, parent, name, part.box, part.start, part.stop, part.rule, doc, part, span)

    def __repr__(self) -> str:
        return f"<Block {self.name}, DoC {self.doc}>"

    @cached_property
    def children(self) -> "list[Block]":
        """One round of VIPS gives what the heaviest separators keep apart. An atom has no children."""
        if self.part is None or not self.span:
            return []
        tree, stack, span = self.tree, self.part, self.span
        # Separators within one unit of weight are equally heavy, or every child would have one sibling.
        levels = [math.ceil(tree.weights[stack.separators + i]) for i in span[:-1]]
        heaviest = max(levels)
        cuts = [i + 1 for i, level in zip(span, levels, strict=False) if level == heaviest]
        children = []
        for number, (first, stop) in enumerate(pairwise([span.start, *cuts, span.stop]), 1):
            name, parts, run = self._child_name(number), stack.parts[first:stop], range(first, stop)
            if len(parts) == 1:
                child = Block.of_part(tree, self, name, parts[0])
            else:
                box, doc = union([part.box for part in parts]), _coherence(tree, stack, run)
                child = Block(tree, self, name, box, parts[0].start, parts[-1].stop, Rule.MERGED, doc, stack, run)
            child.doc = max(child.doc, self.doc)
            children.append(child)
        return children

    @cached_property
    def separators(self) -> list[Separator]:
        """These lie between its children."""
        if self.part is None or not self.span:
            return []
        stack = self.part
        index_at = {stack.parts[i].start: i for i in self.span}
        found = []
        for before, after in pairwise(self.children):
            i = index_at[after.start]
            number, width = (stack.separators + i - 1, gap_between(stack.parts[i - 1], stack.parts[i], stack.axis))
            found.append(Separator(number, before, after, stack.axis, width, self.tree.weights[number]))
        return found

    def divide(self) -> "list[Block]":
        """Returns its children or, for an atom, its inline pieces."""
        return self.children or self._pieces

    @cached_property
    def _pieces(self) -> "list[Block]":
        layout = self.tree.layout
        pieces, start = [], self.start
        for number, leaves in enumerate(find_pieces(layout, self.nodes.tolist()), 1):
            stop = start + len(leaves)
            box = box_around(layout.snapshot.boxes[layout.order[start:stop]])
            pieces.append(Block(self.tree, self, self._child_name(number), box, start, stop, Rule.PIECE, 10, None))
            start = stop
        return pieces

    def _child_name(self, number: int) -> str:
        return f"{self.name}_{number}" if self.parent else f"{self.name}{number}"

    @property
    def title(self) -> str:
        """A sentence about the block starts with this."""
        return self.name if self.parent else "The page"

    @property
    def depth(self) -> int:
        """The page is at depth 0, VB2 at depth 1 and VB2_1 at depth 2."""
        return self.name.count("_") + 1 if self.parent else 0

    def is_leaf(self, pdoc: int) -> bool:
        return self.doc >= pdoc or not self.span

    def holds(self, other: "Block") -> bool:
        return self.start <= other.start and other.stop <= self.stop

    def ancestors(self) -> "Iterator[Block]":
        """Yields the blocks from the parent up to the root."""
        block = self.parent
        while block is not None:
            yield block
            block = block.parent

    @property
    def nodes(self) -> Nodes:
        return self.tree.layout.order[self.start : self.stop]

    @property
    def text(self) -> str:
        return self.tree.layout.flow.text(self.nodes)

    @property
    def length(self) -> int:
        """This counts visible characters."""
        lengths = self.tree.layout.lengths
        return lengths[self.stop] - lengths[self.start]

    @property
    def link_density(self) -> float:
        lengths = self.tree.layout.link_lengths
        return (lengths[self.stop] - lengths[self.start]) / max(self.length, 1)

    @property
    def area(self) -> float:
        return area(self.box)

    @property
    def text_density(self) -> float:
        """This counts visible characters for each square pixel."""
        return self.length / max(self.area, 1.0)

    @cached_property
    def characters_by_style(self) -> dict[int, int]:
        layout = self.tree.layout
        counts: dict[int, int] = {}
        for node in self.nodes.tolist():
            style = layout.snapshot.style_ids[node]
            counts[style] = counts.get(style, 0) + len(layout.flow.pieces[node])
        return counts

    @cached_property
    def style(self) -> Style:
        """This is the style of most of its text."""
        counts = self.characters_by_style
        return self.tree.layout.snapshot.styles[max(counts, key=counts.__getitem__, default=0)]

    @cached_property
    def pictures(self) -> list[int]:
        tags = self.tree.layout.snapshot.tags
        return [node for node in self.nodes.tolist() if tags[node] in PICTURES]

    @property
    def has_children_side_by_side(self) -> bool:
        return self.part is not None and self.part.axis == Axis.VERTICAL

    @cached_property
    def element(self) -> int:
        """This is the smallest element that holds all of it."""
        nodes = self.nodes
        return self.tree.layout.snapshot.common_ancestor(int(nodes.min()), int(nodes.max())) if len(nodes) else 0


def _coherence(tree: "Tree", stack: Part, span: range) -> int:
    heaviest = max(tree.weights[stack.separators + span.start : stack.separators + span.stop - 1])
    return stack.doc if stack.doc and len(span) == len(stack.parts) else tree.coherence(heaviest)
