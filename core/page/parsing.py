"""A snapshot from HTML alone, with no browser. It has no boxes, and only the styles that tags imply."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from lxml import etree

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_DEPTH, MOST_NODES, past_limit
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.reading import read_document
from blocklens.core.inputs.source import is_url
from blocklens.core.page.snapshot import TEXT, Head, Snapshot, Style

_BLOCKS = """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre search
    section summary table tbody tfoot thead tr ul"""
_UNSHOWN = frozenset({"script", "style", "title", "meta", "link", "datalist", "noframes", "noembed", "rp", "rt"})
_CLOSED = frozenset({"svg", "canvas", "video", "audio", "iframe", "select", "textarea"})
_HIDING_STYLE = re.compile(r"(^|;)\s*display\s*:\s*none", re.IGNORECASE)
# A browser reads on after these, into the body; libxml2 leaves what follows outside it or drops it.
_DOCUMENT_ENDS = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
_STYLES = [
    Style(display, white_space=white_space)
    for white_space in ("collapse", "keep")
    for display in ("inline", "block", "cell")
]
_STYLE_IDS = dict.fromkeys(_BLOCKS.split(), 1) | {"td": 2, "th": 2}
_MANY_TAGS = 20_000
_KEPT = 3
"""What a style's number gains inside `pre`."""
_Row = tuple[int, str, str, dict[str, str] | None, int, int]
"""A node's parent, tag, text, attributes, place and style."""


def parse(source: str | os.PathLike[str], *, html: str | bytes | None = None) -> Snapshot:
    """Read a saved page, or `html`, without rendering it. Only the `expansion` method can work on the result."""
    source = os.fspath(source)
    return parse_input(Input(source)) if html is None else from_memory(source, html, parse_input)


def from_memory(name: str, html: str | bytes, read: Callable[[Input], Snapshot]) -> Snapshot:
    """A page that a crawler has fetched. Its name may be its address, which is not fetched again."""
    data = html.encode(errors="replace") if isinstance(html, str) else html
    snapshot = read(Input(f"The HTML of {name}", data))
    return replace(snapshot, source=name, url=name if is_url(name) else snapshot.url)


def parse_input(page: Input) -> Snapshot:
    if is_url(page.source) or page.error:
        raise PageError(page.error or f"{page.source} is an address, and only saved pages are read without rendering.")
    document = read_document(page.source, page.data)
    return parse_html(document.html, document.source, document.url)


def parse_html(html: str, source: str = "", url: str = "") -> Snapshot:
    root = _tree(html)
    if root is None:
        raise PageError(f"{source} is not an HTML page.")
    rows = _walk(root, source)
    if len(rows) > MOST_NODES:
        raise PageError(past_limit(source, "nodes"))
    parents, tags, texts, attributes, places, style_ids = zip(*rows, strict=True)
    has_scripts = root.find(".//script") is not None
    return Snapshot(
        source,
        _head(root),
        parents,
        tags,
        texts,
        attributes,
        places,
        style_ids,
        _STYLES,
        url=url,
        has_scripts=has_scripts,
    )


def refuse_deep_markup(html: str, source: str) -> None:
    """Chromium takes the square of the depth in time: a second for 20,000 elements, and 18 for 100,000."""
    root = _tree(html) if html.count("<") > _MANY_TAGS else None
    if root is not None and root.xpath("/*" * (MOST_DEPTH + 1)):
        raise PageError(past_limit(source, "depth"))


def _tree(html: str) -> etree._Element | None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(_DOCUMENT_ENDS.sub("", html).encode(errors="replace"), parser)


def _head(root: etree._Element) -> Head:
    def first(path: str) -> str:
        """With `[1]` on a step, libxml2 stops at the first match."""
        return str(root.xpath(f"string({path})"))

    named = (
        (meta.get("property") or meta.get("name") or meta.get("itemprop"), meta.get("content"))
        for meta in root.iter("meta")
    )
    scripts = (one for one in root.iter("script") if one.get("type", "").lower() == "application/ld+json")
    return Head(
        title=" ".join(first("descendant::title[not(ancestor::svg)][1]").split()),
        language=root.get("lang", ""),
        base=first("descendant::base[@href][1]/@href"),
        canonical=first("descendant::link[@rel='canonical'][1]/@href"),
        meta=[(name.lower(), content) for name, content in named if name and content],
        linked_data=[script.text or "" for script in scripts],
    )


def _is_hidden(tag: str, attributes: dict[str, str]) -> bool:
    if tag == "template":
        return "shadowrootmode" not in attributes
    hidden = "hidden" in attributes or ("style" in attributes and _HIDING_STYLE.search(attributes["style"]))
    return (bool(hidden) and tag not in ("html", "body")) or (tag == "dialog" and "open" not in attributes)


def _walk(root: etree._Element, source: str) -> list[_Row]:
    """One flat loop, since it is a third of a run without rendering."""
    rows: list[_Row] = []
    # The open element: its node, or -1 where it is not shown; how many of each tag it has had; and its style.
    parent, counts, style = -1, dict[str, int](), 0
    outer: list[tuple[int, dict[str, int], int]] = []
    space = ""
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if event == "end":
            if parent >= 0 and style % _KEPT:
                space = ""
            parent, counts, style = outer.pop()
            text = element.tail
        else:
            tag, text = cast(str, element.tag), None
            place = counts[tag] = counts.get(tag, 0) + 1
            outer.append((parent, counts, style))
            if len(outer) > MOST_DEPTH:
                raise PageError(past_limit(source, "depth"))
            attributes = None if tag in _UNSHOWN else dict(element.items())
            if attributes is None or _is_hidden(tag, attributes):
                parent = -1
            else:
                style = _STYLE_IDS.get(tag, 0) + _KEPT * (tag == "pre" or style >= _KEPT)
                rows.append((parent, tag, "", attributes, place, style))
                parent, counts, space = len(rows) - 1, {}, "" if style % _KEPT else space
            if parent < 0 or tag in _CLOSED:
                walker.skip_subtree()
            else:
                text = element.text
        if text and parent >= 0:
            place = counts[TEXT] = counts.get(TEXT, 0) + 1
            space += text
            if not text.isspace():
                rows.append((parent, TEXT, space, None, place, style))
                space = ""
    return rows
