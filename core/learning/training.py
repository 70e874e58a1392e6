"""Fitting a model. The same examples give the same file.

1. The lexicon, from all sites.
2. The first pass. Its rows read a lexicon made without their own site, as an unseen page will.
3. The second pass. Its rows read first-pass scores from a predictor that never saw their site, for the same reason.
4. The ranking of titles.
"""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from blocklens.core.base.errors import WorkspaceError
from blocklens.core.learning.descent import Recipe, fit_network
from blocklens.core.learning.examples import Example, ExamplePair
from blocklens.core.learning.labelling import PHRASE_WEIGHT
from blocklens.core.learning.lexicon_fitting import fit_lexicon, votes
from blocklens.core.methods.auto import lexicon, surroundings
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.model import Model, ModelPart, site_hash
from blocklens.core.methods.auto.outline import Column, Columns, matrix
from blocklens.core.methods.auto.predictor import Predictor, import_lightgbm

FOLDS = 3
_FEWEST_TITLES = 50
# Most paragraphs are menu entries that nothing takes for body. One in so many stands for the rest.
_THINNING = 8
# A row that weighs less than this is drawn by lot, and weighs this much if it is drawn.
_LIGHT = 0.008
_FOREST: dict[str, Any] = {
    "objective": "cross_entropy",
    "learning_rate": 0.07,
    "num_leaves": 48,
    "min_data_in_leaf": 60,
    "feature_fraction": 0.3,
    "lambda_l2": 30,
    "max_bin": 63,
    "bin_construct_sample_cnt": 30_000,
    "extra_trees": True,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}
_FIRST = {"rounds": 220, "learning_rate": 0.09, "min_data_in_leaf": 40}
_FIRST_NETWORK = Recipe(layers=(160, 32), most_steps=3500, dropout=0.4, decay=0.6)
# These only supply the second pass with scores to learn from, and are fitted in less time.
_ROUGH, _ROUGH_NETWORK = _FIRST | {"rounds": 90, "learning_rate": 0.18}, replace(_FIRST_NETWORK, most_steps=1200)
_SECOND = {"rounds": 80, "learning_rate": 0.1, "num_leaves": 24, "feature_fraction": 0.6}
# Given every column again, the second pass only repeats the first.
_SECOND_READS = ("first", "length", "links", "tag_", "repeats", "page_talk", "page_forum", "page_news")
_TITLE = {"rounds": 350, "num_leaves": 16, "min_data_in_leaf": 15, "lambda_l2": 3, "learning_rate": 0.05}
_TITLE_NETWORK = Recipe(layers=(64, 32), most_steps=1000, dropout=0.2, decay=0.5)


def assign_folds(sites: Sequence[str], count: int) -> list[int]:
    """Whole sites are dealt out in turn, in an order that depends on their names alone."""
    order = sorted(set(sites), key=lambda site: (zlib.crc32(f"{count}{site}".encode(errors="replace")), site))
    folds = {site: i % count for i, site in enumerate(order)}
    return [folds[site] for site in sites]


def train(pairs: Sequence[ExamplePair], threads: int = 1) -> Model:
    """More threads than there are idle cores make LightGBM many times slower."""
    rendered = _train_part([pair.rendered for pair in pairs], threads)
    markup = _train_part([pair.parsed for pair in pairs], threads)
    return Model(rendered, markup, frozenset(site_hash(name) for pair in pairs for name in pair.parsed.known_by))


def _train_part(examples: Sequence[Example], threads: int) -> ModelPart:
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
        table = fit_lexicon([page.example for page in others])
        for page in own:
            page.columns |= lexicon.columns(table, page.description.words, page.description.outline)
    names = list(pages[0].columns)
    first = _fit_pass(pages, names, _FIRST | cores, _FIRST_NETWORK)
    for others, own in splits:
        rough = _fit_pass(others, names, _ROUGH | cores, _ROUGH_NETWORK)
        for page in own:
            page.columns |= surroundings.columns(page.description, rough.predict(page.columns))
    second = _fit_pass(pages, [name for name in pages[0].columns if name.startswith(_SECOND_READS)], _SECOND | cores)
    return ModelPart(fit_lexicon(examples), first, second, _fit_titles(examples))


class _TrainingPage:
    def __init__(self, example: Example, description: Description) -> None:
        self.example, self.site, self.description = example, example.site, description
        self.columns: Columns = dict(description.columns)

    def thin(self, weight: float, random: np.random.RandomState) -> None:
        example, columns = self.example, self.columns
        is_easy = (example.labels == 0) & (votes(columns) == 0) & (columns["length_prose"] < 30)
        is_easy &= example.weights < PHRASE_WEIGHT
        # A page of thousands of short lines would take most of the time and teach little.
        chance = np.where(is_easy, 1 / _THINNING, 1) * np.clip(example.weights / _LIGHT, 0.03, 1)
        self.rows = np.flatnonzero((random.random_sample(len(chance)) < chance) & (example.weights > 0))
        self.weights = (weight * example.weights / chance)[self.rows]


def page_weights(examples: Sequence[Example]) -> list[float]:
    """A large corpus, or a site with many pages, counts for more than a small one, but not in proportion."""
    corpora, sites = Counter(one.corpus for one in examples), Counter(one.site for one in examples)
    return [(corpora[one.corpus] * sites[one.site]) ** -0.5 for one in examples]


def _fit_pass(
    pages: list[_TrainingPage], names: list[str], options: dict[str, Any], recipe: Recipe | None = None
) -> Predictor:
    rows = np.concatenate([matrix(page.columns, names, page.rows) for page in pages])
    labels = np.concatenate([page.example.labels[page.rows] for page in pages])
    weights = np.concatenate([page.weights for page in pages])
    return fit(rows, labels, weights, names, options, recipe=recipe)


def _fit_titles(examples: Sequence[Example]) -> Predictor | None:
    titled = [one for one in examples if one.is_title.any()]
    if len(titled) < _FEWEST_TITLES:
        return None
    names = list(titled[0].headlines)
    rows = np.concatenate([matrix(one.headlines, names) for one in titled])
    weights = np.repeat(page_weights(titled), [len(one.is_title) for one in titled])
    labels = np.concatenate([one.is_title for one in titled])
    return fit(rows, labels, weights, names, _TITLE, recipe=_TITLE_NETWORK)


def fit(
    rows: Column,
    labels: Column,
    weights: Column,
    names: list[str],
    options: dict[str, Any],
    start: Column | None = None,
    recipe: Recipe | None = None,
) -> Predictor:
    """With `start`, the forest learns what to add to those log-odds. With `recipe`, a network joins it."""
    lightgbm, parameters = import_lightgbm(), _FOREST | options
    rounds = parameters.pop("rounds")
    data = lightgbm.Dataset(
        rows, labels.astype(np.float32), weight=weights / weights.mean(), init_score=start, params=parameters
    )
    network = fit_network(rows, labels, weights, recipe) if recipe else None
    return Predictor(names, lightgbm.train(parameters, data, rounds), network)
