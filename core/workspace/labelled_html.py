"""A page's own HTML, with each labelled text in a `span` that says what it is."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from resiliparse.parse.html import HTMLTree, NodeType

from blocklens.core.fields import short_fields
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import TEXT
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
    # Lexbor builds the tree that a browser does, which libxml2 does not.
    tree: Any = HTMLTree.parse(html)
    root = tree.document.query_selector("html")
    texts = _counterparts(page, root, set(spans))
    for node, text in texts.items():
        if text.type == NodeType.TEXT:
            _wrap(tree, text, spans[node])
        else:
            # A formula's own element is marked, since it is one text to a label.
            for span in spans[node]:
                text.setattr(span.attribute, span.value)
    for field in short_fields() if labels.status == "accepted" else ():
        if label := labels.text(field.name):
            root.setattr(f"data-{field.name}", label)
    for element in [*root.query_selector_all("meta[charset], meta[http-equiv]")]:
        element.decompose()
    head = f'<head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    for name in tree.head.attrs:
        tree.head.delattr(name)
    unmarked = len(spans) - len(texts) + len(placed.lost) + len(placed.lost_from_blocks)
    return _without_connections(str(tree.document.html).replace("<head>", head, 1)), unmarked


def _without_connections(html: str) -> str:
    """A browser connects early for a `preconnect` hint or a frame, whatever the policy says.

    Of two attributes with one name the first holds, so an empty one is put first. That also reaches into templates.
    """
    html = re.sub(r"<link(?=[\s/])", "<link rel", html, flags=re.IGNORECASE)
    return re.sub(r"<(i?frame|embed|object)(?=[\s/])", r"<\1 src srcdoc data", html, flags=re.IGNORECASE)


def _counterparts(page: Page, root: Any, wanted: set[int]) -> dict[int, Any]:
    snapshot, found = page.snapshot, {0: root}
    children: dict[int, dict[str, list[Any]]] = {}
    for node in range(1, len(snapshot)):
        parent = snapshot.parents[node]
        if parent not in found:
            continue
        if parent not in children:
            children[parent] = {}
            for child in found[parent].child_nodes:
                children[parent].setdefault(TEXT if child.type == NodeType.TEXT else child.tag, []).append(child)
        same = children[parent].get(snapshot.tag_in_html(node).lower(), [])
        if snapshot.places[node] <= len(same):
            found[node] = same[snapshot.places[node] - 1]
    shown = {node: page.flow.as_shown.get(node, page.flow.pieces[node]) for node in wanted if node in found}
    formulas = set(snapshot.formulas)
    return {
        node: found[node]
        for node, text in shown.items()
        if node in formulas or _printed(found[node].text) == _printed(text)
    }


def _wrap(tree: Any, node: Any, spans: list[_Span]) -> None:
    text, parent = node.text, node.parent
    offsets = [i for i, character in enumerate(text) if _printed(character)]
    ranges = [
        (offsets[start], offsets[stop - 1] + 1, name, value) for start, stop, name, value in spans if stop > start
    ]
    edges = sorted({0, len(text), *(edge for one in ranges for edge in one[:2])})
    for start, stop in pairwise(edges):
        part = tree.create_text_node(text[start:stop])
        if attributes := {name: value for low, high, name, value in ranges if low <= start < high}:
            span = tree.create_element("span")
            for name, value in attributes.items():
                span.setattr(name, value)
            span.append_child(part)
            part = span
        parent.insert_before(part, node)
    parent.remove_child(node)


def _printed(text: str) -> str:
    """Leave out white space, and the soft hyphens and spaces of no width that the flow leaves out."""
    return "".join(text.translate({0xAD: None, 0x200B: None, 0xFEFF: None}).split())
