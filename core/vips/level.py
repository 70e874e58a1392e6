"""How much of the block tree is on show."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from blocklens.core.vips.block import Block


@dataclass(frozen=True, eq=False)
class Level:
    depth: int | None = None
    """Depth 1 shows VB1 and VB2, and depth 2 adds their children. None goes down to the leaves."""
    by_hand: Mapping[str, bool] = field(default_factory=dict)
    """The user has opened (True) or closed (False) the blocks with these names, whatever the depth."""

    def children(self, block: Block, pdoc: int) -> list[Block]:
        """Returns those of a block's children that are on show."""
        if block.name in self.by_hand:
            return block.divide() if self.by_hand[block.name] else []
        is_deepest = self.depth is not None and block.depth >= self.depth
        return [] if is_deepest or block.is_leaf(pdoc) else block.children

    def with_open(self, block: Block, is_open: bool) -> "Level":
        """A block can only be seen to open once all the blocks around it are open."""
        blocks = [block, *block.ancestors()] if is_open else [block]
        return replace(self, by_hand={**self.by_hand, **{one.name: is_open for one in blocks}})

    def blocks(self, root: Block, pdoc: int) -> list[Block]:
        """Returns every block on show, each before its children."""
        found = [root]
        for block in found:
            found += self.children(block, pdoc)
        return found
