"""Crawls in JSON Lines. A page's source is the file's path, `#` and the number of its line."""

import codecs
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, past_limit
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.lines import line_file_at, piped_lines
from blocklens.core.inputs.source import STANDARD_INPUT, is_crawl_name, is_url

_NUMBER = re.compile(r"[0-9]{1,18}")
_OBJECT_START = re.compile(rb'\s*\{\s*"')
_ARRAY_START = re.compile(rb"\s*\[\s*(?:\{|$)")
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

    @property
    def source(self) -> str:
        return f"{self.file}#{self.number}"

    @property
    def place(self) -> str:
        return f"line {self.number} of {'standard input' if self.file == STANDARD_INPUT else self.file}"

    def fields(self, encoding: str = "") -> dict[str, Any]:
        """Raises PageError unless the line is a JSON object. `encoding` is for a line that is not UTF-8."""
        if len(self.content) > MOST_BYTES:
            raise PageError(past_limit(f"The text on {self.place}", "bytes"))
        if _ARRAY_START.match(self.content):
            raise self._fault("opens a JSON array; a crawl has one object on each line, with no brackets or commas")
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
        url, html, path = (self._text(fields, name) for name in ("url", "html", "path"))
        url, status = url.strip(), "" if fields.get("status") is None else str(fields["status"]).strip()
        status = "" if _STATUS_200.match(status) else status
        if url and not is_url(url):
            raise self._fault(f"has the url {url[:80]!r}, which is not an http(s) address")
        if not html.strip() and not path.strip():
            if is_result(fields):
                raise self._fault("is a result with no page in it; the window opens such a file")
            raise self._fault("has no html and no path" + (f", and its status is {status}" if status else ""))
        name = "" if fields.get("id") is None else str(fields["id"])
        return CrawledPage(url, html, None if html.strip() else self._path_to(path), status, name)

    def url(self) -> str:
        """Parsing the HTML is most of the work, so the fields before it are tried alone first."""
        if html := _HTML_FIELD.search(self.content, 0, _BYTES_BEFORE_HTML):
            with suppress(PageError):
                if url := CrawlLine(self.file, self.number, self.content[: html.end()] + b'."}').parse().url:
                    return url
        return self.parse().url

    def passed_on(self, encoding: str = "") -> dict[str, Any]:
        """Return the fields that belong in the page's record: all but the page itself."""
        try:
            fields = self.fields(encoding)
        except PageError:
            return {}
        return {name: value for name, value in fields.items() if name.strip().lower() not in ("html", "path")}

    def _text(self, fields: dict[str, Any], name: str) -> str:
        value = fields.get(name)
        if not isinstance(value, str | None):
            raise self._fault(f"has a value for {name} that is not text")
        return value or ""

    def _path_to(self, path: str) -> Path:
        if "\0" in path:
            raise self._fault("has a path that no file can have")
        folder = Path(self.file).absolute().parent
        # A crawl that was made on Windows parts its folders by backslashes.
        return folder / (path if os.path.exists(folder / path) else path.strip().replace("\\", "/"))  # noqa: PTH110

    def _fault(self, predicate: str) -> PageError:
        return PageError(f"L{self.place[1:]} {predicate}.")


def place_of(source: str) -> tuple[str, int | None] | None:
    """Return the crawl and the line's number that a source names. A crawl alone stands for its first page."""
    if is_crawl_name(source):
        return source, None
    path, _, number = source.rpartition("#")
    return (path, int(number)) if _NUMBER.fullmatch(number) and is_crawl_name(path) else None


def lines_of(path: str, progress: Progress = QUIET) -> Iterator[CrawlLine]:
    lines = piped_lines(sys.stdin.buffer) if path == STANDARD_INPUT else line_file_at(path).lines(progress)
    line = None
    for line in lines:
        yield CrawlLine(path, *line)
    if line is None:
        raise PageError(f"{path} is empty.")


def line_at(path: str, number: int | None, progress: Progress = QUIET) -> CrawlLine:
    if number is None:
        return next(lines_of(path))
    line = next(line_file_at(path).lines(progress, max(number, 1)), None)
    if line is None or line.number != number:
        raise PageError(f"{path} has no page on line {number}.")
    return CrawlLine(path, *line)


def starts_as_crawl(data: bytes) -> bool:
    return _OBJECT_START.match(data.removeprefix(codecs.BOM_UTF8)) is not None


def is_crawl(path: Path) -> bool:
    """A file of results or of labels is JSON Lines too, but has no page on any of its first lines."""
    if is_crawl_name(path.name) and not path.name.startswith("._"):
        with suppress(PageError):
            for _, line in zip(range(100), lines_of(str(path)), strict=False):
                with suppress(PageError):
                    line.parse()
                    return True
    return False


def is_result(fields: dict[str, Any]) -> bool:
    """Whether a line is one that `extract` or `segment` wrote."""
    return isinstance(fields.get("source"), str) and not {"html", "path"} & _by_plain_name(fields).keys()


def _by_plain_name(fields: dict[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in fields.items()} | fields
