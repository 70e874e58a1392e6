"""From the inputs that a user names to single pages, in order and as they are needed."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_BYTES, past_limit
from blocklens.core.inputs.mhtml import is_mhtml
from blocklens.core.inputs.reading import read_bytes
from blocklens.core.inputs.source import STANDARD_INPUT, decode, is_archive_name, is_page_name, is_url, pages_in
from blocklens.core.inputs.warc import page_offsets, place_of

_LISTED_URL = re.compile(r"""(?:^|[\r\n])[^\S\r\n]*["']?https?://""", re.IGNORECASE)
_MARKUP = re.compile(r"<[!a-z][^<>]*>", re.IGNORECASE)


class Input(NamedTuple):
    source: str
    data: bytes | None = None
    """This holds the content where there is no file to read it from."""
    error: str = ""
    """This says why it is no page. It stays an input, and fails in its turn."""


def list_inputs(names: Iterable[str]) -> Iterator[Input]:
    for name in names:
        try:
            yield from _pages_of(name)
        except PageError as error:
            yield Input(name, error=str(error))
        except OSError as error:
            yield Input(name, error=f"{error.filename or name} cannot be read: {error.strerror}.")


def files_of(names: Iterable[str]) -> list[str]:
    """List the files that the inputs name, with those in folders."""
    found = []
    for name in names:
        found.append(name)
        with suppress(OSError):
            found += map(str, pages_in(Path(name), archives=True))
    return found


def is_missing(name: str) -> bool:
    place = place_of(name)
    return not (is_url(name) or name == STANDARD_INPUT or os.path.exists(place[0] if place else name))  # noqa: PTH110


def _pages_of(name: str) -> Iterator[Input]:
    if is_url(name):
        yield Input(name)
    elif os.path.isdir(name):  # noqa: PTH112, since Path raises on a name that is too long.
        if not (paths := pages_in(Path(name), archives=True)):
            raise PageError(f"{name} is a folder with no pages in it.")
        yield from list_inputs(map(str, paths))
    elif is_archive_name(name):
        offset = None
        for offset in page_offsets(name):
            yield Input(f"{name}#{offset}")
        if offset is None:
            raise PageError(f"{name} has no HTML page in it.")
    elif name == STANDARD_INPUT or (not is_page_name(name) and os.path.exists(name)):  # noqa: PTH110
        data = read_bytes(name)
        if len(data) > MOST_BYTES:
            raise PageError(past_limit(name, "bytes"))
        text = decode(data)
        if _LISTED_URL.search(text) and not _MARKUP.search(text) and not is_mhtml(data):
            yield from _addresses(name, text)
        else:
            # A pipe cannot be read twice.
            yield Input(name, None if name != STANDARD_INPUT and Path(name).is_file() else data)
    else:
        yield Input(name)


def _addresses(name: str, text: str) -> Iterator[Input]:
    for number, line in enumerate(text.splitlines(), 1):
        address = line.strip().strip("\"'")
        if address and not address.startswith("#"):
            error = "" if is_url(address) else f"Line {number} of {name} is not an http(s) address."
            yield Input(address, error=error)
