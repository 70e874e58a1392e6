"""Finding a snapshot's nodes in another tree of the same page. A node is known by its tag and place in its parent."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from turbohtml import Document, Element, Node, Text

from blocklens.core.page.snapshot import TEXT, Snapshot

N = TypeVar("N")
_Step = tuple[str, int]
"""A step is a child's tag, and its place among the children with that tag."""


def counterparts_in_document(snapshot: Snapshot, document: Document) -> dict[int, Node]:
    """Give the element or text for each node that the document has."""

    def children(parent: Node) -> dict[_Step, Node]:
        counts, found = dict[str, int](), dict[_Step, Node]()
        for child in parent:
            if type(child) is Element or type(child) is Text:
                tag = child.tag if type(child) is Element else TEXT
                counts[tag] = counts.get(tag, 0) + 1
                found[tag, counts[tag]] = child
        return found

    root: Node = document
    return _counterparts(snapshot, root, children)


def counterparts_in_snapshot(snapshot: Snapshot, other: Snapshot) -> dict[int, int]:
    """Give the other's node for each node that both have."""

    def children(parent: int) -> dict[_Step, int]:
        return {_step(other, child): child for child in (other.children(parent) if parent >= 0 else [0])}

    return _counterparts(snapshot, -1, children)


def _counterparts(snapshot: Snapshot, document: N, children: Callable[[N], dict[_Step, N]]) -> dict[int, N]:
    children_of = cache(children)
    found = {-1: document}
    for node, parent in enumerate(snapshot.parents):
        if parent in found and (child := children_of(found[parent]).get(_step(snapshot, node))) is not None:
            found[node] = child
    del found[-1]
    return found


def _step(snapshot: Snapshot, node: int) -> _Step:
    return snapshot.tag_in_html(node), snapshot.places[node]
