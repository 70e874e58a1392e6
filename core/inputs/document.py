"""A saved page, whatever it was saved in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.passwords import login_in, without_login

LOCAL = "http://saved.invalid/"
"""The address of a page that was read from a file. No host can have this name."""


class Resource(NamedTuple):
    """A style sheet, picture, font or frame."""

    kind: str
    data: bytes
    moved_to: str = ""
    charset: str = ""
    """This is the encoding that its header names."""


ResourceFinder = Callable[[str], Resource | None]
"""It finds a part by its http(s) address."""


@dataclass(frozen=True)
class Document:
    source: str
    html: str
    url: str = ""
    """This is where it was saved from, or is empty."""
    base: str = LOCAL
    """The addresses of its parts are relative to this."""
    open_parts: Callable[[], ResourceFinder] = lambda: lambda _: None
    is_archived: bool = False
    """Whether its parts go by their addresses on the web, and not by their paths in a folder."""
    is_cut_short: bool = False
    """Whether its archive has only the start of it."""
    status: str = ""
    """This is the HTTP status that a crawl gives it, where that is not 200."""
    id: str = ""
    """This is what a crawl calls it."""
    has_parts_at_hand: bool = True
    """Where it has not, `open_parts` takes a pass over a whole archive, so only a browser calls it."""
    had_login: bool = False
    """Whether its own address came with a password, which a copy of its file would still hold."""

    def __post_init__(self) -> None:
        if login := login_in(self.url) or login_in(self.base):
            # A crawler that makes links absolute writes the password into each of them.
            object.__setattr__(self, "html", self.html.replace(f"//{login}@", "//"))
            object.__setattr__(self, "url", without_login(self.url))
            object.__setattr__(self, "base", without_login(self.base))
            object.__setattr__(self, "had_login", True)

    def sheet_at(self, href: str) -> str:
        """Return the text of a style sheet that was saved with the page, or nothing."""
        is_remote = not self.is_archived and href.startswith(("http://", "https://", "//"))
        if is_remote or not self.has_parts_at_hand:
            return ""
        try:
            part = self.open_parts()(urljoin(self.base, href.strip()))
        except ValueError:
            return ""
        return decode(part.data, served_as=part.charset) if part else ""


def address_key(address: str) -> str:
    """Return what two spellings of an address share. Scheme and port are lost on the way through the browser."""
    try:
        parts = urlsplit(address.strip().strip("<>"))
    except ValueError:
        return ""
    return f"{parts.hostname}{unquote(parts.path) or '/'}?{unquote(parts.query)}"
