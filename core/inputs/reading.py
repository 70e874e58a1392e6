"""Reading one saved page."""

import gzip
import mimetypes
import re
import sys
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, MOST_NODES, past_limit
from blocklens.core.inputs import crawl, mhtml, warc
from blocklens.core.inputs.crawl import CrawlLine
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.document import LOCAL, Document, Resource
from blocklens.core.inputs.source import STANDARD_INPUT, is_page_name
from blocklens.core.inputs.xhtml import as_html

_DOCUMENT_START = re.compile(r"\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|body)\b", re.IGNORECASE)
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
        return _within_limit(warc.read_record(*record, encoding), source)
    if data is None and (line := crawl.place_of(source)):
        return read_crawled(crawl.line_at(*line), encoding)
    name = "Standard input" if source == STANDARD_INPUT else source
    if data is None and source != STANDARD_INPUT:
        return _read_content(source, name, read_bytes(source), encoding, Path(source).absolute().parent)
    return _read_content(source, name, read_bytes(source) if data is None else data, encoding, None)


def read_crawled(line: CrawlLine, encoding: str = "") -> Document:
    page = line.parse(encoding)
    if page.path is None:
        # It is text already, so `encoding` and its own declaration no longer apply.
        html = page.html.encode(errors="replace").decode().removeprefix("\ufeff")
        document = _read_html(line.source, f"The html on {line.place}", html, None)
        document = _within_limit(replace(document, base=page.url or LOCAL), line.source)
    else:
        path = page.path
        try:
            document = _read_content(str(path), str(path), read_bytes(str(path)), encoding, path.parent, is_page=True)
        except PageError as error:
            raise PageError(f"On {line.place}: {error}") from None
    return replace(document, source=line.source, url=page.url or document.url, status=page.status, id=page.id)


def saved_from(html: str) -> str:
    origin = _SAVED_FROM.search(html, 0, 4096)
    return origin[1] if origin else ""


def read_bytes(source: str) -> bytes:
    """The bytes are unpacked, and at most one byte past the limit."""
    if source == STANDARD_INPUT:
        return sys.stdin.buffer.read(MOST_BYTES + 1)
    if source.lstrip().startswith("<"):
        raise PageError("That is HTML and not a file's path; from Python, pass it as `html`.")
    if re.match(r"[a-zA-Z][\w+.-]+://", source):
        raise PageError(f"{source} is neither a file's path nor an http(s) address.")
    path = Path(source)
    try:
        if path.is_dir():
            raise PageError(f"{source} is a folder, not a page.")
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise PageError(f"There is no file at {source}.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise PageError(f"{source} is damaged or is not a gzip file.") from None
    except OSError as error:
        raise PageError(f"{source} cannot be read: {error.strerror}.") from None


def _read_content(
    source: str, name: str, data: bytes, encoding: str, folder: Path | None, *, is_page: bool = False
) -> Document:
    """With `is_page` it is taken for a page whatever its name, since a crawler may name its files by their hashes."""
    if len(data) > MOST_BYTES:
        raise PageError(past_limit(name, "bytes"))
    if data.startswith(b"WARC/"):
        raise PageError(f"{name} is a WARC archive, which is read only from a file named *.warc or *.warc.gz.")
    if mhtml.is_mhtml(data):
        return _within_limit(mhtml.read_mhtml(source, data, encoding)[0], name)
    html = decode(data, encoding)
    if folder and not (is_page or is_page_name(source) or _DOCUMENT_START.match(html[:4096])) and html.strip():
        raise PageError(f"{name} is not an HTML page, nor a list of http(s) addresses.")
    return _within_limit(_read_html(source, name, html, folder), name)


def _within_limit(document: Document, name: str) -> Document:
    html = document.html
    if len(html) > 3 * MOST_NODES and html.count("<") - html.count("</") > MOST_NODES:
        raise PageError(past_limit(name, "nodes"))
    return document


def _read_html(source: str, name: str, html: str, folder: Path | None) -> Document:
    if not html or html.isspace():
        raise PageError(f"{name} is empty.")
    if "\0" in html[:512] or html.startswith("%PDF") or not _TAG.search(html):
        lists = ", nor a list of http(s) addresses" if source == STANDARD_INPUT else ""
        raise PageError(f"{name} is not an HTML page{lists}.")
    html = as_html(html, is_xhtml=source.lower().endswith((".xhtml", ".xhtml.gz")))
    return Document(source, html, saved_from(html), LOCAL, lambda: partial(_file_in, folder))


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
