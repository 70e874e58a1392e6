"""The pictures that go with the paragraphs that the model has chosen."""

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.methods.auto.outline import Column, Outline, ratio
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import PICTURES
from blocklens.core.vips.layout import Layout

# In CSS pixels. A smaller picture on a line of its own is an icon.
_SMALLEST_PICTURE = 60


def pictures_among(page: Page, outline: Outline, kept: Column) -> Nodes:
    """Returns the pictures whose nearest surroundings with text, a caption aside, are mostly body."""
    snapshot, chosen = page.snapshot, outline.firsts[kept]
    if not len(chosen):
        return no_nodes()
    everything = np.arange(len(snapshot))
    sizes = outline.sum_of_paragraphs(outline.sizes, everything)
    is_body = ratio(outline.sum_of_paragraphs(outline.sizes * kept, everything), sizes) > 0.5
    found, first = [], snapshot.common_ancestor(chosen[0], chosen[-1])
    for node in page.once(_large_pictures):
        if node >= first:
            around = [one for one in snapshot.ancestors(node) if sizes[one]]
            in_figure = snapshot.tags[around[0]] == "figure"
            is_near = chosen[0] < node < chosen[-1] or sizes[around[0]] < 1.2 * outline.sizes[kept].sum()
            surroundings = around[1] if in_figure and len(around) > 1 else around[0]
            if is_near and is_body[surroundings]:
                found.append(node)
    return np.array(found, dtype=np.intp)


def _large_pictures(page: Page) -> list[int]:
    return [node for node in page.snapshot.with_tag(*PICTURES) if _is_large_picture(page, node)]


def _is_large_picture(page: Page, node: int) -> bool:
    """With no browser, an image is taken to be large unless it declares otherwise."""
    snapshot = page.snapshot
    if snapshot.rendered:
        left, top, right, bottom = snapshot.boxes[node].tolist()
        return bool(page.once(Layout).positions[node] >= 0 and min(right - left, bottom - top) >= _SMALLEST_PICTURE)
    sides = (snapshot.attribute(node, name).removesuffix("px") for name in ("width", "height"))
    is_small = any(side.isdecimal() and float(side) < _SMALLEST_PICTURE for side in sides)
    return snapshot.tags[node] == "img" and not is_small
