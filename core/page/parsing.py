"""A snapshot from HTML alone, with no browser. It has no boxes, and only the styles that tags imply."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from turbohtml import Document, Element, Namespace, Node, Text

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_NODES, past_limit
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.source import is_url
from blocklens.core.page import selectors
from blocklens.core.page.code import is_verse_name
from blocklens.core.page.dom import parse_document
from blocklens.core.page.folds import Folds
from blocklens.core.page.formulas import formula_text
from blocklens.core.page.snapshot import TEXT, Head, Snapshot, Style

_BLOCKS = """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre search
    section summary table tbody tfoot thead tr ul"""
_UNSHOWN = frozenset(
    {"head", "script", "style", "title", "meta", "link", "datalist", "noframes", "noembed", "rp", "rt"}
)
_CLOSED = frozenset({"svg", "canvas", "video", "audio", "iframe", "select", "textarea"})
_HIDING_STYLE = re.compile(r"(^|;)\s*display\s*:\s*none", re.IGNORECASE)
_SPACE_STYLE = re.compile(r"white-space\s*:\s*(pre-line|pre|break-spaces)", re.IGNORECASE)
_STYLES = [
    Style(display, white_space=white_space)
    for white_space in ("collapse", "keep", "lines")
    for display in ("inline", "block", "cell")
]
_INLINE, _BLOCK, _CELL = range(3)
_COLLAPSE, _KEEP, _LINES = 0, 3, 6
"""A style's number is the sum of those for its display and for its white space."""
_DISPLAYS = dict.fromkeys(_BLOCKS.split(), _BLOCK) | {"td": _CELL, "th": _CELL}
_Row = tuple[int, str, str, dict[str, str] | None, int, int]
"""A row is a node's parent, tag, text, attributes, place and style."""


@dataclass
class _Walked:
    rows: list[_Row] = field(default_factory=list)
    formulas: list[int] = field(default_factory=list)
    unfolded: list[int] = field(default_factory=list)
    left_folded: list[int] = field(default_factory=list)


def parse(
    source: str | os.PathLike[str], *, html: str | bytes | None = None, encoding: str = "", unfold: bool = True
) -> Snapshot:
    """Read a saved page, or `html`, without rendering it. Only the `expansion` method can work on the result.

    With `encoding`, bytes are read in that encoding, whatever the page declares. `unfold` is the setting `page.unfold`.
    """
    source = os.fspath(source)
    read = partial(parse_input, encoding="" if isinstance(html, str) else encoding, unfold=unfold)
    return read(Input(source)) if html is None else from_memory(source, html, read)


def from_memory(name: str, html: str | bytes, read: Callable[[Input], Snapshot]) -> Snapshot:
    """Read a page that a crawler has fetched. Its name may be its address, which is not fetched again."""
    data = html.encode(errors="replace") if isinstance(html, str) else html
    snapshot = read(Input(f"The HTML of {name}", data))
    return replace(snapshot, source=name, url=name if is_url(name) else snapshot.url)


def parse_input(page: Input, encoding: str = "", unfold: bool = True) -> Snapshot:
    if is_url(page.source) or page.error:
        raise PageError(page.error or f"{page.source} is an address, and only saved pages are read without rendering.")
    document = page.read(encoding)
    snapshot = parse_html(document.html, document.source, document.url, unfold)
    return replace(snapshot, is_cut_short=document.is_cut_short, status=document.status)


def parse_html(html: str, source: str = "", url: str = "", unfold: bool = True) -> Snapshot:
    document = parse_document(html)
    walked = _walk(document, unfold)
    if len(walked.rows) > MOST_NODES:
        raise PageError(past_limit(source, "nodes"))
    parents, tags, texts, attributes, places, style_ids = zip(*walked.rows, strict=True)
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
        formulas=tuple(walked.formulas),
        unfolded=tuple(walked.unfolded),
        left_folded=tuple(walked.left_folded),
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


def _white_space(element: Element, attributes: dict[str, str], inherited: int) -> int:
    """A poem with neither line breaks nor blocks in it has its lines from a style sheet."""
    if declared := _SPACE_STYLE.search(attributes.get("style", "")):
        return _LINES if declared[1].lower() == "pre-line" else _KEEP
    if not inherited and is_verse_name(attributes.get("class", "")) and element.select_one("br, p, div, li") is None:
        return _LINES
    return inherited


def _walk(document: Document, unfold: bool) -> _Walked:
    """This is one flat loop, since it takes a third of a run without rendering."""
    walked, folds, formulas = _Walked(), Folds(document), set(document.select(selectors.FORMULA))
    rows = walked.rows
    # These describe the open element: its children to come, its node, how many of each tag it has had, and its style.
    children, parent, counts, style = iter(document), -1, dict[str, int](), _INLINE
    outer: list[tuple[Iterator[Node], int, dict[str, int], int]] = []
    # White space has no node of its own: it travels with the next text of the same line, as do blank lines of code.
    space = blank_lines = ""
    while True:
        for child in children:
            if type(child) is Text:
                text = child.data
                place = counts[TEXT] = counts.get(TEXT, 0) + 1
                space += text
                if not text.isspace():
                    rows.append((parent, TEXT, blank_lines + space, None, place, style))
                    space = blank_lines = ""
            elif type(child) is Element:
                tag = child.tag
                place = counts[tag] = counts.get(tag, 0) + 1
                if formulas and child in formulas:
                    walked.formulas.append(len(rows))
                    names = {"tag": tag, "class": child.attr("class") or ""}
                    rows.append((parent, TEXT, space + formula_text(child), names, place, style))
                    space = ""
                    continue
                if tag in _UNSHOWN:
                    continue
                attributes = {name: child.attr(name) or "" for name in child.attrs}
                is_hidden, is_closed = _is_hidden(tag, attributes), tag == "details" and "open" not in attributes
                if is_hidden or is_closed:
                    is_fold = tag not in ("template", "dialog") and folds.is_fold(child)
                    if is_fold and unfold:
                        walked.unfolded.append(len(rows))
                    elif is_fold:
                        walked.left_folded.append(parent)
                    if is_hidden and not (is_fold and unfold):
                        continue
                outer.append((children, parent, counts, style))
                display, white_space = _DISPLAYS.get(tag, _INLINE), _KEEP if tag == "pre" else style - style % _KEEP
                if display != _INLINE:
                    space = ""
                    if "style" in attributes or (tag in ("div", "p") and "class" in attributes):
                        white_space = _white_space(child, attributes, white_space)
                    if white_space == _KEEP and tag in ("div", "li") and _is_blank_line(child):
                        blank_lines += "\n"
                style = display + white_space
                rows.append((parent, tag, "", attributes, place, style))
                if is_closed and not unfold:
                    children = (one for one in child if type(one) is Element and one.tag == "summary")
                else:
                    # A template's one child is a fragment with its content.
                    is_template = tag == "template" and child.namespace is Namespace.HTML
                    children = iter(() if tag in _CLOSED else child[0] if is_template else child)
                parent, counts = len(rows) - 1, {}
                break
        else:
            if not outer:
                return walked
            if style % _KEEP != _INLINE:
                space = ""
            children, parent, counts, style = outer.pop()


def _is_blank_line(element: Element) -> bool:
    is_line = element.tag == "li" or (element.attr("class") or "").rstrip().endswith("line")
    return is_line and not element.text.strip() and element.select_one("br, div") is None
