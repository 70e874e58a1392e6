"""How far a figure would move with another sample of sites: the bootstrap, with a site's pages kept together."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from blocklens.core.evaluation.scoring import ScoresByPage, site_of_entry
from blocklens.core.workspace.entry import Entry

DRAWS, SEED = 2000, 0
Sites = Sequence[Sequence[Entry]]
Draws = NDArray[np.float64]
Interval = tuple[float, float]


def by_site(entries: Iterable[Entry], scores: ScoresByPage) -> Sites:
    """The sites come in the order of their names, so that the pages' order does not alter a draw."""
    sites: dict[str, list[Entry]] = {}
    for entry in entries:
        sites.setdefault(site_of_entry(entry, scores), []).append(entry)
    return [sites[name] for name in sorted(sites)]


def resampled(figure: str, sites: Sites, scores: ScoresByPage) -> Draws:
    """Return the figure on each draw. Every call makes the same draws, so that two results can be subtracted."""
    if figure != "body" or all(entry.by_words for site in sites for entry in site):
        return _means(figure, sites, scores)
    precision, recall = _means("precision", sites, scores), _means("recall", sites, scores)
    return _ratio(2 * precision * recall, precision + recall)


def interval(draws: Draws, percent: int) -> Interval:
    tail = (100 - percent) / 2
    low, high = np.percentile(draws, [tail, 100 - tail]).tolist()
    return low, high


def _means(figure: str, sites: Sites, scores: ScoresByPage) -> Draws:
    values = [[value for entry in site if (value := scores[entry.id].of(figure)) is not None] for site in sites]
    sums, counts = np.array([sum(site) for site in values]), np.array([len(site) for site in values])
    random = np.random.RandomState(SEED)
    draws = (random.randint(len(sites) or 1, size=len(sites)) for _ in range(DRAWS))
    totals = np.array([(sums[drawn].sum(), counts[drawn].sum()) for drawn in draws], dtype=float)
    return _ratio(totals[:, 0], totals[:, 1])


def _ratio(above: Draws, below: Draws) -> Draws:
    return above / np.where(below > 0, below, 1)
