"""What a paragraph's words, and the names of the elements around it, have meant on other sites.

Words are known only by their hashes, so a model holds no page's text.
"""

import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.outline import (
    Column,
    Columns,
    Outline,
    by_group,
    last_marked,
    numbered,
    ratio,
    shifted,
)
from blocklens.core.page.page import Page

BUCKETS = 1 << 20
Table = NDArray[np.float32]
"""For each hash: how much more often than usual it is body, and how much more than the running text suggests."""
_NAME = re.compile("[a-z]{2,}")
_WORD = re.compile(r"[^\W\d]+|[©@]")
# Any two Chinese or Japanese characters count as a word.
_WIDE = re.compile("[\u3040-\u9fff]")
_WORD_OR_PAIR = re.compile("(?=([\u3040-\u9fff]{2}))|([^\\W\\d\u3040-\u9fff]+|[©@])")
_SHORT, _LABEL = 60, 40


@dataclass(frozen=True, eq=False)
class Words:
    """This has two lists of pairs: a hash, and the paragraph or the element that it stands in."""

    text: Nodes
    paragraphs: Nodes
    names: Nodes
    elements: Nodes
    is_heading: Column
    title: int
    first_uses: Nodes
    """For each hash in `text`, this is the position there of the first that is equal."""


def _hashes(words: Iterable[str], mark: str) -> list[int]:
    """Each is the checksum of the mark and then the word, which still has to be brought under BUCKETS."""
    return list(map(zlib.crc32, " ".join(words).encode(errors="replace").split(), repeat(zlib.crc32(mark.encode()))))


def _words_in(text: str) -> list[str]:
    if _WIDE.search(text):
        return [pair or word for pair, word in _WORD_OR_PAIR.findall(text.lower())]
    return _WORD.findall(text.lower())


@lru_cache(maxsize=8192)
def name_hash(word: str) -> int:
    return _hashes([word], ".")[0] % BUCKETS


def words_of_names(names: str) -> list[str]:
    return _NAME.findall(names)[:12]


def _text_hashes(text: str) -> list[int]:
    """A word means one thing in a label and another in a sentence. Of a sentence, the two ends tell most."""
    mark, part = ("_", text) if len(text) <= _SHORT else ("", f"{text[:110]} {text[110:][-50:]}")
    return _hashes(dict.fromkeys(_words_in(part)), mark)


def names_of(page: Page, node: int) -> str:
    attributes = page.snapshot.attributes[node]
    if attributes and "itemprop" in attributes:
        return f"{page.names[node]} {attributes['itemprop'].lower()}"
    return page.names[node]


def read_words(page: Page, texts: list[str], outline: Outline, is_heading: Column, title: int) -> Words:
    start, stop = outline.spans
    # The names of an element in which no paragraph starts bear on none.
    bears = stop > start
    bears[outline.firsts] = bears[page.snapshot.with_tag("html", "body")] = False
    named = np.flatnonzero(bears)
    names = [names_of(page, node) for node in named.tolist()]
    by_names = {one: dict.fromkeys(map(name_hash, words_of_names(one))) for one in set(names)}
    text, paragraphs = _in_pairs(list(map(_text_hashes, texts)), np.arange(len(texts)))
    name_hashes, elements = _in_pairs([by_names[one] for one in names], named)
    return Words(text, paragraphs, name_hashes, elements, is_heading, title, numbered(text.tolist()))


def _in_pairs(hashes: Sequence[Collection[int]], owners: Nodes) -> tuple[Nodes, Nodes]:
    """Return all the owners' hashes in a row, and the owner of each."""
    counts = np.fromiter(map(len, hashes), np.intp, len(hashes))
    return np.fromiter(chain.from_iterable(hashes), np.intp, counts.sum()) % BUCKETS, owners.repeat(counts)


def shared_with(summary: str, words: Words) -> Column:
    """Returns the share of each paragraph's words that the summary has too. The commonest count least."""
    own = _words_in(summary[:600])
    is_own = np.isin(words.text, np.array(_hashes(own, "") + _hashes(own, "_"), dtype=np.intp) % BUCKETS, kind="table")
    uses = np.bincount(words.first_uses)[words.first_uses]
    weights, count = 1 / np.sqrt(uses), len(words.is_heading)
    shared = np.bincount(words.paragraphs, weights * is_own, count)
    return ratio(shared, np.bincount(words.paragraphs, weights, count))


def columns(table: Table, words: Words, outline: Outline, groups: dict[str, Nodes]) -> Columns:
    found: Columns = {}
    count, nodes = len(outline.firsts), np.arange(len(outline.ends))
    heading = last_marked(words.is_heading)
    # The frame around the whole page has many names, which say nothing of any one paragraph.
    is_part = outline.sum_of_paragraphs(outline.sizes, nodes) < 0.7 * outline.sizes.sum()
    is_aside = is_part & ~((nodes <= words.title) & (words.title < outline.ends))
    start, stop = outline.spans
    openers, title = np.minimum(start, count - 1), np.searchsorted(outline.firsts, words.title, "right") - 1
    # A heading or a label, such as "Reviews", says what the whole element that it opens is about.
    is_labelled = (stop - start > 2) & (openers > title) & (words.is_heading | (outline.sizes < _LABEL))[openers]
    is_subheading = words.is_heading & (np.arange(count) > title)
    of_text, of_names = (table.take(hashes, axis=0).T for hashes in (words.text, words.names))
    for i, kind in enumerate(("usual", "surprise")):
        mean, low, high = _summary(of_text[i], words.paragraphs, count)
        found |= {f"words_{kind}": mean, f"words_{kind}_low": low, f"words_{kind}_high": high}
        found[f"heading_{kind}"] = np.where(heading >= 0, mean[heading], np.nan)
        found[f"heading_{kind}_opening"] = outline.from_ancestors(mean[openers] * is_labelled, np.minimum)[
            outline.firsts
        ]
        found[f"heading_{kind}_worst_passed"] = np.minimum.accumulate(low * is_subheading)
        found[f"neighbours_{kind}_before"] = shifted(mean, -1)
        found[f"neighbours_{kind}_after"] = shifted(mean, 1)
        found[f"neighbours_{kind}_container"] = outline.mean_of_paragraphs(mean, outline.levels[1])
        for name in ("kind", "section"):
            group = groups[name]
            found[f"neighbours_{kind}_{name}"] = by_group(group, mean * outline.sizes) / by_group(group, outline.sizes)
        mean, low, high = _summary(of_names[i], words.elements, len(nodes))
        named = outline.from_ancestors(np.where(mean != 0, nodes, 0), np.maximum)
        nearest = named[outline.firsts]
        second = named[outline.parents[nearest]]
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
