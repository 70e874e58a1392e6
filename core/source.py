"""Reading saved pages: from a path to text."""

import gzip
import re
import sys
import zlib
from pathlib import Path
from typing import cast

from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from blocklens.core.errors import PageError

STANDARD_INPUT = "-"
LARGEST_PAGE = 64 * 2**20
DEFAULT_TIMEOUT = 30.0
"""Seconds that a page may take to load."""
_PAGE_NAME = re.compile(r"\.(html?|xhtml|shtml)(\.gz)?$", re.IGNORECASE)
_DOCUMENT_START = re.compile(r"\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|body)\b", re.IGNORECASE)
_TAG = re.compile(r"<[a-z][^<>]*>", re.IGNORECASE)


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def is_page_name(name: str) -> bool:
    return _PAGE_NAME.search(name) is not None


def decode(data: bytes) -> str:
    # UTF-8 goes first: the detector mistakes it for Latin-1 where few characters are outside ASCII.
    return bytes_to_str(data, "utf-8", fallback_encodings=[cast(str, detect_encoding(data))])


def read_page(source: str) -> str:
    """The HTML of a file, which may be gzipped, or of standard input."""
    name = "Standard input" if source == STANDARD_INPUT else source
    data = _read_bytes(source)
    if len(data) > LARGEST_PAGE:
        raise PageError(f"{name} is larger than the limit of {LARGEST_PAGE // 2**20} MB.")
    html = decode(data)
    if not html.strip():
        raise PageError(f"{name} is empty.")
    expected = source == STANDARD_INPUT or is_page_name(source) or _DOCUMENT_START.match(html[:4096])
    if not expected or "\0" in html[:512] or html.startswith("%PDF") or not _TAG.search(html):
        raise PageError(f"{name} is not an HTML page.")
    return html


def _read_bytes(source: str) -> bytes:
    if source == STANDARD_INPUT:
        return sys.stdin.buffer.read(LARGEST_PAGE + 1)
    if re.match(r"[a-zA-Z][\w+.-]+://", source):
        raise PageError(f"{source} is neither a file's path nor an http(s) address.")
    path = Path(source)
    try:
        if path.is_dir():
            raise PageError(f"{source} is a folder, not a page.")
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return file.read(LARGEST_PAGE + 1)
    except FileNotFoundError:
        raise PageError(f"There is no file at {source}.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise PageError(f"{source} is damaged or is not a gzip file.") from None
    except OSError as error:
        raise PageError(f"{source} cannot be read: {error.strerror}.") from None


def pages_in(folder: Path) -> list[Path]:
    """The pages in a folder and below it, by name. A `_files` folder holds a page's parts, not pages."""
    found = []
    for path in sorted(folder.iterdir()):
        if not path.is_dir():
            found += [path] if is_page_name(path.name) else []
        elif not (path.name.lower().endswith("_files") or path.is_symlink()):
            found += pages_in(path)
    return found
