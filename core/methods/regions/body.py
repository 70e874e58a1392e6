"""Steps 3 to 5 of `regions`: the candidate, its seed, and growth from the seed."""

from collections import Counter

import numpy as np

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Reason, Source, Step, Test, Verdict
from blocklens.core.base.wording import capitalised, counted, percent, percent_beside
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
    "The share of the page's area that a block must cover to hold the body.",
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
    "To join the body, a block needs this share of the seed's text density.",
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

FIND_CANDIDATE = Source("regions", "601", "find the block that may hold the body")
CHOOSE_SEED = Source("regions", "602", "choose the seed")
GROW_UP = Source("regions", "603", "grow the seed upward")
GROW_DOWN = Source("regions", "604", "grow the seed downward")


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
            self.steps.append(FIND_CANDIDATE.step(Verdict.REFUSED, None, "No body is found", "the page shows no text."))
            return Finding(steps=self.steps)
        children = candidate.children or [candidate]
        seed, reason = self.choose_seed(children)
        self.steps.append(CHOOSE_SEED.step(Verdict.TAKEN, seed, f"{seed.title} is the seed", *reason))
        self.merge(seed)
        at = children.index(seed)
        above, below = list(reversed(children[:at])), children[at + 1 :]
        while above or below:
            for side, source in ((above, GROW_UP), (below, GROW_DOWN)):
                if side:
                    self.grow(side, source)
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
            self.trace_division(block, fit, faults)
            pending += reversed(fit)
        candidate = min(innermost, key=lambda block: (not block.length, block.area))
        self.trace_candidate(candidate, [block for block in innermost if block is not candidate])
        return candidate

    def trace_division(self, block: Block, fit: list[Block], faults: dict[Block, Reason | None]) -> None:
        headline = f"{block.title} is divided into {counted(len(block.children), 'block')}"
        sentence = f"the search goes on in {fit[0].name}, which is well placed and large enough. {self.size_of(fit[0])}"
        self.steps.append(
            FIND_CANDIDATE.step(Verdict.OPENED, block, headline, sentence, parts=block.children, focus=fit[0])
        )
        for child, fault in faults.items():
            if fault:
                self.steps.append(FIND_CANDIDATE.step(Verdict.REFUSED, child, f"{child.name} is ruled out", *fault))

    def trace_candidate(self, candidate: Block, rivals: list[Block]) -> None:
        test = Test(MIN_AREA, self.share_of_page(candidate), self.settings[MIN_AREA])
        for block in rivals:
            sentence = f"the smallest block that qualifies is the candidate, and that is {candidate.name}."
            self.steps.append(FIND_CANDIDATE.step(Verdict.REFUSED, block, f"{block.name} is ruled out", sentence, test))
        sentence = f"it is the smallest block that is large and well placed. {self.size_of(candidate)}"
        if candidate.parent is None:
            sentence = "no smaller block is large enough and well placed."
        largest = max(candidate.children, key=lambda child: child.area, default=None)
        if largest and (fault := self.unfitness(largest)):
            sentence += f"\nIts largest child, {largest.name}, fails: {fault[0]}"
        headline = f"{candidate.title} is the candidate"
        self.steps.append(
            FIND_CANDIDATE.step(Verdict.OPENED, candidate, headline, sentence, test, parts=candidate.children)
        )

    def size_of(self, block: Block) -> str:
        share, needed = self.share_of_page(block), self.settings[MIN_AREA]
        return f"It covers {percent_beside(share, needed)} of the page; {percent(needed)} is needed."

    def share_of_page(self, block: Block) -> float:
        snapshot = self.page.snapshot
        return block.area / (snapshot.viewport[0] * snapshot.size[1])

    def unfitness(self, block: Block) -> Reason | None:
        share, needed = self.share_of_page(block), self.settings[MIN_AREA]
        if share < needed:
            covered = percent_beside(share, needed)
            sentence = f"it covers {covered} of the page; a block needs {percent(needed)} to hold the body."
            return sentence, Test(MIN_AREA, share, needed)
        return misplacement(self.page.snapshot, block.box, self.settings)

    def choose_seed(self, children: list[Block]) -> tuple[Block, Reason]:
        seed = max(children, key=lambda child: child.length)
        sentence = (
            f"the body grows from it, since it has the longest text in the candidate: {seed.length:,} characters."
        )
        if runner_up := max((one for one in children if one is not seed), key=lambda one: one.length, default=None):
            sentence += f"\nThe next longest is {runner_up.name}, with {runner_up.length:,}."
        return seed, (sentence, None)

    def grow(self, side: list[Block], source: Source) -> None:
        """Merges the nearest neighbour on one side, or ends the growth on that side."""
        neighbour = side.pop(0)
        merges, (sentence, test) = self.judge(neighbour)
        if merges:
            self.steps.append(source.step(Verdict.TAKEN, neighbour, f"{neighbour.name} is merged", sentence, test))
            self.merge(neighbour)
            return
        self.steps.append(source.step(Verdict.REFUSED, neighbour, f"{neighbour.name} is not merged", sentence, test))
        if self.stops_before(side):
            sentence = f"the body stopped growing before it.\n{neighbour.name} was not merged: {sentence}"
            self.steps += [
                source.step(Verdict.REFUSED, one, f"{one.name} is not reached", sentence, test) for one in side
            ]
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
            return False, ("it lies beside the seed, and the body grows only upward and downward.", None)
        if self.settings[ILLUSTRATIONS] and self.is_illustration(block):
            return True, ("it is a picture in the text's column, so it needs no test.", Test.switched_on(ILLUSTRATIONS))
        if fault := self.unlikeness(block):
            return False, fault
        if self.settings[DENSITY_TEST]:
            sentence, test = self.density_reason(block)
            return True, (sentence + self.other_tests_passed(block), test)
        return True, (
            "it passes every test that is switched on." + self.other_tests_passed(block),
            Test(DENSITY_TEST, False, False),
        )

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
        if settings[FONT_TEST] and self.font_difference(block) > settings[MAX_FONT]:
            return self.font_reason(block)
        own, seed = block.style.background, self.seed_style().background
        if settings[BACKGROUND_TEST] and own != seed:
            sentence = f"its background is #{own:06x}, and it must be the same as the seed's, #{seed:06x}."
            return sentence, Test.switched_on(BACKGROUND_TEST)
        return None

    def other_tests_passed(self, block: Block) -> str:
        font = f"\n{capitalised(self.font_reason(block)[0])}" if self.settings[FONT_TEST] else ""
        return font + ("\nIts background is the same as the seed's." if self.settings[BACKGROUND_TEST] else "")

    def font_difference(self, block: Block) -> float:
        return abs(block.style.font_size / self.seed_style().font_size - 1)

    def font_reason(self, block: Block) -> Reason:
        difference, allowed = self.font_difference(block), self.settings[MAX_FONT]
        sentence = (
            f"its font size, {block.style.font_size:g} px, differs from the seed's {self.seed_style().font_size:g} px "
            f"by {percent_beside(difference, allowed)}; {percent(allowed)} is allowed."
        )
        if not difference:
            sentence = f"its font size is the same as the seed's, {block.style.font_size:g} px."
        return sentence, Test(MAX_FONT, difference, allowed)

    def relative_density(self, block: Block) -> float:
        return block.text_density / (self.length / max(area(self.box), 1.0))

    def density_reason(self, block: Block) -> Reason:
        density, needed = self.relative_density(block), self.settings[MIN_DENSITY]
        sentence = f"its text density is {percent_beside(density, needed)} of the seed's; {percent(needed)} is needed."
        return sentence, Test(MIN_DENSITY, density, needed)

    def seed_style(self) -> Style:
        commonest, _ = self._characters_by_style.most_common(1)[0]
        return self.page.snapshot.styles[commonest]
