"""How an atom divides into inline pieces when a method asks for it."""

import re
from collections.abc import Hashable
from itertools import groupby

from blocklens.core.page import class_names
from blocklens.core.vips.layout import Layout

_FIRST_FOLDER = re.compile(r"(?:(?:[a-z]+:)?//[^/]*)?/([^/?#]+)/[^/?#]")


def find_pieces(layout: Layout, nodes: list[int]) -> list[list[int]]:
    """An atom divides into its lines, and a line into the children of the element that holds it.

    A run of like links is one piece, so that a list of keywords has a block apart from the author and the date.
    """
    snapshot = layout.snapshot
    # Elements that paint a background come after the texts and pictures, and belong to no piece.
    leaves = [node for node in nodes if snapshot.ends[node] == node + 1]
    if len(leaves) < 2:
        return []
    lines = _lines(layout, leaves)
    if len(lines) > 1:
        return lines
    holder = snapshot.common_ancestor(leaves[0], leaves[-1])

    def child_around(leaf: int) -> int:
        return next(node for node in (leaf, *snapshot.ancestors(leaf)) if snapshot.parents[node] == holder)

    children = [list(run) for _, run in groupby(leaves, child_around)]
    joined = _with_links_joined(layout, children)
    return joined if len(joined) > 1 else children


def _lines(layout: Layout, leaves: list[int]) -> list[list[int]]:
    """A picture or a space goes with the line before it."""
    lines: list[list[int]] = [[]]
    present = 0
    for leaf in leaves:
        paragraph = layout.flow.paragraphs[leaf]
        if paragraph and present and paragraph != present:
            lines.append([])
        present = paragraph or present
        lines[-1].append(leaf)
    return lines


def _with_links_joined(layout: Layout, children: list[list[int]]) -> list[list[int]]:
    pieces: list[list[int]] = []
    signs: list[list[int]] = []
    kind_of_last = None
    for child in children:
        words = [leaf for leaf in child if any(map(str.isalnum, layout.flow.pieces[leaf]))]
        if not words:
            signs.append(child)
            continue
        kind = _kind_of_link(layout, words)
        if kind is not None and kind == kind_of_last:
            pieces[-1] = [*pieces[-1], *(leaf for sign in signs for leaf in sign), *child]
        else:
            pieces += [*signs, child]
        signs, kind_of_last = [], kind
    return pieces + signs


def _kind_of_link(layout: Layout, words: list[int]) -> Hashable:
    """Like links have one font, class and folder. Words that are not all in one link have no kind."""
    snapshot = layout.snapshot
    link = snapshot.nearest("a", words[0])
    if link < 0 or not snapshot.holds(link, words[-1]):
        return None
    style, folder = snapshot.style_of[words[-1]], _FIRST_FOLDER.match(snapshot.attribute(link, "href"))
    first_class = class_names.first_class(snapshot.attribute(link, "class"))
    return style.font_size, style.font_weight, first_class, snapshot.attribute(link, "rel"), folder and folder[1]
