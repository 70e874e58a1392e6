"""One record of a WARC archive: the HTTP answer in it, read as forgivingly as a browser reads one."""

import io
import re
from contextlib import suppress
from email.message import Message
from functools import cached_property
from typing import TYPE_CHECKING, Any

from blocklens.core.base.limits import MOST_BYTES
from blocklens.core.inputs.document import address_key
from blocklens.core.inputs.source import starts_as_document

if TYPE_CHECKING:
    from warcio.archiveiterator import WARCIterator
    from warcio.recordloader import ArcWarcRecord

GZIP_START = b"\x1f\x8b\x08"
_STATUS_LINE = re.compile(rb"HTTP/[\d.]+\s+(\d{3})", re.IGNORECASE)
_FRAGMENT_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(!--|(div|p|h1|table|script|style|a)[\s>])", re.IGNORECASE)
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_UNSTATED_TYPES = ("", "application/http", "application/octet-stream", "application/unknown", "unknown/unknown", "*/*")
_KINDS_WITH_NO_ANSWER = ("warcinfo", "request", "metadata")
_RANGE = re.compile(r"bytes[ =]+0-(\d{1,18})/(\d{1,18})", re.IGNORECASE)
_REDIRECTS = (301, 302, 303, 307, 308)
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*)?\r?(?:\n|\Z)")
_CODINGS = ("gzip", "x-gzip", "deflate", "br", "zstd")
_MOST_CODINGS = 5
_ZSTD_START = b"\x28\xb5\x2f\xfd"
_GZIP_CHECKSUM_BYTES = 8
_BLOCK = 2**14


class Record:
    """It can be read only until the archive's reader goes on to the next one."""

    def __init__(self, record: "ArcWarcRecord", reader: "WARCIterator") -> None:
        self._record, self._reader = record, reader
        self._headers = record.rec_headers
        self._first_line = b""
        """This is the start of the content, where that turned out to be no HTTP header."""
        self.address = self._warc_header("Target-URI")
        self.kind = self._warc_header("Type").lower()
        self.status = 0 if self.kind in _KINDS_WITH_NO_ANSWER else 200
        """A record that holds no answer, such as a request, has none."""
        if self.kind in ("response", "revisit", "") or (self.status and self.media_type == "application/http"):
            self._read_http_headers()

    @property
    def is_success(self) -> bool:
        """Whether it holds the start of what was asked for."""
        return 200 <= self.status < 300 and self.kind in ("response", "resource", "")

    @property
    def may_revisit_page(self) -> bool:
        is_unchanged = self.kind == "revisit" and (200 <= self.status < 300 or self.status == 304)
        return is_unchanged and self.media_type in (*_PAGE_TYPES, *_UNSTATED_TYPES)

    @property
    def keys(self) -> list[str]:
        """A page or a revisit may know the record by any of these."""
        names = self._warc_header("Record-ID"), self._warc_header("Payload-Digest")
        return [address_key(self.address), *filter(None, names)]

    @property
    def keys_of_original(self) -> list[str]:
        """An address may lead to another version, so it serves only where a revisit gives nothing better."""
        names = self._warc_header("Refers-To"), self._warc_header("Payload-Digest")
        return [*filter(None, names)] or [address_key(self._warc_header("Refers-To-Target-URI") or self.address)]

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECTS

    @property
    def is_page(self) -> bool:
        if not self.is_success:
            return False
        if self.media_type in _UNSTATED_TYPES:
            return starts_as_document(self.content) or _FRAGMENT_START.match(self.content) is not None
        return self.media_type in _PAGE_TYPES

    @property
    def media_type(self) -> str:
        declared = self.header("Content-Type") or self._warc_header("Identified-Payload-Type")
        return re.split(r"[;,\s]", declared.strip())[0].lower()

    @property
    def charset(self) -> str:
        message = Message()
        message["Content-Type"] = self.header("Content-Type")
        return message.get_content_charset("").strip("'")

    @property
    def is_cut_short(self) -> bool:
        """Whether the file ends inside the record. Asking reads past whatever content has not been taken yet."""
        self._reader.read_to_end()
        return self._record.length is None or self._record.raw_stream.tell() < self._record.length

    @property
    def is_partial(self) -> bool:
        """Whether it holds only a part of the page, by what the server, the crawler or the archive says."""
        length, is_chunked = self.header("Content-Length").strip(), "chunked" in self._codings("Transfer-Encoding")
        is_short = not is_chunked and length.isdecimal() and len(self._body) < int(length[:18])
        covered = _RANGE.match(self.header("Content-Range").strip())
        is_range = self.status == 206 and not (covered and int(covered[1]) + 1 >= int(covered[2]))
        is_marked = bool(self._warc_header("Truncated") or self._warc_header("Segment-Number"))
        lacks_chunks = is_chunked and not _joined_chunks(self._body)[1]
        errors = self._reader.err_count
        # The reader counts an error where no blank line comes at the end that the record's length gives.
        return is_short or is_range or is_marked or lacks_chunks or self.is_cut_short or self._reader.err_count > errors

    def header(self, name: str) -> str:
        return str(self._headers.get_header(name) or "")

    @cached_property
    def content(self) -> bytes:
        """This is unpacked, and at most a little past the limit."""
        data, transfer = self._body, self._codings("Transfer-Encoding")
        if len(data) > MOST_BYTES:
            return data
        if "chunked" in transfer:
            data = _joined_chunks(data)[0]
        codings = [coding for coding in (*self._codings("Content-Encoding"), *transfer) if coding in _CODINGS]
        if not codings and data.startswith(GZIP_START):
            # Some archivers drop the header, and keep the body as it came.
            codings = ["gzip"]
        # Given all at once, urllib3 would lose the page for one coding that was named and not applied.
        for coding in reversed(codings[:_MOST_CODINGS]):
            if len(data) <= MOST_BYTES:
                data = _unpacked(data, coding)
        return data

    @cached_property
    def _body(self) -> bytes:
        return self._first_line + bytes(self._record.raw_stream.read(MOST_BYTES + 1))

    def _codings(self, header: str) -> list[str]:
        return re.findall(r"[\w-]+", self.header(header).lower())

    def _warc_header(self, name: str) -> str:
        return str(self._record.rec_headers.get_header(f"WARC-{name}") or "").strip("<> ")

    def _read_http_headers(self) -> None:
        """An answer such as `100 Continue` comes before the real one."""
        from warcio.statusandheaders import StatusAndHeadersParser

        stream: Any = self._record.raw_stream
        while line := stream.readline(MOST_BYTES):
            if status := _STATUS_LINE.match(line):
                self.status = int(status[1])
                self._headers = StatusAndHeadersParser([], verify=False).parse(stream, line)
                if self.status >= 200:
                    return
            elif line.strip():
                self._first_line = line
                return


def _joined_chunks(data: bytes) -> tuple[bytes, bool]:
    """Return the body, and whether it is whole. What is not in chunks is taken as it is.

    warcio's reader would leave trailers and some sizes in the page.
    """
    joined, at = bytearray(), 0
    while line := _CHUNK_SIZE.match(data, at):
        if not (size := int(line[1], 16)):
            return bytes(joined), True
        at = min(line.end() + size, len(data))
        joined += data[line.end() : at]
    return bytes(joined + data[at:]), at == 0


def _unpacked(data: bytes, coding: str) -> bytes:
    """Many archivers unpack a body and keep its header, so what does not unpack at all is taken as it is."""
    unpacked, is_sound = _unpacked_start(data, coding)
    if not is_sound:
        # With its error, urllib3 drops the last block, even where only padding or a checksum is at fault.
        shorter = data[:-_GZIP_CHECKSUM_BYTES] if data.startswith(GZIP_START) else data.rstrip(b"\r\n")
        unpacked = max(unpacked, _unpacked_start(shorter, coding)[0], key=len)
    is_packed = data.startswith(_ZSTD_START if coding == "zstd" else GZIP_START)
    return unpacked if unpacked or is_sound or is_packed else data


def _unpacked_start(data: bytes, coding: str) -> tuple[bytes, bool]:
    """Return what unpacks before any error, and whether there was none."""
    from urllib3 import HTTPResponse
    from urllib3.exceptions import DecodeError

    response = HTTPResponse(io.BytesIO(data), {"Content-Encoding": coding}, preload_content=False)
    unpacked = bytearray()
    with suppress(DecodeError):
        while len(unpacked) <= MOST_BYTES and (block := response.read(_BLOCK)):
            unpacked += block
        return bytes(unpacked), True
    return bytes(unpacked), False
