"""Results that were made anywhere, and stored as JSON Lines."""

import operator
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from os import PathLike
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from blocklens.core.base.errors import PageError, SettingsError
from blocklens.core.base.setting import Values
from blocklens.core.base.wording import counted, some_of
from blocklens.core.inputs.crawl import CrawlLine, lines_of
from blocklens.core.inputs.passwords import without_login
from blocklens.core.inputs.source import is_url, without_endings
from blocklens.core.methods.outside.output import Extractor, Failure, Output, output_of
from blocklens.core.page.page import Page

PREFIX = "predictions in "
_CORPUS_TEXTS = {"id", "url", "site", "title", "author", "date", "note", "kind", "language", "measure"}


def predictions_method(path: str | PathLike[str]) -> str:
    """Returns the name of the method that gives a file's results."""
    return PREFIX + os.fspath(path)


@dataclass(frozen=True)
class _Line:
    number: int
    source: str
    url: str
    id: str
    output: Output


class PredictionsFile:
    """A file with no line that can be used raises SettingsError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: list[str] = []
        """There is a sentence for each line that cannot be used."""
        self._lines = list(self._read())
        if not self._lines:
            raise SettingsError(self.problems[0])
        # Of several lines for one page, the last one counts.
        self._by_path = {
            os.path.realpath(folder / line.source.replace("\\", "/")): line
            for folder in (path.parent, Path())
            for line in self._lines
            if line.source
        }
        self._by_id = {line.id: line for line in self._lines if line.id and not line.source}
        self._by_url = {key: line for line in self._lines if line.url for key in _url_keys(line.url)}
        self._by_name = defaultdict[str, dict[str, _Line]](dict)
        for line in self._lines:
            if line.source:
                self._by_name[_parts(line.source)[0]][line.source] = line

    def output_for(self, page: Page) -> Output | None:
        """A page's path goes first, then its id, its address, its file's name and the address that it declares."""
        snapshot = page.snapshot
        line = self._by_path.get(os.path.realpath(snapshot.source)) or self._with_id_of(page) or self._at(snapshot.url)
        line = line or self._named_like(snapshot.source) or self._at(page.address)
        return line.output if line else None

    def mismatches(self, lines_by_page: Mapping[str, int | None]) -> list[str]:
        """Takes the number of each page's line. Returns sentences on the lines and the pages that are left over."""
        used, sentences = set(lines_by_page.values()), []
        unused = [one for one in self._lines if one.number not in used]
        if left := [f"{one.source or one.url or one.id} (line {one.number})" for one in unused]:
            sentences.append(f"{self.path} has {counted(len(left), 'unmatched line')}: {some_of(left)}.")
        if empty := [page for page, line in lines_by_page.items() if line is None]:
            sentences.append(
                f"{self.path} has no line for {counted(len(empty), 'page')}, scored as empty: {some_of(empty)}."
            )
        return sentences

    def _with_id_of(self, page: Page) -> _Line | None:
        """A crawler numbers its pages as it likes, so an id does not count against the page's own address."""
        source, url = page.snapshot.source, page.snapshot.url or page.snapshot.head.canonical
        line = None if is_url(source) else self._by_id.get(without_endings(Path(source).name))
        return None if line and line.url and url and _url_keys(line.url)[1] != _url_keys(url)[1] else line

    def _at(self, url: str) -> _Line | None:
        return next((self._by_url[key] for key in _url_keys(url) if key in self._by_url), None) if url else None

    def _named_like(self, source: str) -> _Line | None:
        """Among lines with the same file name the folders decide. If they do not, no line is taken."""
        if is_url(source):
            return None
        parts = _parts(source)
        by_likeness = defaultdict[int, list[_Line]](list)
        for line in self._by_name.get(parts[0], {}).values():
            likeness = sum(takewhile(bool, map(operator.eq, parts, _parts(line.source))))
            by_likeness[likeness].append(line)
        best = by_likeness[max(by_likeness, default=0)]
        return best[0] if len(best) == 1 else None

    def _read(self) -> Iterator[_Line]:
        try:
            for line in lines_of(str(self.path)):
                try:
                    yield _understand(line)
                except PageError as error:
                    self.problems.append(str(error))
                except ValueError as error:
                    self.problems.append(f"{self.path}, {line.unit} {line.number}: {error}.")
        except PageError as error:
            raise SettingsError(str(error)) from None


class Predictions(Extractor):
    def __init__(self, name: str) -> None:
        self._path = Path(name.removeprefix(PREFIX))
        self.name, self.summary = name, f"Shows the results that are stored in {self._path.name}."
        self._file: PredictionsFile | None = None

    def extract(self, page: Page, values: Values, timeout: float) -> Output:
        try:
            file = self._file = self._file or PredictionsFile(self._path)
        except SettingsError as error:
            raise Failure(f"cannot be used. {str(error).rstrip('.')}", is_setup=True) from None
        return file.output_for(page) or Output(note=f"{self._path} has no line for this page, so it counts as empty.")

    def forget(self) -> None:
        self._file = None


def _understand(line: CrawlLine) -> _Line:
    fields = {key.strip().lower(): value for key, value in line.fields().items()}
    names = ("" if fields.get(name) is None else str(fields[name]) for name in ("source", "url", "id"))
    source, url, page_id = (without_login(name.strip()) for name in names)
    if not (source or url or page_id) or "\0" in source:
        hint = "; if trafilatura made the file, make it again with `--with-metadata`" if "text" in fields else ""
        raise ValueError(f"an object with `source`, `url` or `id` is needed{hint}")
    if is_url(source):
        source, url = "", source
    if "body" not in fields and "text" in fields:
        # This is how trafilatura's own JSON has them.
        tags = re.split("[;,]", fields["tags"]) if isinstance(fields.get("tags"), str) else None
        fields = {"body": fields["text"], "keywords": tags} | fields
    elif page_id and {name for name in fields if isinstance(fields[name], str | None)} <= _CORPUS_TEXTS:
        # `export` leaves out a body that is not labelled.
        fields = {"body": ""} | fields
    return _Line(line.number, source, url, page_id, replace(output_of(fields), line=line.number))


def _parts(source: str) -> list[str]:
    """Returns the file's name as a workspace would store it, then as it is, then its folders from the inside out."""
    path = PureWindowsPath(unicodedata.normalize("NFC", source).casefold())
    name = without_endings(path.name)
    return [re.sub(r"[^\w-]+", "-", name).strip("-"), name, *reversed(path.parent.parts)]


def _url_keys(url: str) -> tuple[str, str]:
    """The second key is the same for the usual ways of writing one address."""
    return url, re.sub(r"^(https?://)?(www\.)?|/?(#.*)?$", "", unquote(url).lower())
