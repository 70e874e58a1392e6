"""Fitting a model. The same examples give the same file.

1. The lexicon, from all sites.
2. The paragraphs' scores. Their rows read a lexicon made without their own site, as an unseen page will.
3. The confidence. The scores are fitted again without each fold of sites, and it learns from their errors there.
4. The ranking of titles.
"""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from blocklens.core.base.errors import WorkspaceError
from blocklens.core.learning.calibration import fit_calibration
from blocklens.core.learning.descent import Recipe, fit_network
from blocklens.core.learning.examples import Example
from blocklens.core.learning.labelling import PHRASE_WEIGHT
from blocklens.core.learning.lexicon_fitting import fit_lexicon
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.forest import read_forest
from blocklens.core.methods.auto.model import Model, site_hash
from blocklens.core.methods.auto.outline import Column, Columns, matrix
from blocklens.core.methods.auto.predictor import Predictor, import_lightgbm

FOLDS = 3
_FEWEST_TITLES = 50
_FEWEST_TO_CALIBRATE = 300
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
_BODY = {"rounds": 220, "learning_rate": 0.09, "min_data_in_leaf": 40}
_BODY_NETWORK = Recipe(layers=(160, 32), most_steps=3500, dropout=0.4, penalty=3e-4)
_TITLE = {"rounds": 350, "num_leaves": 16, "min_data_in_leaf": 15, "lambda_l2": 3, "learning_rate": 0.05}
_TITLE_NETWORK = Recipe(layers=(64, 32), most_steps=1000, dropout=0.2, penalty=1e-3)


def assign_folds(sites: Sequence[str], count: int) -> list[int]:
    """Whole sites are dealt out in turn, in an order that depends on their names alone."""
    order = sorted(set(sites), key=lambda site: (zlib.crc32(f"{count}{site}".encode(errors="replace")), site))
    folds = {site: i % count for i, site in enumerate(order)}
    return [folds[site] for site in sites]


def sites_of(examples: Sequence[Example]) -> frozenset[int]:
    return frozenset(site_hash(name) for one in examples for name in one.known_by)


def train(examples: Sequence[Example], threads: int = 1) -> Model:
    """More threads than there are idle cores make LightGBM many times slower."""
    pages = [_TrainingPage(one, one.description) for one in examples if one.description]
    if (sites := len({page.site for page in pages})) < FOLDS:
        raise WorkspaceError(
            f"Training needs pages with a true body from at least {FOLDS} sites, and there are {sites}."
        )
    random = np.random.RandomState(0)
    for page, weight in zip(pages, page_weights([page.example for page in pages]), strict=True):
        # Articles are most of any corpus, and the easiest. Other pages count twice.
        page.thin(weight * (2 - page.description.kinds["article"]), random)
    folds = assign_folds([page.site for page in pages], FOLDS)
    splits = [_split(pages, folds, fold) for fold in range(FOLDS)]
    for own, others in splits:
        table = fit_lexicon([page.example for page in others])
        for page in own:
            page.columns = page.description.columns_from(table)
    body, calibration = _fit_body(pages, threads), _fit_confidence(splits, threads)
    return Model(fit_lexicon(examples), body, _fit_titles(examples), sites=sites_of(examples), calibration=calibration)


class _TrainingPage:
    def __init__(self, example: Example, description: Description) -> None:
        self.example, self.site, self.description = example, example.site, description
        self.columns: Columns = description.columns

    def thin(self, weight: float, random: np.random.RandomState) -> None:
        example, columns = self.example, self.columns
        is_easy = (example.labels == 0) & (columns["running"] == 0) & (columns["length_prose"] < 30)
        is_easy &= example.weights < PHRASE_WEIGHT
        # A page of thousands of short lines would take most of the time and teach little.
        chance = np.where(is_easy, 1 / _THINNING, 1) * np.clip(example.weights / _LIGHT, 0.03, 1)
        self.rows = np.flatnonzero((random.random_sample(len(chance)) < chance) & (example.weights > 0))
        self.weights = (weight * example.weights / chance)[self.rows]


class _Split(NamedTuple):
    own: list[_TrainingPage]
    others: list[_TrainingPage]


def _split(pages: list[_TrainingPage], folds: list[int], fold: int) -> _Split:
    split = _Split([], [])
    for page, number in zip(pages, folds, strict=True):
        (split.own if number == fold else split.others).append(page)
    return split


def page_weights(examples: Sequence[Example]) -> list[float]:
    """A large corpus, or a site with many pages, counts for more than a small one, but not in proportion."""
    corpora, sites = Counter(one.corpus for one in examples), Counter(one.site for one in examples)
    return [(corpora[one.corpus] * sites[one.site]) ** -0.5 for one in examples]


def _fit_body(pages: list[_TrainingPage], threads: int) -> Predictor:
    names = list(pages[0].columns)
    rows = np.concatenate([matrix(page.columns, names, page.rows) for page in pages])
    labels = np.concatenate([page.example.labels[page.rows] for page in pages])
    weights = np.concatenate([page.weights for page in pages])
    return fit(rows, labels, weights, names, _BODY | {"num_threads": threads}, recipe=_BODY_NETWORK)


def _fit_confidence(splits: list[_Split], threads: int) -> tuple[float, ...]:
    if sum(page.example.true_tokens is not None for own, _ in splits for page in own) < _FEWEST_TO_CALIBRATE:
        return ()
    held_out = []
    for own, others in splits:
        predictor = _fit_body(others, threads)
        held_out += [(page.example, predictor.predict(page.columns)) for page in own]
    return fit_calibration(held_out)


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
    trees = lightgbm.train(parameters, data, rounds).model_to_string()
    return Predictor(names, read_forest(trees, len(names)), network)
