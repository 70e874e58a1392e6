"""The pages that `listing` finds, for a list on screen: with their addresses, and without their HTML.

A file of results lists as the pages that it was made from.
"""

import html
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from blocklens.core.base.errors import PageError
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs import crawl
from blocklens.core.inputs.crawl import CrawlLine
from blocklens.core.inputs.document import LOCAL
from blocklens.core.inputs.listing import Input, Tell, file_of, is_missing, list_inputs
from blocklens.core.inputs.mhtml import is_mhtml
from blocklens.core.inputs.opening import opened
from blocklens.core.inputs.passwords import without_login
from blocklens.core.inputs.reading import saved_from
from blocklens.core.inputs.source import STANDARD_INPUT, is_archive_name, is_crawl_name, is_url

_BYTES_SEARCHED = 2**15
_MHTML_ORIGIN = re.compile(r"Content-Location:\s*(https?://\S+)", re.IGNORECASE)
_DECLARATIONS = [re.compile(rf"""=["']?{name}["'\s>]""") for name in ("canonical", "og:url")]
_ADDRESS = re.compile(r"""(?:href|content)\s*=\s*["']?\s*(https?://[^"'\s>]+)""", re.IGNORECASE)


class ListedPage(NamedTuple):
    page: Input
    """Any process can read this, in any order. Its `error` is set where the listing already shows it to be no page."""
    address: str = ""
    """For a file, this comes from a glance at its start. A page that has been read may know better."""


def list_pages(name: str, progress: Progress = QUIET, tell: Tell = lambda _: None) -> Iterator[ListedPage]:
    for page in list_inputs([name], progress, tell):
        if page.line:
            page, address = _page_on(page.line)
        elif page.record:
            address, page = page.record.url, Input(page.source)
        else:
            address = page.source if is_url(page.source) else _address_in(page.source)
        yield ListedPage(page, without_login(address))


def holds_many_pages(name: str) -> bool:
    """Whether the name is that of a folder, an archive or a crawl, and not of one page."""
    return not is_url(name) and (os.path.isdir(name) or is_archive_name(name) or is_crawl_name(name))  # noqa: PTH112


def _page_on(line: CrawlLine) -> ListedPage:
    try:
        return ListedPage(Input(line.source), line.url())
    except PageError as error:
        with suppress(PageError):
            if crawl.is_result(fields := line.fields()):
                return _page_of_result(line, fields["source"])
        return ListedPage(Input(line.source, error=str(error)), _address_on(line))


def _page_of_result(line: CrawlLine, source: str) -> ListedPage:
    """A source is as it was typed, so it is relative to a folder that the record does not name."""
    url = _address_on(line)
    if is_url(source):
        return ListedPage(Input(source), url or source)
    if source.partition("#")[0] == STANDARD_INPUT:
        error = f"The page on {line.place} came from standard input, and cannot be read again."
        return ListedPage(Input(line.source, error=error), url)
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
    data = b""
    if os.path.isfile(source):  # noqa: PTH113, since Path raises on a name that is too long.
        with suppress(PageError), opened(source) as (_, stream):
            data = stream.read(_BYTES_SEARCHED)
    start = data.decode(errors="replace")
    if is_mhtml(data):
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
