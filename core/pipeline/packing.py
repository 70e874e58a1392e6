"""An engine as some dozens of kilobytes, of which a rerun unpacks only what it reads.

Each attribute of the page and each stage's result is a part: a compressed pickle of its own. So what a threshold needs
stays small, without a list of what that is. The bytes make sense only to the process that packed them.
"""

import io
import pickle
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, NoReturn

import zstandard

from blocklens.core.base.setting import Setting
from blocklens.core.base.trace import Finding
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.model import Model
from blocklens.core.methods.auto.outline import Outline
from blocklens.core.methods.auto.scores import ScoredPage
from blocklens.core.page.flow import Flow
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.engine import Engine
from blocklens.core.stage import Stage
from blocklens.core.vips.stage import BLOCKS

# No threshold needs these attributes, and they are most of an engine's size.
_BULKY: dict[type, list[str]] = {Description: ["columns", "groups", "words"], ScoredPage: ["columns"]}
_HTML: dict[type, list[str]] = {Snapshot: ["markup", "dom_rows", "texts"]}
# These are cached properties, which are as quick to work out again as to unpack.
_CACHED: dict[type, list[str]] = {
    Page: ["dom", "prose", "nodes_by_names", "_all_names"],
    Snapshot: ["_by_tag", "_attribute_names", "style_of", "parent_array", "end_array"],
    Outline: ["spans", "levels", "_jumps"],
}
# An array reads as a list does, and is unpacked much sooner.
_NUMBERS_BY_NODE = {Snapshot: ["parents", "ends"], Flow: ["paragraphs", "containers", "links", "code", "_previous"]}
_SELDOM_READ_BY_NODE = {Snapshot: ["attributes"], Page: ["names"]}
_NODES_IN_A_PART = 256
_compress, _decompress = zstandard.ZstdCompressor(level=1).compress, zstandard.ZstdDecompressor().decompress
_shared_by_id: dict[int, object] = {}
_being_read: "ContextVar[_Parts]" = ContextVar("parts")


class NotPacked(BaseException):
    """Like KeyboardInterrupt, this passes through a stage's `except Exception`."""


class _LeftOut:
    """This stands for what was not packed. Any use of it raises an error, so it never alters a result."""

    def __bool__(self) -> NoReturn:
        raise NotPacked


def packed(engine: Engine, *, with_html: bool) -> bytes:
    """Rules and outside extractors read the page's HTML. The bytes are empty for a page that is nested too deeply."""
    page, runner = engine.page, engine.runner
    # Nearly every threshold bears on the body and the keywords, so those would only be unpacked to be replaced.
    stages = [stage for stage in runner.results if with_html or stage.role not in ("body", "keywords")]
    # The results that hold blocks of one tree go into one part.
    on_blocks = {stage: runner.results[stage] for stage in stages if BLOCKS in stage.upstream}
    groups = [on_blocks, *({stage: runner.results[stage]} for stage in stages if stage not in on_blocks)]
    packer = _Packer(page, _BULKY if with_html else _BULKY | _HTML)
    of_stages: dict[int, int] = {}
    for group in groups:
        number = packer.add(group)
        of_stages |= dict.fromkeys(map(_share, group), number)
        for stage, recent in group.items():
            for place, result in enumerate(recent.values()):
                packer.addresses.setdefault(id(result), (_result, (number, stage, place)))
    derived = {_share(derive): packer.add(page.once(derive)) for derive in list(page._derived)}
    layouts = [packer.add_attributes(one) for one in (page, page.snapshot, page.flow)]
    try:
        return pickle.dumps((packer.parts(), layouts, derived, of_stages, runner.remembered, runner.timeout))
    except RecursionError:
        return b""


@contextmanager
def unpacked(data: bytes) -> Iterator[Engine]:
    blobs, layouts, derived, of_stages, remembered, timeout = pickle.loads(data)
    parts = _Parts(blobs)
    page, snapshot, flow = parts.roots = [
        _lazy_object(kind, parts, *layout) for kind, layout in zip((Page, Snapshot, Flow), layouts, strict=True)
    ]
    page.snapshot, page.flow = snapshot, flow
    page._derived = _LazyDict(derived, lambda _, number: parts[number])
    engine = Engine(page, remembered, timeout)
    engine.runner.is_traced = False
    engine.runner.results = _LazyDict(of_stages, lambda stage, number: dict(parts[number][stage]))
    try:
        yield engine
    finally:
        # These refer to each other, and the garbage collector would take longer to find that out than the rerun did.
        for holder in (parts, parts.roots, vars(page)):
            holder.clear()


class _Packer:
    def __init__(self, page: Page, left_out: Mapping[type, list[str]]) -> None:
        self._values: list[object] = []
        self.left_out = left_out
        self.addresses: dict[int, tuple[Callable[..., Any], tuple[Any, ...]]] = {
            id(root): (_root, (number,)) for number, root in enumerate((page, page.snapshot, page.flow))
        }
        """Another part may hold one of these objects too. It then gets this call, and no copy."""

    def add(self, value: object) -> int:
        """Return the number of the new part."""
        self.addresses.setdefault(id(value), (_part, (len(self._values),)))
        self._values.append(value)
        return len(self._values) - 1

    def add_attributes(self, root: Any) -> tuple[dict[str, object], dict[str, int]]:
        """Return the small attributes, and the number of each other attribute's part."""
        kind = getattr(root, "_kind", type(root))
        skipped = {"snapshot", "flow", "_derived", "_parts", "_numbers", *_CACHED.get(kind, ())}
        small: dict[str, object] = {}
        numbers = {}
        for name in {*vars(root), *getattr(root, "_numbers", ())} - skipped:
            value = _LeftOut() if name in self.left_out.get(kind, ()) else getattr(root, name)
            if isinstance(value, str | int | _LeftOut):
                small[name] = value
            elif name in _SELDOM_READ_BY_NODE.get(kind, ()):
                value = list(value)
                runs = [value[start : start + _NODES_IN_A_PART] for start in range(0, len(value), _NODES_IN_A_PART)]
                numbers[name] = self.add(_ByNode(len(value), list(map(self.add, runs))))
            else:
                numbers[name] = self.add(array("i", value) if name in _NUMBERS_BY_NODE.get(kind, ()) else value)
        return small, numbers

    def parts(self) -> list[bytes]:
        found = []
        for number, value in enumerate(self._values):
            _PartPickler(file := io.BytesIO(), self, number).dump(value)
            found.append(_compress(file.getbuffer()))
        return found


class _PartPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, packer: _Packer, number: int) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._addresses, self._left_out, self._number = packer.addresses, packer.left_out, number

    def reducer_override(self, value: Any) -> Any:
        kind, address = type(value), self._addresses.get(id(value))
        if address and (address[0] is _root or address[1][0] != self._number):
            return address
        if isinstance(value, Stage | Setting | Model):
            return _shared, (_share(value),)
        if isinstance(value, Finding):
            # Nobody reads the trace of a packed engine.
            return object.__new__, (kind,), vars(value) | {"steps": (), "nearest_miss": None}
        if kind not in self._left_out and kind not in _CACHED:
            return NotImplemented
        state = {name: part for name, part in vars(value).items() if name not in _CACHED.get(kind, ())}
        return object.__new__, (kind,), state | dict.fromkeys(self._left_out.get(kind, ()), _LeftOut())


class _Parts(dict[int, Any]):
    """Each part is unpacked when it is first asked for."""

    def __init__(self, blobs: list[bytes]) -> None:
        self._blobs = blobs
        self.roots: list[Any] = []

    def __missing__(self, number: int) -> Any:
        token = _being_read.set(self)
        try:
            return self.setdefault(number, pickle.loads(_decompress(self._blobs[number])))
        finally:
            _being_read.reset(token)


class _LazyDict(dict[Any, Any]):
    """Its keys are objects that all pages share. As in a runner's results, an unknown key gets an empty dictionary."""

    def __init__(self, numbers: dict[int, int], unpack: Callable[[Any, int], object]) -> None:
        self._numbers, self._unpack = numbers, unpack

    def __contains__(self, key: object) -> bool:
        return id(key) in self._numbers or super().__contains__(key)

    def __iter__(self) -> Iterator[Any]:
        return iter({*self.keys(), *map(_shared, self._numbers)})

    def __missing__(self, key: object) -> object:
        return self.setdefault(key, self._unpack(key, self._numbers[id(key)]) if id(key) in self._numbers else {})


class _ByNode(Sequence[Any]):
    """A list with an item for each node, in several parts, since a rerun asks about only a few nodes."""

    def __init__(self, length: int, numbers: list[int], parts: _Parts | None = None) -> None:
        self._length, self._numbers, self._parts = length, numbers, _Parts([]) if parts is None else parts

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_node, (self._length, self._numbers)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        return (item for number in self._numbers for item in self._parts[number])

    def __getitem__(self, node: Any) -> Any:
        if isinstance(node, slice) or node < 0:
            return list(self)[node]
        return self._parts[self._numbers[node // _NODES_IN_A_PART]][node % _NODES_IN_A_PART]


class _LazyAttribute:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, owner: Any, _kind: type) -> Any:
        return vars(owner).setdefault(self._name, owner._parts[owner._numbers[self._name]])


def _lazy_object(kind: type, parts: _Parts, small: dict[str, object], numbers: dict[str, int]) -> Any:
    found = object.__new__(_lazy_kind(kind, frozenset(numbers)))
    vars(found).update(small, _parts=parts, _numbers=numbers)
    return found


@cache
def _lazy_kind(kind: type, names: frozenset[str]) -> Any:
    return type(kind.__name__, (kind,), {"_kind": kind, **{name: _LazyAttribute(name) for name in names}})


def _share(value: object) -> int:
    """All pages share one such object, and know it by its identity."""
    _shared_by_id[id(value)] = value
    return id(value)


# A pickle calls these.
def _shared(number: int) -> object:
    return _shared_by_id[number]


def _root(number: int) -> Any:
    return _being_read.get().roots[number]


def _part(number: int) -> Any:
    return _being_read.get()[number]


def _result(number: int, stage: Stage[object], place: int) -> Any:
    return list(_part(number)[stage].values())[place]


def _by_node(length: int, numbers: list[int]) -> _ByNode:
    return _ByNode(length, numbers, _being_read.get())
