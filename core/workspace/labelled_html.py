"""A page's own HTML, with each labelled text in a `span` that says what it is."""

import re
from itertools import pairwise
from typing import NamedTuple

from turbohtml import Element, Text

from blocklens.core.fields import FIELDS
from blocklens.core.page.counterparts import counterparts_in_document
from blocklens.core.page.dom import parse_document
from blocklens.core.page.page import Page
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.places import Placed, Places

# The page is not ours, and whoever opens the file has not asked to run it.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class _Span(NamedTuple):
    """`start` and `stop` count the characters that are not white space."""

    start: int
    stop: int
    attribute: str
    value: str


def labelled_html(html: str, page: Page, labels: Labels) -> tuple[str, int]:
    """Also return how many labelled texts have no place in the markup, such as those in a frame."""
    placed = Places(page).place(labels)
    named: list[tuple[str, str, Placed]] = [
        ("data-label", name, one) for name, one in placed.fields.items() if labels.status == "accepted"
    ]
    named += [("data-block", str(i), one) for i, one in enumerate(placed.blocks, 1) if labels.blocks_accepted]
    spans: dict[int, list[_Span]] = {}
    for attribute, value, one in named:
        for node, start, stop in one.marks:
            piece = page.flow.pieces[node]
            span = _Span(len(_printed(piece[:start])), len(_printed(piece[:stop])), attribute, value)
            if node in page.flow.as_shown:
                span = _Span(0, len(_printed(page.flow.as_shown[node])), attribute, value)
            spans.setdefault(node, []).append(span)
    document = parse_document(html)
    counterparts, unmarked = counterparts_in_document(page.snapshot, document), 0
    for node, its_spans in spans.items():
        found = counterparts.get(node)
        shown = page.flow.as_shown.get(node, page.flow.pieces[node])
        if isinstance(found, Element):
            # A formula's own element is marked, since it is one text to a label.
            found.attrs.update({span.attribute: span.value for span in its_spans})
        elif isinstance(found, Text) and _printed(found.data) == _printed(shown):
            _wrap(found, its_spans)
        else:
            unmarked += 1
    root, head = document.select("html")[0], document.select("head")[0]
    for name in labels.fields if labels.status == "accepted" else ():
        if name != "body" and (label := labels.text(name)):
            root.attrs[f"data-{name}" if name in FIELDS else f"data-field-{name}"] = label
    document.remove("meta[charset], meta[http-equiv]")
    head.insert(0, Element("meta", {"charset": "utf-8"}))
    head.insert(1, Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}))
    return _without_connections(document.html), unmarked + len(placed.lost) + len(placed.lost_from_blocks)


def _without_connections(html: str) -> str:
    """A browser connects early for a `preconnect` hint or a frame, whatever the policy says.

    Of two attributes with one name the first holds, so an empty one is put first. That also reaches into templates.
    """
    html = re.sub(r"<link(?=[\s/])", "<link rel", html, flags=re.IGNORECASE)
    return re.sub(r"<(i?frame|embed|object)(?=[\s/])", r"<\1 src srcdoc data", html, flags=re.IGNORECASE)


def _wrap(node: Text, spans: list[_Span]) -> None:
    text = node.data
    offsets = [i for i, character in enumerate(text) if _printed(character)]
    ranges = [
        (offsets[start], offsets[stop - 1] + 1, name, value) for start, stop, name, value in spans if stop > start
    ]
    edges = sorted({0, len(text), *(edge for one in ranges for edge in one[:2])})
    for start, stop in pairwise(edges):
        part: Text | Element = Text(text[start:stop])
        if attributes := {name: value for low, high, name, value in ranges if low <= start < high}:
            part = Element("span", attributes, [part])
        node.insert_before(part)
    node.extract()


def _printed(text: str) -> str:
    """Leave out white space, and the soft hyphens and spaces of no width that the flow leaves out."""
    return "".join(text.translate({0xAD: None, 0x200B: None, 0xFEFF: None}).split())
