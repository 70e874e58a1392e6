"""The engines that a worker process keeps, so that a changed threshold costs milliseconds a page."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from blocklens.core.inputs import crawl
from blocklens.core.inputs.listing import Input, file_of
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.parts_folders import parts_folder
from blocklens.core.inputs.source import file_version, is_url, without_endings
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.engine import Engine

Measure = Callable[[Input, Loading], Snapshot]
MOST_NODES = 200_000
"""All workers together keep the engines of so many nodes."""
# The engine of an empty page takes as much memory as this many nodes add.
_FEWEST_NODES = 50
_DAY = 24 * 3600


class _Kept(NamedTuple):
    version: Hashable
    engine: Engine
    nodes: int


_kept: dict[str, _Kept] = {}


@contextmanager
def kept_engine(page: Input, loading: Loading, model: str | None, measure: Measure, workers: int) -> Iterator[Engine]:
    """An engine is dropped where the block raises an error, since one that was cut off may be in any state."""
    version = page_version(page), page.url, loading, model and file_version(model)
    kept = _kept.pop(page.source, None)
    if kept is None or kept.version != version:
        snapshot = measure(page, loading)
        kept = _Kept(version, Engine(snapshot, remembered=2, timeout=loading.timeout), len(snapshot) + _FEWEST_NODES)
    yield kept.engine
    # Pages come round in a cycle, where dropping the oldest would leave none to be used again.
    if sum(one.nodes for one in _kept.values()) < MOST_NODES / workers:
        _kept[page.source] = kept


def page_version(page: Input) -> Hashable:
    """This changes with any file that the page is read from, and for a URL each day. It may raise PageError."""
    if is_url(page.source):
        return time.time() // _DAY
    file = Path(file_of(page.source))
    version = file_version(str(file))
    saved = file if file == Path(page.source) else _file_named_on_line(page.source, version)
    if saved is None:
        return version
    parts = parts_folder(saved.parent, without_endings(saved.name))
    return version, *(file_version(str(one)) for one in (saved, *(sorted(parts.glob("*")) if parts else ())))


@lru_cache(maxsize=2**16)
def _file_named_on_line(source: str, _version: Hashable) -> Path | None:
    place = crawl.place_of(source)
    return crawl.line_at(*place).parse().path if place else None
