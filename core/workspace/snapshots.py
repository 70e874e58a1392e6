"""The cache of rendered snapshots. Any of it may be deleted or damaged, and is then measured again."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from blocklens import resources
from blocklens.core.base.errors import BlocklensError, PageError
from blocklens.core.inputs.listing import Input, file_of
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.parts_folders import parts_folder
from blocklens.core.inputs.source import is_url, without_endings
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.engine_cache import Measure, page_version

MOST_BYTES = 4 * 2**30


def crawl_cache() -> Path:
    return user_cache_path("blocklens") / "pages"


def trim_crawl_cache() -> None:
    """Delete the oldest files, until the rest fit."""
    with suppress(OSError):
        files = [(file.stat(), file) for file in crawl_cache().rglob("*") if file.is_file()]
        size = 0
        for status, file in sorted(files, key=lambda pair: -pair[0].st_mtime):
            size += status.st_size
            if size > MOST_BYTES:
                file.unlink()


@dataclass(frozen=True)
class SnapshotCache:
    folder: Path
    measure: Measure
    """The caller supplies this, since the engine may not import the browser."""

    def snapshot(self, page: Input, loading: Loading) -> Snapshot:
        """With no browser a saved page is not stored, since parsing is as quick as loading."""
        if not loading.render and not is_url(page.source):
            return self.measure(page, loading)
        snapshot = self._stored_or_measured(replace(page, url=""), loading)
        return replace(snapshot, url=page.url or snapshot.url)

    def pages_at_hand(self, pages: Sequence[Input], loading: Loading) -> list[Page]:
        """Read those of the pages that need neither a browser nor the network, as any thread can."""

        def parse(page: Input, loading: Loading) -> Snapshot:
            if loading.render or is_url(page.source):
                raise PageError(f"{page.source} is not in the cache.")
            return self.measure(page, loading)

        found = []
        for page in pages:
            with suppress(PageError):
                found.append(Page(replace(self, measure=parse).snapshot(page, loading)))
        return found

    def _stored_or_measured(self, page: Input, loading: Loading) -> Snapshot:
        file = None
        with suppress(BlocklensError, OSError):
            file = self._file(page, loading)
            return replace(Snapshot.load(file), source=page.source)
        snapshot = self.measure(page, loading)
        with suppress(BlocklensError, OSError):
            if file:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                snapshot.save(file)
        return snapshot

    def _file(self, page: Input, loading: Loading) -> Path:
        """The file is named for all that a snapshot depends on, but for the machine's fonts."""
        if is_url(page.source) or file_of(page.source) != page.source:
            key = repr((page.source, page_version(page), replace(loading, timeout=0))).encode(errors="replace")
        else:
            key = _content(Path(page.source), loading)
        return self.folder / f"{hashlib.sha256(_scripts() + key).hexdigest()[:32]}.gz"


def _content(page: Path, loading: Loading) -> bytes:
    """A saved page goes by its content, so that a workspace can be moved or checked out again."""
    folder = parts_folder(page.parent, without_endings(page.name))
    parts = sorted(folder.glob("*")) if folder else []
    state = [(part.name, part.stat().st_size, part.stat().st_mtime_ns) for part in parts]
    key = repr((state, loading.viewport, loading.scripts, loading.remote, loading.unfold))
    return (key + loading.encoding + loading.url).encode(errors="replace") + page.read_bytes()


@cache
def _scripts() -> bytes:
    return b"".join(path.read_bytes() for path in sorted((resources.FOLDER / "js").glob("*.js")))
