"""The learned part, and its file: gzipped JSON with LightGBM's own text for each forest. It holds no code."""

import gzip
import json
import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from blocklens import resources
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.files import write_output
from blocklens.core.methods.auto import confidence, lexicon, second_pass
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.methods.auto.predictor import Predictor, chances, log_odds, read_predictor

FORMAT_VERSION = 4


def site_hash(site: str) -> int:
    return zlib.crc32(site.removeprefix("www.").encode(errors="replace"))


@dataclass(frozen=True, eq=False)
class Model:
    table: lexicon.Table
    first: Predictor
    title: Predictor | None
    """This is None where the training pages had too few titles to learn from."""
    corrections: tuple[Predictor, ...] = ()
    """These come from training further. Each adds to the log-odds."""
    sites: frozenset[int] = frozenset()
    """These are hashes of the sites that it learned from, and of those pages' fingerprints."""
    calibration: tuple[float, ...] = ()
    """These are the weights of `confidence.SIGNS`, where there were enough pages to learn them."""
    second: Predictor | None = None
    """Only models of formats 1 and 2 have a second pass, which reads the first one's scores."""
    for_rendered: "Model | None" = None
    """A file of format 2 holds a second model, which scores rendered pages."""

    def has_seen(self, site: str) -> bool:
        return site_hash(site) in self.sites

    def reads(self, column: str) -> bool:
        return column in self.first.names

    @property
    def needs_layout(self) -> bool:
        return self.reads("box_width")

    def for_page(self, is_rendered: bool) -> "Model":
        if self.needs_layout and not is_rendered:
            raise SettingsError(
                "This model comes from Blocklens 0.1, and scores only rendered pages. "
                "To work with no browser, train the shipped model further on its pages."
            )
        return self.for_rendered if is_rendered and self.for_rendered else self

    def score(self, description: Description) -> tuple[Columns, Column]:
        """Returns every column, and each paragraph's score."""
        columns = description.columns_from(self.table)
        columns["first"] = self.first.predict(columns)
        if self.second is None:
            return columns, self._corrected(columns["first"], columns)
        columns |= second_pass.columns(description, columns["first"])
        second = second_pass.scores(self.first, self.second, columns)
        return columns, second_pass.blend(self._corrected(columns["first"], columns), self._corrected(second, columns))

    def correction(self, columns: Columns, rows: slice = slice(None)) -> Column:
        """Returns what training further has added to the rows' log-odds."""
        return np.asarray(sum(predictor.log_odds(columns, rows) for predictor in self.corrections))

    def _corrected(self, scores: Column, columns: Columns) -> Column:
        return chances(log_odds(scores) + self.correction(columns)) if self.corrections else scores

    def save(self, path: str | PathLike[str]) -> None:
        known = np.flatnonzero(self.table.any(axis=1))
        data = {
            "version": FORMAT_VERSION,
            "sites": sorted(self.sites),
            "hashes": known.tolist(),
            "thousandths": np.rint(self.table[known] * 1000).astype(int).tolist(),
            "first": self.first.stored(),
            "calibration": self.calibration,
            "second": self.second and self.second.stored(),
            "title": self.title and self.title.stored(),
            "corrections": [predictor.stored() for predictor in self.corrections],
        }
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
    if data["version"] == 2:
        return replace(_model_from(data["markup"], sites), for_rendered=_model_from(data["rendered"], sites))
    return _model_from(data, sites)


def _model_from(data: dict[str, Any], sites: frozenset[int]) -> Model:
    table = np.zeros((lexicon.BUCKETS, 2), dtype=np.float32)
    table[data["hashes"]] = np.fromiter(chain.from_iterable(data["thousandths"]), np.float64).reshape(-1, 2) / 1000
    title, second = (data[name] and read_predictor(data[name]) for name in ("title", "second"))
    corrections = tuple(map(read_predictor, data["corrections"]))
    calibration = tuple(map(float, data.get("calibration", ())))
    if len(calibration) not in (0, len(confidence.SIGNS)):
        raise ValueError
    return Model(table, read_predictor(data["first"]), title, corrections, sites, calibration, second)
