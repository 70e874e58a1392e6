"""Fitting a model. The same examples give the same file.

1. Two experts that score paragraphs: one for listings and products, and one for all other pages. Each has a lexicon.
   The rows that an expert learns from read a lexicon made without their own site, as an unseen page will.
2. The confidence. The experts are fitted again without each fold of sites, and it learns from their errors there.
3. The ranking of titles.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from blocklens.core.base.errors import WorkspaceError
from blocklens.core.learning.calibration import fit_calibration
from blocklens.core.learning.descent import Recipe, fit_network
from blocklens.core.learning.examples import Example
from blocklens.core.learning.labelling import PHRASE_WEIGHT
from blocklens.core.learning.lexicon_fitting import fit_lexicon
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.model import (
    Expert,
    Model,
    chance_of_listing_or_product,
    is_listing_or_product,
    site_hash,
)
from blocklens.core.methods.auto.outline import Column, matrix
from blocklens.core.methods.auto.predictor import Predictor, import_lightgbm

FOLDS = 3
_FEWEST_TITLES = 50
_FEWEST_LISTING_SITES = 50
_FEWEST_TO_CALIBRATE = 300
# Home pages and the like are made of cards as listings are, so they teach that expert something.
_OTHERS_AMONG_LISTINGS = 0.4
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
_LISTINGS = {"rounds": 200, "num_leaves": 24, "feature_fraction": 0.2}
_LISTINGS_NETWORK = Recipe(layers=(96, 32), most_steps=1200, dropout=0.5, penalty=1e-3)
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
    labelled = [(one, one.description) for one in examples if one.description]
    if (sites := len({one.site for one, _ in labelled})) < FOLDS:
        raise WorkspaceError(
            f"Training needs pages with a true body from at least {FOLDS} sites, and there are {sites}."
        )
    folds = assign_folds([one.site for one, _ in labelled], FOLDS)
    pages = [_Page(*one, fold) for one, fold in zip(labelled, folds, strict=True)]
    # Articles are most of any corpus, and the easiest. Other pages count twice.
    emphasis = [2 - page.description.kinds["article"] for page in pages]
    general = _Course(pages, emphasis, pages, _BODY | {"num_threads": threads}, _BODY_NETWORK)
    listings = _course_for_listings(pages, threads)
    is_enough = sum(page.example.true_tokens is not None for page in pages) >= _FEWEST_TO_CALIBRATE
    return Model(
        general.expert(),
        _fit_titles(examples),
        sites=sites_of(examples),
        for_listings=listings.expert() if listings else None,
        calibration=fit_calibration(list(_held_out(pages, general, listings))) if is_enough else (),
    )


@dataclass(frozen=True, eq=False)
class _Page:
    example: Example
    description: Description
    fold: int


class _Course:
    """This is what one expert learns from. Each page counts by its `emphasis`, and only `readers` teach it words."""

    def __init__(
        self, pages: list[_Page], emphasis: list[float], readers: list[_Page], options: dict[str, Any], recipe: Recipe
    ) -> None:
        self._readers, self._options, self._recipe = readers, options, recipe
        self._tables = [fit_lexicon([one.example for one in readers if one.fold != fold]) for fold in range(FOLDS)]
        random, parts = np.random.RandomState(0), []
        for page, weight, factor in zip(pages, page_weights([one.example for one in pages]), emphasis, strict=True):
            columns = page.description.columns_from(self._tables[page.fold])
            self._names = list(columns)
            rows, weights = _thinned(page, random)
            values, labels = matrix(columns, self._names, rows), page.example.labels[rows]
            parts.append((values, labels, weight * factor * weights, np.full(len(rows), page.fold)))
        self._values, self._labels, self._weights, self._folds = map(np.concatenate, zip(*parts, strict=True))

    def expert(self, without_fold: int = -1) -> Expert:
        rows = self._folds != without_fold
        values, labels, weights = self._values[rows], self._labels[rows], self._weights[rows]
        table = self._tables[without_fold] if without_fold >= 0 else fit_lexicon([one.example for one in self._readers])
        return Expert(table, fit(values, labels, weights, self._names, self._options, recipe=self._recipe))


def _course_for_listings(pages: list[_Page], threads: int) -> _Course | None:
    def emphasis(page: _Page) -> float:
        description = page.description
        return chance_of_listing_or_product(description) + _OTHERS_AMONG_LISTINGS * description.kinds["other"]

    own = [page for page in pages if is_listing_or_product(page.description)]
    if len({page.example.site for page in own}) < _FEWEST_LISTING_SITES:
        return None
    near = [page for page in pages if emphasis(page) >= _OTHERS_AMONG_LISTINGS / 2]
    return _Course(near, list(map(emphasis, near)), own, _LISTINGS | {"num_threads": threads}, _LISTINGS_NETWORK)


def _held_out(pages: list[_Page], general: _Course, listings: _Course | None) -> Iterator[tuple[Example, Column]]:
    for fold in range(FOLDS):
        model = Model(general.expert(fold), None, for_listings=listings.expert(fold) if listings else None)
        yield from ((page.example, model.score(page.description)[1]) for page in pages if page.fold == fold)


def _thinned(page: _Page, random: np.random.RandomState) -> tuple[Column, Column]:
    """Return the rows that stand for the page, and their weights."""
    example, columns = page.example, page.description.columns
    is_easy = (example.labels == 0) & (columns["running"] == 0) & (columns["length_prose"] < 30)
    is_easy &= example.weights < PHRASE_WEIGHT
    # A page of thousands of short lines would take most of the time and teach little.
    chance = np.where(is_easy, 1 / _THINNING, 1) * np.clip(example.weights / _LIGHT, 0.03, 1)
    rows = np.flatnonzero((random.random_sample(len(chance)) < chance) & (example.weights > 0))
    return rows, (example.weights / chance)[rows]


def page_weights(examples: Sequence[Example]) -> list[float]:
    """A large corpus, or a site with many pages, counts for more than a small one, but not in proportion."""
    corpora, sites = Counter(one.corpus for one in examples), Counter(one.site for one in examples)
    return [(corpora[one.corpus] * sites[one.site]) ** -0.5 for one in examples]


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
