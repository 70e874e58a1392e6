"""A snapshot from HTML alone, with no browser. It has no boxes, and few styles beyond those that tags imply."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from turbohtml import Document, Namespace

from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_NODES, past_limit
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import is_url
from blocklens.core.page.css.cascade import find_looks
from blocklens.core.page.css.sheets import SheetFinder
from blocklens.core.page.dom import parse_document
from blocklens.core.page.folds import Folds
from blocklens.core.page.noscript import undo_blanking
from blocklens.core.page.revealing import reveal
from blocklens.core.page.snapshot import Head, Snapshot
from blocklens.core.page.streamed import place_streamed_parts
from blocklens.core.page.walk import Walk

_DEFAULTS = Loading()

# What a comment declares, such as its author, is not said of the page.
_COMMENT = '[itemprop="comment"], [itemtype$="Comment"], [itemtype$="Comments"]'


def parse(
    source: str | os.PathLike[str], *, html: str | bytes | None = None, encoding: str = "", unfold: bool = True
) -> Snapshot:
    """Read a saved page, or `html`, without rendering it. Every method but `regions` and `sampling` takes it.

    With `encoding`, bytes are read in that encoding, whatever the page declares. `unfold` is the setting `page.unfold`.
    """
    source = os.fspath(source)
    read = partial(parse_input, loading=Loading(encoding="" if isinstance(html, str) else encoding, unfold=unfold))
    return read(Input(source)) if html is None else from_memory(source, html, read)


def from_memory(name: str, html: str | bytes, read: Callable[[Input], Snapshot]) -> Snapshot:
    """Read a page that a crawler has fetched. Its name may be its address, which is not fetched again."""
    data = html.encode(errors="replace") if isinstance(html, str) else html
    snapshot = read(Input(f"The HTML of {name}", data))
    return replace(snapshot, source=name, url=name if is_url(name) else snapshot.url)


def parse_input(page: Input, loading: Loading) -> Snapshot:
    if is_url(page.source) or page.error:
        raise PageError(page.error or f"{page.source} is an address, and only saved pages are read without rendering.")
    document = page.read(loading.encoding)
    snapshot = parse_html(document.html, document.source, document.url, loading, document.sheet_at)
    return replace(snapshot, is_cut_short=document.is_cut_short, status=document.status)


def parse_html(
    html: str, source: str = "", url: str = "", loading: Loading = _DEFAULTS, find_sheet: SheetFinder = lambda _: ""
) -> Snapshot:
    document = parse_document(html)
    has_streamed_parts = place_streamed_parts(document)
    undo_blanking(document, loading.viewport)
    looks = find_looks(document, find_sheet, loading.viewport)
    is_revealed = reveal(document, looks, has_streamed_parts, Folds(document, looks).is_fold)
    walked = Walk(document, looks, loading.unfold)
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
        tuple(walked.styles),
        url=url,
        revealed=is_revealed,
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
        if name and (content := element.attr("content")) and not element.closest(_COMMENT):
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
