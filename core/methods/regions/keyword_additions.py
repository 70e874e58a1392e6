"""What we add to the keyword search of `regions`. With every addition off, it is the patent's search."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.trace import Reason, Test
from blocklens.core.methods.regions.keywords import FIRST_ZONE, LINK_CHECK, SECTION, KeywordSearch
from blocklens.core.methods.regions.lists import LABEL, Item, ItemList, link_around
from blocklens.core.page import class_names
from blocklens.core.page.page import Page

# In CSS pixels. Each paragraph is taken to be one line of this height.
_LINE = 24

BY_DISTANCE = SECTION.addition(
    "by_distance",
    "Search near the body's long paragraphs. This also finds tags in the body's first and last short lines.",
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
    "Also recognise tags by addresses such as /topic/ and by the list's class. Their colours may differ.",
    title="Accept more signs of tags",
)
SHORT_LISTS = SECTION.addition(
    "short_lists",
    "Accept a shorter list if it has a label such as “Tags:”, or rel=tag links.",
    title="Accept short labelled lists",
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
        page, long = self.page, self.long_paragraphs()
        if not len(long):
            return
        first, last = int(long[0]), int(long[-1])
        is_searched = self.in_main_column(page.paragraph_starts[first])
        is_searched[self.title] = False
        texts = page.text_nodes[is_searched[page.text_nodes]]
        numbers = page.paragraph_of(texts)

        def between(start: int, stop: int) -> Nodes:
            return texts[numbers.searchsorted(start) : numbers.searchsorted(stop)]

        lines_above = self.settings[REACH_ABOVE] // _LINE
        title = page.flow.paragraphs[self.title[0]] - 1 if len(self.title) else first - lines_above
        bottom = page.flow.paragraphs[self.body[-1]] + self.settings[REACH_BELOW] // _LINE
        yield FIRST_ZONE, between(title, first)
        yield "below the body", between(last + 1, bottom)
        if self.settings[BY_DISTANCE]:
            yield "above the title", between(title - lines_above, title)
            if self.settings[SHORT_LISTS]:
                yield "among the body's paragraphs", self.tags_between(first, last)

    def in_main_column(self, first: int) -> NDArray[np.bool_]:
        """Tell for each node whether a layout would put it in the same column as the body's first text."""
        is_in = np.ones(len(self.page.sizes), dtype=bool)
        for column in self.page.once(_side_columns):
            if not column.start <= first < column.stop:
                is_in[column] = False
        return is_in

    def tags_between(self, first: int, last: int) -> Nodes:
        """A question's tags stand between it and its answers, on a line of their own."""
        number = next((one for one in self.page.once(_lines_of_tags) if first < one < last), None)
        if number is None:
            return no_nodes()
        snapshot, line = self.page.snapshot, self.page.paragraphs[number].nodes
        box = snapshot.common_ancestor(line[0], line[-1])
        # Each tag may be an item of a list.
        box = next((one for one in islice(snapshot.ancestors(box), 2) if snapshot.tags[one] == "ul"), box)
        return np.intersect1d(snapshot.subtree(box), self.page.text_nodes)

    def may_hold_keywords(self, texts: Nodes) -> bool:
        """A list passes only with a label, or with links that look like tags."""
        if not (self.settings[LINK_CHECK] and self.settings[WIDER_MARKS]):
            return True
        page, judged = self.page, self.page.once(_texts_judged)
        for text in texts.tolist():
            if text not in judged:
                link = link_around(page, text)
                judged[text] = bool(LABEL.match(page.flow.pieces[text])) or (link is not None and self.is_tag(link))
            if judged[text]:
                return True
        return False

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
        return self.is_tag(item.link)

    def is_tag(self, link: int) -> bool:
        judged = self.page.once(_links_judged)
        if link not in judged:
            judged[link] = self.looks_like_tag(link)
        return judged[link]

    def looks_like_tag(self, link: int) -> bool:
        page, attributes = self.page, self.page.snapshot.attributes[link] or {}
        address = attributes.get("href", "")
        if not _TOPIC_ADDRESS.search(address):
            values = [value for name, value in attributes.items() if name not in ("href", "title", "aria-label")]
            words = [*values, page.names[link], *_names_around(page, page.snapshot.parents[link])]
            if not (_has_mark(" ".join(words)) or _has_mark(_SLUG.sub("/", address))):
                return False
        return not _SHARING_ADDRESS.search(address)

    def judge_length(self, found: ItemList) -> tuple[bool, Reason]:
        passes, reason = super().judge_length(found)
        if passes or not self.settings[SHORT_LISTS]:
            return passes, reason
        is_rel_tag = all(self.attribute(item, "rel").split() == ["tag"] for item in found.items)
        is_topics = all(_TOPIC_ADDRESS.search(self.attribute(item, "href")) for item in found.items)
        if is_rel_tag or is_topics or found.label is not None:
            sentence = f"the page marks this as tags, so a list of only {found.size} will do."
            return True, (sentence, Test.switched_on(SHORT_LISTS))
        return False, reason

    def long_paragraphs(self) -> Nodes:
        """Return their places in `page.paragraphs`. Where the body has no long paragraph, its first one stands in."""
        in_body = np.zeros(len(self.page.sizes), dtype=bool)
        in_body[self.body] = True
        own = np.flatnonzero(in_body[self.page.paragraph_starts])
        long = np.extract(self.page.once(_are_long)[own], own)
        return long if len(long) else own[:1]


def _has_mark(words: str) -> bool:
    words = words.lower()
    return ("tag" in words or "key" in words) and _MARK.search(words) is not None


def _names_around(page: Page, parent: int) -> Iterator[str]:
    """Give the names of the three smallest elements around a link, unless they are too large for a list."""
    snapshot = page.snapshot
    for _ in range(3):
        if parent < 0 or snapshot.ends[parent] - parent >= 150:
            return
        names = page.names[parent]
        yield class_names.SUBJECT.sub("", names) if "tag-" in names else names
        parent = snapshot.parents[parent]


def _are_long(page: Page) -> NDArray[np.bool_]:
    pieces = page.flow.pieces
    return np.array([one.prose >= _SENTENCE and not LABEL.match(pieces[one.nodes[0]]) for one in page.paragraphs], bool)


def _lines_of_tags(page: Page) -> list[int]:
    snapshot, flow = page.snapshot, page.flow
    tags = {link for link in snapshot.with_attribute("rel") if "tag" in snapshot.attribute(link, "rel").split()}
    lines = enumerate(page.paragraphs) if tags else ()
    return [number for number, one in lines if not one.prose and tags.issuperset(flow.links[at] for at in one.nodes)]


def _side_columns(page: Page) -> list[slice]:
    named = page.named(class_names.SIDE_COLUMN)
    return [slice(node, page.snapshot.ends[node]) for node in named]


def _texts_judged(_page: Page) -> dict[int, bool]:
    """This has whether each text is a label or in a link that looks like a tag, as far as a search has asked."""
    return {}


def _links_judged(_page: Page) -> dict[int, bool]:
    """This has whether each link looks like a tag, as far as a search has asked."""
    return {}
