"""Fitting a network by gradient descent, with AdamW. The same rows give the same network."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blocklens.core.methods.auto.network import Matrix, Network, activations, compressed, standardised
from blocklens.core.methods.auto.outline import Column
from blocklens.core.methods.auto.predictor import chances

_BATCH = 256
_RATE = 2e-3
_WARM_UP = 50
_MASKS = 16 * _BATCH
# This keeps a column that hardly varies from being magnified.
_LEAST_SPREAD = 0.02


@dataclass(frozen=True)
class Recipe:
    layers: tuple[int, ...]
    most_steps: int
    dropout: float
    """This share of a row's columns is hidden at each step, so that no few of them come to decide alone."""
    decay: float


def fit_network(rows: Matrix, labels: Column, weights: Column, recipe: Recipe) -> Network:
    """A row is drawn as often as its weight says."""
    random = np.random.default_rng(0)
    sample = np.ma.masked_invalid(compressed(rows[:: len(rows) // 20_000 + 1]))
    means, spreads = _rounded(sample.mean(axis=0).filled(0)), _rounded(sample.std(axis=0).filled(1) + _LEAST_SPREAD)
    inputs, labels = np.ascontiguousarray(standardised(rows, means, spreads)), labels.astype(np.float32)
    shapes = list(pairwise([len(means), *recipe.layers, 1]))
    matrices = [random.standard_normal(shape, dtype=np.float32) / shape[0] ** 0.5 for shape in shapes]
    biases = [np.zeros(shape[1], dtype=np.float32) for shape in shapes]
    masks = ((random.random((_MASKS, len(means))) > recipe.dropout) / (1 - recipe.dropout)).astype(np.float32)
    steps = min(recipe.most_steps, _WARM_UP + len(rows) // 4)
    moving = [_Moving(one, recipe.decay) for one in matrices] + [_Moving(one, 0) for one in biases]
    for step, batch in enumerate(random.choice(len(rows), (steps, _BATCH), p=weights / weights.sum()), 1):
        start = random.integers(_MASKS - _BATCH)
        slopes = _slopes(inputs[batch] * masks[start : start + _BATCH], labels[batch], matrices, biases)
        for one, slope in zip(moving, slopes, strict=True):
            one.move(slope, _RATE * min(step / _WARM_UP, 1 - step / steps))
    return Network(means, spreads, [*map(_rounded, matrices)], [*map(_rounded, biases)])


def _slopes(inputs: Matrix, labels: Matrix, matrices: list[Matrix], biases: list[Matrix]) -> list[Matrix]:
    """Returns the slope of the cross-entropy for each matrix, and then for each bias."""
    *outputs, log_odds = activations(inputs, matrices, biases)
    errors = np.asarray((chances(log_odds) - labels[:, None]) / len(labels), dtype=np.float32)
    of_matrices, of_biases = list[Matrix](), list[Matrix]()
    for layer in reversed(range(len(matrices))):
        of_matrices.insert(0, outputs[layer].T @ errors)
        of_biases.insert(0, errors.sum(axis=0))
        if layer:
            errors = (errors @ matrices[layer].T) * (outputs[layer] > 0)
    return of_matrices + of_biases


class _Moving:
    """This changes an array of parameters in place."""

    def __init__(self, values: Matrix, decay: float) -> None:
        self._values, self._decay = values, decay
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)

    def move(self, slope: Matrix, rate: float) -> None:
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.01 * (slope * slope - self._square)
        self._values -= rate * (self._mean / (np.sqrt(self._square) + 1e-7) + self._decay * self._values)


def _rounded(values: Column) -> Matrix:
    """A model's file keeps half precision, and should score as the model did before it was saved."""
    return np.asarray(values).astype(np.float16).astype(np.float32)
