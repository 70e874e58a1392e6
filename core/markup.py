"""A snapshot from HTML alone, with no browser. It has no boxes, and only the styles that tags imply."""

import os
import re
from dataclasses import replace

from lxml import etree

from blocklens.core.errors import PageError
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.reading import read_document
from blocklens.core.limits import MOST_DEPTH, MOST_NODES, past_limit
from blocklens.core.snapshot import TEXT, Display, Head, Snapshot, Style
from blocklens.core.source import is_url

_BLOCKS = """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre search
    section summary table tbody tfoot thead tr ul"""
_DISPLAYS: dict[str, Display] = {**dict.fromkeys(_BLOCKS.split(), "block"), "td": "cell", "th": "cell"}
_UNSHOWN = frozenset({"script", "style", "title", "meta", "link", "datalist", "noframes", "noembed", "rp"})
_CLOSED = frozenset({"svg", "canvas", "video", "audio", "iframe", "select", "textarea"})
_HIDING_STYLE = re.compile(r"(^|;)\s*display\s*:\s*none", re.IGNORECASE)
# A browser reads on after these, into the body; libxml2 leaves what follows outside it or drops it.
_DOCUMENT_ENDS = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
_STYLES = [
    replace(Style(display), white_space="keep") if kept else Style(display)
    for kept in (False, True)
    for display in ("inline", "block", "cell")
]
_STYLE_IDS = {(style.display, style.white_space == "keep"): i for i, style in enumerate(_STYLES)}


def parse(source: str | os.PathLike[str]) -> Snapshot:
    """Read a saved page without rendering it. Only the `expansion` method can work on the result."""
    return parse_input(Input(os.fspath(source)))


def parse_input(page: Input) -> Snapshot:
    if is_url(page.source) or page.error:
        raise PageError(page.error or f"{page.source} is an address, and only saved pages are read without rendering.")
    document = read_document(page.source, page.data)
    return parse_html(document.html, document.source, document.url)


def parse_html(html: str, source: str = "", url: str = "") -> Snapshot:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_DOCUMENT_ENDS.sub("", html).encode(errors="replace"), parser)
    if root is None:
        raise PageError(f"{source} is not an HTML page.")
    nodes = _Nodes(root, source)
    if len(nodes.tags) > MOST_NODES:
        raise PageError(past_limit(source, "nodes"))
    return Snapshot(
        source,
        _head(root),
        nodes.parents,
        nodes.tags,
        nodes.texts,
        nodes.attributes,
        nodes.places,
        nodes.style_ids,
        _STYLES,
        url=url,
        has_scripts=root.find(".//script") is not None,
    )


def _head(root: etree._Element) -> Head:
    def first(path: str) -> str:
        return str(root.xpath(f"string({path})"))

    named = (
        (meta.get("property") or meta.get("name") or meta.get("itemprop"), meta.get("content"))
        for meta in root.iter("meta")
    )
    scripts = (one for one in root.iter("script") if one.get("type", "").lower() == "application/ld+json")
    return Head(
        title=" ".join(first("//title[not(ancestor::svg)]").split()),
        language=root.get("lang", ""),
        base=first("//base/@href"),
        canonical=first("//link[@rel='canonical']/@href"),
        meta=[(name.lower(), content) for name, content in named if name and content],
        linked_data=[script.text or "" for script in scripts],
    )


def _is_shown(tag: str, attributes: dict[str, str]) -> bool:
    if tag in _UNSHOWN or (tag == "dialog" and "open" not in attributes):
        return False
    if tag == "template":
        return "shadowrootmode" in attributes
    hidden = "hidden" in attributes or ("style" in attributes and _HIDING_STYLE.search(attributes["style"]))
    return not hidden or tag in ("html", "body")


class _Nodes:
    """The snapshot's columns, filled in one walk over lxml's tree."""

    def __init__(self, root: etree._Element, source: str) -> None:
        self.parents: list[int] = []
        self.tags: list[str] = []
        self.texts: list[str] = []
        self.attributes: list[dict[str, str] | None] = []
        self.places: list[int] = []
        self.style_ids: list[int] = []
        self._space = ""
        # For each open element: its node, or None where it is not shown, and how many of each tag it has had.
        opened: list[tuple[int | None, dict[str, int]]] = [(-1, {})]
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            if event == "end":
                closed, _ = opened.pop()
                if closed is not None and self.tags[closed] in _DISPLAYS:
                    self._space = ""
                self._text(element.tail, *opened[-1])
                continue
            tag, attributes = str(element.tag), dict(element.items())
            parent, counts = opened[-1]
            counts[tag] = counts.get(tag, 0) + 1
            node = None
            if parent is not None and _is_shown(tag, attributes):
                node = len(self.tags)
                display = _DISPLAYS.get(tag, "inline")
                kept = tag == "pre" or (parent >= 0 and _STYLES[self.style_ids[parent]].white_space == "keep")
                self._add(parent, tag, "", attributes, counts[tag], _STYLE_IDS[display, kept])
                self._space = self._space if display == "inline" else ""
            opened.append((node, {}))
            if len(opened) > MOST_DEPTH + 1:
                raise PageError(past_limit(source, "depth"))
            if node is None or tag in _CLOSED:
                walker.skip_subtree()
            else:
                self._text(element.text, *opened[-1])

    def _text(self, text: str | None, parent: int | None, counts: dict[str, int]) -> None:
        if not text or parent is None or parent < 0:
            return
        counts[TEXT] = counts.get(TEXT, 0) + 1
        if text.isspace():
            self._space += text
        else:
            self._add(parent, TEXT, self._space + text, None, counts[TEXT], self.style_ids[parent])
            self._space = ""

    def _add(self, parent: int, tag: str, text: str, attributes: dict[str, str] | None, place: int, style: int) -> None:
        self.parents.append(parent)
        self.tags.append(tag)
        self.texts.append(text)
        self.attributes.append(attributes)
        self.places.append(place)
        self.style_ids.append(style)
