"""WARC archives, streamed. A record's source is the archive's path, `#` and the record's offset."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast
from urllib.parse import urljoin

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, past_limit
from blocklens.core.inputs.document import LOCAL, Document, Resource, ResourceFinder, address_key, html_of_xhtml
from blocklens.core.inputs.source import decode, is_archive_name, is_url

_CONTENT = WarcRecordType.response | WarcRecordType.resource
_GZIP = b"\x1f\x8b\x08"
_Version = tuple[str, int, int]
"""A path, with what tells that the file has changed."""


def place_of(source: str) -> tuple[str, int | None] | None:
    """The archive and the offset that a source names. An archive alone stands for its first page."""
    if is_archive_name(source):
        return source, None
    path, _, offset = source.rpartition("#")
    return (path, int(offset)) if is_archive_name(path) and offset.isdecimal() and len(offset) < 19 else None


def page_offsets(path: str) -> Iterator[int]:
    """Of the HTML records that were fetched with success. Raises PageError on reaching damage."""
    with _opened(path) as file:
        for record in _records(file):
            if _is_page(record):
                yield record.stream_pos


def read_record(source: str, path: str, offset: int | None) -> Document:
    offset = next(page_offsets(path), None) if offset is None else offset
    if offset is None:
        raise PageError(f"{path} has no HTML page in it.")
    with _opened(path, source) as file:
        record = _record_at(file, offset)
        if record is None or not _is_page(record):
            raise PageError(f"{path} has no HTML page at offset {offset}.")
        url, kind, data = _target(record), _kind(record), _content(record)
    if len(data) > MOST_BYTES:
        raise PageError(past_limit(source, "bytes"))
    if not data.strip():
        raise PageError(f"{source} is empty.")
    url = url if is_url(url) else ""
    html = decode(data) if kind == "text/html" else html_of_xhtml(decode(data))
    return Document(f"{path}#{offset}", html, url, url or LOCAL, partial(_open_parts, path), is_archived=True)


def _open_parts(path: str) -> ResourceFinder:
    offsets = _offsets_by_address(_version(path))

    def part(address: str) -> Resource | None:
        offset = offsets.get(address_key(address))
        if offset is None:
            return None
        with suppress(PageError, ValueError), _opened(path) as file:
            record = _record_at(file, offset)
            if record and _status(record) >= 300:
                return Resource("", b"", urljoin(_target(record), record.http_headers.get("Location") or ""))
            if record and len(data := _content(record)) <= MOST_BYTES:
                return Resource(_kind(record) or "text/css", data)
        return None

    return part


@lru_cache(maxsize=2)
def _offsets_by_address(version: _Version) -> dict[str, int]:
    """A page's style sheets may come anywhere in the archive, so this is one pass over all of it."""
    found: dict[str, int] = {}
    moved: dict[str, int] = {}
    with suppress(PageError), _opened(version[0]) as file:
        for record in _records(file):
            if (status := _status(record)) < 300 or status in (301, 302, 303, 307, 308):
                (found if status < 300 else moved).setdefault(address_key(_target(record)), record.stream_pos)
    return moved | found


@contextmanager
def _opened(path: str, name: str = "") -> Iterator[BinaryIO]:
    try:
        with gzip.open(path) if _is_packed_whole(_version(path)) else Path(path).open("rb") as file:
            yield cast(BinaryIO, file)
    except FileNotFoundError:
        raise PageError(f"There is no file at {path}.") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or is no WARC ({str(error).rstrip('.')})"
        raise PageError(f"{name or path} cannot be read: {cause}.") from None


def _version(path: str) -> _Version:
    status = Path(path).stat()
    return os.path.abspath(path), status.st_size, status.st_mtime_ns  # noqa: PTH100


@lru_cache(maxsize=2)
def _is_packed_whole(version: _Version) -> bool:
    """Crawlers pack each record by itself. `gzip x.warc` does not, and its offsets count unpacked bytes."""
    with Path(version[0]).open("rb") as file:
        if file.read(3) != _GZIP:
            return False
        file.seek(0)
        offsets: list[int] = []
        with suppress(OSError):
            offsets += [record.stream_pos for record in islice(ArchiveIterator(file, parse_http=False), 2)]
    with Path(version[0]).open("rb") as file:
        return len(offsets) == 2 and not (file.seek(offsets[1]) and file.read(3) == _GZIP)


def _records(file: BinaryIO) -> Iterator[WarcRecord]:
    """Headers only, so that a record with a broken body costs only itself."""
    for record in ArchiveIterator(file, _CONTENT, parse_http=False):
        with suppress(OSError):
            record.parse_http("none")
        yield record


def _record_at(file: BinaryIO, offset: int) -> WarcRecord | None:
    file.seek(offset)
    record = next(iter(ArchiveIterator(file, parse_http=False)), None)
    if record is not None:
        record.parse_http("all")
    return record


def _content(record: WarcRecord) -> bytes:
    chunks, size = [], 0
    while size <= MOST_BYTES and (chunk := record.reader.read(2**20)):
        chunks.append(chunk)
        size += len(chunk)
    headers = record.http_headers if record.is_http_parsed else None
    is_encoded = headers is not None and ("Content-Encoding" in headers or "Transfer-Encoding" in headers)
    if size < min(record.content_length, MOST_BYTES) and not is_encoded:
        raise EOFError("the record is cut short")
    return b"".join(chunks)


def _is_page(record: WarcRecord) -> bool:
    return 200 <= _status(record) < 300 and _kind(record) in ("text/html", "application/xhtml+xml")


def _status(record: WarcRecord) -> int:
    return (record.http_headers.status_code or 500) if record.is_http_parsed else 200


def _kind(record: WarcRecord) -> str:
    declared = (record.http_headers if record.is_http_parsed else record.headers).get("Content-Type")
    return (declared or record.headers.get("WARC-Identified-Payload-Type") or "").partition(";")[0].strip().lower()


def _target(record: WarcRecord) -> str:
    return (record.headers.get("WARC-Target-URI") or "").strip("<> ")
