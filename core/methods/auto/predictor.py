"""What turns columns into scores: a forest of LightGBM's trees, and beside it a network where there is one."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from blocklens.core.base.errors import SetupError
from blocklens.core.methods.auto.network import Matrix, Network, read_network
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
    booster: "Booster"
    network: Network | None = None
    """It reads the same columns, and counts as much as the forest."""

    def predict(self, columns: Columns, rows: Column | slice = slice(None)) -> Column:
        return chances(self.log_odds(columns, rows))

    def log_odds(self, columns: Columns, rows: Column | slice = slice(None)) -> Column:
        values = matrix(columns, self.names, rows)
        if self.network is None:
            return self._of_forest(values)
        odds = self.network.log_odds(values).astype(np.float64)
        is_open = odds > HOPELESS
        odds[is_open] = (odds[is_open] + self._of_forest(values[is_open])) / 2
        return odds

    def contributions(self, columns: Columns, row: int) -> dict[str, float]:
        """Returns what each column adds to one row's log-odds."""
        values = matrix(columns, self.names, slice(row, row + 1))
        added = np.asarray(self.booster.predict(values, pred_contrib=True, num_threads=1))[0, :-1]
        if self.network:
            of_network = self.network.contributions(values)
            added = (added + of_network) / 2 if self.network.log_odds(values)[0] > HOPELESS else of_network
        return dict(zip(self.names, added.tolist(), strict=True))

    def stored(self) -> dict[str, object]:
        data: dict[str, object] = {"columns": list(self.names), "trees": self.booster.model_to_string()}
        return data | ({"network": self.network.stored()} if self.network else {})

    def _of_forest(self, values: Matrix) -> Column:
        if not len(values):
            return np.zeros(0)
        # A page is too small a job for threads, and a batch has a process on each core already.
        return np.asarray(self.booster.predict(values, raw_score=True, num_threads=1))


def read_predictor(data: dict[str, Any]) -> Predictor:
    lightgbm = import_lightgbm()
    try:
        booster = lightgbm.Booster(model_str=data["trees"])
    except lightgbm.basic.LightGBMError as error:
        raise ValueError from error
    network = read_network(data["network"], len(data["columns"])) if "network" in data else None
    return Predictor(data["columns"], booster, network)


def import_lightgbm() -> ModuleType:
    """It takes longer to import than all the rest of the engine, and only this method needs it."""
    try:
        return import_module("lightgbm")
    except OSError:
        cure = {"darwin": "run `brew install libomp`", "win32": "install the Visual C++ runtime"}.get(sys.platform)
        raise SetupError(f"LightGBM cannot load OpenMP: {cure or 'on Debian or Ubuntu, install libgomp1'}.") from None
