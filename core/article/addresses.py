"""The addresses of links and pictures, made absolute where the page's own is known, and safe to follow."""

from urllib.parse import quote, unquote, urljoin, urlsplit

from blocklens.core.inputs.parts_folders import has_parts_ending
from blocklens.core.inputs.passwords import without_login
from blocklens.core.inputs.source import is_url
from blocklens.core.page.snapshot import Snapshot


def link_address(snapshot: Snapshot, link: int) -> str:
    return resolve(snapshot, snapshot.attribute(link, "href"), ("", "http", "https", "mailto"))


def resolve(snapshot: Snapshot, address: str, schemes: tuple[str, ...] = ("", "http", "https")) -> str:
    address = address.strip()
    head = snapshot.head
    if not address:
        return ""
    # A browser has already pointed a saved page's pictures at the folder beside it.
    folder, slash, _ = address.removeprefix("./").partition("/")
    is_beside = slash and has_parts_ending(unquote(folder))
    page_address = "" if is_beside and not is_url(snapshot.source) else snapshot.url or head.canonical
    try:
        address = without_login(urljoin(urljoin(page_address, head.base), address))
        scheme = urlsplit(address).scheme
    except ValueError:
        return ""
    # Brackets and spaces would end the address early in Markdown.
    return quote(address, safe="%/:?#@!$&*+,;=~", errors="replace") if scheme in schemes else ""
