"""From the inputs that a user names to single pages, in order and as they are needed."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, past_limit
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs import crawl, warc
from blocklens.core.inputs.crawl import CrawlLine
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.document import Document
from blocklens.core.inputs.folders import files_in
from blocklens.core.inputs.lines import starts_as_json
from blocklens.core.inputs.mhtml import is_mhtml
from blocklens.core.inputs.opening import errors_as_sentences, opened
from blocklens.core.inputs.passwords import login_in, without_login
from blocklens.core.inputs.reading import address_in, read_archived, read_crawled, read_document
from blocklens.core.inputs.source import STANDARD_INPUT, is_archive_name, is_crawl_name, is_page_name, is_url
from blocklens.core.inputs.url_lists import is_url_list, listed_urls
from blocklens.core.inputs.warc import ArchivedPage

Tell = Callable[[str], None]
"""It takes the sentence that says what was passed over in an archive or a folder."""


@dataclass(frozen=True)
class Input:
    source: str
    data: bytes | None = None
    """This holds the content where there is no file to read it from."""
    error: str = ""
    """This says why it is no page. It stays an input, and fails in its turn."""
    url: str = ""
    """This is a saved page's address, which goes before any that the page gives."""
    line: CrawlLine | None = None
    """A page from a crawl brings its line along, so that a worker need not look for it."""
    record: ArchivedPage | None = None
    """A page from an archive brings its record along in the same way."""
    login: str = field(default="", repr=False)
    """This is the `name:password` that has been taken out of the source."""
    address: str = field(default="", compare=False)
    """`list_pages` finds this by a glance, to sort the page under its site. A page that is read may know better."""
    rule_matches: object = field(default=None, compare=False)
    """For a page that a record of `extract` names, this is the record's field of that name."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "login", self.login or login_in(self.source))
        object.__setattr__(self, "source", without_login(self.source))
        object.__setattr__(self, "url", without_login(self.url))
        object.__setattr__(self, "address", without_login(self.address))

    def read(self, encoding: str = "") -> Document:
        if self.error:
            raise PageError(self.error)
        if self.line:
            document = read_crawled(self.line, encoding)
        elif self.record:
            document = read_archived(self.record, encoding)
        else:
            document = read_document(self.source, self.data, encoding)
        return replace(document, url=self.url) if self.url else document


def list_inputs(names: Iterable[str], progress: Progress = QUIET, tell: Tell = lambda _: None) -> Iterator[Input]:
    """Damage ends a file's pages with one that has an error."""
    for name in names:
        try:
            yield from _pages_of(name, progress, tell)
        except PageError as error:
            yield Input(name, error=str(error))


def list_pages(name: str, progress: Progress = QUIET, tell: Tell = lambda _: None) -> Iterator[Input]:
    """List the pages for a list on screen: with their addresses, and without their HTML.

    Any process can read them, in any order. A file of results lists as the pages that it was made from.
    """
    for page in list_inputs([name], progress, tell):
        if page.line:
            yield page_on(page.line)
        else:
            yield replace(page, record=None, address=page.record.url if page.record else address_in(page.source))


def holds_many_pages(name: str) -> bool:
    """Whether the name is that of a folder, an archive or a crawl, and not of one page."""
    return not is_url(name) and (os.path.isdir(name) or is_archive_name(name) or is_crawl_name(name))  # noqa: PTH112


def index_for(page: Input, progress: Progress = QUIET) -> None:
    """Take the pass over an archive or a crawl that rendering the page needs. It serves the file's other pages too."""
    if page.data is not None or page.line or is_url(page.source):
        return
    # Reading the page reports any damage in its own words.
    with suppress(PageError):
        if record := warc.place_of(page.source):
            warc.open_parts(record[0], progress)
        elif line := crawl.place_of(page.source):
            crawl.line_at(*line, progress)


def file_of(source: str) -> str:
    """A page in an archive or a crawl is in the file before the `#`."""
    place = warc.place_of(source) or crawl.place_of(source)
    return place[0] if place else source


def files_of(names: Iterable[str]) -> list[str]:
    """List the files that the inputs name, with those in folders."""
    found = []
    for name in names:
        found.append(file_of(name))
        with suppress(OSError, PageError):
            found += files_in(name)
    return found


def is_missing(name: str) -> bool:
    return not (is_url(name) or name == STANDARD_INPUT or os.path.exists(file_of(name)))  # noqa: PTH110


def _pages_of(name: str, progress: Progress, tell: Tell) -> Iterator[Input]:
    if is_url(name):
        yield Input(name)
    elif os.path.isdir(name):  # noqa: PTH112, since Path raises on a name that is too long.
        yield from _pages_in_folder(name, progress, tell)
    elif is_archive_name(name):
        yield from (Input(page.source, record=page) for page in warc.pages_of(name, progress, tell))
    elif is_crawl_name(name):
        yield from (Input(line.source, line=line) for line in crawl.lines_of(name, progress))
    elif place := crawl.place_of(name):
        yield Input(name, line=crawl.line_at(*place))
    elif name == STANDARD_INPUT or (not is_page_name(name) and os.path.exists(name)):  # noqa: PTH110
        yield from _pages_by_content(name)
    else:
        yield Input(name)


def _pages_in_folder(folder: str, progress: Progress, tell: Tell) -> Iterator[Input]:
    """The crawls come first, so that a page which one of them names by its `path` is not read a second time."""
    with errors_as_sentences(folder):
        files = sorted(files_in(folder, tell), key=lambda file: not is_crawl_name(file))
    unnamed = {os.path.realpath(file) for file in files if not is_crawl_name(file)}
    for done, file in enumerate(files):
        progress(done, len(files))
        if is_crawl_name(file):
            for page in list_inputs([file], progress.silent):
                if unnamed and page.line and (path := page.line.page_file()):
                    unnamed.discard(os.path.realpath(path))
                yield page
        elif os.path.realpath(file) in unnamed:
            yield from list_inputs([file], progress.silent, tell) if is_archive_name(file) else [Input(file)]


def _pages_by_content(name: str) -> Iterator[Input]:
    with opened(name) as source:
        if starts_as_json(source.stream):
            if name != STANDARD_INPUT:
                raise PageError(f"{name} is JSON, and a crawl is read only from *.jsonl, *.json or standard input.")
            yield from (Input(line.source, line=line) for line in crawl.lines_in_stream(name, source))
            return
        data = source.stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise PageError(past_limit(name, "bytes"))
    if is_url_list(name, text := decode(data)) and not is_mhtml(data):
        yield from (Input(address, error=error) for address, error in listed_urls(name, text))
    else:
        # A pipe cannot be read twice.
        yield Input(name, None if name != STANDARD_INPUT and Path(name).is_file() else data)


def page_on(line: CrawlLine) -> Input:
    """Return the line's page with its address. For a result, that is the page that it was made from."""
    try:
        return Input(line.source, address=line.url())
    except PageError as error:
        url = line.passed_on().get("url")
        url = url if isinstance(url, str) and is_url(url) else ""
        with suppress(PageError):
            if crawl.is_result(fields := line.fields()):
                page = _page_of_result(line, fields["source"], url)
                return replace(page, rule_matches=fields.get("rule_matches"))
        return Input(line.source, error=str(error), address=url)


def _page_of_result(line: CrawlLine, source: str, url: str) -> Input:
    """A source is as it was typed, so it is relative to a folder that the record does not name."""
    if is_url(source):
        return Input(source, address=url or source)
    if source.partition("#")[0] == STANDARD_INPUT:
        error = f"The page on {line.place} came from standard input, and cannot be read again."
        return Input(line.source, error=error, address=url)
    beside, *above = Path(line.file).absolute().parents
    for folder in (beside, Path.cwd(), *above):
        if source and not is_missing(found := str(folder / source)):
            return Input(found, url=url, address=url or address_in(found))
    return Input(source, error=f"There is no file at {file_of(source)}, which {line.place} names.", address=url)
