"""What we add to the keyword search of `regions`. With every addition off, it is the patent's search."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.trace import Reason, Test
from blocklens.core.base.wording import counted
from blocklens.core.methods.regions.keywords import SECTION, KeywordSearch
from blocklens.core.methods.regions.lists import LABEL, Item, ItemList
from blocklens.core.page import class_names
from blocklens.core.page.page import Page, Paragraph

# In CSS pixels. Each paragraph is taken to be one line of this height.
_LINE = 24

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
    f"How far below the body the search goes. A paragraph counts as {_LINE} px.",
    "px",
    needs=BY_DISTANCE,
    title="Reach below the body",
)
REACH_ABOVE = SECTION.count(
    "reach_above",
    120,
    0,
    600,
    f"How far above the title the search goes, last of all. A paragraph counts as {_LINE} px.",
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


class KeywordSearchWithAdditions(KeywordSearch):
    def zones(self) -> Iterator[tuple[str, Nodes]]:
        """Distances are counted in paragraphs, so the search needs no layout. The patent's own zones need a tree."""
        if self.tree and not self.settings[BY_DISTANCE]:
            yield from super().zones()
            return
        paragraphs, number_of = self.long_paragraphs(), self.page.flow.paragraphs
        if not paragraphs:
            return
        texts = np.setdiff1d(self.page.flow.texts, self.title, assume_unique=True)
        texts = texts[~np.isin(texts, self.beside_text(paragraphs[0].nodes[0]))]
        numbers = np.array(number_of)[texts]
        first, last = number_of[paragraphs[0].nodes[0]], number_of[paragraphs[-1].nodes[0]]
        lines_above = self.settings[REACH_ABOVE] // _LINE
        title = number_of[self.title[0]] if len(self.title) else first - lines_above
        bottom = number_of[self.body[-1]] + self.settings[REACH_BELOW] // _LINE
        yield "between the title and the body", texts[(title <= numbers) & (numbers < first)]
        yield "below the body", texts[(last < numbers) & (numbers <= bottom)]
        if self.settings[BY_DISTANCE]:
            yield "above the title", texts[(title - lines_above <= numbers) & (numbers < title)]
            if self.settings[SHORT_LISTS]:
                yield "among the body's paragraphs, as tags", self.tags_inside(paragraphs)

    def beside_text(self, first: int) -> Nodes:
        """Returns the nodes that a layout would put in another column than the body's first paragraph."""
        snapshot = self.page.snapshot
        named = self.page.once(_side_columns)
        return np.concatenate([no_nodes(), *(snapshot.subtree(one) for one in named if not snapshot.holds(one, first))])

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
        judged = self.page.once(_links_judged)
        if item.link not in judged:
            judged[item.link] = self.looks_like_tag(item.link)
        return judged[item.link]

    def looks_like_tag(self, link: int) -> bool:
        page, attributes = self.page, self.page.snapshot.attributes[link] or {}
        address = attributes.get("href", "")
        if _SHARING_ADDRESS.search(address):
            return False
        values = [value for name, value in attributes.items() if name not in ("href", "title", "aria-label")]
        parents = islice(page.snapshot.ancestors(link), 3)
        around = " ".join(page.names[node] for node in parents if page.snapshot.ends[node] - node < 150)
        words = [_SLUG.sub("/", address), *values, page.names[link], class_names.SUBJECT.sub("", around)]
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


def _side_columns(page: Page) -> list[int]:
    return [node for node, names in enumerate(page.names) if "sidebar" in names or "cloud" in names]


def _links_judged(_page: Page) -> dict[int, bool]:
    """This has whether each link looks like a tag, as far as a search has asked."""
    return {}
