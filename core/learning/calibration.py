"""Learning how sure to be, from the F1 that bodies really had on sites that the model had not seen."""

from collections.abc import Sequence

import numpy as np

from blocklens.core.learning.examples import Example
from blocklens.core.methods.auto import confidence
from blocklens.core.methods.auto.outline import Column
from blocklens.core.methods.auto.predictor import chances
from blocklens.core.methods.auto.settings import MIN_SCORE

# A weight costs so much for each unit, squared, that it lies from the model's own estimate.
_PENALTY = 1.0
_STEPS = 25
# To be sure of a bad body does more harm than to doubt a good one, so a bad one counts for a little more.
_BAD, _WEIGHT_OF_BAD = 0.7, 1.2


def fit_calibration(held_out: Sequence[tuple[Example, Column]]) -> tuple[float, ...]:
    """Each example comes with its scores from a model that never saw its site."""
    rows, real_f1 = [], []
    for example, scores in held_out:
        if example.description is None or example.true_tokens is None:
            continue
        sizes = example.description.outline.sizes
        kept = scores >= MIN_SCORE.default * confidence.best_effort_factor(scores, sizes)
        if kept.any():
            rows.append(confidence.signs(scores, kept, sizes, example.description.kinds))
            right = example.tokens[kept] @ example.labels[kept]
            real_f1.append(min(2 * right / max(example.tokens[kept].sum() + example.true_tokens, 1), 1))
    return tuple(fit_weights(np.array(rows), np.array(real_f1)).round(3).tolist()) if rows else ()


def fit_weights(rows: Column, targets: Column) -> Column:
    """This is logistic regression by Newton's method. With little to learn from, only the first column counts."""
    identity, weighted = np.eye(rows.shape[1]), rows.T * np.where(targets < _BAD, _WEIGHT_OF_BAD, 1)
    start, weights = identity[0], np.zeros(rows.shape[1])
    for _ in range(_STEPS):
        found = chances(rows @ weights)
        slope = weighted @ (found - targets) + _PENALTY * (weights - start)
        curvature = (weighted * found * (1 - found)) @ rows + _PENALTY * identity
        weights -= np.linalg.solve(curvature, slope)
    return weights
