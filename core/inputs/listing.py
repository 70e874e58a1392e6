"""From the inputs that a user names to single pages, in order and as they are needed."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, past_limit
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs import crawl, warc
from blocklens.core.inputs.crawl import CrawlLine
from blocklens.core.inputs.document import Document
from blocklens.core.inputs.mhtml import is_mhtml
from blocklens.core.inputs.reading import read_bytes, read_crawled, read_document
from blocklens.core.inputs.source import (
    STANDARD_INPUT,
    decode,
    is_archive_name,
    is_crawl_name,
    is_page_name,
    is_url,
    pages_in,
)
from blocklens.core.inputs.unpacking import GZIP_START

_LISTED_URL = re.compile(r"""(?:^|[\r\n])[^\S\r\n]*["']?https?://""", re.IGNORECASE)
_MARKUP = re.compile(r"<[!a-z][^<>]*>", re.IGNORECASE)


class Input(NamedTuple):
    source: str
    data: bytes | None = None
    """This holds the content where there is no file to read it from."""
    error: str = ""
    """This says why it is no page. It stays an input, and fails in its turn."""
    url: str = ""
    """This is a saved page's address, which goes before any that the page gives."""
    line: CrawlLine | None = None
    """A page from a crawl brings its line along, so that a worker need not look for it."""

    def read(self, encoding: str = "") -> Document:
        if self.error:
            raise PageError(self.error)
        document = read_crawled(self.line, encoding) if self.line else read_document(self.source, self.data, encoding)
        return replace(document, url=self.url) if self.url else document


def list_inputs(names: Iterable[str]) -> Iterator[Input]:
    for name in names:
        try:
            yield from _pages_of(name)
        except PageError as error:
            yield Input(name, error=str(error))
        except OSError as error:
            yield Input(name, error=f"{error.filename or name} cannot be read: {error.strerror}.")


def index_for(page: Input, progress: Progress = QUIET, *, with_parts: bool = True) -> None:
    """Take the pass over an archive or a crawl that reading the page needs. It serves the file's other pages too."""
    if page.data is not None or page.line or is_url(page.source):
        return
    # Reading the page reports any damage in its own words.
    with suppress(PageError, OSError):
        if with_parts and (record := warc.place_of(page.source)):
            warc.open_parts(record[0], progress)
        elif line := crawl.place_of(page.source):
            crawl.line_at(*line, progress)


def file_of(source: str) -> str:
    """A page in an archive or a crawl is in the file before the `#`."""
    place = warc.place_of(source) or crawl.place_of(source)
    return place[0] if place else source


def files_of(names: Iterable[str]) -> list[str]:
    """List the files that the inputs name, with those in folders."""
    found = []
    for name in names:
        found.append(file_of(name))
        with suppress(OSError, PageError):
            found += files_in(name)
    return found


def files_in(folder: str) -> list[str]:
    """A crawl that lies among pages most likely names those very pages, so it counts only where there are none."""
    paths = pages_in(Path(folder), archives=True) or sorted(filter(crawl.is_crawl, Path(folder).rglob("*")))
    if not paths:
        raise PageError(f"{folder} is a folder with no pages in it.")
    return list(map(str, paths))


def is_missing(name: str) -> bool:
    return not (is_url(name) or name == STANDARD_INPUT or os.path.exists(file_of(name)))  # noqa: PTH110


def _pages_of(name: str) -> Iterator[Input]:
    if is_url(name):
        yield Input(name)
    elif os.path.isdir(name):  # noqa: PTH112, since Path raises on a name that is too long.
        yield from list_inputs(files_in(name))
    elif is_archive_name(name):
        yield from (Input(source) for source, _ in warc.pages_of(name))
    elif is_crawl_name(name) or (name == STANDARD_INPUT and _is_crawl_piped()):
        yield from (Input(line.source, line=line) for line in crawl.lines_of(name))
    elif place := crawl.place_of(name):
        yield Input(name, line=crawl.line_at(*place))
    elif name == STANDARD_INPUT or (not is_page_name(name) and os.path.exists(name)):  # noqa: PTH110
        data = read_bytes(name)
        if name != STANDARD_INPUT and crawl.starts_as_crawl(data):
            raise PageError(f"{name} is JSON, and a crawl is read only from *.jsonl, *.jsonl.gz or standard input.")
        if name == STANDARD_INPUT and data.startswith(GZIP_START):
            raise PageError("Standard input is gzipped; unpack it first, as with `gzip -dc`.")
        if len(data) > MOST_BYTES:
            raise PageError(past_limit(name, "bytes"))
        text = decode(data)
        if _LISTED_URL.search(text) and not _MARKUP.search(text) and not is_mhtml(data):
            yield from _addresses(name, text)
        else:
            # A pipe cannot be read twice.
            yield Input(name, None if name != STANDARD_INPUT and Path(name).is_file() else data)
    else:
        yield Input(name)


def _is_crawl_piped() -> bool:
    stream = sys.stdin.buffer
    return isinstance(stream, BufferedReader) and crawl.starts_as_crawl(stream.peek())


def _addresses(name: str, text: str) -> Iterator[Input]:
    for number, line in enumerate(text.splitlines(), 1):
        address = line.strip().strip("\"'")
        if address and not address.startswith("#"):
            error = "" if is_url(address) else f"Line {number} of {name} is not an http(s) address."
            yield Input(address, error=error)
