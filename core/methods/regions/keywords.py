"""Step 6 of `regions`: a list of like items between the title and the body, or right below the body."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Reason, Source, Span, Step, Test, Verdict, nearest_miss
from blocklens.core.base.wording import counted, quoted
from blocklens.core.methods.regions.lists import Item, ItemList, find_lists
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Box, Style
from blocklens.core.signals.declared_keywords import declared_lists
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree

SECTION = Section("keywords", "Keywords")
MIN_ITEMS = SECTION.count(
    "min_items", 3, 1, 10, "A list of keywords needs at least this many items.", title="Fewest items in a list"
)
GAP_TOLERANCE = SECTION.count(
    "gap_tolerance", 6, 0, 100, "How unevenly a list's items may be spaced.", "px", title="Gaps may differ by"
)
LINK_CHECK = SECTION.switch(
    "link_check",
    True,
    "A list needs a label such as “Tags:”, or else “tag” or “key” in each link's attributes.",
    title="Links must look like tags",
)

BETWEEN = Source("regions", "801", "search between the title and the body")
DIVIDE = Source("regions", "802", "divide until the list is alone")
FIND_LIST = Source("regions", "803", "find the list of keywords")
ELSEWHERE = Source("regions", "804", "search below the body")
FIRST_ZONE = "between the title and the body"


@dataclass(frozen=True, eq=False, kw_only=True)
class Keywords(Finding):
    label: int | None = None
    """This is the text, such as "Tags:", that stands before the list."""
    block: Block | None = None
    """This block holds the list alone."""

    @property
    def extent(self) -> Nodes:
        return self.block.nodes if self.block else self.nodes

    @property
    def line(self) -> range:
        """These are the list's nodes, with its label and its commas."""
        if not len(self.nodes):
            return range(0)
        return range(self.nodes[0] if self.label is None else min(self.label, self.nodes[0]), self.nodes[-1] + 1)

    def step_about(self, node: int) -> Step | None:
        step = super().step_about(node)
        if step is not None or self.texts:
            return step
        zones = [step.subject for step in self.steps if step.verdict == Verdict.OPENED and step.subject]
        if any(node in zone.nodes for zone in zones):
            sentence = "it is not in a list of links that look alike, and no label such as “Tags:” comes before it."
            return FIND_LIST.step(Verdict.REFUSED, None, "", sentence)
        return BETWEEN.step(Verdict.REFUSED, None, "", "keywords are sought only near the title and below the body.")


def declared_keywords(page: Page) -> Keywords:
    """A page that was not rendered has no positions to search by."""
    for origin, words in declared_lists(page).items():
        step = Step("result", Verdict.NOTED, None, f"the page declares them in {origin}.")
        return Keywords(steps=[step], texts=words, origins=[origin])
    return Keywords(steps=[Step("result", Verdict.REFUSED, None, "the page declares no keywords.")])


class KeywordSearch:
    """With no tree, as in `auto`, the search reads no positions, and gives the same list with or without a browser."""

    def __init__(self, page: Page, tree: Tree | None, settings: Values, title: Nodes, body: Nodes) -> None:
        self.page, self.tree, self.settings, self.title = page, tree, settings, title
        self.body = body[page.flow.lengths[body] > 0]
        self.steps: list[Step] = []

    def run(self, *, is_traced: bool = True) -> Keywords:
        """With no trace wanted, a zone is passed over where every list in it would be refused."""
        tolerance = self.settings[GAP_TOLERANCE] if self.tree else math.inf
        for where, texts in self.zones():
            if not (is_traced or self.may_hold_keywords(texts)):
                continue
            self.trace_zone(where, texts)
            for found in find_lists(self.page, texts.tolist(), tolerance, self.are_alike):
                passes, reason = self.judge(found)
                if passes:
                    return self.divide_down_to(found, reason)
                if is_traced:
                    headline = f"{quoted(found.items[0].text, 20)} is passed over"
                    self.steps.append(FIND_LIST.step(Verdict.REFUSED, found.span, headline, *reason))
        miss = nearest_miss(self.steps)
        sentence = "no list of keywords lies near the title or below the body."
        self.steps.append(FIND_LIST.step(Verdict.REFUSED, None, "No keywords are found", sentence))
        return Keywords(steps=self.steps, nearest_miss=miss)

    def trace_zone(self, where: str, texts: Nodes) -> None:
        source = BETWEEN if where == FIRST_ZONE else ELSEWHERE
        if len(texts):
            sentence = f"a list of keywords is {self.settings[MIN_ITEMS]} or more items that look alike."
            self.steps.append(source.step(Verdict.OPENED, Span(where, texts), f"Searching {where}", sentence))
        elif source is BETWEEN:
            self.steps.append(source.step(Verdict.NOTED, None, f"No text lies {where}", "the search moves on."))

    def zones(self) -> Iterator[tuple[str, Nodes]]:
        if not len(self.body):
            return
        body = self.page.box_around(self.body)
        if len(self.title):
            title = self.page.box_around(self.title)
            between = min(body[0], title[0]), title[1], max(body[2], title[2]), body[1]
            yield FIRST_ZONE, self.texts_in(between)
        if below := self.block_below(body):
            yield (
                f"{below.name}, right below the body",
                np.sort(below.nodes[self.page.flow.lengths[below.nodes] > 0]),
            )

    def may_hold_keywords(self, texts: Nodes) -> bool:
        return True

    def texts_in(self, zone: Box) -> Nodes:
        left, top, right, bottom = zone
        texts = np.setdiff1d(self.page.flow.texts, self.title)
        boxes = self.page.snapshot.boxes[texts]
        middles = (boxes[:, 1] + boxes[:, 3]) / 2
        return np.extract((middles >= top) & (middles < bottom) & (boxes[:, 2] > left) & (boxes[:, 0] < right), texts)

    def block_below(self, body: Box) -> Block | None:
        """Returns the first block with text that follows the body in its column."""
        if self.tree is None:
            return None
        end = int(self.tree.layout.positions[self.body].max()) + 1
        for holder in reversed(self.tree.path_to(end - 1, end)):
            for block in holder.children:
                left, top, right, _ = block.box
                if block.start >= end and block.length and top >= body[3] - 1 and left < body[2] and right > body[0]:
                    return block
        return None

    def style_of(self, item: Item) -> Style:
        return self.page.snapshot.style_of[item.nodes[-1]]

    def have_one_font(self, one: Item, other: Item) -> bool:
        styles = self.style_of(one), self.style_of(other)
        return len({(style.font_size, style.font_weight, style.font_family) for style in styles}) == 1

    def are_alike(self, one: Item, other: Item) -> bool:
        return self.have_one_font(one, other) and self.style_of(one).background == self.style_of(other).background

    def is_marked(self, item: Item) -> bool:
        attributes = self.page.snapshot.attributes[item.link] if item.link is not None else None
        values = " ".join((attributes or {}).values()).lower()
        return "tag" in values or "key" in values

    def judge(self, found: ItemList) -> tuple[bool, Reason]:
        unmarked = [item for item in found.items if not self.is_marked(item)]
        if self.settings[LINK_CHECK] and unmarked and found.label is None:
            text = quoted(unmarked[0].text)
            sentence = (
                f"the link {text} does not look like a tag."
                "\nIt needs “tag” or “key” in its address or attributes, or a label such as “Tags:” before the list."
            )
            return False, (sentence, Test.switched_on(LINK_CHECK))
        passes, (sentence, test) = self.judge_length(found)
        if passes and self.settings[LINK_CHECK]:
            sentence += "\nA label such as “Tags:” comes before it." if unmarked else "\nEach link is marked as a tag."
        return passes, (sentence, test)

    def judge_length(self, found: ItemList) -> tuple[bool, Reason]:
        count, needed = len(found.items), self.settings[MIN_ITEMS]
        verb = "was" if count == 1 else "were"
        seen = f"this is a list of {found.size}" if count >= needed else f"only {found.size} {verb} found here"
        sentence = f"{seen}. A list of keywords needs {needed}."
        return count >= needed, (sentence, Test(MIN_ITEMS, count, needed))

    def divide_down_to(self, found: ItemList, reason: Reason) -> Keywords:
        nodes = found.span.nodes
        path: list[Block] = []
        if self.tree:
            positions = self.tree.layout.positions[nodes]
            path = self.tree.path_to(int(positions.min()), int(positions.max()) + 1)
        alone = next((block for block in path if self.holds_only(block, nodes)), None)
        for block, child in zip_longest(path[1:], path[2:]):
            if block is alone:
                break
            headline = f"{block.name} is divided into {counted(len(block.divide()), 'block')}"
            sentence = "it holds the list and other text." + (f" The list is in {child.name}." if child else "")
            self.steps.append(DIVIDE.step(Verdict.OPENED, block, headline, sentence, parts=block.divide(), focus=child))
        sentence, test = reason
        if path and alone is None:
            sentence += f"\nNo block holds the list alone. It is spread over several parts of {path[-1].name}."
        headline = f"{alone.title} holds the keywords" if alone else "The keywords are found"
        self.steps.append(FIND_LIST.step(Verdict.TAKEN, alone or found.span, headline, sentence, test))
        words = list(dict.fromkeys(item.text for item in found.items))
        is_rel_tag = all("tag" in self.attribute(item, "rel").split() for item in found.items)
        origin = "rel=tag links" if is_rel_tag else "list on the page"
        return Keywords(nodes, self.steps, words, origins=[origin], label=found.label, block=alone)

    def holds_only(self, block: Block, nodes: Nodes) -> bool:
        """The commas between the items belong to the list."""
        own, pieces = set(nodes.tolist()), self.page.flow.pieces
        return not any(node not in own and any(map(str.isalnum, pieces[node])) for node in block.nodes.tolist())

    def attribute(self, item: Item, name: str) -> str:
        return "" if item.link is None else self.page.snapshot.attribute(item.link, name)
