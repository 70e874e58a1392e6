"""The F1 to be expected of a body.

The scores give a first estimate, which is too sure of itself. Training corrects it by the errors on held-out sites.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from blocklens.core.methods.auto.outline import Column, ratio
from blocklens.core.methods.auto.predictor import chances, log_odds

# On a page with no content at all, best effort must not end up taking the menus.
_LEAST_SURE = 0.2
# These are in bytes. Bodies outside this range are wrong more often.
_SHORT, _LONG = 1000, 13_000
_KINDS = ("thread", "product", "listing", "other")
SIGNS = ("own estimate", "precision", "shortness", "length", "gaps", *_KINDS, "constant")


def best_effort_factor(scores: Column, sizes: Column) -> float:
    """Return the highest F1 that the scores promise at any threshold. The threshold that gives it is half of it."""
    order = np.argsort(-scores)
    found = np.cumsum((scores * sizes)[order])
    return max(float((2 * found / (np.cumsum(sizes[order]) + found[-1])).max()), _LEAST_SURE)


def own_estimate(scores: Column, kept: Column, sizes: Column) -> float:
    """Return the F1 that the body would have if each score were the chance that its paragraph is body."""
    mass = scores * sizes
    return float(ratio(2 * mass[kept].sum(), sizes[kept].sum() + mass.sum()))


def signs(scores: Column, kept: Column, sizes: Column, kinds: Mapping[str, float]) -> Column:
    """Return what tells a right body from a wrong one, in the order of SIGNS. The body must not be empty."""
    size = sizes[kept].sum()
    estimates = np.array([own_estimate(scores, kept, sizes), scores[kept] @ sizes[kept] / size])
    return np.array(
        [
            *log_odds(np.clip(estimates, 0.01, 0.99)),
            max(np.log(_SHORT / size), 0),
            max(np.log(size / _LONG), 0),
            np.log1p(np.count_nonzero(np.diff(kept))),
            *(kinds[kind] for kind in _KINDS),
            1,
        ]
    )


def confidence(
    calibration: Sequence[float], scores: Column, kept: Column, sizes: Column, kinds: Mapping[str, float]
) -> float:
    """`calibration` has a weight for each of SIGNS. A model without one gives its own estimate."""
    if not calibration or not kept.any():
        return round(own_estimate(scores, kept, sizes), 3)
    return round(float(chances(signs(scores, kept, sizes, kinds) @ np.array(calibration))), 3)
