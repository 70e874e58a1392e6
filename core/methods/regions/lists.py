"""Reading lists off the page: runs of like links, and plain words after a label such as "Tags:"."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from blocklens.core.base.trace import Span
from blocklens.core.base.wording import counted
from blocklens.core.page.page import Page

LABEL = re.compile(
    r"\W*(?:(?:\w+ ){0,4}(?:tags?|tagged(?: with| as| in)?|key ?words?|topics|labels|filed under|schlagw\w+"
    r"|themen(?: \w+ \w+)?|more (?:on|about)|mehr (?:lesen )?über|in this (?:article|story)|sujets|argomenti|tagi"
    r"|mots[- ]cl[ée]f?s|etiquetas|temas|теги|метки)"
    r"|.{0,4}(?:标签|標籤|关键词|關鍵詞|关键字|關鍵字|タグ|キーワード|태그|키워드))"
    r"\s*(?:[:：]|$)",
    re.IGNORECASE,
)
_DELIMITERS = re.compile(r"\s*[,，、;；|#]\s*")
_EDGES = " \t#＃,，、;；|·•"
_LONGEST_ITEM = 60
# Two links are in one list only where an element at most so many levels up holds both.
_DEEPEST = 3


@dataclass(frozen=True)
class Item:
    nodes: list[int]
    text: str
    link: int | None


@dataclass(frozen=True)
class ItemList:
    items: list[Item]
    label: int | None

    @property
    def size(self) -> str:
        return counted(len(self.items), "word" if self.items[0].link is None else "link")

    @property
    def span(self) -> Span:
        return Span("list", np.array(sorted({node for item in self.items for node in item.nodes})))


def find_lists(
    page: Page, texts: list[int], tolerance: float, are_alike: Callable[[Item, Item], bool]
) -> Iterator[ItemList]:
    """The links of a run are alike, at equal gaps, and have only punctuation between them."""
    run: list[Item] = []
    label: int | None = None
    last_read = -1
    for node in texts:
        piece = page.flow.pieces[node]
        if node <= last_read or not any(map(str.isalnum, piece)):
            continue
        item = _link_item(page, node)
        if item:
            last_read = item.nodes[-1]
        if run and not (item and _continues(page, run, item, tolerance) and are_alike(run[-1], item)):
            yield ItemList(run, label)
            run, label = [], None
        if item and len(item.text) <= _LONGEST_ITEM and (run or not LABEL.fullmatch(piece)):
            run.append(item)
        elif match := LABEL.match(piece):
            label = node
            if words := _plain_words(page, node, match.end()):
                yield ItemList(words, label)
                label = None
        else:
            label = None
    if run:
        yield ItemList(run, label)


def link_around(page: Page, text: int) -> int | None:
    """Tags that a script handles are an `a` with no address."""
    if page.flow.links[text] >= 0:
        return page.flow.links[text]
    parent = page.snapshot.parents[text]
    return parent if page.snapshot.tags[parent] == "a" else None


def _link_item(page: Page, text: int) -> Item | None:
    link = link_around(page, text)
    if link is None:
        return None
    nodes = [node for node in range(link, page.snapshot.ends[link]) if page.flow.pieces[node]]
    return Item(nodes, page.flow.line(nodes).strip(_EDGES), link)


def _plain_words(page: Page, label: int, start: int) -> list[Item]:
    """Returns the words in the rest of a label's line, where that has no links."""
    flow = page.flow
    nodes = [node for node in page.paragraphs[flow.paragraphs[label] - 1].nodes if node >= label]
    if any(link_around(page, node) is not None for node in nodes[1:]):
        return []
    with_words = nodes[1:] if start >= len(flow.pieces[label]) else nodes
    line = flow.text(nodes)[start:].strip(" :：.。")
    if _DELIMITERS.search(line):
        words = _DELIMITERS.split(line)
    elif len(with_words) > 1:
        words = [flow.pieces[node] for node in with_words]
    else:
        # A Chinese term has no spaces in it, so a space separates two items.
        words = [line] if line.isascii() else line.split()
    words = [word.strip(_EDGES + ":：") for word in words]
    if any(len(word) > _LONGEST_ITEM for word in words):
        return []
    return [Item(with_words, word, None) for word in words if word]


def _continues(page: Page, run: list[Item], item: Item, tolerance: float) -> bool:
    snapshot = page.snapshot
    links = [one.link for one in (*run[-6:], item) if one.link is not None]
    near_ancestors = list(islice(snapshot.ancestors(links[-1]), _DEEPEST))
    if len(item.text) > _LONGEST_ITEM or not snapshot.holds(near_ancestors[-1], links[-2]):
        return False
    if tolerance == math.inf:
        return True
    gaps = [gap for one, other in pairwise(links) if (gap := _gap(page, one, other)) is not None]
    return not gaps or max(gaps) - min(gaps) <= tolerance


def _gap(page: Page, one: int, other: int) -> float | None:
    """There is no gap to measure with no browser, or where the line wraps between the two links or in one of them."""
    if not page.snapshot.rendered:
        return None
    first, second = page.snapshot.boxes[[one, other]].tolist()
    if abs(first[1] - second[1]) > 2 or abs(first[3] - second[3]) > 2:
        return None
    return float(max(second[0] - first[2], first[0] - second[2]))
