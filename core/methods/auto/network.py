"""A small neural network that scores rows, as a forest does. The two err differently, so their mean errs less."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blocklens.core.methods.auto.outline import Column

Matrix = NDArray[np.float32]
# No value counts for more than so many standard deviations.
_FARTHEST = 4


def compressed(rows: Matrix) -> Matrix:
    """Counts and sizes span many orders of magnitude."""
    return np.asarray(np.copysign(np.log1p(np.abs(rows)), rows))


def standardised(rows: Matrix, means: Matrix, spreads: Matrix) -> Matrix:
    """A missing value becomes the mean."""
    found = np.clip((compressed(rows) - means) / spreads, -_FARTHEST, _FARTHEST)
    found[np.isnan(found)] = 0
    return found


def activations(inputs: Matrix, weights: Sequence[Matrix], biases: Sequence[Matrix]) -> list[Matrix]:
    """Returns the inputs, then each layer's output. The last is one column of log-odds."""
    found = [inputs]
    for weight, bias in zip(weights[:-1], biases, strict=False):
        found.append(np.maximum(found[-1] @ weight + bias, 0))
    return [*found, found[-1] @ weights[-1] + biases[-1]]


@dataclass(frozen=True, eq=False)
class Network:
    means: Matrix
    spreads: Matrix
    weights: Sequence[Matrix]
    biases: Sequence[Matrix]

    def log_odds(self, rows: Matrix) -> Column:
        return activations(standardised(rows, self.means, self.spreads), self.weights, self.biases)[-1][:, 0]

    def contributions(self, row: Matrix) -> Column:
        """Returns what each column adds to one row's log-odds: its distance from its mean, times the slope there."""
        inputs = standardised(row, self.means, self.spreads)
        outputs, slopes = activations(inputs, self.weights, self.biases), self.weights[-1].T
        for weight, output in zip(self.weights[-2::-1], outputs[-2:0:-1], strict=True):
            slopes = (slopes * (output > 0)) @ weight.T
        return np.asarray((slopes * inputs)[0])

    def stored(self) -> dict[str, object]:
        return {
            "means": _as_text(self.means),
            "spreads": _as_text(self.spreads),
            "weights": [_as_text(weight) for weight in self.weights],
            "biases": [_as_text(bias) for bias in self.biases],
        }


def read_network(data: dict[str, Any], count: int) -> Network:
    """It reads `count` columns. Sizes that do not fit together raise ValueError."""
    biases = [_from_text(text) for text in data["biases"]]
    sizes = [count, *map(len, biases)]
    shapes = zip(data["weights"], sizes[:-1], [*sizes[1:-1], 1], strict=True)
    weights = [_from_text(text).reshape(inputs, outputs) for text, inputs, outputs in shapes]
    means, spreads = (_from_text(data[name]).reshape(count) for name in ("means", "spreads"))
    return Network(means, spreads, weights, biases)


def _as_text(values: Matrix) -> str:
    return base64.b64encode(values.astype("<f2").tobytes()).decode()


def _from_text(text: str) -> Matrix:
    return np.frombuffer(base64.b64decode(text), "<f2").astype(np.float32)
