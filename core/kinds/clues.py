"""What the classifier reads of a page: words from its markup, address and text, and measures of its structure.

None of it needs a browser, a setting or a method's result.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import compress, filterfalse
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes, totals_inside
from blocklens.core.page import class_names
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.posts.series import find_series
from blocklens.core.signals.posts.thread import sign_of_thread

_NAME = re.compile("[a-z]{2,}")
_WORD = re.compile(r"[^\W\d_]+")
_LETTERS = frozenset(ascii_lowercase)
_SPACES_FOR_SIGNS = bytes(code if chr(code) in _LETTERS or code > 127 else ord(" ") for code in range(256))
_NUMBER = re.compile(r"\d+")
_PRICE = re.compile(r"[$€£¥￥₹₽₩] ?\d|\d ?(?:[€₽元円원]|zł|Kč|kr\b|руб|USD|EUR|CHF)")
_DATE = re.compile(r"20[012]\d|\d:\d\d")
_HOST = re.compile(r"^(?:\w+:)?//([^/?#]*)")
_FRAME_TAGS = ("nav", "footer", "aside")
_COUNTED_TAGS = ("h1", "h2", "h3", "h4", "p", "li", "img", "pre", "tr", "time", "button", "input", "select", "article")
_LABEL_BYTES, _SENTENCE_BYTES, _PARAGRAPH_BYTES = 30, 80, 250
_MOST_TEXTS = 250


@dataclass(frozen=True, eq=False)
class Clues:
    words: dict[str, set[str]]
    """The words are listed by where they were found, such as "address"."""
    measures: dict[str, float]


def own_nodes(page: Page) -> NDArray[np.bool_]:
    """Tell for each node whether it is outside the menus, sidebars and footers that a site puts on every page."""
    snapshot, ends = page.snapshot, page.snapshot.ends
    named = page.named(class_names.SITE_FRAME)
    headline = next(iter(snapshot.with_tag("h1")), -1)
    # A tag that was never closed can hold the whole page.
    frames = [
        node
        for node in sorted({*snapshot.with_tag(*_FRAME_TAGS), *named})
        if not (node < headline < ends[node] and ends[node] - node > len(snapshot) / 2)
    ]
    return ~snapshot.mask_inside(frames)


def own_sentences(page: Page) -> list[Paragraph]:
    """Return the paragraphs among `own_nodes` that have a sentence or more outside links."""
    is_own = page.once(own_nodes)
    return [one for one in page.paragraphs if one.prose >= _SENTENCE_BYTES and is_own[one.nodes[0]]]


def read_clues(page: Page) -> Clues:
    is_own = page.once(own_nodes)
    texts, own = page.text_nodes[is_own[page.text_nodes]], is_own.tolist()
    if (headline := next((node for node in page.snapshot.with_tag("h1") if own[node]), None)) is not None:
        below = texts[texts.searchsorted(headline) :]
        texts = below if page.prose[below].sum() > page.prose[texts].sum() / 3 else texts
    pieces = page.flow.pieces
    labels = "\n".join([pieces[node] for node in texts[page.sizes[texts] <= _LABEL_BYTES][:_MOST_TEXTS].tolist()])
    measures = _text_measures(page, texts) | _label_measures(labels.split("\n")) | _tag_measures(page, own)
    return Clues(_words(page, own, texts, labels), measures | _item_measures(page, is_own) | _post_measures(page))


def _words(page: Page, is_own: list[bool], texts: Nodes, labels: str) -> dict[str, set[str]]:
    snapshot, head, pieces = page.snapshot, page.snapshot.head, page.flow.pieces
    names = Counter(compress(page.names, is_own))
    around = [node for one in snapshot.with_tag("h1")[:2] for node in (one, *snapshot.ancestors(one))]
    headings = [piece for one in snapshot.with_tag("h1", "h2")[:12] for piece in pieces[one : snapshot.ends[one]]]
    opening = texts[page.prose[texts] > _LABEL_BYTES][:12].tolist()
    return {
        "names": _words_of_names(" ".join(names)),
        "repeated": _words_of_names(" ".join([one for one, count in names.items() if count > 3])),
        "around": _words_of_names(" ".join([page.names[node] for node in (*snapshot.with_tag("body"), *around)])),
        "declared": {
            *_NAME.findall(page.linked_data.types),
            *(f"og:{one.lower()}" for one in head.declared("og:type")),
        },
        "meta": {name for name, _ in head.meta},
        "address": _address_words(page.address.lower()),
        "title": _words_of_text(head.title),
        "headings": _words_of_text(" ".join(headings)),
        "labels": _words_of_text(labels),
        "text": _words_of_text(" ".join([pieces[node][:150] for node in opening])),
    }


def _words_of_names(names: str) -> set[str]:
    """This is `_NAME.findall`, in a third of the time."""
    return set(names.encode("ascii", "replace").translate(_SPACES_FOR_SIGNS).decode().split()) - _LETTERS


def _words_of_text(text: str) -> set[str]:
    """Most words end at a space or an ASCII sign. The pattern is slow, and is needed only for the others."""
    parts = set(text.lower().encode(errors="replace").translate(_SPACES_FOR_SIGNS).decode().split())
    mixed = list(filterfalse(str.isalpha, parts))
    return parts.difference(mixed).union(_WORD.findall(" ".join(mixed))) if mixed else parts


def _address_words(address: str) -> set[str]:
    if not (host := _HOST.match(address)):
        return set()
    parts = [part for part in address[host.end() :].split("/") if part]
    folders = [f"/{_NUMBER.sub('0', part)}/" for part in parts[:-1]]
    last = _NAME.findall("".join(parts[-1:]))
    return {
        *_NAME.findall(" ".join(parts)),
        *folders,
        host[1].partition(".")[0] + ".",
        f"#{len(parts)}",
        f"#-{min(len(last), 6)}",
    }


def _text_measures(page: Page, texts: Nodes) -> dict[str, float]:
    parents, numbers = page.snapshot.parents, page.paragraph_of(texts)
    sizes, prose = (np.bincount(numbers, values[texts]) for values in (page.sizes, page.prose))
    lines = sizes.nonzero()[0]
    sizes, prose = sizes[lines], prose[lines]
    total, all_prose, is_long = int(sizes.sum()) + 1, int(prose.sum()), prose >= _SENTENCE_BYTES
    sentences = prose[is_long].tolist()
    paragraphs = [size for size in sentences if size >= _PARAGRAPH_BYTES]
    by_holder = defaultdict[int, float](float)
    for line, size in zip(lines[is_long].tolist(), sentences, strict=True):
        by_holder[parents[page.paragraphs[line].container]] += size
    longest = max(by_holder.values(), default=0)
    return {
        "text": total,
        "prose": all_prose,
        "link_share": 1 - all_prose / total,
        "lines": len(lines),
        "line_length": total / (len(lines) + 1),
        "sentences": len(sentences),
        "paragraphs": len(paragraphs),
        "paragraph_share": sum(paragraphs) / total,
        "early_prose": prose[:15].sum(),
        "longest_text": longest,
        "longest_text_share": longest / total,
        "separate_texts": len(by_holder),
        "long_links": int(np.count_nonzero(sizes[prose == 0] > _LABEL_BYTES)),
        "title_length": len(page.snapshot.head.title.encode(errors="replace")),
    }


def _label_measures(labels: list[str]) -> dict[str, float]:
    with_numbers = "\n".join(filter(_NUMBER.search, labels))
    return {
        "prices": len(_PRICE.findall(with_numbers)),
        "early_prices": len(_PRICE.findall("\n".join(labels[:12]))),
        "dates": len(_DATE.findall(with_numbers)),
        "early_dates": len(_DATE.findall("\n".join(labels[:8]))),
        "repeated_labels": 1 - len(set(labels)) / len(labels),
    }


def _tag_measures(page: Page, is_own: list[bool]) -> dict[str, float]:
    snapshot, links = page.snapshot, page.flow.links
    counts = Counter(compress(snapshot.tags, is_own))
    headings = [node for node in snapshot.with_tag(*HEADINGS) if is_own[node]]
    linked = sum([links[snapshot.ends[node] - 1] >= 0 for node in headings])
    headline = [page.sizes[node : snapshot.ends[node]].sum() for node in snapshot.with_tag("h1")[:2]]
    return {tag: counts.get(tag, 0) for tag in _COUNTED_TAGS} | {
        "linked_headings": linked,
        "linked_heading_share": linked / (len(headings) + 1),
        "linked_pictures": sum([links[node] >= 0 for node in snapshot.with_tag("img") if is_own[node]]),
        "headline_length": max(headline, default=0),
    }


def _item_measures(page: Page, is_own: NDArray[np.bool_]) -> dict[str, float]:
    """Items are siblings of one tag with several lines each, such as cards or posts. The largest series is measured."""
    snapshot, names = page.snapshot, page.names
    tags, parents, ends = snapshot.tags, snapshot.parents, snapshot.end_array
    own_sizes, own_prose = page.sizes * is_own, page.prose * is_own
    sizes = totals_inside(own_sizes, ends)
    nodes = (is_own & (totals_inside(page.sizes > 0, ends) > 1)).nonzero()[0]
    # This has the sizes of each series' items, by node.
    series = defaultdict[tuple[int, str, str], dict[int, int]](dict)
    for node, size in zip(nodes.tolist(), sizes[nodes].tolist(), strict=True):
        if tags[node] != "p":
            series[parents[node], tags[node], names[node][:6]][node] = size

    def size_without_largest(items: dict[int, int]) -> int:
        return sum(items.values()) - max(items.values())

    items = max([one for one in series.values() if len(one) > 2], key=size_without_largest, default={})
    size, prose = sum(items.values()), totals_inside(own_prose, ends)[list(items)].sum()
    return {
        "items": len(items),
        "item_share": size / (own_sizes.sum() + 1),
        "item_length": size / (len(items) + 1),
        "item_link_share": (size - prose) / (size + 1),
        "pictured_items": sum(["img" in tags[node : snapshot.ends[node]] for node in items]),
        "prose_before_items": own_prose[: min(items, default=len(snapshot))].sum(),
    }


def _post_measures(page: Page) -> dict[str, float]:
    series = page.once(find_series)
    posts = len(series.items) if series and series.signedness >= 0.5 else 0
    is_thread = bool(series and posts and sign_of_thread(page, series))
    return {"posts": posts * is_thread, "comments": posts * (not is_thread)}
