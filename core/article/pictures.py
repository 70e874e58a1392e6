"""Which pictures belong to the body, and the real address of each."""

import re
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from turbohtml import Element

from blocklens.core.article.addresses import resolve
from blocklens.core.page.page import Page

# A lazy picture keeps its real address in one of these, and a placeholder in `src`.
_LAZY_SOURCES = (
    *("data-src", "data-original", "data-lazy-src", "data-actualsrc", "data-lazy", "zoomfile", "file"),
    *("data-srcset", "data-lazy-srcset"),
)
_PICTURE_FILE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif|gif)(?:[?#\s].*)?", re.IGNORECASE | re.DOTALL)
_PHOTOGRAPH = re.compile(r"\.(?:jpe?g|webp|avif)\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"(^|[/_.-])(blank|spacer|placeholder|lazy(load)?|loading|pixel|transparent|1x1|none)\.(gif|png|svg)(\?|$)",
    re.IGNORECASE,
)
_INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|avif);base64,[\w+/=]+")
_LONGEST_INLINE_PLACEHOLDER = 400
# An address in a `srcset` may have commas in it, but not at its end.
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d+(?:\.\d+)?)[wx])?")


def body_pictures(page: Page, chosen: NDArray[np.bool_]) -> dict[int, str]:
    """Return each picture with its address, which is empty where the page has none for it."""
    snapshot = page.snapshot
    found: dict[int, str] = {}
    last = -1
    for node in snapshot.with_tag("img"):
        if not (chosen[node] or is_among(page, chosen, node)):
            continue
        if snapshot.attribute(node, "width") in ("0", "1") or page.flow.code[node] >= 0:
            continue
        address = _address(page, node)
        if last >= 0 and not page.flow.lengths[last:node].any():
            # A page that loads its pictures late often has each one twice, the second time for readers without scripts.
            if address == found[last] or (
                _is_fallback(page, last) and not _is_fallback(page, node) and node - last < 3
            ):
                continue
            if _is_fallback(page, node) and not _is_fallback(page, last) and address:
                del found[last]
        found[node], last = address, node
    return found


def is_among(page: Page, chosen: NDArray[np.bool_], node: int) -> bool:
    """Whether the texts on both sides are chosen. A picture that did not load may have no box, and so no block."""
    texts = page.flow.texts
    after = bisect_left(texts, node)
    return bool(0 < after < len(texts) and chosen[texts[after - 1]] and chosen[texts[after]])


def _is_fallback(page: Page, picture: int) -> bool:
    parents, tags = page.snapshot.parents, page.snapshot.tags
    return "noscript" in (tags[parents[picture]], tags[parents[parents[picture]]])


def _address(page: Page, picture: int) -> str:
    snapshot = page.snapshot
    for name in (*_LAZY_SOURCES, *_own_lazy_sources(page, picture), "src", "srcset"):
        if address := _usable(page, name, snapshot.attribute(picture, name)):
            return address
    if snapshot.has_html and snapshot.tags[snapshot.parents[picture]] == "picture":
        # The last source is the one that every browser can show.
        for source in page.dom.element_of(picture).previous_siblings:
            for name in ("data-srcset", "srcset") if isinstance(source, Element) else ():
                if isinstance(source, Element) and (address := _usable(page, name, source.attr(name) or "")):
                    return address
    return ""


def _own_lazy_sources(page: Page, picture: int) -> list[str]:
    """A site may choose the attribute's name. It counts only where `src` looks like a placeholder."""
    attributes = page.snapshot.attributes[picture] or {}
    source = attributes.get("src", "")
    may_be_placeholder = "lazy" in page.names[picture] or source.partition("?")[0].endswith((".gif", ".svg"))
    if _usable(page, "src", source) and (_PHOTOGRAPH.search(source) or not may_be_placeholder):
        return []
    return [name for name, value in attributes.items() if name.startswith("data-") and _PICTURE_FILE.fullmatch(value)]


def _usable(page: Page, name: str, value: str) -> str:
    value = _largest(value) if name.endswith("srcset") else value.strip()
    if value.startswith("data:"):
        return value if len(value) > _LONGEST_INLINE_PLACEHOLDER and _INLINE_PICTURE.fullmatch(value) else ""
    return "" if _PLACEHOLDER.search(value) else resolve(page.snapshot, value)


def _largest(candidates: str) -> str:
    sized = [(float(size or 1), address) for address, size in _CANDIDATE.findall(candidates.strip(", \t\r\n"))]
    return str(max(sized, key=lambda pair: pair[0])[1]) if sized else ""
