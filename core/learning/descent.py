"""Fitting a network by gradient descent. The same rows give the same network."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blocklens.core.methods.auto.network import Matrix, Network, compressed, standardised
from blocklens.core.methods.auto.outline import Column

_BATCH = 256
_RATES = (2e-3, 1e-3, 2e-4)
"""Each is used for an equal share of the steps."""
_MASKS = 16 * _BATCH
# This keeps a column that hardly varies from being magnified.
_LEAST_SPREAD = 0.02
_Layers = list[tuple[Matrix, Matrix]]
"""Each layer has its weights and its biases."""


@dataclass(frozen=True)
class Recipe:
    layers: tuple[int, ...]
    most_steps: int
    dropout: float
    """This share of a row's columns is hidden at each step, so that no few of them come to decide alone."""
    penalty: float
    """The squares of the weights cost so much."""


def fit_network(rows: Matrix, labels: Column, weights: Column, recipe: Recipe) -> Network:
    """A row is drawn as often as its weight says."""
    # A server's install lacks autograd, and must still be able to import this module.
    from autograd import grad
    from autograd import numpy as traced
    from autograd.misc.optimizers import adam

    random = np.random.default_rng(0)
    sample = np.ma.masked_invalid(compressed(rows[:: len(rows) // 20_000 + 1]))
    means, spreads = _rounded(sample.mean(axis=0).filled(0)), _rounded(sample.std(axis=0).filled(1) + _LEAST_SPREAD)
    inputs, labels = np.ascontiguousarray(standardised(rows, means, spreads)), labels.astype(np.float32)
    masks = ((random.random((_MASKS, len(means))) > recipe.dropout) / (1 - recipe.dropout)).astype(np.float32)
    steps = min(recipe.most_steps, 50 + len(rows) // 4) // len(_RATES)
    batches = iter(random.choice(len(rows), (steps * len(_RATES), _BATCH), p=weights / weights.sum()))

    def loss(exact: _Layers, _step: int) -> object:
        # The optimiser keeps double precision, in which the products would take twice as long.
        layers = [(weight.astype(np.float32), bias.astype(np.float32)) for weight, bias in exact]
        batch, start = next(batches), random.integers(_MASKS - _BATCH)
        values = inputs[batch] * masks[start : start + _BATCH]
        for weight, bias in layers[:-1]:
            values = traced.maximum(traced.dot(values, weight) + bias, 0)
        odds = traced.dot(values, layers[-1][0])[:, 0] + layers[-1][1]
        cross_entropy = traced.mean(traced.logaddexp(0, odds) - labels[batch] * odds)
        return cross_entropy + recipe.penalty * sum(traced.sum(weight * weight) for weight, _ in layers)

    shapes = pairwise([len(means), *recipe.layers, 1])
    layers = [(random.standard_normal(shape) / shape[0] ** 0.5, np.zeros(shape[1])) for shape in shapes]
    for rate in _RATES:
        layers = adam(grad(loss), layers, num_iters=steps, step_size=rate)
    return Network(means, spreads, [_rounded(one) for one, _ in layers], [_rounded(one) for _, one in layers])


def _rounded(values: Column) -> Matrix:
    """A model's file keeps half precision, and should score as the model did before it was saved."""
    return np.asarray(values).astype(np.float16).astype(np.float32)
