"""A snapshot's whole document as a tree, with the map between that tree and the snapshot's nodes.

The tree has what the snapshot leaves out, such as the head and hidden elements, and answers CSS and XPath queries.
A query reaches all of it, since these are ordinary children in it:

- what a template holds;
- a shadow root, as a `<template shadowrootmode>` that is the last child of its host;
- the root of a frame's document, inside the frame, where a rendered page could read it.
"""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import turbohtml
from turbohtml import Comment, Document, DocumentFragment, Element, Node, Text

from blocklens.core.base.errors import PageError
from blocklens.core.base.nodes import Nodes
from blocklens.core.base.wording import without_surrogates
from blocklens.core.page.counterparts import counterparts_in_document
from blocklens.core.page.snapshot import TEXT, Snapshot
from blocklens.core.page.streamed import place_streamed_parts

if TYPE_CHECKING:
    from blocklens.core.page.xpath import XPathTree

# A browser's parser lets these into the name of a tag or an attribute, and the tree's builder does not.
_BAD_IN_NAME = re.compile(r"""[\x00-\x20/<>="']""")
_Counterparts = dict[int, Node]
"""This is the element or text of the tree that each of the snapshot's nodes stands for."""


class Declared(str):
    """This is a value that is written for machines: in an attribute of `element`, or in the page's linked data."""

    element: Node | None

    def __new__(cls, text: str, element: Node | None = None) -> Self:
        value = super().__new__(cls, text)
        value.element = element
        return value


def parse_document(html: str) -> Document:
    """Build the tree that a browser builds with its scripts off. A declared shadow root stays a template."""
    return turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)


def fits_markup(snapshot: Snapshot) -> bool:
    """Whether each node is where parsing the snapshot's markup puts it. Two parsers can differ on an odd page."""
    try:
        _build_from_markup(snapshot)
    except PageError:
        return False
    return True


class Dom:
    """The tree is built when it is first needed. It is shared, so do not change it."""

    def __init__(self, snapshot: Snapshot) -> None:
        if not snapshot.has_html:
            raise PageError(
                f"The snapshot of {snapshot.source} is of an older format with no HTML. Capture the page again."
            )
        self._snapshot = snapshot
        self._xpath_trees: dict[bool, XPathTree] = {}

    @cached_property
    def html(self) -> str:
        """This is the page as a crawler would hand it to an extractor, so without the documents in its frames."""
        if self._snapshot.markup:
            return self._snapshot.markup.decode()
        document, _ = _build_from_rows(self._snapshot.dom_rows)
        return without_surrogates(document.remove("iframe > html, frame > html").html)

    @property
    def document(self) -> Document:
        return self._tree[0]

    def xpath(self, expression: str, *, with_tbody: bool = True) -> list[Node | str]:
        # lxml is loaded only where a rule needs it.
        from blocklens.core.page.xpath import XPathTree

        if with_tbody not in self._xpath_trees:
            self._xpath_trees[with_tbody] = XPathTree(self.document, with_tbody=with_tbody)
        return self._xpath_trees[with_tbody].find(expression)

    def counterpart(self, node: int) -> Node:
        """Return the element or the text that a node of the snapshot stands for."""
        return self._tree[1][node]

    def element_of(self, node: int) -> Element:
        """Return the element that a node stands for, or that holds it if the node is a text."""
        found = self.counterpart(node)
        element = found if isinstance(found, Element) else found.parent
        assert isinstance(element, Element)
        return element

    def node_of(self, match: Node) -> int | None:
        """Return the snapshot's node for an element or a text. One that a reader cannot see has none."""
        return self._nodes.get(match)

    def nodes_in(self, matches: Iterable[Node]) -> Nodes:
        """Return the nodes for these elements or texts and for all that is shown inside them, in order."""
        inside = np.zeros(len(self._snapshot), dtype=bool)
        waiting, seen = list(matches), set[Node]()
        while waiting:
            match = waiting.pop()
            if (node := self.node_of(match)) is not None:
                inside[node : self._snapshot.ends[node]] = True
            elif match not in seen:
                # A shadow root has no node of its own, though what it holds is shown.
                seen.add(match)
                waiting += match.children
        return np.flatnonzero(inside)

    @cached_property
    def _tree(self) -> tuple[Document, _Counterparts]:
        snapshot = self._snapshot
        return _build_from_rows(snapshot.dom_rows) if snapshot.dom_rows else _build_from_markup(snapshot)

    @cached_property
    def _nodes(self) -> dict[Node, int]:
        return {counterpart: node for node, counterpart in self._tree[1].items()}


def _build_from_rows(rows: bytes) -> tuple[Document, _Counterparts]:
    """Build a rendered page's tree node by node, from what resources/js/dom.js wrote."""
    document = parse_document("<!DOCTYPE html>")
    values = json.loads(rows)
    elements: dict[int, Element] = {}
    counterparts: _Counterparts = {}
    for row in range(len(values) // 4):
        parent, node, name, content = values[4 * row : 4 * row + 4]
        made: Node
        if name == TEXT:
            made = Text(content)
        elif name == "#comment":
            made = Comment(content)
        else:
            names = [_BAD_IN_NAME.sub("_", one) for one in content[::2]]
            made = elements[row] = Element(_BAD_IN_NAME.sub("_", name), dict(zip(names, content[1::2], strict=True)))
        if parent >= 0:
            elements[parent].append(made)
        else:
            document.children[-1].replace_with(made)
        if node >= 0:
            counterparts[node] = made
    return document, counterparts


def _build_from_markup(snapshot: Snapshot) -> tuple[Document, _Counterparts]:
    """Parse the markup again, and find each node by its place among its parent's children."""
    document = parse_document(snapshot.markup.decode())
    if snapshot.revealed:
        place_streamed_parts(document)
    templates = document.select("template")
    for template in templates:
        for content in template.children:
            if isinstance(content, DocumentFragment):
                template.extend(content.children)
                content.extract()
    counterparts = counterparts_in_document(snapshot, document)
    if len(counterparts) < len(snapshot) or not all(_is_same(snapshot, *pair) for pair in counterparts.items()):
        raise PageError(
            f"The HTML in the snapshot of {snapshot.source} does not match its nodes. Capture the page again."
        )
    for template in templates:
        if "shadowrootmode" in template.attrs and isinstance(host := template.parent, Element):
            host.append(template)
    return document, counterparts


def _is_same(snapshot: Snapshot, node: int, found: Node) -> bool:
    if isinstance(found, Element):
        return found.attr("class", "") == snapshot.attribute(node, "class")
    return snapshot.texts[node].endswith(found.text)
