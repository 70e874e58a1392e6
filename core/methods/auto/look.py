"""The columns that come from the rendered page: fonts, boxes and blocks."""

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.evidence import Evidence
from blocklens.core.methods.auto.outline import Column, Columns, Outline, ratio
from blocklens.core.vips.weights import PDOC


def columns(
    evidence: Evidence, outline: Outline, containers: Nodes, running: Column, title: int
) -> tuple[Columns, Nodes]:
    """This also returns the number of each paragraph's leaf block."""
    snapshot, firsts = evidence.page.snapshot, outline.firsts
    weights = running if running.any() else outline.sizes
    style_ids = np.array(snapshot.style_ids)
    own = style_ids[firsts]
    usual = snapshot.styles[int(np.bincount(own, weights).argmax())]
    by_style = {
        "font_size": [style.font_size / max(usual.font_size, 1) for style in snapshot.styles],
        "font_italic": [style.italic for style in snapshot.styles],
        "font_colour": [style.color == usual.color for style in snapshot.styles],
        "font_background": [style.background == usual.background for style in snapshot.styles],
    }
    found: Columns = {name: np.array(values)[own] for name, values in by_style.items()}
    placed = [{"fixed": 3, "sticky": 2, "absolute": 2, "float": 1}.get(one.position, 0) for one in snapshot.styles]
    found["box_placed"] = outline.from_ancestors(np.array(placed)[style_ids], np.maximum)[firsts]

    frames, boxes = snapshot.boxes[containers], snapshot.boxes[firsts]
    column = frames[int(weights.argmax())]
    widths = frames[:, 2] - frames[:, 0]
    found |= {
        "box_width": ratio(widths, column[2] - column[0]),
        "box_overlap": ratio(np.minimum(frames[:, 2], column[2]) - np.maximum(frames[:, 0], column[0]), widths),
        "place_down": boxes[:, 1] / max(snapshot.size[1], 1),
        "title_below": boxes[:, 1] - boxes[title, 1] if title >= 0 else np.full(len(firsts), np.nan),
    }

    tree = evidence.tree
    leaves = tree.leaves(PDOC.default)
    numbers = np.maximum(
        np.searchsorted([leaf.start for leaf in leaves], tree.layout.positions[firsts], "right") - 1, 0
    )
    found["block_density"] = np.array([leaf.text_density for leaf in leaves])[numbers]
    return found, numbers
