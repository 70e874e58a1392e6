"""A snapshot from HTML alone, with no browser. It has no boxes, and only the styles that tags imply."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from turbohtml import Document, Element, Namespace, Node, Text

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_NODES, past_limit
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.source import is_url
from blocklens.core.page.dom import parse_document
from blocklens.core.page.snapshot import TEXT, Head, Snapshot, Style

_BLOCKS = """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre search
    section summary table tbody tfoot thead tr ul"""
_UNSHOWN = frozenset(
    {"head", "script", "style", "title", "meta", "link", "datalist", "noframes", "noembed", "rp", "rt"}
)
_CLOSED = frozenset({"svg", "canvas", "video", "audio", "iframe", "select", "textarea"})
_HIDING_STYLE = re.compile(r"(^|;)\s*display\s*:\s*none", re.IGNORECASE)
_STYLES = [
    Style(display, white_space=white_space)
    for white_space in ("collapse", "keep")
    for display in ("inline", "block", "cell")
]
_INLINE, _BLOCK, _CELL = range(3)
_PREFORMATTED = 3
"""A style's number is that of its display, and this much more inside `pre`."""
_DISPLAYS = dict.fromkeys(_BLOCKS.split(), _BLOCK) | {"td": _CELL, "th": _CELL}
_Row = tuple[int, str, str, dict[str, str] | None, int, int]
"""A row is a node's parent, tag, text, attributes, place and style."""


def parse(source: str | os.PathLike[str], *, html: str | bytes | None = None, encoding: str = "") -> Snapshot:
    """Read a saved page, or `html`, without rendering it. Only the `expansion` method can work on the result.

    With `encoding`, bytes are read in that encoding, whatever the page declares.
    """
    source = os.fspath(source)
    read = partial(parse_input, encoding="" if isinstance(html, str) else encoding)
    return read(Input(source)) if html is None else from_memory(source, html, read)


def from_memory(name: str, html: str | bytes, read: Callable[[Input], Snapshot]) -> Snapshot:
    """Read a page that a crawler has fetched. Its name may be its address, which is not fetched again."""
    data = html.encode(errors="replace") if isinstance(html, str) else html
    snapshot = read(Input(f"The HTML of {name}", data))
    return replace(snapshot, source=name, url=name if is_url(name) else snapshot.url)


def parse_input(page: Input, encoding: str = "") -> Snapshot:
    if is_url(page.source) or page.error:
        raise PageError(page.error or f"{page.source} is an address, and only saved pages are read without rendering.")
    document = page.read(encoding)
    snapshot = parse_html(document.html, document.source, document.url)
    return replace(snapshot, is_cut_short=document.is_cut_short, status=document.status)


def parse_html(html: str, source: str = "", url: str = "") -> Snapshot:
    document = parse_document(html)
    rows = _walk(document)
    if len(rows) > MOST_NODES:
        raise PageError(past_limit(source, "nodes"))
    parents, tags, texts, attributes, places, style_ids = zip(*rows, strict=True)
    return Snapshot(
        source,
        _head(document),
        parents,
        tags,
        texts,
        attributes,
        places,
        style_ids,
        _STYLES,
        url=url,
        has_scripts=document.find("script") is not None,
        markup=html.encode(errors="replace"),
    )


def _head(document: Document) -> Head:
    def first(selector: str, attribute: str) -> str:
        element = document.select_one(selector)
        return (element.attr(attribute) or "") if element else ""

    meta = []
    for element in document.iter_elements("meta"):
        name = element.attr("property") or element.attr("name") or element.attr("itemprop")
        if name and (content := element.attr("content")):
            meta.append((name.lower(), content))
    titles = (title.text for title in document.iter_elements("title") if title.namespace is Namespace.HTML)
    return Head(
        title=" ".join(next(titles, "").split()),
        language=first("html", "lang"),
        base=first("base[href]", "href"),
        canonical=first("link[rel=canonical i]", "href"),
        meta=meta,
        linked_data=[script.text for script in document.select('script[type="application/ld+json" i]')],
    )


def _is_hidden(tag: str, attributes: dict[str, str]) -> bool:
    if tag == "template":
        return "shadowrootmode" not in attributes
    hidden = "hidden" in attributes or ("style" in attributes and _HIDING_STYLE.search(attributes["style"]))
    return (bool(hidden) and tag not in ("html", "body")) or (tag == "dialog" and "open" not in attributes)


def _walk(document: Document) -> list[_Row]:
    """This is one flat loop, since it takes a third of a run without rendering."""
    rows: list[_Row] = []
    # These describe the open element: its children to come, its node, how many of each tag it has had, and its style.
    children, parent, counts, style = iter(document), -1, dict[str, int](), _INLINE
    outer: list[tuple[Iterator[Node], int, dict[str, int], int]] = []
    # White space has no node of its own: it travels with the next text of the same line.
    space = ""
    while True:
        for child in children:
            if type(child) is Text:
                text = child.data
                place = counts[TEXT] = counts.get(TEXT, 0) + 1
                space += text
                if not text.isspace():
                    rows.append((parent, TEXT, space, None, place, style))
                    space = ""
            elif type(child) is Element:
                tag = child.tag
                place = counts[tag] = counts.get(tag, 0) + 1
                if tag in _UNSHOWN:
                    continue
                attributes = {name: child.attr(name) or "" for name in child.attrs}
                if _is_hidden(tag, attributes):
                    continue
                outer.append((children, parent, counts, style))
                display = _DISPLAYS.get(tag, _INLINE)
                style = display + _PREFORMATTED if tag == "pre" or style >= _PREFORMATTED else display
                if display != _INLINE:
                    space = ""
                rows.append((parent, tag, "", attributes, place, style))
                # A template's one child is a fragment with its content.
                is_template = tag == "template" and child.namespace is Namespace.HTML
                children = iter(() if tag in _CLOSED else child[0] if is_template else child)
                parent, counts = len(rows) - 1, {}
                break
        else:
            if not outer:
                return rows
            if style % _PREFORMATTED != _INLINE:
                space = ""
            children, parent, counts, style = outer.pop()
