"""Steps 1 and 2 of `regions`: split the page, find the heading that matches `<title>`, and divide down to it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Reason, Source, Step, Test, Verdict, nearest_miss
from blocklens.core.base.wording import counted, percent, quoted
from blocklens.core.methods.regions.placement import misplacement, placement
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Box
from blocklens.core.signals.headline import Headline
from blocklens.core.signals.prominent_text import ProminentText, find_prominent_texts
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree

SECTION = Section("title", "Title")
ROUNDS = SECTION.count(
    "rounds",
    1,
    1,
    6,
    "How many times VIPS divides the page before the title is sought.",
    title="Rounds of VIPS before the search",
)
MAX_DISTANCE = SECTION.share(
    "max_distance",
    0.3,
    "How much a heading may differ from the page's <title>, as a share of their length.",
    title="Heading may differ by",
)
PROMINENT = SECTION.switch(
    "prominent_text", True, "Where no h1 or h2 matches, try other large or bold text.", title="Try large or bold text"
)

SPLIT = Source("regions", "201", "split the page")
CHECK_PLACE = Source("regions", "401", "check where each block lies")
MATCH = Source("regions", "402", "find the title's heading")
DIVIDE = Source("regions", "403", "divide the title's block")
DIVIDE_AGAIN = Source("regions", "407", "divide until the title is alone")
TAKE = Source("regions", "406", "take the title")


@dataclass(frozen=True, eq=False)
class Title(Finding):
    def step_about(self, node: int) -> Step | None:
        step = super().step_about(node)
        if step is None and not self.texts:
            return MATCH.step(Verdict.REFUSED, None, "", "it is not a heading that matches the page's <title>.")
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
                sentence = f"{quoted(text.text)} is the site's name."
                self.steps.append(MATCH.step(Verdict.REFUSED, text.span, f"{_kind(text)} is passed over", sentence))
                continue
            matches, reason = self.compare(text)
            if matches:
                return self.divide_down_to(text, f"{_kind(text)} matches <title>", reason)
            if text.heading in ("h1", "h2"):
                self.misses.append(MATCH.step(Verdict.REFUSED, text.span, f"{_kind(text)} does not match", *reason))
                self.steps.append(self.misses[-1])
        return self.without_match(headings)

    def well_placed_texts(self) -> list[ProminentText]:
        snapshot, blocks = self.page.snapshot, self.first_split()
        if self.tree:
            headline = f"The page is split into {counted(len(blocks), 'block')}"
            sentence = f"VIPS cuts the page at its heaviest separators, in {counted(self.settings[ROUNDS], 'round')}."
            self.steps.append(SPLIT.step(Verdict.NOTED, self.tree.root, headline, sentence, parts=blocks))
        searched = np.ones(len(snapshot), dtype=bool)
        for block in blocks:
            place = self.place_of(block)
            if fault := misplacement(snapshot, place, self.settings):
                searched[block.nodes] = False
                self.steps.append(CHECK_PLACE.step(Verdict.REFUSED, block, f"{block.title} is not searched", *fault))
            else:
                sentence = f"it is well placed.\n{placement(snapshot, place, self.settings)}"
                self.steps.append(CHECK_PLACE.step(Verdict.NOTED, block, f"{block.title} is searched", sentence))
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
            f"{quoted(text.text)} differs from the page's declared title by {percent(distance)}; "
            f"{percent(limit)} is allowed."
        )
        return distance <= limit, (sentence, Test(MAX_DISTANCE, distance, limit))

    def divide_down_to(self, text: ProminentText, headline: str, reason: Reason) -> Title:
        sentence, test = reason
        declared = self.page.snapshot.head.title
        facts = f"\nThe page's <title> is {quoted(declared)}." if declared else ""
        self.steps.append(MATCH.step(Verdict.NOTED, text.span, headline, sentence + facts, test))
        result = f"{_kind(text)} is the title"
        if self.tree:
            pieces = self.tree.cover(text.span.nodes)
            self.trace_divisions(pieces[0])
            result = f"{pieces[0].title} is the title" if len(pieces) == 1 else result
        self.steps.append(TAKE.step(Verdict.TAKEN, text.span, result, sentence, test))
        return Title(text.span.nodes, self.steps, [text.text], origins=[text.origin])

    def trace_divisions(self, found: Block) -> None:
        path, split = [*reversed(list(found.ancestors())), found], set(self.first_split())
        # The first split has divided those above the block that it made.
        start = next((depth for depth, block in enumerate(path) if block in split), len(path))
        source = DIVIDE
        for block, child in pairwise(path[start:]):
            headline = f"{block.title} is divided into {counted(len(block.divide()), 'block')}"
            rest = "and nothing else" if child is found else "and more, so it is divided next"
            sentence = f"the title is in {child.name} (step 404).\n{child.name} holds the title {rest} (step 405)."
            self.steps.append(source.step(Verdict.OPENED, block, headline, sentence, parts=block.divide(), focus=child))
            source = DIVIDE_AGAIN

    def without_match(self, headings: list[ProminentText]) -> Title:
        sentence = "no heading matches <title>." if self.headline.declared else "the page has no <title> to match."
        self.steps.append(MATCH.step(Verdict.REFUSED, None, "No title is found", sentence))
        return Title(steps=self.steps, nearest_miss=nearest_miss(self.misses))


def _kind(text: ProminentText) -> str:
    return f"An {text.heading}" if text.heading else "A prominent text"
