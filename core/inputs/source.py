"""What a source's name says about it."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

from blocklens.core.base.errors import PageError
from blocklens.core.inputs.decoding import decode as decode
from blocklens.core.inputs.parts_folders import holds_parts

STANDARD_INPUT = "-"
PASTED = "Pasted HTML"
FILES_REMEMBERED = 8
"""A process keeps the indexes of so many archives, and of so many crawls."""
_PAGE_NAME = re.compile(r"\.([sx]?html?|mht(ml)?)(\.gz)?$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r"\.warc(\.gz)?$", re.IGNORECASE)
_CRAWL_NAME = re.compile(r"\.(jsonl|ndjson|jl)(\.gz)?$", re.IGNORECASE)


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def is_page_name(name: str) -> bool:
    return _PAGE_NAME.search(name) is not None


def is_archive_name(name: str) -> bool:
    return _ARCHIVE_NAME.search(name) is not None


def is_crawl_name(name: str) -> bool:
    return _CRAWL_NAME.search(name) is not None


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


def pages_in(folder: Path, *, archives: bool = False) -> list[Path]:
    """List the pages in a folder and below it, by name. The folders of saved pages' parts are passed over."""
    # macOS leaves a `._` twin of each file in archives and on foreign disks.
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith("._")]
    pages = {without_endings(path.name).lower(): path for path in paths if is_page_name(path.name)}
    found = []
    for path in paths:
        if path.is_dir():
            if not path.is_symlink() and not holds_parts(path, pages):
                found += pages_in(path, archives=archives)
        elif is_page_name(path.name) or (archives and is_archive_name(path.name)):
            found.append(path)
    return found
