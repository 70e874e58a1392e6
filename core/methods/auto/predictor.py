"""What turns columns into scores: a forest of LightGBM's trees, and beside it a network where there is one."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from blocklens.core.base.errors import SetupError
from blocklens.core.methods.auto.forest import Forest, read_forest
from blocklens.core.methods.auto.network import Network, read_network
from blocklens.core.methods.auto.outline import Column, Columns, matrix

if TYPE_CHECKING:
    from lightgbm import Booster

HOPELESS = -5
"""Most paragraphs are menu entries. Under these log-odds, a row is not worth the time that a forest takes."""


def log_odds(scores: Column) -> Column:
    bounded = np.clip(scores, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(bounded / (1 - bounded)))


def chances(odds: Column) -> Column:
    """This is the inverse of `log_odds`."""
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


@dataclass(frozen=True, eq=False)
class Predictor:
    names: Sequence[str]
    forest: Forest
    network: Network | None = None
    """It reads the same columns, and counts as much as the forest."""

    def predict(self, columns: Columns, rows: Column | slice = slice(None)) -> Column:
        return chances(self.log_odds(columns, rows))

    def log_odds(self, columns: Columns, rows: Column | slice = slice(None)) -> Column:
        values = matrix(columns, self.names, rows)
        if self.network is None:
            return self.forest.log_odds(values)
        odds = self.network.log_odds(values).astype(np.float64)
        is_open = odds > HOPELESS
        odds[is_open] = (odds[is_open] + self.forest.log_odds(values[is_open])) / 2
        return odds

    def contributions(self, columns: Columns, row: int) -> dict[str, float]:
        """Returns what each column adds to one row's log-odds."""
        values = matrix(columns, self.names, slice(row, row + 1))
        added = np.asarray(self._booster.predict(values, pred_contrib=True, num_threads=1))[0, :-1]
        if self.network:
            of_network = self.network.contributions(values)
            added = (added + of_network) / 2 if self.network.log_odds(values)[0] > HOPELESS else of_network
        return dict(zip(self.names, added.tolist(), strict=True))

    def stored(self) -> dict[str, object]:
        data: dict[str, object] = {"columns": list(self.names), "trees": self.forest.text}
        return data | ({"network": self.network.stored()} if self.network else {})

    @cached_property
    def _booster(self) -> "Booster":
        booster: Booster = import_lightgbm().Booster(model_str=self.forest.text)
        return booster


def read_predictor(data: dict[str, Any]) -> Predictor:
    network = read_network(data["network"], len(data["columns"])) if "network" in data else None
    return Predictor(data["columns"], read_forest(data["trees"], len(data["columns"])), network)


def import_lightgbm() -> ModuleType:
    """Only training and the reasons for a score need it. A server's install lacks it."""
    try:
        return import_module("lightgbm")
    except OSError:
        cure = {"darwin": "run `brew install libomp`", "win32": "install the Visual C++ runtime"}.get(sys.platform)
        raise SetupError(f"LightGBM cannot load OpenMP: {cure or 'on Debian or Ubuntu, install libgomp1'}.") from None
