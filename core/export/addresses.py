"""The addresses of links and pictures, made absolute where the page's own is known, and safe to follow."""

import re
from urllib.parse import quote, unquote, urljoin, urlsplit

from blocklens.core.inputs.parts_folders import has_parts_ending
from blocklens.core.inputs.source import is_url
from blocklens.core.page.snapshot import Snapshot

# A lazy picture keeps its real address in one of these, and a placeholder in `src`.
_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-actualsrc", "data-srcset", "src", "srcset")
_INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|avif);base64,[\w+/=]+")
_LONGEST_PLACEHOLDER = 400


def link_address(snapshot: Snapshot, link: int) -> str:
    return _resolve(snapshot, snapshot.attribute(link, "href"), ("", "http", "https", "mailto"))


def picture_address(snapshot: Snapshot, picture: int) -> str:
    for name in _SOURCES:
        value = snapshot.attribute(picture, name).strip()
        if name.endswith("srcset") and value:
            value = value.split()[0].rstrip(",")
        if len(value) > _LONGEST_PLACEHOLDER and _INLINE_PICTURE.fullmatch(value):
            return value
        if address := _resolve(snapshot, value, ("", "http", "https")):
            return address
    return ""


def _resolve(snapshot: Snapshot, address: str, schemes: tuple[str, ...]) -> str:
    address = address.strip()
    head = snapshot.head
    if not address:
        return ""
    # A browser has already pointed a saved page's pictures at the folder beside it.
    folder, slash, _ = address.removeprefix("./").partition("/")
    is_beside = slash and has_parts_ending(unquote(folder))
    page_address = "" if is_beside and not is_url(snapshot.source) else snapshot.url or head.canonical
    try:
        address = urljoin(urljoin(page_address, head.base), address)
        scheme = urlsplit(address).scheme
    except ValueError:
        return ""
    # Brackets and spaces would end the address early in Markdown.
    return quote(address, safe="%/:?#@!$&*+,;=~", errors="replace") if scheme in schemes else ""
