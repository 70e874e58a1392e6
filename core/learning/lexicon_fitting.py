"""Learning what words and the names of elements mean. Each site has one vote on a word, however often it uses it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from blocklens.core.learning.examples import Example
from blocklens.core.methods.auto import lexicon
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.outline import Column, ratio

# A word must be on this many sites to be kept, and counts for half where it is on _HALF_WEIGHT_SITES of them.
_FEWEST_SITES, _HALF_WEIGHT_SITES = 4, 8


def fit_lexicon(examples: Sequence[Example]) -> lexicon.Table:
    pages = [(one, one.description) for one in examples if one.description]
    labels = np.concatenate([one.labels for one, _ in pages])
    is_known = np.concatenate([one.weights > 0 for one, _ in pages])
    short, cases = (np.concatenate(parts) for parts in zip(*(_cases(one) for _, one in pages), strict=True))
    usual = ratio(np.bincount(short, labels * is_known, 2), np.bincount(short, is_known, 2))
    expected = ratio(np.bincount(cases, labels * is_known, 4), np.bincount(cases, is_known, 4))
    by_site: dict[str, list[tuple[Column, Column]]] = defaultdict(list)
    for example, description in pages:
        short, cases = _cases(description)
        targets = [example.labels - usual[short], example.labels - expected[cases]]
        by_site[example.site] += _uses(description, targets, example.weights > 0)
    sums, sites = np.zeros((lexicon.BUCKETS, 2)), np.zeros(lexicon.BUCKETS)
    for pairs in by_site.values():
        hashes, values = (np.concatenate(parts) for parts in zip(*pairs, strict=True))
        known, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        sums[known] += np.array([np.bincount(which, values[:, i]) / counts for i in range(2)]).T
        sites[known] += 1
    table = np.where(sites[:, None] >= _FEWEST_SITES, sums / (sites[:, None] + _HALF_WEIGHT_SITES), 0)
    return np.asarray(np.rint(table * 1000) / 1000, dtype=np.float32)


def _uses(description: Description, targets: list[Column], is_known: Column) -> Iterator[tuple[Column, Column]]:
    """Yields the hashes of the words and then of the names, each with the targets of the labelled text that it has."""
    words, outline = description.words, description.outline
    in_known = is_known[words.paragraphs]
    yield words.text[in_known], np.array(targets).T[words.paragraphs[in_known]]
    sizes = outline.sizes * is_known
    held = outline.sum_of_paragraphs(sizes, words.elements)
    is_part = (held > 0) & (outline.sum_of_paragraphs(outline.sizes, words.elements) < 0.7 * outline.sizes.sum())
    means = [ratio(outline.sum_of_paragraphs(target * sizes, words.elements), held) for target in targets]
    yield words.names[is_part], np.array(means).T[is_part]


def _cases(description: Description) -> tuple[Column, Column]:
    """Return whether each paragraph is short, and a number that joins that with whether it is running text."""
    short = (description.columns["length"] <= 60).astype(np.intp)
    return short, short * 2 + (description.columns["running"] > 0)
