"""Steps 3 to 5 of `regions`: the candidate, its seed, and growth from the seed."""

from collections import Counter

import numpy as np

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Reason, Step, Test, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.methods.regions.placement import misplacement
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Style
from blocklens.core.vips.block import Block
from blocklens.core.vips.parts import area, union
from blocklens.core.vips.tree import Tree

SECTION = Section("regions", "Body by regions")
MIN_AREA = SECTION.share(
    "min_area",
    0.1,
    "The share of the page's area that the candidate must cover.",
    described=0.5,
    title="Page area needed",
    is_main=True,
)
DENSITY_TEST = SECTION.switch(
    "density_test", True, "Test a neighbour's text density against the seed's.", title="Test text density"
)
MIN_DENSITY = SECTION.share(
    "min_density",
    0.3,
    "The text density that a neighbour needs, against the seed's.",
    2,
    needs=DENSITY_TEST,
    title="Text density needed",
    is_main=True,
)
FONT_TEST = SECTION.switch(
    "font_test", True, "Test a neighbour's font size against the seed's.", title="Test font size"
)
MAX_FONT = SECTION.share(
    "max_font_difference",
    0.15,
    "How far a neighbour's font size may differ from the seed's.",
    needs=FONT_TEST,
    title="Font size may differ by",
)
BACKGROUND_TEST = SECTION.switch(
    "background_test", True, "A neighbour must have the seed's background.", title="Test the background"
)
ILLUSTRATIONS = SECTION.switch(
    "illustrations",
    True,
    "A picture placed like the text merges without the tests.",
    title="Take pictures with the text",
)


class BodySearch:
    def __init__(self, page: Page, tree: Tree, settings: Values) -> None:
        self.page, self.tree, self.settings = page, tree, settings
        self.steps: list[Step] = []
        self.merged: list[Block] = []
        """The seed comes first. After each merge, all of these together are the new seed."""
        self.length = 0
        self.box = tree.root.box
        self._characters_by_style: Counter[int] = Counter()

    def run(self) -> Finding:
        candidate = self.find_candidate()
        if not candidate.length:
            self.steps.append(Step("result", Verdict.REFUSED, None, "the page shows no text."))
            return Finding(steps=self.steps)
        children = candidate.children or [candidate]
        seed, reason = self.choose_seed(children)
        self.steps.append(Step("seed", Verdict.TAKEN, seed, *reason))
        self.merge(seed)
        at = children.index(seed)
        above, below = list(reversed(children[:at])), children[at + 1 :]
        while above or below:
            for side in (above, below):
                if side:
                    self.grow(side)
        return Finding(np.sort(np.concatenate([block.nodes for block in self.merged])), self.steps)

    def find_candidate(self) -> Block:
        """Returns the smallest block that qualifies and none of whose children does, or else the page."""
        pending, innermost = [self.tree.root], []
        while pending:
            block = pending.pop()
            faults = {child: self.unfitness(child) for child in block.children}
            fit = [child for child, fault in faults.items() if fault is None]
            if not fit:
                innermost.append(block)
                continue
            sentence = f"its child {fit[0].name} is large enough and well placed."
            self.steps.append(Step("candidate", Verdict.OPENED, block, sentence))
            self.steps += [
                Step("candidate", Verdict.REFUSED, child, *fault) for child, fault in faults.items() if fault
            ]
            pending += reversed(fit)
        candidate = min(innermost, key=lambda block: (not block.length, block.area))
        share = self.share_of_page(candidate)
        test = Test(MIN_AREA, share, self.settings[MIN_AREA])
        for block in innermost:
            if block is not candidate:
                sentence = f"{candidate.name} qualifies too, and is smaller."
                self.steps.append(Step("candidate", Verdict.REFUSED, block, sentence, test))
        sentence = f"it is the candidate: it covers {percent(share)} of the page, and none of its children qualifies."
        self.steps.append(Step("candidate", Verdict.OPENED, candidate, sentence, test))
        return candidate

    def share_of_page(self, block: Block) -> float:
        snapshot = self.page.snapshot
        return block.area / (snapshot.viewport[0] * snapshot.size[1])

    def unfitness(self, block: Block) -> Reason | None:
        share, needed = self.share_of_page(block), self.settings[MIN_AREA]
        if share < needed:
            sentence = f"it covers {percent(share)} of the page, and a candidate needs {percent(needed)}."
            return sentence, Test(MIN_AREA, share, needed)
        return misplacement(self.page.snapshot, block.box, self.settings)

    def choose_seed(self, children: list[Block]) -> tuple[Block, Reason]:
        seed = max(children, key=lambda child: child.length)
        sentence = f"it is the seed, the candidate's child with the longest text ({seed.length:,} characters)."
        return seed, (sentence, None)

    def grow(self, side: list[Block]) -> None:
        """Merges the nearest neighbour on one side, or ends the growth on that side."""
        neighbour = side.pop(0)
        merges, (sentence, test) = self.judge(neighbour)
        self.steps.append(Step("growth", Verdict.TAKEN if merges else Verdict.REFUSED, neighbour, sentence, test))
        if merges:
            self.merge(neighbour)
        elif self.stops_before(side):
            sentence = f"growth stopped before it, at {neighbour.name}: {sentence}"
            self.steps += [Step("growth", Verdict.REFUSED, block, sentence, test) for block in side]
            side.clear()

    def stops_before(self, rest: list[Block]) -> bool:
        return True

    def merge(self, block: Block) -> None:
        self.box = union([self.box, block.box]) if self.merged else block.box
        self.merged.append(block)
        self.length += block.length
        self._characters_by_style.update(block.characters_by_style)

    def judge(self, block: Block) -> tuple[bool, Reason]:
        if self.is_beside_seed(block):
            return False, ("it lies beside the seed, and growth goes only up and down.", None)
        if self.settings[ILLUSTRATIONS] and self.is_illustration(block):
            return True, ("it is a picture placed like the text, so an illustration.", Test.switched_on(ILLUSTRATIONS))
        if fault := self.unlikeness(block):
            return False, fault
        if self.settings[DENSITY_TEST]:
            return True, self.density_reason(block)
        return True, ("it passes the tests that are switched on.", Test(DENSITY_TEST, False, False))

    def is_beside_seed(self, block: Block) -> bool:
        return block.parent is not None and block.parent.has_children_side_by_side

    def is_illustration(self, block: Block) -> bool:
        """An illustration is mostly picture, has no more than a caption, and lies in the text's column."""
        left, _, right, _ = self.merged[0].box
        in_column = left <= (block.box[0] + block.box[2]) / 2 <= right
        return in_column and block.link_density < 0.5 and self.pictured_area(block) >= block.area / 2

    def pictured_area(self, block: Block) -> float:
        return sum(area(self.page.snapshot.boxes[node].tolist()) for node in block.pictures)

    def unlikeness(self, block: Block) -> Reason | None:
        settings = self.settings
        if settings[DENSITY_TEST] and self.relative_density(block) < settings[MIN_DENSITY]:
            return self.density_reason(block)
        own, seed = block.style, self.seed_style()
        difference, allowed = abs(own.font_size / seed.font_size - 1), settings[MAX_FONT]
        if settings[FONT_TEST] and difference > allowed:
            sentence = (
                f"its font is {own.font_size:g} px and the seed's {seed.font_size:g} px, "
                f"{percent(difference)} apart, and {percent(allowed)} is allowed."
            )
            return sentence, Test(MAX_FONT, difference, allowed)
        if settings[BACKGROUND_TEST] and own.background != seed.background:
            sentence = f"its background is #{own.background:06x}, and the seed's is #{seed.background:06x}."
            return sentence, Test.switched_on(BACKGROUND_TEST)
        return None

    def relative_density(self, block: Block) -> float:
        return block.text_density / (self.length / max(area(self.box), 1.0))

    def density_reason(self, block: Block) -> Reason:
        density, needed = self.relative_density(block), self.settings[MIN_DENSITY]
        sentence = f"its text density is {percent(density)} of the seed's, and {percent(needed)} is needed."
        return sentence, Test(MIN_DENSITY, density, needed)

    def seed_style(self) -> Style:
        commonest, _ = self._characters_by_style.most_common(1)[0]
        return self.page.snapshot.styles[commonest]
