"""Reading one saved page."""

import mimetypes
import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

import turbohtml

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, MOST_NODES, past_limit
from blocklens.core.inputs import crawl, mhtml, warc
from blocklens.core.inputs.crawl import CrawlLine
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.document import LOCAL, Document, Resource
from blocklens.core.inputs.opening import opened
from blocklens.core.inputs.source import STANDARD_INPUT, is_page_name, is_url, shown_name, starts_as_document
from blocklens.core.inputs.warc import ArchivedPage
from blocklens.core.inputs.xhtml import as_html

_BYTES_GLANCED_AT = 2**15
_XHTML_NAME = re.compile(r"\.xhtml(\.\w+)?$", re.IGNORECASE)
_TAG = re.compile(r"<[a-z][^<>]*>", re.IGNORECASE)
# A browser, or SingleFile, puts this comment at the top.
_SAVED_FROM = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://\S+?)(?=\s|-->)"
)
# This is the built-in table only, since the system's may call CSS plain text, as Windows' registry can.
_TYPES = mimetypes.MimeTypes()


def read_document(source: str, data: bytes | None = None, encoding: str = "") -> Document:
    """`data` is the content of a source that is no file, such as pasted HTML."""
    if data is None and (record := warc.place_of(source)):
        return read_archived(warc.page_at(*record), encoding)
    if data is None and (line := crawl.place_of(source)):
        return read_crawled(crawl.line_at(*line), encoding)
    name = shown_name(source)
    if data is None and source != STANDARD_INPUT:
        return _read_content(source, name, read_bytes(source), encoding, Path(source).absolute().parent)
    return _read_content(source, name, read_bytes(source) if data is None else data, encoding, None)


def read_crawled(line: CrawlLine, encoding: str = "") -> Document:
    page = line.parse(encoding)
    if page.path is None:
        # It is text already, so `encoding` and its own declaration no longer apply.
        html = page.html.encode(errors="replace").decode().removeprefix("\ufeff")
        name = f"The html on {line.place}"
        document = _checked(replace(_read_html(line.source, name, html, None), base=page.url or LOCAL), name)
    else:
        path = page.path
        try:
            document = _read_content(str(path), str(path), read_bytes(str(path)), encoding, path.parent, is_page=True)
        except PageError as error:
            raise PageError(f"On {line.place}: {error}") from None
    return replace(document, source=line.source, url=page.url or document.url, status=page.status, id=page.id)


def read_archived(page: ArchivedPage, encoding: str = "") -> Document:
    content = page.content
    if len(content.data) > MOST_BYTES:
        raise PageError(past_limit(page.source, "bytes"))
    if not content.data.strip():
        raise PageError(f"{page.source} is {'cut short' if page.is_partial else 'empty'}.")
    document = Document(
        page.source,
        as_html(decode(content.data, encoding, served_as=content.charset), is_xhtml="xhtml" in content.kind),
        page.url,
        page.url or LOCAL,
        partial(warc.open_parts, page.path),
        is_archived=True,
        is_cut_short=page.is_partial,
        has_parts_at_hand=False,
    )
    return _checked(document, page.source)


def is_binary(text: str) -> bool:
    """Servers call PDFs and pictures HTML, and crawlers save them as such."""
    return "\0" in text[:512] or text[:512].lstrip().startswith("%PDF")


def address_in(source: str) -> str:
    """Glance at a file's start for where it was saved from, or else for the address that it declares."""
    if is_url(source):
        return source
    data = b""
    if os.path.isfile(source):  # noqa: PTH113, since Path raises on a name that is too long.
        with suppress(PageError), opened(source) as (_, stream):
            data = stream.read(_BYTES_GLANCED_AT)
    if mhtml.is_mhtml(data):
        return mhtml.origin_in(data)
    html = data.decode(errors="replace")
    tags = turbohtml.parse(html, positions=False).select('link[rel=canonical i], meta[property="og:url" i]')
    declared = [(tag.attr("href") or tag.attr("content") or "").strip() for tag in tags]
    return next(filter(is_url, [_saved_from(html), *declared]), "")


def _saved_from(html: str) -> str:
    origin = _SAVED_FROM.search(html, 0, 4096)
    return origin[1] if origin else ""


def read_bytes(source: str) -> bytes:
    """The bytes are unpacked, and at most one byte past the limit."""
    if source.lstrip().startswith("<"):
        raise PageError("That is HTML and not a file's path; from Python, pass it as `html`.")
    if re.match(r"[a-zA-Z][\w+.-]+://", source):
        raise PageError(f"{source} is neither a file's path nor an http(s) address.")
    with opened(source) as (_, stream):
        return stream.read(MOST_BYTES + 1)


def _read_content(
    source: str, name: str, data: bytes, encoding: str, folder: Path | None, *, is_page: bool = False
) -> Document:
    """With `is_page` it is taken for a page whatever its name, since a crawler may name its files by their hashes."""
    if len(data) > MOST_BYTES:
        raise PageError(past_limit(name, "bytes"))
    if data.startswith(b"WARC/"):
        raise PageError(f"{name} is a WARC archive, which is read only from a file named *.warc, compressed or not.")
    if mhtml.is_mhtml(data):
        return _checked(mhtml.read_mhtml(source, data, encoding)[0], name)
    html = decode(data, encoding)
    if folder and not (is_page or is_page_name(source) or starts_as_document(data)) and html.strip():
        raise PageError(f"{name} is not an HTML page, nor a list of http(s) addresses.")
    return _checked(_read_html(source, name, html, folder), name)


def _checked(document: Document, name: str) -> Document:
    html = document.html
    if is_binary(html):
        raise PageError(f"{name} is not an HTML page.")
    if len(html) > 3 * MOST_NODES and html.count("<") - html.count("</") > MOST_NODES:
        raise PageError(past_limit(name, "nodes"))
    return document


def _read_html(source: str, name: str, html: str, folder: Path | None) -> Document:
    if not html or html.isspace():
        raise PageError(f"{name} is empty.")
    if not _TAG.search(html):
        lists = ", nor a list of http(s) addresses" if source == STANDARD_INPUT else ""
        raise PageError(f"{name} is not an HTML page{lists}.")
    html = as_html(html, is_xhtml=bool(_XHTML_NAME.search(source)))
    return Document(source, html, _saved_from(html), LOCAL, lambda: partial(_file_in, folder))


def _file_in(folder: Path | None, address: str) -> Resource | None:
    """This finds nothing outside the folder, whether by `..` or by a symbolic link."""
    if folder is None or not address.startswith(LOCAL):
        return None
    try:
        path = folder / unquote(urlsplit(address).path).lstrip("/")
        if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())) or path.stat().st_size > MOST_BYTES:
            return None
        # The browser sniffs pictures and fonts, and says so where it wants a style sheet.
        return Resource(_TYPES.guess_type(path.name)[0] or "text/css", path.read_bytes())
    except (OSError, ValueError, RuntimeError):
        return None
