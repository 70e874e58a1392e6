"""What a source's name says about it."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

from blocklens.core.base.errors import PageError

STANDARD_INPUT = "-"
PASTED = "Pasted HTML"
FILES_REMEMBERED = 8
"""A process keeps the indexes of so many archives, and of so many crawls."""
_BYTES_SNIFFED = 2**14
PAGE_ENDINGS = ("html", "htm", "xhtml", "xhtm", "shtml", "shtm", "mhtml", "mht")
ARCHIVE_ENDINGS = ("warc", "wacz")
CRAWL_ENDINGS = ("jsonl", "ndjson", "jl", "json")
COMPRESSED_ENDINGS = ("gz", "bz2", "xz", "zst")
_PAGE_NAME, _ARCHIVE_NAME, _CRAWL_NAME = (
    re.compile(rf"\.({'|'.join(endings)})(\.({'|'.join(COMPRESSED_ENDINGS)}))?$", re.IGNORECASE)
    for endings in (PAGE_ENDINGS, ARCHIVE_ENDINGS, CRAWL_ENDINGS)
)
_DOCUMENT_START = re.compile(
    rb"\s*(?:<!--(?s:.*?)-->\s*|<\?[^>]*>\s*)*+<(?:!doctype\s+html|html|head|body|meta|title)[\s>]", re.IGNORECASE
)


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def is_page_name(name: str) -> bool:
    return _PAGE_NAME.search(name) is not None


def is_archive_name(name: str) -> bool:
    return _ARCHIVE_NAME.search(name) is not None


def is_crawl_name(name: str) -> bool:
    return _CRAWL_NAME.search(name) is not None


def starts_as_document(data: bytes) -> bool:
    """Whether it opens as a whole HTML page does, in any encoding."""
    return _DOCUMENT_START.match(data[:_BYTES_SNIFFED].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")) is not None


def shown_name(source: str) -> str:
    return "Standard input" if source == STANDARD_INPUT else source


def file_version(path: str) -> tuple[int, tuple[int, ...]]:
    """Return a file's size, and what else changes when it is written or replaced."""
    try:
        status = Path(path).stat()
    except FileNotFoundError:
        raise PageError(f"There is no file at {path}.") from None
    except OSError as error:
        raise PageError(f"{path} cannot be read: {error.strerror}.") from None
    return status.st_size, (status.st_dev, status.st_ino, status.st_mtime_ns)


def without_endings(name: str) -> str:
    return _PAGE_NAME.sub("", name)


def site_of(address: str) -> str:
    """Give an address's host, in lower case and ASCII and without `www.`, or nothing where it has none."""
    try:
        host = (urlsplit(address.strip()).hostname or "").encode("idna").decode()
    except ValueError:
        return ""
    return host.rstrip(".").removeprefix("www.")


def site_names(address: str) -> list[str]:
    """Give what a site may call itself. For news.example.co.uk, that is the host, example.co.uk and example."""
    try:
        host = (urlsplit(address.strip()).hostname or "").rstrip(".").removeprefix("www.")
    except ValueError:
        return []
    if not host or ":" in host or host.rpartition(".")[2].isdigit():
        return [host] if host else []
    # Most hosts have two labels, and then the list need not be loaded.
    domain = host if host.count(".") < 2 else _public_suffixes().privatesuffix(host) or host
    return list(dict.fromkeys([host, domain, domain.partition(".")[0]]))


def is_public_suffix(host: str) -> bool:
    """Tell whether the host is one such as gov.uk or github.io, whose subdomains have different owners."""
    return "." in host and bool(_public_suffixes().is_public(host))


@cache
def _public_suffixes() -> PublicSuffixList:
    """The library carries its own copy of the list, and fetches nothing."""
    return PublicSuffixList()
