"""The cache of a workspace's snapshots. Any of it may be deleted or damaged, and is then measured again."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from blocklens import resources
from blocklens.core.base.errors import BlocklensError
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.parts_folders import parts_folder
from blocklens.core.inputs.source import without_endings
from blocklens.core.page.snapshot import Snapshot

Measure = Callable[[Input, Loading], Snapshot]


@dataclass(frozen=True)
class SnapshotCache:
    folder: Path
    measure: Measure
    """The caller supplies this, since the engine may not import the browser."""

    def snapshot(self, page: Input, loading: Loading) -> Snapshot:
        """`page` is an entry's `input`. With no browser nothing is stored, since parsing is as quick as loading."""
        if not loading.render:
            return self.measure(page, loading)
        snapshot = self._rendered(Path(page.source), loading)
        return replace(snapshot, url=page.url or snapshot.url)

    def _rendered(self, page: Path, loading: Loading) -> Snapshot:
        with suppress(BlocklensError, OSError):
            return replace(Snapshot.load(self._file(page, loading)), source=str(page))
        snapshot = self.measure(Input(str(page)), loading)
        with suppress(BlocklensError, OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            snapshot.save(self._file(page, loading))
        return snapshot

    def _file(self, page: Path, loading: Loading) -> Path:
        """The file is named for all that a snapshot depends on, but for the machine's fonts."""
        folder = parts_folder(page.parent, without_endings(page.name))
        parts = sorted(folder.glob("*")) if folder else []
        state = [(part.name, part.stat().st_size, part.stat().st_mtime_ns) for part in parts]
        key = repr((state, loading.viewport, loading.scripts, loading.remote, loading.unfold)).encode(errors="replace")
        return self.folder / f"{hashlib.sha256(_scripts() + key + page.read_bytes()).hexdigest()[:32]}.gz"


@cache
def _scripts() -> bytes:
    return b"".join(path.read_bytes() for path in sorted((resources.FOLDER / "js").glob("*.js")))
