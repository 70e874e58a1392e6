"""What a paragraph's words, and the names of the elements around it, have meant on other sites.

Words are known only by their hashes, so a model holds no page's text.
"""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.outline import Column, Columns, Outline, last_marked, ratio, shifted
from blocklens.core.page.page import Page

BUCKETS = 1 << 20
Table = NDArray[np.float32]
"""For each hash: how much more often than usual it is body, and how much more than the other methods say."""
_NAME = re.compile("[a-z]{2,}")
# Any two Chinese or Japanese characters count as a word.
_WORD = re.compile("(?=([\u3040-\u9fff]{2}))|([^\\W\\d\u3040-\u9fff]+|[©@])")
_SHORT = 60


@dataclass(frozen=True, eq=False)
class Words:
    """This has two lists of pairs: a hash, and the paragraph or the element that it stands in."""

    text: Nodes
    paragraphs: Nodes
    names: Nodes
    elements: Nodes
    is_heading: Column
    title: int


@lru_cache(maxsize=1 << 15)
def _hash(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace")) % BUCKETS


@lru_cache(maxsize=8192)
def name_hashes(names: str) -> dict[int, str]:
    return {_hash(f".{word}"): word for word in _NAME.findall(names)[:12]}


def text_hashes(text: str) -> dict[int, str]:
    """A word means one thing in a label and another in a sentence. Of a sentence, the two ends tell most."""
    mark, part = ("_", text) if len(text) <= _SHORT else ("", f"{text[:110]} {text[110:][-50:]}")
    words = {pair or word for pair, word in _WORD.findall(part.lower())}
    return {_hash(mark + word): word for word in sorted(words)}


def names_of(page: Page, node: int) -> str:
    return f"{page.names[node]} {page.snapshot.attribute(node, 'itemprop').lower()}"


def read_words(page: Page, texts: list[str], is_heading: Column, title: int) -> Words:
    snapshot = page.snapshot
    named = [node for node, one in enumerate(snapshot.attributes) if one and snapshot.ends[node] > node + 1]
    named = [node for node in named if snapshot.tags[node] not in ("html", "body")]
    lists = [text_hashes(text) for text in texts], [name_hashes(names_of(page, node)) for node in named]
    text, names = (np.fromiter(chain.from_iterable(hashes), np.intp) for hashes in lists)
    paragraphs = np.repeat(np.arange(len(texts)), [len(one) for one in lists[0]])
    elements = np.repeat(np.array(named, dtype=np.intp), [len(one) for one in lists[1]])
    return Words(text, paragraphs, names, elements, is_heading, title)


def shared_with(summary: str, words: Words) -> Column:
    """Returns the share of each paragraph's words that the summary has too. The commonest count least."""
    own = [_hash(mark + (pair or word)) for pair, word in _WORD.findall(summary[:600].lower()) for mark in ("", "_")]
    _, which, counts = np.unique(words.text, return_inverse=True, return_counts=True)
    weights, count = 1 / np.sqrt(counts[which]), len(words.is_heading)
    shared = np.bincount(words.paragraphs, weights * np.isin(words.text, own), count)
    return ratio(shared, np.bincount(words.paragraphs, weights, count))


def columns(table: Table, words: Words, outline: Outline) -> Columns:
    found: Columns = {}
    count, nodes = len(outline.firsts), np.arange(len(outline.ends))
    heading = last_marked(words.is_heading)
    # The frame around the whole page has many names, which say nothing of any one paragraph.
    is_part = outline.sum_of_paragraphs(outline.sizes, nodes) < 0.7 * outline.sizes.sum()
    is_aside = is_part & ~((nodes <= words.title) & (words.title < outline.ends))
    for i, kind in enumerate(("usual", "surprise")):
        mean, low, high = _summary(table[words.text, i], words.paragraphs, count)
        found |= {f"words_{kind}": mean, f"words_{kind}_low": low, f"words_{kind}_high": high}
        found[f"heading_{kind}"] = np.where(heading >= 0, mean[heading], np.nan)
        found[f"neighbours_{kind}_before"] = shifted(mean, -1)
        found[f"neighbours_{kind}_after"] = shifted(mean, 1)
        mean, low, high = _summary(table[words.names, i], words.elements, len(nodes))
        nearest = outline.from_ancestors(np.where(mean != 0, nodes, 0), np.maximum)[outline.firsts]
        second = outline.from_ancestors(np.where(mean != 0, nodes, 0), np.maximum)[outline.parents[nearest]]
        found |= {
            f"names_{kind}_nearest": mean[nearest],
            f"names_{kind}_second": mean[second],
            f"names_{kind}_sum": outline.from_ancestors(mean * is_part, np.add)[outline.firsts],
            f"names_{kind}_low": outline.from_ancestors(low * is_aside, np.minimum)[outline.firsts],
            f"names_{kind}_high": outline.from_ancestors(high * is_part, np.maximum)[outline.firsts],
        }
    return found


def _summary(values: Column, owners: Nodes, count: int) -> tuple[Column, Column, Column]:
    """Returns the mean, the lowest and the highest of each owner's known values."""
    values = values.astype(np.float64)
    low, high = np.zeros(count), np.zeros(count)
    np.minimum.at(low, owners, values)
    np.maximum.at(high, owners, values)
    return ratio(np.bincount(owners, values, count), np.bincount(owners, values != 0, count)), low, high
