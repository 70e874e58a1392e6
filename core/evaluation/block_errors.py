"""Where the found blocks differ from the true ones. These are the two ways in which their score falls."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from blocklens.core.base.wording import counted
from blocklens.core.vips.block import Block
from blocklens.core.workspace.places import Placed


@dataclass(frozen=True)
class BlockErrors:
    split: Mapping[int, Sequence[Block]]
    """The true block at each of these positions has its text in several found blocks."""
    joined: Mapping[Block, int]
    """Each of these found blocks has text from so many true ones."""

    def __str__(self) -> str:
        if not (self.split or self.joined):
            return "No true block is split, and none are joined."
        split = f"splits {counted(len(self.split), 'true block')}" if self.split else ""
        joined = f"joins true ones in {counted(len(self.joined), 'found block')}" if self.joined else ""
        return f"The engine {', and '.join(filter(None, (split, joined)))}."


def block_errors(true_blocks: Sequence[Placed], leaves: Sequence[Block]) -> BlockErrors:
    """Only text counts, as it does in the score."""
    leaf_of = {node: leaf for leaf in leaves for node in leaf.nodes.tolist()}
    parts = [
        list(dict.fromkeys(leaf_of[one.node] for one in block.marks if one.stop and one.node in leaf_of))
        for block in true_blocks
    ]
    counts = Counter(leaf for own in parts for leaf in own)
    return BlockErrors(
        {number: own for number, own in enumerate(parts) if len(own) > 1},
        {leaf: count for leaf, count in counts.items() if count > 1},
    )
