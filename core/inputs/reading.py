"""Reading one saved page."""

import gzip
import mimetypes
import re
import sys
import zlib
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, MOST_NODES, past_limit
from blocklens.core.inputs import mhtml, warc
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
    name = "Standard input" if source == STANDARD_INPUT else source
    if data is None and (place := warc.place_of(source)):
        document = warc.read_record(*place, encoding)
    else:
        folder = Path(source).absolute().parent if data is None and source != STANDARD_INPUT else None
        data = read_bytes(source) if data is None else data
        if len(data) > MOST_BYTES:
            raise PageError(past_limit(name, "bytes"))
        if data.startswith(b"WARC/"):
            raise PageError(f"{name} is a WARC archive, which is read only from a file named *.warc or *.warc.gz.")
        if mhtml.is_mhtml(data):
            document, _ = mhtml.read_mhtml(source, data, encoding)
        else:
            document = _read_html(source, name, decode(data, encoding), folder)
    html = document.html
    if len(html) > 3 * MOST_NODES and html.count("<") - html.count("</") > MOST_NODES:
        raise PageError(past_limit(name, "nodes"))
    return document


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


def _read_html(source: str, name: str, html: str, folder: Path | None) -> Document:
    if not html or html.isspace():
        raise PageError(f"{name} is empty.")
    expected = folder is None or is_page_name(source) or _DOCUMENT_START.match(html[:4096])
    if not expected or "\0" in html[:512] or html.startswith("%PDF") or not _TAG.search(html):
        lists = "" if is_page_name(source) else ", nor a list of http(s) addresses"
        raise PageError(f"{name} is not an HTML page{lists}.")
    html = as_html(html, is_xhtml=source.lower().endswith((".xhtml", ".xhtml.gz")))
    origin = _SAVED_FROM.search(html, 0, 4096)
    return Document(source, html, origin[1] if origin else "", LOCAL, lambda: partial(_file_in, folder))


def _file_in(folder: Path | None, address: str) -> Resource | None:
    """This finds nothing outside the folder, whether by `..` or by a symbolic link."""
    if folder is None or not address.startswith(LOCAL):
        return None
    try:
        path = (folder / unquote(urlsplit(address).path).lstrip("/")).resolve()
        if not (path.is_relative_to(folder.resolve()) and path.is_file()) or path.stat().st_size > MOST_BYTES:
            return None
        # The browser sniffs pictures and fonts, and says so where it wants a style sheet.
        return Resource(_TYPES.guess_type(path.name)[0] or "text/css", path.read_bytes())
    except (OSError, ValueError, RuntimeError):
        return None
