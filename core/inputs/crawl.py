"""Crawls in JSON Lines or a JSON array. A page's source is the file's path, `#` and the number of its line or item."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, past_limit
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.lines import lines_in, numbered_line
from blocklens.core.inputs.opening import Opened, opened
from blocklens.core.inputs.passwords import without_login, without_logins
from blocklens.core.inputs.source import STANDARD_INPUT, is_crawl_name, is_url, shown_name

_NUMBER = re.compile(r"[0-9]{1,18}")
_PAGE_FIELDS = ("html", "path")
# Crawlers also keep plain text under these names, so they hold the page only where they open with a tag.
_OTHER_PAGE_FIELDS = ("raw_html", "content", "body")
_MARKUP_START = re.compile(r"\ufeff?\s*<[!?a-z]", re.IGNORECASE)
_PATH_FIELD = re.compile(rb'"\s*path\s*"', re.IGNORECASE)
_TAKEN_NAME_PREFIX = "input_"
_HTML_FIELD = re.compile(rb'"html"\s*:\s*"')
_STATUS_200 = re.compile(r"200\b")
_BYTES_BEFORE_HTML = 2**14


@dataclass(frozen=True)
class CrawledPage:
    url: str
    html: str
    path: Path | None
    """A line that has no `html` has its page in this file."""
    status: str
    """This is empty for 200, and where the line has none."""
    id: str


@dataclass(frozen=True)
class CrawlLine:
    file: str
    number: int
    content: bytes
    unit: str = "line"

    @property
    def source(self) -> str:
        return f"{self.file}#{self.number}"

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number} of {'standard input' if self.file == STANDARD_INPUT else self.file}"

    def fields(self, encoding: str = "") -> dict[str, Any]:
        """Raises PageError unless the line is a JSON object. `encoding` is for a line that is not UTF-8."""
        if len(self.content) > MOST_BYTES:
            raise PageError(past_limit(f"The text on {self.place}", "bytes"))
        try:
            # JSON has no NaN, which pandas and Python write all the same.
            found = json.loads(decode(self.content, served_as=encoding), strict=False, parse_constant=lambda _: None)
        except json.JSONDecodeError as error:
            raise self._fault(
                f"is not one JSON object ({error.msg.removesuffix(' at')} at column {error.colno})"
            ) from None
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise self._fault("is not one JSON object")
        return found

    def parse(self, encoding: str = "") -> CrawledPage:
        """Raises PageError, with the line's number, where the line gives no page."""
        fields = _by_plain_name(self.fields(encoding))
        url, html, path = (self._text(fields, name) for name in ("url", _html_field(fields), "path"))
        url, status = url.strip(), "" if fields.get("status") is None else str(fields["status"]).strip()
        status = "" if _STATUS_200.match(status) else status
        if url and not is_url(url):
            raise self._fault(f"has the url {without_login(url)[:80]!r}, which is not an http(s) address")
        if not html.strip() and not path.strip():
            if is_result(fields):
                raise self._fault("is a result with no page in it; the window opens such a file")
            if not status and (field := _field_with_markup(self.fields(encoding))):
                # No line is named, so that the sentence is the same for all of them.
                advice = "which is not read; rename that field to html"
                raise PageError(f"{shown_name(self.file)} seems to have its HTML in the field {field!r}, {advice}.")
            cause = f", and its status is {status}" if status else "; put the page's markup in the field html"
            raise self._fault(f"has no html and no path{cause}")
        name = "" if fields.get("id") is None else without_login(str(fields["id"]))
        return CrawledPage(url, html, None if html.strip() else self._path_to(path), status, name)

    def url(self) -> str:
        """Parsing the HTML is most of the work, so the fields before it are tried alone first."""
        if html := _HTML_FIELD.search(self.content, 0, _BYTES_BEFORE_HTML):
            with suppress(PageError):
                if url := CrawlLine(self.file, self.number, self.content[: html.end()] + b'."}').parse().url:
                    return url
        return self.parse().url

    def page_file(self) -> Path | None:
        """Return the file that the line names for its page. A line with no such field is not parsed."""
        with suppress(PageError):
            return self.parse().path if _PATH_FIELD.search(self.content) else None
        return None

    def passed_on(self, encoding: str = "") -> dict[str, Any]:
        """Return the fields that belong in the page's record: all but the page itself."""
        with suppress(PageError, RecursionError):
            fields = self.fields(encoding)
            page = (*_PAGE_FIELDS, _html_field(_by_plain_name(fields)))
            return {name: without_logins(value) for name, value in fields.items() if name.strip().lower() not in page}
        return {}

    def added_to(self, record: dict[str, Any], encoding: str = "") -> dict[str, Any]:
        """The line's fields follow the record's. One whose name is taken gets a prefix, so that neither is lost."""
        given, joined = self.passed_on(encoding), dict(record)
        for name, value in given.items():
            if name.strip().lower() == "url":
                # A page that failed has no address of its own, and a record of blocks has no such field.
                joined["url"] = joined.get("url") or value or None
                continue
            free_name = name
            while free_name in joined or (free_name != name and free_name in given):
                free_name = _TAKEN_NAME_PREFIX + free_name
            joined[free_name] = value
        return joined

    def _text(self, fields: dict[str, Any], name: str) -> str:
        value = fields.get(name)
        if not isinstance(value, str | None):
            raise self._fault(f"has a value for {name} that is not text")
        return value or ""

    def _path_to(self, path: str) -> Path:
        if "\0" in path:
            raise self._fault("has a path that is not a valid file name")
        folder = Path(self.file).absolute().parent
        # A crawl that was made on Windows parts its folders by backslashes.
        return folder / (path if os.path.exists(folder / path) else path.strip().replace("\\", "/"))  # noqa: PTH110

    def _fault(self, predicate: str) -> PageError:
        return PageError(f"{self.place[0].upper()}{self.place[1:]} {predicate}.")


def place_of(source: str) -> tuple[str, int | None] | None:
    """Return the crawl and the line's number that a source names. A crawl alone stands for its first page."""
    if is_crawl_name(source):
        return source, None
    path, _, number = source.rpartition("#")
    return (path, int(number)) if _NUMBER.fullmatch(number) and is_crawl_name(path) else None


def lines_of(path: str, progress: Progress = QUIET) -> Iterator[CrawlLine]:
    with opened(path) as source:
        yield from lines_in_stream(path, source, progress)


def lines_in_stream(name: str, source: Opened, progress: Progress = QUIET) -> Iterator[CrawlLine]:
    line = None
    for line in lines_in(name, source, progress):
        yield CrawlLine(name, *line)
    if line is None:
        raise PageError(f"{shown_name(name)} is empty.")


def line_at(path: str, number: int | None, progress: Progress = QUIET) -> CrawlLine:
    if number is None:
        return next(lines_of(path))
    if not (line := number and numbered_line(path, number, progress)):
        raise PageError(f"{path} has no page on line {number}.")
    return CrawlLine(path, *line)


def is_crawl(path: Path) -> bool:
    """Results, labels and a site's own data are JSON too, but have no page on any of their first lines."""
    if is_crawl_name(path.name) and path.name != "truth.jsonl":
        with suppress(PageError):
            for line in islice(lines_of(str(path)), 100):
                with suppress(PageError):
                    page = line.parse()
                    if page.path is None or os.path.isfile(page.path):  # noqa: PTH113, since Path raises on a long name.
                        return True
    return False


def why_no_crawl(path: Path) -> str:
    """For a file that `is_crawl` refuses. It is empty for results, labels and other files that nobody meant as one."""
    if not is_crawl_name(path.name) or path.name == "truth.jsonl" or not path.stat().st_size:
        return ""
    is_meant = ".json" not in map(str.lower, path.suffixes)
    try:
        line = next(lines_of(str(path)))
        if is_result(fields := line.fields()):
            return ""
        is_meant = is_meant or bool(_field_with_markup(fields))
        reason = f"There is no file at {line.parse().path}, which {line.place} names."
    except PageError as error:
        reason = str(error)
    return reason if is_meant else ""


def is_result(fields: dict[str, Any]) -> bool:
    """Whether a line is one that `extract` or `segment` wrote."""
    plain = _by_plain_name(fields)
    return isinstance(fields.get("source"), str) and not {_html_field(plain), *_PAGE_FIELDS} & plain.keys()


def _html_field(fields: dict[str, Any]) -> str:
    # The body in one of our own records may be about HTML, and open with a tag.
    is_own_record = {"source", "error"} <= fields.keys() and {"method", "segments"} & fields.keys()
    if is_own_record or any(fields.get(name) for name in _PAGE_FIELDS):
        return "html"
    texts = (name for name in _OTHER_PAGE_FIELDS if isinstance(fields.get(name), str))
    return next((name for name in texts if _MARKUP_START.match(fields[name])), "html")


def _field_with_markup(fields: dict[str, Any]) -> str:
    """Of the fields that open with a tag, name the longest."""
    sizes = {name: len(text) for name, text in fields.items() if isinstance(text, str) and _MARKUP_START.match(text)}
    return max(sizes, key=sizes.__getitem__, default="")


def _by_plain_name(fields: dict[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in fields.items()} | fields
