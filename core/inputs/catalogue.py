"""Listing the pages of a crawl, an archive, a folder or a file of results, with addresses and without HTML."""

import gzip
import html
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from blocklens.core.base.errors import PageError
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs import crawl, warc
from blocklens.core.inputs.crawl import CrawlLine
from blocklens.core.inputs.document import LOCAL
from blocklens.core.inputs.listing import Input, file_of, files_in, is_missing, list_inputs
from blocklens.core.inputs.reading import saved_from
from blocklens.core.inputs.source import STANDARD_INPUT, is_archive_name, is_crawl_name, is_page_name, is_url

_BYTES_SEARCHED = 2**15
_MHTML_ORIGIN = re.compile(r"Content-Location:\s*(https?://\S+)", re.IGNORECASE)
_DECLARATIONS = [re.compile(rf"""=["']?{name}["'\s>]""") for name in ("canonical", "og:url")]
_ADDRESS = re.compile(r"""(?:href|content)\s*=\s*["']?\s*(https?://[^"'\s>]+)""", re.IGNORECASE)


class ListedPage(NamedTuple):
    page: Input
    """Any process can read this, in any order. Its `error` is set where the listing already shows it to be no page."""
    address: str = ""
    """For a file, this comes from a glance at its start. A page that has been read may know better."""


def list_pages(name: str, progress: Progress = QUIET) -> Iterator[ListedPage]:
    """Yield the pages in order, as they are found. Damage ends a file's pages with one that has an error."""
    try:
        yield from _pages_of(name, progress)
    except PageError as error:
        yield ListedPage(Input(name, error=str(error)))
    except OSError as error:
        yield ListedPage(Input(name, error=f"{error.filename or name} cannot be read: {error.strerror}."))


def holds_many_pages(name: str) -> bool:
    """Whether the name is that of a folder, an archive or JSON Lines, and not of one page."""
    return not is_url(name) and (os.path.isdir(name) or is_archive_name(name) or is_crawl_name(name))  # noqa: PTH112


def _pages_of(name: str, progress: Progress) -> Iterator[ListedPage]:
    if not holds_many_pages(name):
        for page in list_inputs([name]):
            yield ListedPage(page, page.source if is_url(page.source) else _address_in(page.source))
    elif os.path.isdir(name):  # noqa: PTH112, since Path raises on a name that is too long.
        files = files_in(name)
        for done, file in enumerate(files):
            progress(done, len(files))
            yield from list_pages(file, progress.silent)
    elif is_archive_name(name):
        yield from (ListedPage(Input(source), address) for source, address in warc.pages_of(name, progress))
    else:
        has_pages = crawl.is_crawl(Path(name))
        for line in crawl.lines_of(name, progress):
            try:
                yield ListedPage(Input(line.source), line.url()) if has_pages else _page_of_result(line)
            except PageError as error:
                yield ListedPage(Input(line.source, error=str(error)), _address_on(line))


def _page_of_result(line: CrawlLine) -> ListedPage:
    """A source is as it was typed, so it is relative to a folder that the record does not name."""
    fields = line.fields()
    if not crawl.is_result(fields):
        return ListedPage(Input(line.source), line.url())
    source, url = fields["source"], _address_on(line)
    if is_url(source):
        return ListedPage(Input(source), url or source)
    if source.partition("#")[0] == STANDARD_INPUT:
        raise PageError(f"The page on {line.place} came from standard input, and cannot be read again.")
    beside, *above = Path(line.file).absolute().parents
    for folder in (beside, Path.cwd(), *above):
        if source and not is_missing(found := str(folder / source)):
            return ListedPage(Input(found, url=url), url or _address_in(found))
    return ListedPage(Input(source, error=f"There is no file at {file_of(source)}, which {line.place} names."), url)


def _address_on(line: CrawlLine) -> str:
    url = line.passed_on().get("url")
    return url if isinstance(url, str) and is_url(url) else ""


def _address_in(source: str) -> str:
    """Find where a file says that it was saved from, or else the address that it declares."""
    start = ""
    if is_page_name(source):
        opener = gzip.open if source.lower().endswith(".gz") else open
        with suppress(OSError, EOFError, zlib.error), opener(source, "rb") as file:
            start = file.read(_BYTES_SEARCHED).decode(errors="replace")
    if ".mht" in source[-9:].lower():
        origin = _MHTML_ORIGIN.search(start)
        return origin[1] if origin and not origin[1].startswith(LOCAL) else ""
    if origin_in_comment := saved_from(start):
        return origin_in_comment
    for declaration in _DECLARATIONS:
        if mark := declaration.search(start):
            tag = start[start.rfind("<", 0, mark.start()) : start.find(">", mark.start())]
            if address := _ADDRESS.search(tag):
                return html.unescape(address[1])
    return ""
