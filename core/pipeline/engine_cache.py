"""The engines that a worker process keeps, so that a changed threshold costs milliseconds a page.

They wait in a temporary file that only this process has, and that goes when the process ends.
"""

import os
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple, TypeVar

from blocklens.core.base.deadline import time_left, time_limit
from blocklens.core.base.errors import PageError
from blocklens.core.inputs import crawl
from blocklens.core.inputs.listing import Input, file_of
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.parts_folders import parts_folder
from blocklens.core.inputs.source import file_version, is_url, without_endings
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.packing import NotPacked, packed, unpacked
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.stage import BLOCKS

R = TypeVar("R")
Measure = Callable[[Input, Loading], Snapshot]
MOST_BYTES = 2 * 2**30
"""All workers together keep so many bytes of packed engines."""
_DAY = 24 * 3600


class _Kept(NamedTuple):
    version: Hashable
    start: int = 0
    size: int = 0
    """The packed engine is there in the file. With a size of 0 there is none."""
    basis: Hashable = None
    """The slow stages ran under these settings."""
    error: str = ""
    """A page that did not load is not tried again for each value of a setting."""


class EngineCache:
    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}
        self.size = 0

    def run(
        self,
        page: Input,
        loading: Loading,
        settings: Settings,
        measure: Measure,
        digest: Callable[[Analysis, Hashable], R],
        workers: int,
        *,
        with_blocks: bool = False,
    ) -> R:
        """Return what `digest` makes of the page's result and its version. So many `workers` share the room."""
        started = time.monotonic()
        version = page_version(page), page.url, loading, settings.model and file_version(settings.model)

        def run(engine: Engine, *, with_html: bool, old_basis: Hashable = None) -> R:
            with time_limit(time_left(loading.timeout, started)):
                result = engine.run(settings, with_blocks=with_blocks)
                found = digest(result, version[0])
            basis = result.settings.chosen_method, with_blocks, *map(result.settings.by_name.get, BLOCKS.defaults)
            if basis != old_basis and self.size >= MOST_BYTES / workers:
                self._start_again_if_mostly_stale()
            # Pages come round in a cycle, where dropping the oldest would leave none to be used again.
            if basis != old_basis and self.size < MOST_BYTES / workers:
                with_html = with_html or bool(result.settings.rules or result.outside)
                self._kept[page.source] = _Kept(version, *self._write(packed(engine, with_html=with_html)), basis)
            return found

        kept = self._kept.get(page.source)
        if kept is None or kept.version != version:
            self._kept[page.source] = kept = _Kept(version)
        if kept.error:
            raise PageError(kept.error)
        if kept.size:
            # A stage may need what packing has left out. Any other error comes again below.
            with suppress(NotPacked, Exception), unpacked(self._read(kept)) as engine:
                return run(engine, with_html=False, old_basis=kept.basis)
        try:
            snapshot = measure(page, loading)
        except PageError as error:
            self._kept[page.source] = _Kept(version, error=str(error))
            raise
        engine = Engine(snapshot, remembered=2, timeout=loading.timeout)
        engine.runner.is_traced = False
        return run(engine, with_html=bool(kept.size))

    @cached_property
    def _file(self) -> IO[bytes]:
        return TemporaryFile(buffering=0)

    def _start_again_if_mostly_stale(self) -> None:
        """Each new method or model packs the pages again, and leaves their old bytes in the file."""
        if 2 * sum(kept.size for kept in self._kept.values()) < self.size:
            self._kept, self.size = {}, self._file.truncate(0)

    def _write(self, data: bytes) -> tuple[int, int]:
        """Return where the data starts, and its size. On a full disk nothing is kept, and the page is read again."""
        with suppress(OSError):
            start = self._file.seek(0, os.SEEK_END)
            if self._file.write(data) == len(data):
                self.size = start + len(data)
                return start, len(data)
        return 0, 0

    def _read(self, kept: _Kept) -> bytes:
        self._file.seek(kept.start)
        return self._file.read(kept.size)


def page_version(page: Input) -> Hashable:
    """This changes with any file that the page is read from, and for a URL each day. It may raise PageError."""
    if is_url(page.source):
        return time.time() // _DAY
    file = Path(file_of(page.source))
    version = file_version(str(file))
    saved = file if file == Path(page.source) else _file_named_on_line(page.source, version)
    if saved is None:
        return version
    parts = _parts_of(saved, file_version(str(saved.parent)))
    return version, *(file_version(str(one)) for one in (saved, *(sorted(parts.glob("*")) if parts else ())))


@lru_cache(maxsize=2**16)
def _parts_of(page: Path, _version_of_its_folder: Hashable) -> Path | None:
    return parts_folder(page.parent, without_endings(page.name))


@lru_cache(maxsize=2**16)
def _file_named_on_line(source: str, _version: Hashable) -> Path | None:
    place = crawl.place_of(source)
    return crawl.line_at(*place).parse().path if place else None
