"""The learned part, and its file: gzipped JSON with LightGBM's own text for each forest. It holds no code."""

import gzip
import json
import zlib
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from blocklens import resources
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.files import write_output
from blocklens.core.methods.auto import lexicon, surroundings
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.methods.auto.predictor import HOPELESS, Predictor, chances, log_odds, read_predictor

FORMAT_VERSION = 2


def site_hash(site: str) -> int:
    return zlib.crc32(site.removeprefix("www.").encode(errors="replace"))


@dataclass(frozen=True, eq=False)
class ModelPart:
    """One part of a model scores rendered pages, and the other those that were only parsed."""

    table: lexicon.Table
    first: Predictor
    second: Predictor
    title: Predictor | None
    """This is None where the training pages had too few titles to learn from."""
    corrections: tuple[Predictor, ...] = ()
    """These come from training further. Each adds to the log-odds of both passes."""

    def score(self, description: Description) -> tuple[Columns, Column, Column]:
        """Returns every column, and the scores of the first and the second pass."""
        columns = description.columns | lexicon.columns(self.table, description.words, description.outline)
        columns |= surroundings.columns(description, self.first.predict(columns))
        first, second = columns["first"], columns["first"].copy()
        # A model of format 1 has no network, and its second pass has always scored every row.
        rows = np.flatnonzero(log_odds(first) > HOPELESS) if self.first.network else slice(None)
        second[rows] = self.second.predict(columns, rows)
        if self.corrections:
            added = sum(predictor.log_odds(columns) for predictor in self.corrections)
            first, second = (chances(log_odds(scores) + added) for scores in (first, second))
        return columns, first, second

    def stored(self) -> dict[str, object]:
        known = np.flatnonzero(self.table.any(axis=1))
        data: dict[str, object] = {"hashes": known.tolist()}
        data["thousandths"] = np.rint(self.table[known] * 1000).astype(int).tolist()
        for name, predictor in (("first", self.first), ("second", self.second), ("title", self.title)):
            data[name] = predictor and predictor.stored()
        return data | {"corrections": [predictor.stored() for predictor in self.corrections]}


@dataclass(frozen=True, eq=False)
class Model:
    rendered: ModelPart
    markup: ModelPart | None
    """A model of format 1 has no part for markup."""
    sites: frozenset[int]
    """These are hashes of the sites that it learned from, and of those pages' fingerprints."""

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
    title = data["title"] and read_predictor(data["title"])
    corrections = tuple(map(read_predictor, data["corrections"]))
    return ModelPart(table, read_predictor(data["first"]), read_predictor(data["second"]), title, corrections)
