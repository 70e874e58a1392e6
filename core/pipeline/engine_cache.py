"""Engines kept on disk with what their stages have worked out, so that a changed threshold costs milliseconds a page.

They are pickles, so they live only in the user's own cache folder, and never in one that is shared. Any of them may be
deleted or damaged, and is then worked out again.
"""

import copyreg
import hashlib
import io
import pickle
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import zstandard
from diskcache import Cache, Timeout
from platformdirs import user_cache_path

from blocklens import resources
from blocklens.core.base.setting import Setting
from blocklens.core.inputs.listing import Input, file_of
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.parts_folders import parts_folder
from blocklens.core.inputs.source import file_version, is_url, without_endings
from blocklens.core.methods import OWN_METHODS
from blocklens.core.methods.auto.model import Model, load_model
from blocklens.core.page.dom import Dom
from blocklens.core.pipeline.declared import setting_named
from blocklens.core.pipeline.engine import Engine
from blocklens.core.stage import Stage

MOST_BYTES = 4 * 2**30
_DAY = 24 * 3600
# A stage holds functions, so a pickle names it by its place here. Other stages, such as rules, are not kept.
_STAGES = list(dict.fromkeys(one for way in OWN_METHODS.values() for stage in way.stages for one in stage.upstream))
_DISK_ERRORS = (OSError, sqlite3.Error, Timeout)


class CachedPage:
    """This is one page's place in the cache. A file that cannot be read raises PageError."""

    def __init__(self, page: Input, loading: Loading, model: str | None) -> None:
        self._model, self._timeout = model, loading.timeout
        self._lifetime = _DAY if is_url(page.source) else None
        model_version = file_version(model) if model else None
        basis = _code_version(), page.source, page.url, _page_version(page), replace(loading, timeout=0), model_version
        self._key = hashlib.sha256(repr((*basis, model)).encode(errors="replace")).hexdigest()
        self._stages_kept: set[int] = set()

    def get(self, name: str) -> Any:
        """Return what was put under a name, or None."""
        with suppress(*_DISK_ERRORS, zstandard.ZstdError):
            if data := _store().get(f"{self._key} {name}"):
                return pickle.loads(zstandard.decompress(data))
        return None

    def put(self, name: str, value: object) -> None:
        self._put_pickle(name, pickle.dumps(value))

    def _put_pickle(self, name: str, data: bytes) -> None:
        # diskcache checks nothing that it reads back, and zstandard writes a checksum only when asked.
        packed = zstandard.ZstdCompressor(1, write_checksum=True).compress(data)
        with suppress(*_DISK_ERRORS):
            _store().set(f"{self._key} {name}", packed, self._lifetime)

    def engine(self) -> Engine | None:
        if (kept := self.get("engine")) is None:
            return None
        page, results, credits = kept
        self._stages_kept = set(results)
        engine = Engine(page, remembered=2, timeout=self._timeout)
        engine.runner.results.update({_STAGES[number]: known for number, known in results.items()})
        engine.credits_by_title = credits
        return engine

    def keep(self, engine: Engine) -> None:
        """The engine is written only where it has run a stage that the kept one has not."""
        known = engine.runner.results
        results = {number: known[stage] for number, stage in enumerate(_STAGES) if stage in known}
        if results.keys() <= self._stages_kept:
            return
        data = io.BytesIO()
        pickler = pickle.Pickler(data, pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = copyreg.dispatch_table | {
            Stage: lambda stage: (_stage_at, (_STAGES.index(stage),)),
            Setting: lambda setting: (setting_named, (setting.name,)),
            Model: lambda _model: (load_model, (self._model,)),
            Dom: lambda _dom: (Dom, (engine.page.snapshot,)),
        }
        # A very deep page cannot be pickled, and is worked out each time.
        with suppress(RecursionError):
            pickler.dump((engine.page, results, engine.credits_by_title))
            self._put_pickle("engine", data.getvalue())
        self._stages_kept = set(results)


def forget_all() -> None:
    with suppress(*_DISK_ERRORS):
        _store().clear()


def _stage_at(number: int) -> Stage[object]:
    return _STAGES[number]


def _store() -> Cache:
    return _store_in(user_cache_path("blocklens") / "pages")


@cache
def _store_in(folder: Path) -> Cache:
    try:
        return _opened_store(folder)
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        # The database is damaged and not just busy. diskcache would never mend it.
        shutil.rmtree(folder)
        return _opened_store(folder)


def _opened_store(folder: Path) -> Cache:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return Cache(folder, timeout=5, size_limit=MOST_BYTES)


def _page_version(page: Input) -> object:
    if is_url(page.source):
        return None
    path = Path(file_of(page.source))
    parts = parts_folder(path.parent, without_endings(path.name)) if str(path) == page.source else None
    return [file_version(str(one)) for one in (path, *(sorted(parts.glob("*")) if parts else ()))]


@cache
def _code_version() -> str:
    """What one version of the engine has kept, no other reads."""
    code = (resources.FOLDER.parent / "core").rglob("*.py")
    files = sorted([*code, *(resources.FOLDER / "js").glob("*.js"), resources.MODEL])
    state = version("numpy"), [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(state).encode()).hexdigest()
