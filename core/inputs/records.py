"""One record of a WARC archive: the HTTP answer in it, read as forgivingly as a browser reads one."""

import io
import re
from contextlib import suppress
from email.message import Message
from functools import cached_property
from typing import TYPE_CHECKING, Any

from blocklens.core.base.limits import MOST_BYTES
from blocklens.core.inputs.unpacking import GZIP_START

if TYPE_CHECKING:
    from warcio.recordloader import ArcWarcRecord

_STATUS_LINE = re.compile(rb"HTTP/[\d.]+\s+(\d{3})", re.IGNORECASE)
_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|!--|(html|head|body|title|div|p|h1)[\s>])", re.IGNORECASE)
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_REDIRECTS = (301, 302, 303, 307, 308)
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*)?\r?(?:\n|\Z)")
_CODINGS = ("gzip", "x-gzip", "deflate", "br", "zstd")
_MOST_CODINGS = 5
_ZSTD_START = b"\x28\xb5\x2f\xfd"
_GZIP_CHECKSUM_BYTES = 8
_BLOCK = 2**14


class Record:
    """It can be read only until the archive's reader goes on to the next one."""

    def __init__(self, record: "ArcWarcRecord") -> None:
        self._record = record
        self._headers = record.rec_headers
        self._first_line = b""
        """This is the start of the content, where that turned out to be no HTTP header."""
        self.address: str = (record.rec_headers.get_header("WARC-Target-URI") or "").strip("<> ")
        self.has_wrong_length = False
        """The archive sets this once the record is read, if no blank line comes where its length says that it ends."""
        self.status = 0
        """A record that holds no answer, such as a request, has none."""
        kind = (record.rec_type or "").lower()
        if kind in ("response", "resource"):
            self.status = 200
            if kind == "response" or self.media_type == "application/http":
                self._read_http_headers()

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECTS

    @property
    def is_page(self) -> bool:
        if not self.is_success:
            return False
        if self.media_type in ("", "application/http"):
            return _HTML_START.match(self.content) is not None
        return self.media_type in _PAGE_TYPES

    @property
    def media_type(self) -> str:
        declared = self.header("Content-Type") or self._record.rec_headers.get_header("WARC-Identified-Payload-Type")
        return re.split(r"[;,\s]", (declared or "").strip())[0].lower()

    @property
    def charset(self) -> str:
        message = Message()
        message["Content-Type"] = self.header("Content-Type")
        return message.get_content_charset("").strip("'")

    @property
    def is_cut_short(self) -> bool:
        """Whether the file ends inside the record. Ask once the record has been read to its end."""
        return self._record.length is None or self._record.raw_stream.tell() < self._record.length

    @property
    def is_truncated(self) -> bool:
        """Whether the crawler says that it kept only the start."""
        return self._record.rec_headers.get_header("WARC-Truncated") is not None

    def header(self, name: str) -> str:
        return str(self._headers.get_header(name) or "")

    @cached_property
    def content(self) -> bytes:
        """This is unpacked, and at most a little past the limit."""
        data: bytes = self._first_line + self._record.raw_stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            return data
        transfer = re.findall(r"[\w-]+", self.header("Transfer-Encoding").lower())
        if "chunked" in transfer:
            data = _joined_chunks(data)
        codings = [*re.findall(r"[\w-]+", self.header("Content-Encoding").lower()), *transfer]
        codings = [coding for coding in codings if coding in _CODINGS]
        if not codings and data.startswith(GZIP_START):
            # Some archivers drop the header, and keep the body as it came.
            codings = ["gzip"]
        # Given all at once, urllib3 would lose the page for one coding that was named and not applied.
        for coding in reversed(codings[:_MOST_CODINGS]):
            if len(data) <= MOST_BYTES:
                data = _unpacked(data, coding)
        return data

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


def _joined_chunks(data: bytes) -> bytes:
    """What is not in chunks is taken as it is. warcio's reader would leave trailers and some sizes in the page."""
    joined, at = bytearray(), 0
    while line := _CHUNK_SIZE.match(data, at):
        if not (size := int(line[1], 16)):
            return bytes(joined)
        at = min(line.end() + size, len(data))
        joined += data[line.end() : at]
    return bytes(joined + data[at:])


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
