"""The one place where an input's file is opened and unpacked."""

import sys
import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from fastwarc.stream_io import ZstdReader
from xopen import xopen

from blocklens.core.base.errors import BlocklensError, PageError
from blocklens.core.base.progress import Cancelled, Progress
from blocklens.core.inputs.source import STANDARD_INPUT, file_version, is_archive_name, shown_name

BLOCK = 2**16
_STEPS = 1000


class CutShort(PageError):
    """A file ends in the middle of its data."""


class Opened(NamedTuple):
    file: BinaryIO
    stream: BufferedReader
    """This gives the unpacked bytes. It is `file` itself, unless that is compressed."""


@contextmanager
def opened(name: str) -> Iterator[Opened]:
    """Open a file or standard input, which may be compressed by gzip, bzip2, xz or Zstandard."""
    if name == STANDARD_INPUT:
        with errors_as_sentences(name):
            yield Opened(sys.stdin.buffer, _unpacked(sys.stdin.buffer))
        return
    # Given a file with no name, xopen goes by its content, so that a wrong ending does no harm.
    with open_as_stored(name) as named, open(named.fileno(), "rb", BLOCK, closefd=False) as file:
        yield Opened(file, _unpacked(file))


@contextmanager
def open_as_stored(path: str) -> Iterator[BinaryIO]:
    with errors_as_sentences(path), Path(path).open("rb") as file:
        yield file


def archive_blocks(path: str, progress: Progress, start: int = 0) -> Generator[bytes, None, None]:
    """Yield an archive's unpacked bytes. A WACZ gives those of its WARC files, one after another."""
    with opened(path) as (file, stream):
        if start:
            stream.seek(start)
        for part in _warc_streams(path, file, stream):
            while block := part.read(BLOCK):
                report_position(file, path, progress)
                yield block


def report_position(file: BinaryIO, name: str, progress: Progress) -> None:
    if name != STANDARD_INPUT and file.seekable():
        progress(_STEPS * file.tell() // max(file_version(name)[0], 1), _STEPS)


@contextmanager
def errors_as_sentences(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise PageError(f"There is no file at {name}.") from None
    except IsADirectoryError:
        raise PageError(f"{name} is a folder, not a page.") from None
    except EOFError:
        raise CutShort(f"{shown_name(name)} is cut short: it ends inside its compressed data.") from None
    except (BlocklensError, Cancelled, MemoryError):
        raise
    except Exception as error:
        # Each kind of compression has errors of its own, which share no base.
        cause = getattr(error, "strerror", None) or "it is damaged"
        raise PageError(f"{shown_name(name)} cannot be read: {cause}.") from None


def _warc_streams(path: str, file: BinaryIO, stream: BinaryIO) -> Iterator[BinaryIO]:
    if path.lower().endswith(".wacz"):
        package = zipfile.ZipFile(file)
        for name in sorted(filter(is_archive_name, package.namelist())):
            yield _unpacked(cast(BinaryIO, package.open(name)))
    elif path.lower().endswith(".zst"):
        # Such an archive may open with a dictionary, which only a WARC library knows to look for.
        yield cast(BinaryIO, ZstdReader(file))
    else:
        yield stream


def _unpacked(file: BinaryIO) -> BufferedReader:
    return cast(BufferedReader, xopen(file, "rb", threads=0))
