"""Moving the selection: to a relative of its block, or to what a search finds."""

import re
from bisect import bisect
from itertools import accumulate
from typing import Literal

from blocklens.core.page.snapshot import TEXT
from blocklens.core.vips.block import Block
from blocklens.gui.models.scene import Scene, Selection

Direction = Literal["parent", "child", "previous", "next"]


def relative(scene: Scene, direction: Direction) -> Selection:
    """A clicked text stays the subject on the way up, and shows the way back down."""
    if scene.selection is None:
        return Selection(scene.tree.root)
    block, node = scene.selection.block, scene.selection.node
    if direction == "parent":
        return Selection(block.parent or block, node)
    if direction == "child":
        children = block.divide() or [block]
        return Selection(next((one for one in children if node is not None and node in one.nodes), children[0]), node)
    siblings = block.parent.divide() if block.parent else [block]
    at = [one.name for one in siblings].index(block.name) + (1 if direction == "next" else -1)
    return Selection(siblings[at]) if 0 <= at < len(siblings) else scene.selection


def at_node(scene: Scene, node: int) -> Selection:
    position = int(scene.tree.layout.positions[node])
    path: list[Block] = scene.tree.path_to(position, position + 1)
    return Selection(next((block for block in path if block.is_leaf(scene.pdoc)), path[-1]), node)


def at_element(scene: Scene, element: int) -> Selection:
    layout = scene.tree.layout
    if layout.snapshot.tags[element] == TEXT and layout.positions[element] >= 0:
        return at_node(scene, element)
    for holder in (element, *layout.snapshot.ancestors(element)):
        positions = layout.positions[layout.leaves_among(layout.snapshot.subtree(holder))]
        if len(positions):
            return Selection(scene.tree.path_to(int(positions.min()), int(positions.max()) + 1)[-1], element=element)
    return Selection(scene.tree.root, element=element)


def drawn_at(scene: Scene, leaf: Block, node: int | None) -> Block:
    """Return the smallest block on show that holds a node of a leaf, or the whole leaf."""
    path = [*reversed(list(leaf.ancestors())), leaf]
    if node is not None:
        position = int(scene.tree.layout.positions[node])
        path = scene.tree.path_to(position, position + 1)
    return next((block for block in path if not scene.children_shown(block)), path[-1])


def search(scene: Scene, query: str) -> list[int] | Block:
    """Return the block with that name, or else the text at which each paragraph's first match starts."""
    if scene.is_rendered and not scene.is_blind and (block := scene.tree.find(query)):
        return block
    if not query.strip():
        return []
    page, found = scene.result.page, []
    pattern = re.compile(r"\s+".join(map(re.escape, query.split())), re.IGNORECASE)
    for paragraph in page.paragraphs:
        parts = [page.flow.gaps[node] + page.flow.pieces[node] for node in paragraph.nodes]
        if match := pattern.search("".join(parts)):
            ends = list(accumulate(map(len, parts)))
            found.append(paragraph.nodes[bisect(ends, match.start())])
    return found
