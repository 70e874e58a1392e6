"""The pictures that go with the paragraphs that the model has chosen."""

from bisect import bisect_left

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.methods.auto.outline import Column, Outline, running_sum
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import PICTURES
from blocklens.core.vips.layout import Layout

# In CSS pixels. A smaller picture on a line of its own is an icon.
_SMALLEST_PICTURE = 60


def pictures_among(page: Page, outline: Outline, kept: Column) -> Nodes:
    """Returns the pictures whose nearest surroundings with text, a caption aside, are mostly body."""
    chosen = outline.firsts[kept]
    if not len(chosen) or not len(pictures := page.once(_large_pictures)):
        return no_nodes()
    nodes, nearest, surroundings = pictures.T
    sizes, in_body = running_sum(outline.sizes), running_sum(outline.sizes * kept)

    def within(elements: Nodes, sums: Column) -> Column:
        start, stop = outline.firsts.searchsorted([elements, outline.ends[elements]])
        return np.asarray(sums[stop] - sums[start])

    is_near = ((chosen[0] < nodes) & (nodes < chosen[-1])) | (within(nearest, sizes) < 1.2 * in_body[-1])
    is_in_body = 2 * within(surroundings, in_body) > within(surroundings, sizes)
    first = chosen[0]
    while first == chosen[0] or outline.ends[first] <= chosen[-1]:
        first = outline.parents[first]
    return np.extract((nodes >= first) & is_near & is_in_body, nodes)


def _large_pictures(page: Page) -> Nodes:
    """A row has a picture, the nearest element around it where a paragraph starts, and the same past any figure."""
    snapshot, starts, rows = page.snapshot, page.paragraph_starts.tolist(), []

    def has_paragraph(element: int) -> bool:
        return bisect_left(starts, element) < bisect_left(starts, snapshot.ends[element])

    for node in snapshot.with_tag(*PICTURES):
        if _is_large_picture(page, node):
            around = filter(has_paragraph, snapshot.ancestors(node))
            nearest = next(around)
            rows.append((node, nearest, next(around, nearest) if snapshot.tags[nearest] == "figure" else nearest))
    return np.array(rows, dtype=np.intp)


def _is_large_picture(page: Page, node: int) -> bool:
    """With no browser, an image is taken to be large unless it declares otherwise."""
    snapshot = page.snapshot
    if snapshot.rendered:
        left, top, right, bottom = snapshot.boxes[node].tolist()
        return bool(page.once(Layout).positions[node] >= 0 and min(right - left, bottom - top) >= _SMALLEST_PICTURE)
    sides = (snapshot.attribute(node, name).removesuffix("px") for name in ("width", "height"))
    is_small = any(side.isdecimal() and float(side) < _SMALLEST_PICTURE for side in sides)
    return snapshot.tags[node] == "img" and not is_small
