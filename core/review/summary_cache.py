"""The latest summaries of each page, as JSON in the user's cache folder, so that a crawl opens quickly again."""

import gzip
import hashlib
import json
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from blocklens import resources
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import file_version
from blocklens.core.pipeline.engine_cache import page_version
from blocklens.core.pipeline.settings import Settings
from blocklens.core.review.summary import Summary

MOST_BYTES = 4 * 2**30
_MOST_SUMMARIES = 3


def cache_folder() -> Path:
    """The snapshots of a crawl's pages are here too."""
    return user_cache_path("blocklens") / "pages"


def trim_cache() -> None:
    """Delete the oldest files, until the rest fit."""
    with suppress(OSError):
        files = [(file.stat(), file) for file in cache_folder().rglob("*") if file.is_file()]
        size = 0
        for status, file in sorted(files, key=lambda pair: -pair[0].st_mtime):
            size += status.st_size
            if size > MOST_BYTES:
                file.unlink()


class CachedSummaries:
    """These are one page's. A damaged file counts as none, and a page that cannot be read raises PageError."""

    def __init__(self, page: Input, loading: Loading, model: str | None) -> None:
        model_version = model and file_version(model)
        basis = _code_version(), page.source, page.url, page_version(page), replace(loading, timeout=0), model_version
        self._file = cache_folder() / f"{_digest(basis)}.json.gz"
        self._by_settings: dict[str, Summary] = {}
        with suppress(OSError, EOFError, zlib.error, ValueError, TypeError, KeyError, AttributeError):
            stored = json.loads(gzip.decompress(self._file.read_bytes()))
            self._by_settings = {key: Summary.from_json(values) for key, values in stored.items()}

    def get(self, settings: Settings) -> Summary | None:
        site = next((one.site for one in self._by_settings.values()), "")
        return self._by_settings.get(_digest(settings.for_site(site)))

    def put(self, settings: Settings, summary: Summary) -> None:
        self._by_settings[_digest(settings.for_site(summary.site))] = summary
        latest = {key: one.to_json() for key, one in list(self._by_settings.items())[-_MOST_SUMMARIES:]}
        with suppress(OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.write_bytes(gzip.compress(json.dumps(latest).encode(), compresslevel=1))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:32]


@cache
def _code_version() -> str:
    """What one version of the engine has kept, no other reads."""
    code = (resources.FOLDER.parent / "core").rglob("*.py")
    files = sorted([*code, *(resources.FOLDER / "js").glob("*.js"), resources.MODEL])
    return _digest([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
