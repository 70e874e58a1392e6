"""A saved page, whatever it was saved in."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

LOCAL = "http://saved.invalid/"
"""The address of a page that was read from a file. No host can have this name."""
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][\w:-]*)((?:\s[^<>]*)?)/>")


class Resource(NamedTuple):
    """A style sheet, picture, font or frame."""

    kind: str
    data: bytes
    moved_to: str = ""


ResourceFinder = Callable[[str], Resource | None]
"""Finds a part by its http(s) address."""


@dataclass(frozen=True)
class Document:
    source: str
    html: str
    url: str = ""
    """Where it was saved from, where that is known."""
    base: str = LOCAL
    """What the addresses of its parts are relative to."""
    open_parts: Callable[[], ResourceFinder] = lambda: lambda _: None
    """May take a pass over an archive, so only a browser calls it."""
    is_archived: bool = False
    """Whether its parts go by their addresses on the web, and not by their paths in a folder."""


def html_of_xhtml(markup: str) -> str:
    """HTML takes `<script/>` for a start tag, whose element would swallow the page. Only `</br>` does harm."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", markup)


def address_key(address: str) -> str:
    """What two spellings of an address share. Scheme and port are lost on the way through the browser."""
    try:
        parts = urlsplit(address.strip().strip("<>"))
    except ValueError:
        return ""
    return f"{parts.hostname}{unquote(parts.path) or '/'}?{unquote(parts.query)}"
