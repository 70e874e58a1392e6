"""What we add to the body search of `regions`. With every addition off, it is the patent's search."""

from functools import cached_property

import numpy as np

from blocklens.core.base.setting import Values, is_on
from blocklens.core.base.trace import Reason, Test
from blocklens.core.base.wording import percent, percent_beside
from blocklens.core.methods.regions.body import SECTION, BodySearch
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Style
from blocklens.core.signals.running_text import TEXT_TAGS, RunningText
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree

MIN_RUNNING_TEXT = SECTION.added_share(
    "min_running_text",
    0.97,
    "The share of the running text that the body's block must hold. Above 0, the seed is running text too.",
    off=0,
    title="Running text needed",
)
SIDEWAYS = SECTION.addition(
    "sideways", "Neighbours to the left and right of the seed may merge too.", title="Grow sideways too"
)
DISCOUNT_PICTURES = SECTION.addition(
    "discount_pictures",
    "When measuring text density, do not count the area of pictures and gaps.",
    title="Measure density without pictures",
)
SAME_FLOW = SECTION.addition(
    "same_flow",
    "Paragraphs, headings, lists and code beside the running text merge without the tests.",
    title="Take what is among the paragraphs",
)
BRIDGE = SECTION.addition(
    "bridge",
    "Keep growing past a block that fails the tests, if more running text follows it.",
    title="Step over a failed neighbour",
)
READERS_OF_RUNNING_TEXT = (MIN_RUNNING_TEXT, SAME_FLOW, BRIDGE)

_FLOW_TAGS = TEXT_TAGS - {"section"} | {"table"}


class BodySearchWithAdditions(BodySearch):
    def __init__(self, page: Page, tree: Tree, settings: Values, running: RunningText) -> None:
        super().__init__(page, tree, settings)
        self.running = running
        self._is_anchored = is_on(MIN_RUNNING_TEXT, settings)
        self._written_area_of_seed = 0.0

    def unfitness(self, block: Block) -> Reason | None:
        held, needed = self.running.share(block.nodes), self.settings[MIN_RUNNING_TEXT]
        if held < needed:
            sentence = (
                f"it holds {percent_beside(held, needed)} of the running text; "
                f"a block needs {percent(needed)} to hold the body."
            )
            return sentence, Test(MIN_RUNNING_TEXT, held, needed)
        return super().unfitness(block)

    def choose_seed(self, children: list[Block]) -> tuple[Block, Reason]:
        longest, reason = super().choose_seed(children)
        holders = [child for child in children if self._has_running_text(child)]
        if not self._is_anchored or not holders or longest in holders:
            return longest, reason
        seed = max(holders, key=lambda child: child.length)
        sentence = f"the body grows from it. {longest.name} has more text, but none of that is running text."
        return seed, (sentence, Test(MIN_RUNNING_TEXT, 0, self.settings[MIN_RUNNING_TEXT]))

    def seed_style(self) -> Style:
        return self._style_of_running_text if self._is_anchored else super().seed_style()

    def is_beside_seed(self, block: Block) -> bool:
        return not self.settings[SIDEWAYS] and super().is_beside_seed(block)

    def merge(self, block: Block) -> None:
        super().merge(block)
        if block.length:
            self._written_area_of_seed += self._written_area(block)

    def relative_density(self, block: Block) -> float:
        if not self.settings[DISCOUNT_PICTURES]:
            return super().relative_density(block)
        return block.length / self._written_area(block) / (self.length / self._written_area_of_seed)

    def judge(self, block: Block) -> tuple[bool, Reason]:
        merges, (sentence, test) = super().judge(block)
        if not merges and self.settings[SAME_FLOW] and self._is_in_flow(block) and not self._is_plain(block):
            sentence = f"it stands among the paragraphs of the running text.\nThe patent would leave it out: {sentence}"
            return True, (sentence, Test.switched_on(SAME_FLOW))
        return merges, (sentence, test)

    def stops_before(self, rest: list[Block]) -> bool:
        return not (self.settings[BRIDGE] and any(map(self._has_running_text, rest)))

    @cached_property
    def _style_of_running_text(self) -> Style:
        seed = self.merged[0]
        nodes = np.intersect1d(self.running.nodes, seed.nodes)
        return self.page.snapshot.style_of[nodes[self.page.sizes[nodes].argmax()]] if len(nodes) else seed.style

    @cached_property
    def _hosts(self) -> set[int]:
        """The hosts are the layout elements that the running text's paragraphs stand in."""
        snapshot = self.page.snapshot
        containers = {self.page.flow.containers[node] for node in self.running.nodes.tolist()}
        return {snapshot.parents[node] if snapshot.tags[node] in TEXT_TAGS else node for node in containers}

    def _has_running_text(self, block: Block) -> bool:
        return bool(self.running.sizes[block.nodes].any())

    def _written_area(self, block: Block) -> float:
        """One photograph would otherwise make any paragraph beside it too sparse."""
        return max(block.area - self.pictured_area(block), block.area / 10, 1.0)

    def _is_plain(self, block: Block) -> bool:
        """Tell whether a block is running text in the seed's own style. Such a block must pass the tests."""
        page = self.page
        is_running = 2 * self.running.sizes[block.nodes].sum() > page.sizes[block.nodes].sum()
        is_code = any(page.snapshot.style_of[node].white_space == "keep" for node in block.nodes.tolist())
        return bool(is_running) and block.style == self.seed_style() and not is_code

    def _is_in_flow(self, block: Block) -> bool:
        if self._has_running_text(block):
            return True
        snapshot = self.page.snapshot
        for node in (block.element, *snapshot.ancestors(block.element)):
            if node in self._hosts:
                return node == block.element
            if snapshot.parents[node] in self._hosts:
                return snapshot.tags[node] in _FLOW_TAGS or block.style.white_space == "keep"
        return False
