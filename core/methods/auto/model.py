"""The learned part, and its file: gzipped JSON with LightGBM's own text for each forest. It holds no code."""

import gzip
import json
import sys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from blocklens import resources
from blocklens.core.base.errors import SettingsError, SetupError
from blocklens.core.base.files import write_output
from blocklens.core.methods.auto import lexicon, surroundings
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.outline import Column, Columns

if TYPE_CHECKING:
    from lightgbm import Booster

FORMAT_VERSION = 2


def matrix(columns: Columns, names: Sequence[str], rows: Column | slice = slice(None)) -> NDArray[np.float32]:
    return np.array([columns[name][rows] for name in names], dtype=np.float32).T


def log_odds(scores: Column) -> Column:
    bounded = np.clip(scores, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(bounded / (1 - bounded)))


def site_hash(site: str) -> int:
    return zlib.crc32(site.removeprefix("www.").encode(errors="replace"))


@dataclass(frozen=True, eq=False)
class Forest:
    names: Sequence[str]
    booster: "Booster"

    def predict(self, columns: Columns, *, raw: bool = False) -> Column:
        # A page is too small a job for threads, and a batch has a process on each core already.
        return np.asarray(self.booster.predict(matrix(columns, self.names), raw_score=raw, num_threads=1))

    def stored(self) -> dict[str, object]:
        return {"columns": list(self.names), "trees": self.booster.model_to_string()}

    def contributions(self, columns: Columns, row: int) -> dict[str, float]:
        """Returns what each column adds to one row's log-odds."""
        values = self.booster.predict(
            matrix(columns, self.names, slice(row, row + 1)), pred_contrib=True, num_threads=1
        )
        return dict(zip(self.names, np.asarray(values)[0].tolist(), strict=False))


@dataclass(frozen=True, eq=False)
class ModelPart:
    """One part of a model scores rendered pages, and the other those that were only parsed."""

    table: lexicon.Table
    first: Forest
    second: Forest
    title: Forest | None
    """This is None where the training pages had too few titles to learn from."""
    corrections: tuple[Forest, ...] = ()
    """These come from training further. Each adds to the log-odds of both passes."""

    def score(self, description: Description) -> tuple[Columns, Column, Column]:
        """Returns every column, and the scores of the first and the second pass."""
        columns = description.columns | lexicon.columns(self.table, description.words, description.outline)
        columns |= surroundings.columns(description, self.first.predict(columns))
        first, second = columns["first"], self.second.predict(columns)
        if self.corrections:
            added = sum(forest.predict(columns, raw=True) for forest in self.corrections)
            first, second = (1 / (1 + np.exp(-log_odds(scores) - added)) for scores in (first, second))
        return columns, first, second

    def stored(self) -> dict[str, object]:
        known = np.flatnonzero(self.table.any(axis=1))
        data: dict[str, object] = {"hashes": known.tolist()}
        data["thousandths"] = np.rint(self.table[known] * 1000).astype(int).tolist()
        for name, forest in (("first", self.first), ("second", self.second), ("title", self.title)):
            data[name] = forest and forest.stored()
        return data | {"corrections": [forest.stored() for forest in self.corrections]}


@dataclass(frozen=True, eq=False)
class Model:
    rendered: ModelPart
    markup: ModelPart | None
    """A model of format 1 has no part for markup."""
    sites: frozenset[int]
    """These are hashes of the sites that it learned from."""

    def has_seen(self, site: str) -> bool:
        return site_hash(site) in self.sites

    def part(self, is_rendered: bool) -> ModelPart:
        part = self.rendered if is_rendered else self.markup
        if part is None:
            raise SettingsError(
                "This model was made by Blocklens 0.1, and scores only rendered pages. "
                "To use it with no browser, train it again or further."
            )
        return part

    def save(self, path: str | PathLike[str]) -> None:
        data: dict[str, object] = {"version": FORMAT_VERSION, "sites": sorted(self.sites)}
        data |= {"rendered": self.rendered.stored(), "markup": self.markup and self.markup.stored()}
        write_output(Path(path), gzip.compress(json.dumps(data, separators=(",", ":")).encode(), mtime=0))


def import_lightgbm() -> ModuleType:
    """It takes longer to import than all the rest of the engine, and only this method needs it."""
    try:
        return import_module("lightgbm")
    except OSError:
        cure = {"darwin": "run `brew install libomp`", "win32": "install the Visual C++ runtime"}.get(sys.platform)
        raise SetupError(f"LightGBM cannot load OpenMP: {cure or 'on Debian or Ubuntu, install libgomp1'}.") from None


def load_model(path: str | None) -> Model:
    """None is the model that ships with Blocklens."""
    file = Path(path) if path else resources.MODEL
    try:
        return _read(file, file.stat().st_mtime_ns)
    except FileNotFoundError:
        raise SettingsError(f"There is no model at {file}.") from None
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
        raise SettingsError(f"{file} is not a readable Blocklens model.") from None


@lru_cache(maxsize=2)
def _read(file: Path, _modified: int) -> Model:
    data = json.loads(gzip.decompress(file.read_bytes()))
    if data["version"] > FORMAT_VERSION:
        raise SettingsError(f"{file} was made by a newer Blocklens; upgrade to use it.")
    sites = frozenset(data["sites"])
    if data["version"] == 1:
        return Model(_read_part(data), None, sites)
    return Model(_read_part(data["rendered"]), data["markup"] and _read_part(data["markup"]), sites)


def _read_part(data: dict[str, Any]) -> ModelPart:
    table = np.zeros((lexicon.BUCKETS, 2), dtype=np.float32)
    table[data["hashes"]] = np.reshape(data["thousandths"], (-1, 2)) / 1000
    title, corrections = data["title"] and _read_forest(data["title"]), tuple(map(_read_forest, data["corrections"]))
    return ModelPart(table, _read_forest(data["first"]), _read_forest(data["second"]), title, corrections)


def _read_forest(data: dict[str, Any]) -> Forest:
    lightgbm = import_lightgbm()
    try:
        return Forest(data["columns"], lightgbm.Booster(model_str=data["trees"]))
    except lightgbm.basic.LightGBMError as error:
        raise ValueError from error
