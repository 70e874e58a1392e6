"""What the classifier reads of a page: words from its markup, address and text, and measures of its structure.

None of it needs a browser, a setting or a method's result.
"""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes
from blocklens.core.page import class_names
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.posts.series import find_series
from blocklens.core.signals.posts.thread import sign_of_thread

_NAME = re.compile("[a-z]{2,}")
_WORD = re.compile(r"[^\W\d_]+")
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
    frame_names = set(filter(class_names.SITE_FRAME.search, set(page.names)))
    named = [node for node, names in enumerate(page.names) if names in frame_names]
    headline = next(iter(snapshot.with_tag("h1")), -1)
    is_own = np.ones(len(snapshot), dtype=bool)
    for node in (*snapshot.with_tag(*_FRAME_TAGS), *named):
        # A tag that was never closed can hold the whole page.
        if is_own[node] and not (node < headline < ends[node] and ends[node] - node > len(snapshot) / 2):
            is_own[node : ends[node]] = False
    return is_own


def own_sentences(page: Page) -> list[Paragraph]:
    """Return the paragraphs among `own_nodes` that have a sentence or more outside links."""
    is_own = page.once(own_nodes)
    return [one for one in page.paragraphs if one.prose >= _SENTENCE_BYTES and is_own[one.nodes[0]]]


def read_clues(page: Page) -> Clues:
    is_own = page.once(own_nodes)
    texts = np.flatnonzero(is_own & (page.sizes > 0))
    headlines = [node for node in page.snapshot.with_tag("h1") if is_own[node]]
    if headlines and page.prose[texts[texts > headlines[0]]].sum() > page.prose[texts].sum() / 3:
        texts = texts[texts > headlines[0]]
    labels = "\n".join(
        map(page.flow.pieces.__getitem__, texts[page.sizes[texts] <= _LABEL_BYTES][:_MOST_TEXTS].tolist())
    )
    measures = _text_measures(page, texts, labels) | _tag_measures(page, is_own) | _item_measures(page, is_own)
    return Clues(_words(page, is_own, texts, labels), measures | _post_measures(page))


def _words(page: Page, is_own: NDArray[np.bool_], texts: Nodes, labels: str) -> dict[str, set[str]]:
    snapshot, head, pieces = page.snapshot, page.snapshot.head, page.flow.pieces
    names = Counter(map(page.names.__getitem__, np.flatnonzero(is_own).tolist()))
    around = [node for one in snapshot.with_tag("h1")[:2] for node in (one, *snapshot.ancestors(one))]
    headings = [node for one in snapshot.with_tag("h1", "h2")[:12] for node in range(one, snapshot.ends[one])]
    opening = texts[page.prose[texts] > _LABEL_BYTES][:12].tolist()
    return {
        "names": set(_NAME.findall(" ".join(names))),
        "repeated": set(_NAME.findall(" ".join(one for one, count in names.items() if count > 3))),
        "around": set(_NAME.findall(" ".join(page.names[node] for node in (*snapshot.with_tag("body"), *around)))),
        "declared": {
            *_NAME.findall(page.linked_data.types),
            *(f"og:{one.lower()}" for one in head.declared("og:type")),
        },
        "meta": {name for name, _ in head.meta},
        "address": _address_words(page.address.lower()),
        "title": set(_WORD.findall(head.title.lower())),
        "headings": set(_WORD.findall(" ".join(map(pieces.__getitem__, headings)).lower())),
        "labels": set(_WORD.findall(labels.lower())),
        "text": set(_WORD.findall(" ".join(pieces[node][:150] for node in opening).lower())),
    }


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


def _text_measures(page: Page, texts: Nodes, labels: str) -> dict[str, float]:
    flow, parents = page.flow, page.snapshot.parents
    numbers = np.array([flow.paragraphs[node] for node in texts.tolist()], dtype=np.intp)
    starts = np.flatnonzero(np.diff(numbers, prepend=-1))
    sizes, prose = (np.add.reduceat(values[texts], starts) for values in (page.sizes, page.prose))
    total, is_long = sizes.sum() + 1, prose >= _SENTENCE_BYTES
    holders = [parents[flow.containers[node]] + 1 for node in texts[starts[is_long]].tolist()]
    by_holder = np.bincount(holders, prose[is_long], 1)
    lines = labels.split("\n")
    return {
        "text": total,
        "prose": prose.sum(),
        "link_share": 1 - prose.sum() / total,
        "lines": len(starts),
        "line_length": total / (len(starts) + 1),
        "sentences": is_long.sum(),
        "paragraphs": (prose >= _PARAGRAPH_BYTES).sum(),
        "paragraph_share": prose[prose >= _PARAGRAPH_BYTES].sum() / total,
        "early_prose": prose[:15].sum(),
        "longest_text": by_holder.max(),
        "longest_text_share": by_holder.max() / total,
        "separate_texts": np.count_nonzero(by_holder),
        "long_links": ((prose == 0) & (sizes > _LABEL_BYTES)).sum(),
        "prices": len(_PRICE.findall(labels)),
        "early_prices": len(_PRICE.findall("\n".join(lines[:12]))),
        "dates": len(_DATE.findall(labels)),
        "early_dates": len(_DATE.findall("\n".join(lines[:8]))),
        "repeated_labels": 1 - len(set(lines)) / len(lines),
        "title_length": len(page.snapshot.head.title.encode(errors="replace")),
    }


def _tag_measures(page: Page, is_own: NDArray[np.bool_]) -> dict[str, float]:
    snapshot = page.snapshot
    counts = {tag: float(is_own[snapshot.with_tag(tag)].sum()) for tag in _COUNTED_TAGS}
    headings = [node for node in snapshot.with_tag(*HEADINGS) if is_own[node]]
    linked = sum(page.flow.links[snapshot.ends[node] - 1] >= 0 for node in headings)
    headline = [page.sizes[node : snapshot.ends[node]].sum() for node in snapshot.with_tag("h1")[:2]]
    return counts | {
        "linked_headings": linked,
        "linked_heading_share": linked / (len(headings) + 1),
        "linked_pictures": sum(page.flow.links[node] >= 0 for node in snapshot.with_tag("img") if is_own[node]),
        "headline_length": max(headline, default=0),
    }


def _item_measures(page: Page, is_own: NDArray[np.bool_]) -> dict[str, float]:
    """Items are siblings of one tag with several lines each, such as cards or posts. The largest series is measured."""
    snapshot = page.snapshot
    ends, parents = np.array(snapshot.ends), np.array(snapshot.parents)
    sizes, prose = (np.concatenate([[0], np.cumsum(values * is_own)]) for values in (page.sizes, page.prose))
    texts = np.concatenate([[0], np.cumsum(page.sizes > 0)])
    nodes = np.flatnonzero(is_own & (texts[ends] - texts[:-1] > 1))
    series: dict[tuple[int, str, str], list[int]] = {}
    for node, parent in zip(nodes.tolist(), parents[nodes].tolist(), strict=True):
        if snapshot.tags[node] != "p":
            series.setdefault((parent, snapshot.tags[node], page.names[node][:6]), []).append(node)

    def size_without_largest(items: list[int]) -> int:
        own = sizes[ends[items]] - sizes[items]
        return int(own.sum() - own.max())

    items = np.array(
        max((one for one in series.values() if len(one) > 2), key=size_without_largest, default=[]), dtype=np.intp
    )
    size = (sizes[ends[items]] - sizes[items]).sum()
    pictures = np.array(snapshot.with_tag("img"), dtype=np.intp)
    has_picture = np.searchsorted(pictures, ends[items]) > np.searchsorted(pictures, items)
    return {
        "items": len(items),
        "item_share": size / (sizes[-1] + 1),
        "item_length": size / (len(items) + 1),
        "item_link_share": (size - (prose[ends[items]] - prose[items]).sum()) / (size + 1),
        "pictured_items": has_picture.sum(),
        "prose_before_items": prose[items[0]] if len(items) else prose[-1],
    }


def _post_measures(page: Page) -> dict[str, float]:
    series = page.once(find_series)
    posts = len(series.items) if series and series.signedness >= 0.5 else 0
    is_thread = bool(series and posts and sign_of_thread(page, series))
    return {"posts": posts * is_thread, "comments": posts * (not is_thread)}
