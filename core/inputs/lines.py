"""The lines of a JSON Lines file, or the items of a JSON array: in order, or one by its number."""

import codecs
import io
import json
import re
import threading
from array import array
from collections.abc import Iterator
from functools import lru_cache, partial
from io import BufferedReader
from typing import BinaryIO, NamedTuple

import ijson

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs.opening import BLOCK, Opened, open_as_stored, opened, report_position
from blocklens.core.inputs.source import FILES_REMEMBERED, file_version, shown_name
from blocklens.core.inputs.spool import Spool

_JSON_START = re.compile(r'\s*(?:(?P<array>\[)\s*[\]{]|\{\s*")')
# This gives each byte back as it was, so that a line can be decoded by itself.
_AS_BYTES = "latin-1"


class Line(NamedTuple):
    number: int
    content: bytes
    """A line that is past the limit has only its start here, which is past the limit too."""
    unit: str
    """Messages call it this: a line, or an item."""


def starts_as_json(stream: BufferedReader) -> bool:
    return _json_start(stream) is not None


def lines_in(name: str, source: Opened, progress: Progress = QUIET) -> Iterator[Line]:
    """Blank lines are counted and left out. Raises PageError on reaching damage."""
    unit = _unit(source.stream)
    for number, content in enumerate(_contents(name, source, progress), 1):
        if content and not content.isspace():
            yield Line(number, content, unit)


def numbered_line(path: str, number: int, progress: Progress = QUIET) -> Line | None:
    """This takes one pass up to the line. After that, all before it are quick to reach while the file is unchanged."""
    return _line_file(path, file_version(path)).line(number, progress)


class _LineFile:
    """A file of plain lines is read in place. Any other is spooled."""

    def __init__(self, path: str) -> None:
        self._path, self._starts, self._lock = path, array("q", [0]), threading.Lock()
        with opened(path) as (file, stream):
            self._unit = _unit(stream)
            is_plain = stream is file and self._unit == "line" and _encoding(stream).startswith("utf-8")
        self._spool = None if is_plain else Spool(self._all_contents)

    def line(self, number: int, progress: Progress) -> Line | None:
        content = self._spool.piece(number - 1, progress) if self._spool else self._in_place(number, progress)
        return Line(number, content, self._unit) if content and not content.isspace() else None

    def _all_contents(self, progress: Progress) -> Iterator[bytes]:
        with opened(self._path) as source:
            yield from _contents(self._path, source, progress)

    def _in_place(self, wanted: int, progress: Progress) -> bytes | None:
        with self._lock, open_as_stored(self._path) as file:
            known = min(wanted, len(self._starts))
            file.seek(self._starts[known - 1])
            for number, (content, size) in enumerate(_split(file, _AS_BYTES), known):
                if number == len(self._starts):
                    self._starts.append(self._starts[-1] + size)
                if number == wanted:
                    return content
                report_position(file, self._path, progress)
        return None


@lru_cache(maxsize=FILES_REMEMBERED)
def _line_file(path: str, _version: object) -> _LineFile:
    return _LineFile(path)


def _contents(name: str, source: Opened, progress: Progress) -> Iterator[bytes]:
    file, stream = source
    encoding = _encoding(stream)
    if _unit(stream) == "item":
        contents = _items(name, stream, encoding)
    else:
        contents = (content for content, _ in _split(stream, _AS_BYTES if encoding.startswith("utf-8") else encoding))
    for content in contents:
        report_position(file, name, progress)
        yield content


def _items(name: str, stream: BufferedReader, encoding: str) -> Iterator[bytes]:
    number, blocks = 0, iter(partial(stream.read1, BLOCK), b"")
    in_utf_8 = ijson.from_iter(codecs.iterencode(codecs.iterdecode(blocks, encoding), "utf-8"))
    try:
        # Scrapy appends a second array when it is run again on one file.
        for item in ijson.items(in_utf_8, "item", multiple_values=True):
            yield json.dumps(item, ensure_ascii=False, default=float).encode(errors="replace")
            number += 1
    except (ijson.JSONError, ValueError, RecursionError):
        cause = (
            "it is cut short, is not in Unicode, or has something that JSON forbids, such as NaN or a trailing comma"
        )
        raise PageError(f"{shown_name(name)} cannot be read after item {number}: {cause}.") from None


def _split(stream: BinaryIO, encoding: str) -> Iterator[tuple[bytes, int]]:
    """Yield each line and its length. Only text mode knows every kind of line end."""
    text = io.TextIOWrapper(stream, encoding, "replace", newline="")
    try:
        while line := text.readline(MOST_BYTES + 1):
            size, rest = len(line), line
            while len(rest) > MOST_BYTES and not rest.endswith(("\n", "\r")):
                rest = text.readline(MOST_BYTES + 1)
                size += len(rest)
            yield line.encode(_AS_BYTES if encoding == _AS_BYTES else "utf-8").removeprefix(codecs.BOM_UTF8), size
    finally:
        # Otherwise the wrapper would close the stream, which is not its own.
        if not stream.closed:
            text.detach()


def _encoding(stream: BufferedReader) -> str:
    return json.detect_encoding(stream.peek(4))


def _json_start(stream: BufferedReader) -> re.Match[str] | None:
    return _JSON_START.match(stream.peek(4).decode(_encoding(stream), "replace"))


def _unit(stream: BufferedReader) -> str:
    start = _json_start(stream)
    return "item" if start and start["array"] else "line"
