"""Step 6 of `regions`: a list of like items between the title and the body, or right below the body."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Span, Test, Trace, Verdict
from blocklens.core.base.wording import quoted
from blocklens.core.methods.method import Context, Finding
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Box
from blocklens.core.signals.declared_keywords import declared_lists

SECTION = Section("keywords", "Keywords")
MIN_ITEMS = SECTION.count("min_items", 3, 1, 10, "The fewest items that make a list.")
GAP_TOLERANCE = SECTION.count("gap_tolerance", 6, 0, 100, "How far the gaps in a list may differ.", "px")
LINK_CHECK = SECTION.switch(
    "link_check", True, "Each link must have “tag”, “key” or a topic's address, or the list a label such as “Tags:”."
)
SHORT_LISTS = SECTION.switch("short_lists", True, "A shorter list will do where a label or rel=tag marks it.")
REACH_BELOW = SECTION.count("reach_below", 800, 0, 3000, "How far below the body the search goes.", "px")
REACH_ABOVE = SECTION.count("reach_above", 120, 0, 600, "How far above the title the search goes, last of all.", "px")

_MARK = re.compile(
    r"(?<![a-z])(?:post|article|entry)?(?:tag(?:s|ged|list|link|name|id|item)?|key(?:s|words?)?)(?![a-z])"
)
_LABEL = re.compile(
    r"\W*(?:(?:\w+ ){0,4}(?:tags?|tagged(?: with| as| in)?|key ?words?|topics|labels|filed under|schlagw\w+"
    r"|themen(?: \w+ \w+)?|more (?:on|about)|mehr (?:lesen )?über|in this (?:article|story)|sujets|argomenti|tagi"
    r"|mots[- ]cl[ée]f?s|etiquetas|temas|теги|метки)"
    r"|.{0,4}(?:标签|標籤|关键词|關鍵詞|关键字|關鍵字|タグ|キーワード|태그|키워드))"
    r"\s*(?:[:：]|$)",
    re.IGNORECASE,
)
_TOPIC_ADDRESS = re.compile("/(?:tags?|topics?|thema|themen|temas?|sujets?|etiquetas?|etiket|argomenti)/.")
# WordPress gives a post a class such as `tag-city-life` for each of its tags.
_SUBJECT_CLASS = re.compile(r"(?<![^ ])tag-[^ ]*-[^ ]*")
_DELIMITERS = re.compile(r"\s*[,，、;；|#]\s*")
_EDGES = " \t#＃,，、;；|·•"
_LONGEST_ITEM = 60
# A paragraph this long is surely the body's own, so the search for keywords starts beyond it.
_SENTENCE = 100


@dataclass(frozen=True)
class _Item:
    nodes: list[int]
    text: str
    link: int


@dataclass(frozen=True)
class _List:
    items: list[_Item]
    label: list[int]

    @property
    def span(self) -> Span:
        return Span("list", np.unique([node for item in self.items for node in item.nodes]))


def find_keywords(context: Context, body: Finding, settings: Values) -> Finding:
    trace = Trace("keywords")
    page = context.page
    for where, texts in _zones(context, body, settings):
        trace.add("search", Verdict.OPENED, Span(where, np.array(texts)), f"the search covers what lies {where}.")
        for found in _lists(page, texts, settings[GAP_TOLERANCE]):
            passes, sentence, test = _judge(page, found, settings)
            if passes:
                trace.add("result", Verdict.TAKEN, found.span, sentence, test)
                words = list(dict.fromkeys(item.text for item in found.items))
                return Finding(found.span.nodes, trace.steps, words, figure=found.label, origins=[_origin(page, found)])
            trace.add("list", Verdict.REFUSED, found.span, sentence, test)
    trace.add("result", Verdict.REFUSED, None, "no list near the title or below the body passes.")
    return Finding(steps=trace.steps)


def out_of_reach(page: Page, body: Nodes, node: int, settings: Values) -> tuple[str, Test | None]:
    """Why the search did not look at a node."""
    body = body[page.flow.lengths[body] > 0]
    below = page.snapshot.boxes[node, 3] - page.box_around(body)[3] if len(body) else 0
    reach = settings[REACH_BELOW]
    if below > reach:
        sentence = f"it lies {below:.0f} px below the body, and the search goes {reach} px."
        return sentence, Test(REACH_BELOW, below, reach)
    return "the search looks only around the title and right below the body.", None


def declared_keywords(page: Page) -> Finding:
    """For a page that was not rendered."""
    trace = Trace("keywords")
    for origin, words in declared_lists(page).items():
        trace.add("result", Verdict.NOTED, None, f"they are those in {origin}.")
        return Finding(steps=trace.steps, texts=words, origins=[origin])
    trace.add("result", Verdict.REFUSED, None, "the page declares none.")
    return Finding(steps=trace.steps)


def _zones(context: Context, body: Finding, settings: Values) -> Iterator[tuple[str, list[int]]]:
    page, title = context.page, context.title.nodes
    inside = np.zeros(len(page.snapshot), dtype=bool)
    inside[body.nodes] = True
    own = [one for one in page.paragraphs if inside[one.nodes[0]]]
    own = [one for one in own if one.prose >= _SENTENCE and not _LABEL.match(page.flow.pieces[one.nodes[0]])] or own[:1]
    if not own:
        return
    column = page.box_around([node for one in own for node in one.nodes])
    last = max(column[3], page.box_around(body.nodes[page.flow.lengths[body.nodes] > 0])[3])
    heading = page.box_around(title) if len(title) else (column[0], column[1] - 200, column[2], column[1])
    # Short lines leave the column narrower than it is, and keywords are often set flush right in it.
    frame = page.snapshot.boxes[own[0].container].tolist()
    left, right = min(column[0], heading[0], frame[0]), max(column[2], heading[2], frame[2])
    zones: dict[str, Box] = {
        "between the title and the body": (left, heading[1], right, column[1]),
        "below the body": (left, column[3], right, last + settings[REACH_BELOW]),
        "above the title": (left, heading[1] - settings[REACH_ABOVE], right, heading[1]),
    }
    texts = np.setdiff1d(page.flow.texts, title)
    boxes = page.snapshot.boxes[texts]
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    for where, (left, top, right, bottom) in zones.items():
        found = texts[(middles >= top) & (middles < bottom) & (boxes[:, 2] > left) & (boxes[:, 0] < right)]
        if len(found):
            yield where, found.tolist()


def _lists(page: Page, texts: list[int], tolerance: float) -> Iterator[_List]:
    """Runs of like links with only punctuation between them, and plain words after a label."""
    flow = page.flow
    run: list[_Item] = []
    label: list[int] = []
    done = -1
    for node in texts:
        piece, link = flow.pieces[node], _anchor_of(page, node)
        if node <= done or not any(map(str.isalnum, piece)):
            continue
        item = None
        if link >= 0:
            nodes = [inner for inner in range(link, page.snapshot.ends[link]) if flow.pieces[inner]]
            item, done = _Item(nodes, flow.line(nodes).strip(_EDGES), link), nodes[-1]
        if run and not (item and _continues(page, run, item, tolerance)):
            yield _List(run, label)
            run, label = [], []
        if item and len(item.text) <= _LONGEST_ITEM and (run or not _LABEL.fullmatch(piece)):
            run.append(item)
        elif match := _LABEL.match(piece):
            label = [node]
            if words := _plain_words(page, node, match.end()):
                yield _List(words, label)
                label = []
        else:
            label = []
    if run:
        yield _List(run, label)


def _anchor_of(page: Page, node: int) -> int:
    """The `a` around a text, or -1. Tags that a script handles have no address."""
    snapshot = page.snapshot
    if page.flow.links[node] >= 0:
        return page.flow.links[node]
    return snapshot.parents[node] if snapshot.tags[snapshot.parents[node]] == "a" else -1


def _plain_words(page: Page, label: int, start: int) -> list[_Item]:
    """The rest of a label's line, where it has no links."""
    flow, nodes = page.flow, [label]
    for node in flow.texts[flow.texts.index(label) + 1 :]:
        if flow.paragraphs[node] != flow.paragraphs[label]:
            break
        if _anchor_of(page, node) >= 0:
            return []
        nodes.append(node)
    apart = nodes[1:] if start >= len(flow.pieces[label]) else nodes
    line = flow.text(nodes)[start:].strip(" :：.。")
    if _DELIMITERS.search(line):
        words = _DELIMITERS.split(line)
    else:
        words = (
            [flow.pieces[node] for node in apart] if len(apart) > 1 else line.split() if not line.isascii() else [line]
        )
    words = [word.strip(_EDGES + ":：") for word in words]
    if any(len(word) > _LONGEST_ITEM for word in words):
        return []
    return [_Item(apart, word, -1) for word in words if word]


def _continues(page: Page, run: list[_Item], item: _Item, tolerance: float) -> bool:
    """Whether the item has the run's font, background, place in the markup and gap."""
    snapshot, last = page.snapshot, run[-1]
    one, other = snapshot.style_of[last.nodes[-1]], snapshot.style_of[item.nodes[-1]]
    if (one.font_size, one.font_weight, one.font_family) != (other.font_size, other.font_weight, other.font_family):
        return False
    # Tags are often given a colour each, so links that say they are tags need not share a background.
    if one.background != other.background and not (_is_marked(page, last) and _is_marked(page, item)):
        return False
    if (
        len(item.text) > _LONGEST_ITEM
        or _depth(page, last, item) > 3
        or _is_marked(page, last) != _is_marked(page, item)
    ):
        return False
    gaps = [_gap(page, *pair) for pair in pairwise([*run[-6:], item])]
    known = [gap for gap in gaps if gap is not None]
    return not known or max(known) - min(known) <= tolerance


def _depth(page: Page, one: _Item, other: _Item) -> int:
    """How many elements up from the second link the two have an ancestor in common."""
    snapshot = page.snapshot
    return next(i for i, node in enumerate(snapshot.ancestors(other.link), 1) if snapshot.holds(node, one.link))


def _gap(page: Page, one: _Item, other: _Item) -> float | None:
    """None where the line wraps between the two, or in one of them."""
    first, second = page.snapshot.boxes[[one.link, other.link]].tolist()
    if abs(first[1] - second[1]) > 2 or abs(first[3] - second[3]) > 2:
        return None
    return float(max(second[0] - first[2], first[0] - second[2]))


def _is_marked(page: Page, item: _Item) -> bool:
    """Whether the link, or the list that it stands in, has "tag" or "key" in an attribute."""
    if item.link < 0:
        return False
    attributes = page.snapshot.attributes[item.link] or {}
    address = attributes.get("href", "")
    # A sharing link carries the page's own address, and its tags, in its query.
    if re.search(r"[?&=]https?(:|%3A)|^(mailto|javascript):", address, re.IGNORECASE):
        return False
    values = " ".join(value for name, value in attributes.items() if name not in ("href", "title", "aria-label"))
    folder = re.sub(r"/[^/?#]*-[^/?#]*-[^/?#]*", "/", address)
    parents = [node for node, _ in zip(page.snapshot.ancestors(item.link), range(3), strict=False)]
    around = " ".join(page.names[node] for node in parents if page.snapshot.ends[node] - node < 150)
    around = _SUBJECT_CLASS.sub("", around)
    return bool(
        _TOPIC_ADDRESS.search(address) or _MARK.search(f"{folder} {values} {page.names[item.link]} {around}".lower())
    )


def _origin(page: Page, found: _List) -> str:
    is_rel = all(item.link >= 0 and "tag" in page.snapshot.attribute(item.link, "rel").split() for item in found.items)
    return "rel=tag links" if is_rel else "list on the page"


def _judge(page: Page, found: _List, settings: Values) -> tuple[bool, str, Test | None]:
    count, needed = len(found.items), settings[MIN_ITEMS]
    rel = all(item.link >= 0 and page.snapshot.attribute(item.link, "rel").split() == ["tag"] for item in found.items)
    unmarked = next((item for item in found.items if not _is_marked(page, item)), None)
    if settings[LINK_CHECK] and unmarked and not found.label:
        sentence = (
            f"the link {quoted(unmarked.text)} has no “tag” or “key” in its attributes, and no label precedes it."
        )
        return False, sentence, Test(LINK_CHECK, True, True)
    items = f"{count} like item{'s' * (count != 1)}"
    if count >= needed:
        return True, f"it is a list of {items}, and {needed} are needed.", Test(MIN_ITEMS, count, needed)
    addressed = all(_TOPIC_ADDRESS.search(page.snapshot.attribute(item.link, "href")) for item in found.items)
    if settings[SHORT_LISTS] and (rel or found.label or addressed):
        return True, f"it has only {items}, but is plainly marked as tags.", Test(SHORT_LISTS, True, True)
    return False, f"it has {items}, and {needed} are needed.", Test(MIN_ITEMS, count, needed)
