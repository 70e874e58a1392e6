"""Fitting a model. The same examples give the same file.

1. The lexicon, from all sites.
2. The first pass. Its rows read a lexicon made without their own site, as an unseen page will.
3. The second pass. Its rows read first-pass scores from a forest that never saw their site, for the same reason.
4. The ranking of titles.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from blocklens.core.base.errors import WorkspaceError
from blocklens.core.learning.examples import Example, ExamplePair
from blocklens.core.methods.auto import lexicon, surroundings
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.model import Forest, Model, ModelPart, import_lightgbm, matrix, site_hash
from blocklens.core.methods.auto.outline import Column, Columns, ratio

FOLDS = 3
_FEWEST_TITLES = 50
# A word must be on this many sites to be kept, and counts for half where it is on _HALF_WEIGHT_SITES of them.
_FEWEST_SITES, _HALF_WEIGHT_SITES = 4, 8
# Most paragraphs are menu entries that nothing takes for body. One in so many stands for the rest.
_THINNING = 6
_FOREST: dict[str, Any] = {
    "objective": "cross_entropy",
    "learning_rate": 0.07,
    "num_leaves": 48,
    "min_data_in_leaf": 60,
    "feature_fraction": 0.3,
    "lambda_l2": 30,
    "max_bin": 63,
    "extra_trees": True,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}
_FIRST, _SECOND = {"rounds": 300}, {"rounds": 120, "num_leaves": 24, "feature_fraction": 0.6, "min_data_in_leaf": 100}
# Given every column again, the second pass only repeats the first.
_SECOND_READS = ("first", "length", "links", "tag_", "repeats", "page_talk", "page_forum", "page_news")
_TITLE = {"rounds": 350, "num_leaves": 16, "min_data_in_leaf": 15, "lambda_l2": 3, "learning_rate": 0.05}


def assign_folds(sites: Sequence[str], count: int) -> list[int]:
    """Whole sites are dealt out in turn, in an order that depends on their names alone."""
    order = sorted(set(sites), key=lambda site: (zlib.crc32(f"{count}{site}".encode(errors="replace")), site))
    folds = {site: i % count for i, site in enumerate(order)}
    return [folds[site] for site in sites]


def train(pairs: Sequence[ExamplePair], threads: int = 1) -> Model:
    """More threads than there are idle cores make LightGBM many times slower."""
    rendered = train_part([pair.rendered for pair in pairs], threads)
    markup = train_part([pair.parsed for pair in pairs], threads)
    return Model(rendered, markup, frozenset(site_hash(pair.site) for pair in pairs))


def train_part(examples: Sequence[Example], threads: int) -> ModelPart:
    cores = {"num_threads": threads}
    pages = [_TrainingPage(one, one.description) for one in examples if one.description]
    if (sites := len({page.site for page in pages})) < FOLDS:
        raise WorkspaceError(
            f"Training needs pages with a true body from at least {FOLDS} sites, and there are {sites}."
        )
    random = np.random.RandomState(0)
    for page, weight in zip(pages, page_weights([page.example for page in pages]), strict=True):
        page.thin(weight, random)
    folds = assign_folds([page.site for page in pages], FOLDS)
    splits = []
    for fold in range(FOLDS):
        own = [page for page, number in zip(pages, folds, strict=True) if number == fold]
        others = [page for page, number in zip(pages, folds, strict=True) if number != fold]
        splits.append((others, own))
    for others, own in splits:
        table = _fit_lexicon(others)
        for page in own:
            page.columns |= lexicon.columns(table, page.description.words, page.description.outline)
    names = list(pages[0].columns)
    first = _fit_pass(pages, names, _FIRST | cores)
    for others, own in splits:
        forest = _fit_pass(others, names, _FIRST | cores)
        for page in own:
            page.columns |= surroundings.columns(page.description, forest.predict(page.columns))
    second = _fit_pass(pages, [name for name in pages[0].columns if name.startswith(_SECOND_READS)], _SECOND | cores)
    return ModelPart(_fit_lexicon(pages), first, second, _fit_titles(examples))


class _TrainingPage:
    def __init__(self, example: Example, description: Description) -> None:
        self.example, self.site, self.description = example, example.site, description
        self.columns: Columns = dict(description.columns)

    def thin(self, weight: float, random: np.random.RandomState) -> None:
        example, columns = self.example, self.columns
        is_easy = (example.labels == 0) & (columns["methods_votes"] == 0) & (columns["length_prose"] < 30)
        # A page of thousands of short lines would take most of the time and teach little.
        chance = np.where(is_easy, 1 / _THINNING, 1) * np.clip(example.weights / 0.002, 0.1, 1)
        self.rows = np.flatnonzero(random.random_sample(len(chance)) < chance)
        self.weights = (weight * example.weights / chance)[self.rows]


def page_weights(examples: Sequence[Example]) -> list[float]:
    """A large corpus, or a site with many pages, counts for more than a small one, but not in proportion."""
    corpora, sites = Counter(one.corpus for one in examples), Counter(one.site for one in examples)
    return [(corpora[one.corpus] * sites[one.site]) ** -0.5 for one in examples]


def _fit_pass(pages: list[_TrainingPage], names: list[str], options: dict[str, Any]) -> Forest:
    rows = np.concatenate([matrix(page.columns, names, page.rows) for page in pages])
    labels = np.concatenate([page.example.labels[page.rows] for page in pages])
    return fit(rows, labels, np.concatenate([page.weights for page in pages]), names, options)


def _fit_titles(examples: Sequence[Example]) -> Forest | None:
    titled = [one for one in examples if one.is_title.any()]
    if len(titled) < _FEWEST_TITLES:
        return None
    names = list(titled[0].headlines)
    rows = np.concatenate([matrix(one.headlines, names) for one in titled])
    weights = np.repeat(page_weights(titled), [len(one.is_title) for one in titled])
    return fit(rows, np.concatenate([one.is_title for one in titled]), weights, names, _TITLE)


def fit(
    rows: Column,
    labels: Column,
    weights: Column,
    names: list[str],
    options: dict[str, Any],
    start: Column | None = None,
) -> Forest:
    """With `start`, the forest learns what to add to those log-odds."""
    lightgbm, parameters = import_lightgbm(), _FOREST | options
    rounds = parameters.pop("rounds")
    data = lightgbm.Dataset(
        rows, labels.astype(np.float32), weight=weights / weights.mean(), init_score=start, params=parameters
    )
    return Forest(names, lightgbm.train(parameters, data, rounds))


def _fit_lexicon(pages: list[_TrainingPage]) -> lexicon.Table:
    """Each site has one vote on a word, however often it uses it."""
    labels = np.concatenate([page.example.labels for page in pages])
    short, cases = (np.concatenate(parts) for parts in zip(*map(_cases, pages), strict=True))
    usual = ratio(np.bincount(short, labels, 2), np.bincount(short, minlength=2))
    expected = ratio(np.bincount(cases, labels, 8), np.bincount(cases, minlength=8))
    by_site: dict[str, list[tuple[Column, Column]]] = defaultdict(list)
    for page in pages:
        words, outline, (short, cases) = page.description.words, page.description.outline, _cases(page)
        targets = [page.example.labels - usual[short], page.example.labels - expected[cases]]
        by_site[page.site].append((words.text, np.array(targets).T[words.paragraphs]))
        sizes = outline.sum_of_paragraphs(outline.sizes, words.elements)
        is_part = (sizes > 0) & (sizes < 0.7 * outline.sizes.sum())
        means = [ratio(outline.sum_of_paragraphs(target * outline.sizes, words.elements), sizes) for target in targets]
        by_site[page.site].append((words.names[is_part], np.array(means).T[is_part]))
    sums, sites = np.zeros((lexicon.BUCKETS, 2)), np.zeros(lexicon.BUCKETS)
    for pairs in by_site.values():
        hashes, values = (np.concatenate(parts) for parts in zip(*pairs, strict=True))
        known, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        sums[known] += np.array([np.bincount(which, values[:, i]) / counts for i in range(2)]).T
        sites[known] += 1
    table = np.where(sites[:, None] >= _FEWEST_SITES, sums / (sites[:, None] + _HALF_WEIGHT_SITES), 0)
    return np.asarray(np.rint(table * 1000) / 1000, dtype=np.float32)


def _cases(page: _TrainingPage) -> tuple[Column, Column]:
    """Return whether each paragraph is short, and a number that joins that with how many methods take it."""
    short = (page.columns["length"] <= 60).astype(np.intp)
    return short, short * 4 + page.columns["methods_votes"].astype(np.intp)
