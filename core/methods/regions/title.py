"""Steps 1 and 2 of `regions`: split the page, find the heading that matches `<title>`, and divide down to it."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Reason, Step, Test, Verdict, nearest_miss
from blocklens.core.base.wording import percent, quoted
from blocklens.core.methods.regions.placement import misplacement
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Box
from blocklens.core.signals.headline import Headline
from blocklens.core.signals.prominent_text import ProminentText, find_prominent_texts
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree

SECTION = Section("title", "Title")
ROUNDS = SECTION.count(
    "rounds", 1, 1, 6, "Rounds of VIPS run on the page before the search starts.", title="Rounds of division first"
)
MAX_DISTANCE = SECTION.share(
    "max_distance",
    0.3,
    "The largest edit distance from a heading to <title>, relative to their length.",
    title="Heading may differ by",
)
PROMINENT = SECTION.switch(
    "prominent_text", True, "Where no h1 or h2 matches, try other large or bold text.", title="Try large or bold text"
)


@dataclass(frozen=True, eq=False)
class Title(Finding):
    def step_about(self, node: int) -> Step | None:
        step = super().step_about(node)
        if step is None and not self.texts:
            return Step("heading", Verdict.REFUSED, None, "it is no h1, h2 or prominent text that matches <title>.")
        return step


class TitleSearch:
    """Without a tree, as for a page that was not rendered, every heading counts as well placed."""

    def __init__(self, page: Page, tree: Tree | None, settings: Values) -> None:
        self.page, self.tree, self.settings = page, tree, settings
        self.headline = page.once(Headline)
        self.steps: list[Step] = []
        self.misses: list[Step] = []

    def run(self) -> Title:
        texts = self.well_placed_texts()
        headings = self.in_order([text for text in texts if text.heading in ("h1", "h2")])
        others = [text for text in texts if text.heading not in ("h1", "h2")] if self.settings[PROMINENT] else []
        others.sort(key=lambda text: -text.font_size)
        for text in headings + others:
            if self.headline.is_logo(text.text):
                self.steps.append(
                    Step("heading", Verdict.REFUSED, text.span, f"{quoted(text.text)} is the site's name.")
                )
                continue
            matches, reason = self.compare(text)
            if matches:
                return self.divide_down_to(text, reason)
            if text.heading in ("h1", "h2"):
                self.misses.append(Step("heading", Verdict.REFUSED, text.span, *reason))
                self.steps.append(self.misses[-1])
        return self.without_match(headings)

    def well_placed_texts(self) -> list[ProminentText]:
        searched = np.ones(len(self.page.snapshot), dtype=bool)
        for block in self.first_split():
            if fault := misplacement(self.page.snapshot, self.place_of(block), self.settings):
                searched[block.nodes] = False
                self.steps.append(Step("first split", Verdict.REFUSED, block, *fault))
            else:
                self.steps.append(Step("first split", Verdict.NOTED, block, "it is well placed, so it is searched."))
        return [text for text in self.page.once(find_prominent_texts) if searched[text.span.nodes[0]]]

    def first_split(self) -> list[Block]:
        blocks = [self.tree.root] if self.tree else []
        for _ in range(self.settings[ROUNDS]):
            blocks = [child for block in blocks for child in block.children or [block]]
        return blocks

    def place_of(self, block: Block) -> Box:
        return block.box

    def in_order(self, headings: list[ProminentText]) -> list[ProminentText]:
        return headings

    def distance(self, text: str) -> float:
        return self.headline.distance_to_title(text)

    def compare(self, text: ProminentText) -> tuple[bool, Reason]:
        distance, limit = self.distance(text.text), self.settings[MAX_DISTANCE]
        sentence = (
            f"the edit distance from {quoted(text.text)} to the page's declared title is {percent(distance)}, "
            f"and {percent(limit)} is allowed."
        )
        return distance <= limit, (sentence, Test(MAX_DISTANCE, distance, limit))

    def divide_down_to(self, text: ProminentText, reason: Reason) -> Title:
        if self.tree:
            holders = list(self.tree.cover(text.span.nodes)[0].ancestors())
            # The last of them is the page, which the first split has divided.
            for block in reversed(holders[:-1]):
                self.steps.append(
                    Step("divide", Verdict.OPENED, block, "it holds the title and more, so it is divided.")
                )
        self.steps.append(Step("result", Verdict.TAKEN, text.span, *reason))
        return Title(text.span.nodes, self.steps, [text.text], origins=[text.origin])

    def without_match(self, headings: list[ProminentText]) -> Title:
        sentence = "no heading matches <title>." if self.headline.declared else "the page has no <title> to match."
        self.steps.append(Step("result", Verdict.REFUSED, None, sentence))
        return Title(steps=self.steps, nearest_miss=nearest_miss(self.misses))
