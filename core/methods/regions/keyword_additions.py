"""What we add to the keyword search of `regions`. With every addition off, it is the patent's search."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.trace import Reason, Step, Test
from blocklens.core.base.wording import counted
from blocklens.core.methods.regions.keywords import SECTION, Keywords, KeywordSearch
from blocklens.core.methods.regions.lists import LABEL, Item, ItemList
from blocklens.core.page import class_names
from blocklens.core.page.page import Paragraph
from blocklens.core.page.snapshot import Boxes

BY_DISTANCE = SECTION.addition(
    "by_distance",
    "Search by distance from the body's long paragraphs, so also among its first and last short lines.",
    title="Search by distance",
)
REACH_BELOW = SECTION.count(
    "reach_below",
    800,
    0,
    3000,
    "How far below the body the search goes.",
    "px",
    needs=BY_DISTANCE,
    title="Reach below the body",
)
REACH_ABOVE = SECTION.count(
    "reach_above",
    120,
    0,
    600,
    "How far above the title the search goes, last of all.",
    "px",
    needs=BY_DISTANCE,
    title="Reach above the title",
)
WIDER_MARKS = SECTION.addition(
    "wider_marks",
    "A topic's address or the list's class marks a link too, and marked links may differ in colour.",
    title="Accept more signs of tags",
)
SHORT_LISTS = SECTION.addition(
    "short_lists", "A shorter list will do where a label or rel=tag marks it.", title="Accept short labelled lists"
)

_MARK = re.compile(
    r"(?<![a-z])(?:post|article|entry)?(?:tag(?:s|ged|list|link|name|id|item)?|key(?:s|words?)?)(?![a-z])"
)
_TOPIC_ADDRESS = re.compile("/(?:tags?|topics?|thema|themen|temas?|sujets?|etiquetas?|etiket|argomenti)/.")
# A sharing link carries the page's own address, and its tags, in its query.
_SHARING_ADDRESS = re.compile(r"[?&=]https?(:|%3A)|^(mailto|javascript):", re.IGNORECASE)
# A part of an address with several hyphens is an article's name, which may have "key" as a word.
_SLUG = re.compile(r"/[^/?#]*-[^/?#]*-[^/?#]*")
# A paragraph this long is surely the body's own, so the search for keywords starts beyond it.
_SENTENCE = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class _NoneWithinReach(Keywords):
    boxes: Boxes
    bottom_of_body: float
    reach: int

    def why_not_searched(self, node: int) -> Reason:
        below = float(self.boxes[node, 3]) - self.bottom_of_body
        if below <= self.reach:
            return super().why_not_searched(node)
        sentence = f"it lies {below:.0f} px below the body, and the search goes {self.reach} px."
        return sentence, Test(REACH_BELOW, below, self.reach)


class KeywordSearchWithAdditions(KeywordSearch):
    def zones(self) -> Iterator[tuple[str, Nodes]]:
        if not self.settings[BY_DISTANCE]:
            yield from super().zones()
            return
        page, paragraphs = self.page, self.long_paragraphs()
        if not paragraphs:
            return
        column = page.box_around([node for paragraph in paragraphs for node in paragraph.nodes])
        bottom = max(column[3], page.box_around(self.body)[3]) + self.settings[REACH_BELOW]
        title = page.box_around(self.title) if len(self.title) else (column[0], column[1] - 200, column[2], column[1])
        # Short lines leave the column narrower than it is, and keywords are often set flush right in it.
        frame = page.snapshot.boxes[paragraphs[0].container].tolist()
        left, right = min(column[0], title[0], frame[0]), max(column[2], title[2], frame[2])
        yield "between the title and the body", self.texts_in((left, title[1], right, column[1]))
        yield "below the body", self.texts_in((left, column[3], right, bottom))
        yield "above the title", self.texts_in((left, title[1] - self.settings[REACH_ABOVE], right, title[1]))
        if self.settings[SHORT_LISTS]:
            yield "among the body's paragraphs, as tags", self.tags_inside(paragraphs)

    def tags_inside(self, paragraphs: list[Paragraph]) -> Nodes:
        """A question's tags stand between it and its answers, on a line of their own."""
        snapshot, links = self.page.snapshot, self.page.flow.links
        first, last = paragraphs[0].nodes[0], paragraphs[-1].nodes[0]
        for paragraph in self.page.paragraphs:
            is_only_links = first < paragraph.nodes[0] < last and not paragraph.prose
            if is_only_links and all("tag" in snapshot.attribute(links[one], "rel").split() for one in paragraph.nodes):
                box = snapshot.common_ancestor(paragraph.nodes[0], paragraph.nodes[-1])
                # Each tag may be an item of a list.
                box = next((one for one in islice(snapshot.ancestors(box), 2) if snapshot.tags[one] == "ul"), box)
                return np.intersect1d(snapshot.subtree(box), self.page.flow.texts)
        return no_nodes()

    def without_list(self, miss: Step | None) -> Keywords:
        if not self.settings[BY_DISTANCE] or not len(self.body):
            return super().without_list(miss)
        boxes, bottom, reach = self.page.snapshot.boxes, self.page.box_around(self.body)[3], self.settings[REACH_BELOW]
        return _NoneWithinReach(steps=self.steps, nearest_miss=miss, boxes=boxes, bottom_of_body=bottom, reach=reach)

    def are_alike(self, one: Item, other: Item) -> bool:
        if not self.settings[WIDER_MARKS]:
            return super().are_alike(one, other)
        is_marked = self.is_marked(one)
        if is_marked != self.is_marked(other):
            return False
        # Tags are often given a colour each.
        return self.have_one_font(one, other) if is_marked else super().are_alike(one, other)

    def is_marked(self, item: Item) -> bool:
        if not self.settings[WIDER_MARKS] or item.link is None:
            return super().is_marked(item)
        page, attributes = self.page, self.page.snapshot.attributes[item.link] or {}
        address = attributes.get("href", "")
        if _SHARING_ADDRESS.search(address):
            return False
        values = [value for name, value in attributes.items() if name not in ("href", "title", "aria-label")]
        parents = islice(page.snapshot.ancestors(item.link), 3)
        around = " ".join(page.names[node] for node in parents if page.snapshot.ends[node] - node < 150)
        words = [_SLUG.sub("/", address), *values, page.names[item.link], class_names.SUBJECT.sub("", around)]
        return bool(_TOPIC_ADDRESS.search(address) or _MARK.search(" ".join(words).lower()))

    def judge_length(self, found: ItemList) -> tuple[bool, Reason]:
        passes, reason = super().judge_length(found)
        if passes or not self.settings[SHORT_LISTS]:
            return passes, reason
        is_rel_tag = all(self.attribute(item, "rel").split() == ["tag"] for item in found.items)
        is_topics = all(_TOPIC_ADDRESS.search(self.attribute(item, "href")) for item in found.items)
        if is_rel_tag or is_topics or found.label is not None:
            sentence = f"it has only {counted(len(found.items), 'like item')}, but is plainly marked as tags."
            return True, (sentence, Test.switched_on(SHORT_LISTS))
        return False, reason

    def long_paragraphs(self) -> list[Paragraph]:
        """Where the body has no long paragraph, its first one stands in."""
        page = self.page
        in_body = page.snapshot.mask(self.body)
        own = [paragraph for paragraph in page.paragraphs if in_body[paragraph.nodes[0]]]
        long = [one for one in own if one.prose >= _SENTENCE and not LABEL.match(page.flow.pieces[one.nodes[0]])]
        return long or own[:1]
