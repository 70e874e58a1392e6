"""The columns that come from a page's look. Tags imply some of its fonts, but boxes and blocks need a browser."""

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.outline import Column, Columns, Outline, ratio
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.vips.tree import Tree
from blocklens.core.vips.weights import PDOC

FIXED = 3
_PLACEMENTS = {"fixed": FIXED, "sticky": 2, "absolute": 2, "float": 1}


def style_columns(snapshot: Snapshot, style_ids: Nodes, outline: Outline, weights: Column) -> Columns:
    """`weights` say how far each paragraph is typical of the page's main text."""
    styles, own = snapshot.styles, style_ids[outline.firsts]
    usual = styles[int(np.bincount(own, weights).argmax())]
    by_style = {
        "font_size": [style.font_size / max(usual.font_size, 1) for style in styles],
        "font_bold": [style.font_weight > usual.font_weight for style in styles],
    }
    if snapshot.rendered:
        by_style |= {
            "font_italic": [style.italic for style in styles],
            "font_colour": [style.color == usual.color for style in styles],
            "font_background": [style.background == usual.background for style in styles],
        }
    found: Columns = {name: np.array(values)[own] for name, values in by_style.items()}
    placements = np.array([_PLACEMENTS.get(style.position, 0) for style in styles])
    return found | {"box_placed": outline.from_ancestors(placements[style_ids], np.maximum)[outline.firsts]}


def box_columns(snapshot: Snapshot, outline: Outline, containers: Nodes, weights: Column, title: int) -> Columns:
    frames, boxes = snapshot.boxes[containers], snapshot.boxes[outline.firsts]
    column = frames[int(weights.argmax())]
    widths = frames[:, 2] - frames[:, 0]
    return {
        "box_width": ratio(widths, column[2] - column[0]),
        "box_overlap": ratio(np.minimum(frames[:, 2], column[2]) - np.maximum(frames[:, 0], column[0]), widths),
        "place_down": boxes[:, 1] / max(snapshot.size[1], 1),
        "title_below": boxes[:, 1] - boxes[title, 1] if title >= 0 else np.full(len(boxes), np.nan),
    }


def leaf_blocks(tree: Tree, outline: Outline) -> tuple[Nodes, Column]:
    """Returns the number of each paragraph's leaf block, and that block's density of text."""
    leaves, positions = tree.leaves(PDOC.default), tree.layout.positions[outline.firsts]
    numbers = np.maximum(np.searchsorted([leaf.start for leaf in leaves], positions, "right") - 1, 0)
    return numbers, np.array([leaf.text_density for leaf in leaves])[numbers]
