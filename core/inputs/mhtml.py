"""MHTML: a page and its parts in one MIME message.

Chromium reads it only from a file or a server, and would not let us seal it, so it is taken apart here.
"""

import email
import email.errors
import re
from collections.abc import Mapping
from email.header import decode_header, make_header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from typing import cast
from urllib.parse import quote, urljoin

from blocklens.core.base.errors import PageError
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.document import LOCAL, Document, Resource, address_key
from blocklens.core.inputs.passwords import without_login
from blocklens.core.inputs.source import is_url
from blocklens.core.inputs.xhtml import as_html

_START = re.compile(rb"(\xef\xbb\xbf)?\s*([\w-]+:.*?[\r\n])?content-type:\s*(multipart/related|text/html)", re.I | re.S)
_CONTENT_ID = re.compile(r"""(?<=["'(])cid:([^"')\s]+)""")
_FILE_ADDRESS = re.compile(r"""(?<=["'(])file:///""")
# This is Chromium's own spelling of a declared shadow root.
_SHADOW_ROOT = re.compile(r'<template shadowmode="(open|closed)"')
_PADDED_LINE = re.compile(rb"[^\r\n]*[ \t]\r?\n")
_PADDING = re.compile(rb"(?<![ \t])[ \t]+(?=\r?\n)")
_LOCATION = re.compile(rb"Content-Location:\s*(https?://\S+)", re.IGNORECASE)
_ORIGIN = "Snapshot-Content-Location"


def is_mhtml(data: bytes) -> bool:
    return _START.match(data, 0, 8192) is not None


def origin_in(start: bytes) -> str:
    """Return the page's address, from the start of the file alone."""
    found = _LOCATION.search(start)
    return _on_the_web(found[1].decode(errors="replace")) if found else ""


def read_mhtml(source: str, data: bytes, encoding: str = "") -> tuple[Document, dict[str, Resource]]:
    """Return the page, and its parts by address."""
    try:
        message = email.message_from_bytes(_with_plain_lines(data))
        pieces = [one for one in message.walk() if not one.is_multipart()]
    except RecursionError:
        pieces = []
    root = next((one for one in pieces if "html" in one.get_content_type()), None)
    if root is None:
        raise PageError(f"{source} is an MHTML file with no page in it.")
    if message.defects:
        raise PageError(f"{source} is an MHTML file that is damaged or cut short.")
    base = _address(root, LOCAL) or LOCAL
    # A part with no address stands for something in the page itself, so it gets an address beside the page's.
    addresses = [_address(one, base) or urljoin(base, f"part-{i}.blocklens") for i, one in enumerate(pieces)]
    by_id = {
        str(one.get(header, "")).strip().removeprefix("cid:").strip("<>"): address
        for one, address in zip(pieces, addresses, strict=True)
        for header in ("Content-ID", "Content-Location")
    }

    def text(piece: Message) -> str:
        content = decode(_content(piece), encoding, served_as=piece.get_content_charset(""))
        content = as_html(content, is_xhtml="xhtml" in piece.get_content_type())
        content = _SHADOW_ROOT.sub(r'<template shadowrootmode="\1"', content)
        return _FILE_ADDRESS.sub(LOCAL, _CONTENT_ID.sub(lambda match: by_id.get(match[1], match[0]), content))

    def part(piece: Message) -> Resource:
        kind = piece.get_content_type()
        if "html" in kind:
            return Resource(kind, text(piece).encode(errors="replace"), charset="utf-8")
        return Resource(kind, _content(piece), charset=piece.get_content_charset(""))

    parts = {address: part(piece) for piece, address in zip(pieces, addresses, strict=True) if piece is not root}
    by_key = {address_key(address): one for address, one in parts.items()}
    url = _on_the_web(str(message.get(_ORIGIN, base)))

    def find(address: str) -> Resource | None:
        return by_key.get(address_key(address))

    return Document(source, text(root), url, base, lambda: find, is_archived=True), parts


def write_mhtml(document: Document, parts: Mapping[str, Resource]) -> bytes:
    """The same page and parts give the same bytes."""
    message = MIMEMultipart("related", "----blocklens-part", type="text/html")
    message[_ORIGIN] = _ascii(document.url or document.base)
    page = Resource("text/html; charset=utf-8", document.html.encode(errors="replace"))
    for address, part in [(document.base, page), *sorted(parts.items())]:
        piece = MIMEApplication(part.data)
        piece.replace_header("Content-Type", _ascii(part.kind, " "))
        if part.charset:
            piece.set_param("charset", _ascii(part.charset))
        piece["Content-Location"] = _ascii(without_login(address))
        message.attach(piece)
    return message.as_bytes(policy=message.policy.clone(linesep="\r\n", max_line_length=0))


def _with_plain_lines(data: bytes) -> bytes:
    """Undo what an editor or a mail system has done to every line. A padded blank line would not end a header."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    return _PADDING.sub(b"", data) if _PADDED_LINE.match(data) else data


def _on_the_web(url: str) -> str:
    return url if is_url(url) and not url.startswith(LOCAL) else ""


def _ascii(text: str, kept: str = "") -> str:
    return quote(text, safe=f"%/:?#@!$&'()*+,;=~[]{kept}", errors="replace")


def _address(piece: Message, base: str) -> str:
    try:
        given = str(make_header(decode_header(piece.get("Content-Location", ""))))
        address = re.sub(r"^file:/+", LOCAL, re.sub(r"\s*\n\s*", "", given.strip()))
        address = address and urljoin(base, address)
    except (ValueError, LookupError, email.errors.MessageError):
        return ""
    return address if is_url(address) else ""


def _content(piece: Message) -> bytes:
    return cast(bytes, piece.get_payload(decode=True))
