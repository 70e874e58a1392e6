"""The lines of a JSON Lines file, gzipped or not: in order, or one by its number."""

import codecs
import io
import threading
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, cast

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs.source import FILES_REMEMBERED, file_version
from blocklens.core.inputs.unpacking import GZIP_START, Checkpoints, Unpacker

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_BUFFER = 2**16
_FIRST_LINE_BYTES = 2**23
_STEPS = 1000
_WIDE_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b'{\0"\0': "utf-16-le",
    b'\0{\0"': "utf-16-be",
}


class Line(NamedTuple):
    number: int
    content: bytes
    """A line that is past the limit has only its start here, which is past the limit too."""


class LineFile:
    """It notes where each line starts as it reads, so one pass makes all the lines before that place quick to reach."""

    def __init__(self, path: str, size: int) -> None:
        self._path, self._size = path, size
        self._starts = array("q", [0])
        self._starts_lock = threading.Lock()
        self._checkpoints = Checkpoints()
        with self._opened(0) as (_, stream):
            self._encoding = _text_encoding(stream)

    def lines(self, progress: Progress = QUIET, first: int = 1) -> Iterator[Line]:
        """Yield the lines from the number `first` on, without blank ones. Raises PageError on reaching damage."""
        known = min(first, len(self._starts))
        position, reported = self._starts[known - 1], -1
        with self._opened(position) as (file, stream):
            for number, (content, size) in enumerate(_split(stream, self._encoding), known):
                position += size
                with self._starts_lock:
                    if number == len(self._starts):
                        self._starts.append(position)
                if (done := _STEPS * file.tell() // max(self._size, 1)) > reported:
                    progress(done, _STEPS)
                    reported = done
                if number >= first and not _is_blank(content):
                    yield Line(number, content)

    @contextmanager
    def _opened(self, position: int) -> Iterator[tuple[BinaryIO, BinaryIO]]:
        """Give the file, and its unpacked bytes from `position` on."""
        try:
            with Path(self._path).open("rb", _BUFFER) as file:
                is_packed = file.read(len(GZIP_START)) == GZIP_START
                file.seek(0 if is_packed else position)
                if is_packed:
                    unpacker = Unpacker(file, self._checkpoints)
                    unpacker.skip_to(position)
                    yield file, cast(BinaryIO, io.BufferedReader(_RawStream(unpacker), _BUFFER))
                else:
                    yield file, file
        except EOFError:
            raise PageError(f"{self._path} is cut short: it ends inside its gzip data.") from None
        except (zlib.error, UnicodeError):
            raise PageError(f"{self._path} cannot be read to its end: it is damaged.") from None
        except OSError as error:
            raise PageError(f"{self._path} cannot be read: {error.strerror}.") from None


def line_file_at(path: str) -> LineFile:
    """What has been learned of a file is kept for as long as the file stays the same."""
    return _line_file(path, *file_version(path))


def piped_lines(stream: BinaryIO) -> Iterator[Line]:
    for number, (content, _) in enumerate(_split(stream, ""), 1):
        if not _is_blank(content):
            yield Line(number, content)


@lru_cache(maxsize=FILES_REMEMBERED)
def _line_file(path: str, size: int, _identity: tuple[int, ...]) -> LineFile:
    return LineFile(path, size)


class _RawStream(io.RawIOBase):
    """This lets the standard library find the lines in what an Unpacker gives."""

    def __init__(self, unpacker: Unpacker) -> None:
        self._unpacker = unpacker

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._unpacker.read(len(view))
        if not data and self._unpacker.is_cut_short:
            raise EOFError
        # A file may have millions of members, and asking for the present one forgets the others.
        self._unpacker.member_at(self._unpacker.tell())
        view[: len(data)] = data
        return len(data)


def _text_encoding(stream: BinaryIO) -> str:
    """Name the encoding to read a file in, if its lines do not simply end with the byte of a line feed."""
    start = stream.readline(_FIRST_LINE_BYTES)
    for mark, encoding in _WIDE_ENCODINGS.items():
        if start.startswith(mark):
            return encoding
    # Only text mode knows a carriage return as a line's end, and Latin-1 gives each byte back as it was.
    return "" if start.endswith(b"\n") and b"}\r{" not in start else "latin-1"


def _split(stream: BinaryIO, encoding: str) -> Iterator[tuple[bytes, int]]:
    """Yield each line, and how many bytes it takes in the stream."""
    text = io.TextIOWrapper(stream, encoding, "surrogatepass", newline="") if encoding else None

    def read_piece() -> tuple[bytes, int]:
        if text is None:
            piece = stream.readline(MOST_BYTES + 1)
            return piece, len(piece)
        characters = text.readline(MOST_BYTES + 1)
        stored = characters.encode(encoding, "surrogatepass")
        return stored if encoding == "latin-1" else characters.encode(errors="replace"), len(stored)

    while True:
        content, size = read_piece()
        if not size:
            return
        rest = content
        while len(rest) > MOST_BYTES and not rest.endswith((b"\n", b"\r")):
            rest, more = read_piece()
            size += more
        yield content.removeprefix(codecs.BOM_UTF8), size


def _is_blank(content: bytes) -> bool:
    return not content or content.isspace()
