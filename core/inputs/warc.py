"""WARC archives, streamed. A record's source is the archive's path, `#` and the record's offset."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from urllib.parse import urljoin

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, past_limit
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs.archive import Archive, Offset, archive_at
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.document import LOCAL, Document, Resource, ResourceFinder, address_key
from blocklens.core.inputs.source import is_archive_name, is_url
from blocklens.core.inputs.xhtml import as_html

_OFFSET = re.compile(r"([0-9]{1,18})(?:\+([0-9]{1,18}))?")


def place_of(source: str) -> tuple[str, Offset | None] | None:
    """Return the archive and the offset that a source names. An archive alone stands for its first page."""
    if is_archive_name(source):
        return source, None
    path, _, ending = source.rpartition("#")
    numbers = _OFFSET.fullmatch(ending)
    return (path, Offset(int(numbers[1]), int(numbers[2] or 0))) if numbers and is_archive_name(path) else None


def pages_of(path: str, progress: Progress = QUIET) -> Iterator[tuple[str, str]]:
    """Yield the source and the address of each page. Raises PageError on reaching damage."""
    for offset, address in _page_records(path, progress):
        yield f"{path}#{offset}", address


def first_page(path: str, progress: Progress = QUIET) -> Offset:
    return next(_page_records(path, progress))[0]


def _page_records(path: str, progress: Progress) -> Iterator[tuple[Offset, str]]:
    """These are the HTML records that were fetched with success."""
    has_page = False
    for offset, record in archive_at(path).records(progress):
        if record.is_page:
            has_page = True
            yield offset, record.address if is_url(record.address) else ""
    if not has_page:
        raise PageError(f"{path} has no HTML page in it.")


def read_record(path: str, offset: Offset | None, encoding: str = "") -> Document:
    offset = offset or first_page(path)
    source = f"{path}#{offset}"
    with archive_at(path).record_at(offset) as record:
        if record is None or not record.is_page:
            raise PageError(f"{path} has no HTML page at offset {offset}.")
        data = record.content
    if len(data) > MOST_BYTES:
        raise PageError(past_limit(source, "bytes"))
    if not data.strip():
        raise PageError(f"{source} is cut short." if record.is_cut_short else f"{source} is empty.")
    url = record.address if is_url(record.address) else ""
    html = as_html(decode(data, encoding, served_as=record.charset), is_xhtml="xhtml" in record.media_type)
    is_cut_short = record.is_cut_short or record.is_truncated or record.has_wrong_length
    return Document(
        source,
        html,
        url,
        url or LOCAL,
        partial(open_parts, path),
        is_archived=True,
        is_cut_short=is_cut_short,
        has_parts_at_hand=False,
    )


def open_parts(path: str, progress: Progress = QUIET) -> ResourceFinder:
    """A page's style sheets may come anywhere in its archive, so the first call takes a pass over all of it."""
    archive = archive_at(path)
    if archive.offsets_by_address is None:
        archive.offsets_by_address = _index(archive, progress)
    return partial(_find_part, archive, archive.offsets_by_address)


def _index(archive: Archive, progress: Progress) -> dict[str, Offset]:
    found: dict[str, Offset] = {}
    moved: dict[str, Offset] = {}
    # What comes before any damage is still of use.
    with suppress(PageError):
        for offset, record in archive.records(progress):
            if record.is_success:
                found.setdefault(address_key(record.address), offset)
            elif record.is_redirect:
                moved.setdefault(address_key(record.address), offset)
    return moved | found


def _find_part(archive: Archive, offsets: dict[str, Offset], address: str) -> Resource | None:
    offset = offsets.get(address_key(address))
    if offset is None:
        return None
    with suppress(PageError, ValueError), archive.record_at(offset) as record:
        if record and record.is_redirect:
            return Resource("", b"", urljoin(record.address, record.header("Location")))
        if record and len(record.content) <= MOST_BYTES:
            return Resource(record.media_type or "text/css", record.content, charset=record.charset)
    return None
