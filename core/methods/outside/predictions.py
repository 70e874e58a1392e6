"""Results that were made anywhere, and stored as JSON Lines."""

import gzip
import json
import operator
import os
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from os import PathLike
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.setting import Values
from blocklens.core.base.wording import counted
from blocklens.core.inputs.source import decode, is_url, without_endings
from blocklens.core.methods.outside.output import Extractor, Failure, Output, output_of
from blocklens.core.page.page import Page

PREFIX = "predictions in "
_MOST_LISTED = 10


def predictions_method(path: str | PathLike[str]) -> str:
    """Returns the name of the method that gives a file's results."""
    return PREFIX + os.fspath(path)


@dataclass(frozen=True)
class _Line:
    number: int
    source: str
    url: str
    output: Output


class PredictionsFile:
    """A file with no line that can be used raises SettingsError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: list[str] = []
        """There is a sentence for each line that cannot be used."""
        self._lines = list(self._read())
        if not self._lines:
            raise SettingsError(self.problems[0] if self.problems else f"{path} has no predictions in it.")
        # Of several lines for one page, the last one counts.
        self._by_path = {
            os.path.realpath(folder / line.source.replace("\\", "/")): line
            for folder in (path.parent, Path())
            for line in self._lines
            if line.source
        }
        self._by_url = {key: line for line in self._lines if line.url for key in _url_keys(line.url)}
        self._by_name = defaultdict[str, dict[str, _Line]](dict)
        for line in self._lines:
            if line.source:
                self._by_name[_parts(line.source)[0]][line.source] = line

    def output_for(self, page: Page) -> Output | None:
        """A page's path goes first, then its address, then its file's name, then the address that it declares."""
        snapshot = page.snapshot
        line = self._by_path.get(os.path.realpath(snapshot.source)) or self._at(snapshot.url)
        line = line or self._named_like(snapshot.source) or self._at(page.address)
        return line.output if line else None

    def mismatches(self, lines_by_page: Mapping[str, int | None]) -> list[str]:
        """Takes the number of each page's line. Returns sentences on the lines and the pages that are left over."""
        used, sentences = set(lines_by_page.values()), []
        if left := [f"{one.source or one.url} (line {one.number})" for one in self._lines if one.number not in used]:
            sentences.append(f"{self.path} has {counted(len(left), 'unmatched line')}: {_some_of(left)}.")
        if empty := [page for page, line in lines_by_page.items() if line is None]:
            sentences.append(
                f"{self.path} has no line for {counted(len(empty), 'page')}, scored as empty: {_some_of(empty)}."
            )
        return sentences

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
            data = self.path.read_bytes()
            text = decode(gzip.decompress(data) if self.path.suffix.lower() == ".gz" else data)
        except FileNotFoundError:
            raise SettingsError(f"There is no file of predictions at {self.path}.") from None
        except (OSError, EOFError, zlib.error) as error:
            raise SettingsError(f"{self.path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
        if text.lstrip().startswith("["):
            raise SettingsError(f"{self.path} is a JSON array, and should have one object on each line.")
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            try:
                if line.strip():
                    yield _understand(number, json.loads(line))
            except json.JSONDecodeError as error:
                self.problems.append(f"{self.path}, line {number}: this is not one JSON object ({error.msg}).")
            except (ValueError, RecursionError) as error:
                self.problems.append(f"{self.path}, line {number}: {error}.")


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


def _understand(number: int, found: object) -> _Line:
    fields = {key.strip().lower(): value for key, value in found.items()} if isinstance(found, dict) else {}
    source, url = (str(fields[name]).strip() if fields.get(name) is not None else "" for name in ("source", "url"))
    if not (source or url) or "\0" in source:
        raise ValueError("an object with `source` or `url` is needed")
    if is_url(source):
        source, url = "", source
    return _Line(number, source, url, replace(output_of(fields), line=number))


def _parts(source: str) -> list[str]:
    """Returns the file's name as a workspace would store it, then as it is, then its folders from the inside out."""
    path = PureWindowsPath(unicodedata.normalize("NFC", source).casefold())
    name = without_endings(path.name)
    return [re.sub(r"[^\w-]+", "-", name).strip("-"), name, *reversed(path.parent.parts)]


def _url_keys(url: str) -> tuple[str, str]:
    """The second key is the same for the usual ways of writing one address."""
    return url, re.sub(r"^(https?://)?(www\.)?|/?(#.*)?$", "", unquote(url).lower())


def _some_of(names: list[str]) -> str:
    shown = ", ".join(names[:_MOST_LISTED])
    return f"{shown} and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else shown
