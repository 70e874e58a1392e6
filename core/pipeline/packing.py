"""An engine as a few dozen kilobytes.

The bytes are a compressed pickle. They make sense only to the process that packed them, and never leave its memory.
"""

import copyreg
import io
import pickle
from typing import Any, NoReturn

import zstandard

from blocklens.core.base.setting import Setting
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.model import Model
from blocklens.core.methods.auto.outline import Outline
from blocklens.core.methods.auto.scores import ScoredPage
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.engine import Engine
from blocklens.core.stage import Stage

# No threshold needs these parts, and they are most of an engine's size.
_BULKY: dict[type, list[str]] = {Description: ["columns", "groups", "words"], ScoredPage: ["columns"]}
_HTML: dict[type, list[str]] = {Snapshot: ["markup", "dom_rows", "texts"]}
# These are cached properties, which are as quick to work out again as to unpack.
_CACHED: dict[type, list[str]] = {
    Page: ["dom", "prose"],
    Snapshot: ["_by_tag", "style_of"],
    Outline: ["spans", "levels", "_jumps"],
}
_shared_by_id: dict[int, object] = {}


class NotPacked(BaseException):
    """Like KeyboardInterrupt, this passes through a stage's `except Exception`."""


class _LeftOut:
    """This stands for a part that was not packed. Any use of it raises an error, so it never alters a result."""

    def __bool__(self) -> NoReturn:
        raise NotPacked


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, left_out: dict[type, list[str]]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._left_out = left_out

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, Stage | Setting | Model):
            _shared_by_id[id(value)] = value
            return _shared, (id(value),)
        if kind not in self._left_out and kind not in _CACHED:
            return NotImplemented
        state = {name: part for name, part in vars(value).items() if name not in _CACHED.get(kind, ())}
        state |= dict.fromkeys(self._left_out.get(kind, ()), _LeftOut())
        return copyreg.__newobj__, (kind,), state  # type: ignore[attr-defined]


def packed(engine: Engine, *, with_html: bool) -> bytes:
    """Rules and outside extractors read the page's HTML. The bytes are empty for a page that is nested too deeply."""
    # Nearly every threshold bears on the body and the keywords, so those would only be unpacked to be replaced.
    for stage in list(engine.runner.results):
        if stage.role in ("body", "keywords") and not with_html:
            del engine.runner.results[stage]
    file = io.BytesIO()
    try:
        _Packer(file, _BULKY if with_html else _BULKY | _HTML).dump(engine)
    except RecursionError:
        return b""
    # The library leaves its result in a buffer of the size of the input, which a copy frees.
    return bytes(memoryview(zstandard.compress(file.getvalue(), level=6)))


def unpacked(data: bytes) -> Engine:
    engine: Engine = pickle.loads(zstandard.decompress(data))
    return engine


def _shared(number: int) -> object:
    """All pages share one such object, and know it by its identity."""
    return _shared_by_id[number]
