"""WARC archives, streamed. A record's source is the archive's path, `#` and the record's offset."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.base.wording import counted
from blocklens.core.inputs.archive import Archive, Offset, archive_at
from blocklens.core.inputs.document import Resource, ResourceFinder, address_key
from blocklens.core.inputs.records import Record
from blocklens.core.inputs.source import is_archive_name, is_url

_OFFSET = re.compile(r"([0-9]{1,18})(?:\+([0-9]{1,18}))?")


@dataclass(frozen=True)
class ArchivedPage:
    path: str
    offset: Offset
    url: str
    content: Resource
    is_partial: bool

    @property
    def source(self) -> str:
        return f"{self.path}#{self.offset}"


def place_of(source: str) -> tuple[str, Offset | None] | None:
    """Return the archive and the offset that a source names. An archive alone stands for its first page."""
    if is_archive_name(source):
        return source, None
    path, _, ending = source.rpartition("#")
    numbers = _OFFSET.fullmatch(ending)
    return (path, Offset(int(numbers[1]), int(numbers[2] or 0))) if numbers and is_archive_name(path) else None


def pages_of(path: str, progress: Progress, tell: Callable[[str], None]) -> Iterator[ArchivedPage]:
    """Yield the HTML that was fetched with success, and `tell` what else there was. Raises PageError on damage."""
    archive, has_page, passed_over = archive_at(path), False, Counter[str]()
    for offset, record in archive.records(progress):
        if page := _page_in(archive, offset, record, progress.silent):
            has_page = True
            yield page
        elif record.status:
            passed_over[_why_no_page(record)] += 1
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in passed_over.most_common())
    if not has_page:
        raise PageError(f"{path} has no HTML page in it{reasons and f'; of its records, it has {reasons}'}.")
    if passed_over:
        tell(f"{path} has {counted(passed_over.total(), 'record')} with no page to read: {reasons}.")


def page_at(path: str, offset: Offset | None) -> ArchivedPage:
    if offset is None:
        return next(pages_of(path, QUIET, lambda _: None))
    archive = archive_at(path)
    with archive.record_at(offset) as record:
        if record and (page := _page_in(archive, offset, record, QUIET)):
            return page
    raise PageError(f"{path} has no HTML page at offset {offset}.")


def open_parts(path: str, progress: Progress = QUIET) -> ResourceFinder:
    """A page's style sheets may come anywhere in its archive, so the first call takes a pass over all of it."""
    archive = archive_at(path)
    _index(archive, progress)
    return lambda address: _part_at(archive, [address_key(address)])


def _page_in(archive: Archive, offset: Offset, record: Record, progress: Progress) -> ArchivedPage | None:
    url = record.address if is_url(record.address) else ""
    if record.is_page:
        return ArchivedPage(archive.path, offset, url, _resource(record), record.is_partial)
    if record.may_revisit_page and (place := _find(archive, record.keys_of_original, progress)):
        with archive.record_at(place) as original:
            if original and original.is_page and (page := _page_in(archive, offset, original, progress)):
                return replace(page, url=url)
    return None


def _why_no_page(record: Record) -> str:
    if record.may_revisit_page:
        return "revisiting a page that is not in this file"
    if record.kind in ("continuation", "conversion"):
        return f"of the kind {record.kind}"
    return "not HTML" if 200 <= record.status < 300 else "with a redirect or an error"


def _resource(record: Record) -> Resource:
    return Resource(record.media_type or "text/css", record.content, charset=record.charset)


def _part_at(archive: Archive, keys: list[str], *, follows_revisit: bool = True) -> Resource | None:
    if (offset := _find(archive, keys, QUIET)) is None:
        return None
    with suppress(PageError, ValueError), archive.record_at(offset) as record:
        if record and record.is_redirect:
            return Resource("", b"", urljoin(record.address, record.header("Location")))
        if record and record.kind == "revisit":
            return _part_at(archive, record.keys_of_original, follows_revisit=False) if follows_revisit else None
        if record and len(record.content) <= MOST_BYTES:
            return _resource(record)
    return None


def _find(archive: Archive, keys: list[str], progress: Progress) -> Offset | None:
    index = _index(archive, progress)
    return next((index[key] for key in keys if key in index), None)


def _index(archive: Archive, progress: Progress) -> dict[str, Offset]:
    if archive.index is None:
        found: dict[str, Offset] = {}
        elsewhere: dict[str, Offset] = {}
        # What comes before any damage is still of use.
        with suppress(PageError):
            for offset, record in archive.records(progress):
                if record.is_success:
                    found |= {key: offset for key in record.keys if key not in found}
                elif record.is_redirect or record.kind == "revisit":
                    elsewhere.setdefault(address_key(record.address), offset)
        # Reaching the last record unpacks what needs it now, and not within the time that some page is given.
        with suppress(PageError), archive.record_at(max(found.values(), default=Offset(0)), progress):
            pass
        archive.index = elsewhere | found
    return archive.index
