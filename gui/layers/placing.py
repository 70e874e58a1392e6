"""Finding room for labels. A label lies beside its box and never over the page's text, or else it is left out."""

import numpy as np
from numpy.typing import NDArray

from blocklens.core.page.snapshot import Boxes

HEIGHT = 14
_GAP = 3


def place_labels(
    anchors: Boxes,
    widths: NDArray[np.float64],
    is_name: NDArray[np.bool_],
    taken: Boxes,
    size: tuple[int, int],
    *,
    within: bool = False,
) -> list[list[float]]:
    """Return a box for each label, or an empty list where it has no room. An earlier label wins over a later one."""
    spots = (_spots_within if within else _spots_around)(anchors, widths, *size)
    is_free = np.asarray(((spots[..., :2] >= 0) & (spots[..., 2:] <= size)).all(axis=2))
    is_free[is_free] = ~overlaps(spots[is_free], taken).any(axis=1)
    names, places = np.nonzero(is_free & is_name[:, None])
    is_free[names, places] = ~_on_a_neighbour(spots[names, places], anchors[names], anchors[is_name])
    placed: list[list[float]] = [[] for _ in anchors]
    # On a crowded page most spots cover text, so only the free ones are looked at.
    used: list[list[float]] = []
    for label, spot in zip(np.nonzero(is_free)[0].tolist(), spots[is_free].tolist(), strict=True):
        if not placed[label] and not _touches_any(spot, used):
            placed[label] = spot
            used.append(spot)
    return placed


def overlaps(some: Boxes, others: Boxes) -> NDArray[np.bool_]:
    """The table has a row for each of the first boxes, and a column for each of the others."""
    left, top, right, bottom = (some[:, side, None] for side in range(4))
    table: NDArray[np.bool_] = (left < others[:, 2]) & (right > others[:, 0])
    return table & (top < others[:, 3]) & (bottom > others[:, 1])


def _on_a_neighbour(spots: Boxes, owners: Boxes, blocks: Boxes) -> NDArray[np.bool_]:
    """A name there would be read as the neighbour's. A block around the owner, or inside it, is no neighbour."""
    is_nested = overlaps(_centres(owners), blocks) | overlaps(owners, _centres(blocks))
    return np.asarray((overlaps(_centres(spots), blocks) & ~is_nested).any(axis=1))


def _centres(boxes: Boxes) -> Boxes:
    return np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)


def _spots_around(anchors: Boxes, widths: NDArray[np.float64], width: int, height: int) -> Boxes:
    """Each label has a row of spots, with the best first: beside its box, then above it, then inside it."""
    left, top, right, bottom = anchors.T
    # A frame as wide as the page reaches past both edges of the view.
    left, right = np.maximum(left, 0), np.minimum(right, width)
    # The label of a tall box stays in sight while the box scrolls past.
    first, last = np.maximum(top, 0), np.minimum(bottom, height) - HEIGHT
    second = np.minimum(first + HEIGHT + 1, np.maximum(first, last))
    before, after, inside = left - widths - _GAP, right + _GAP, np.maximum(right - widths, 0)
    corners = [
        (before, first),
        (after, first),
        (left, top - HEIGHT),
        (inside, top - HEIGHT),
        (before, second),
        (after, second),
        (inside, first),
        (left, first),
        (inside, second),
        (inside, np.maximum(first, last)),
    ]
    return np.stack([np.stack([x, y, x + widths, y + HEIGHT], axis=1) for x, y in corners], axis=1)


def _spots_within(anchors: Boxes, widths: NDArray[np.float64], width: int, height: int) -> Boxes:
    """Where boxes lie close together and there is no text to cover, a label goes on the middle of its own box."""
    left, top, right, bottom = anchors.T
    x = np.clip((left + right - widths) / 2, 0, np.maximum(width - widths, 0))
    middle = (np.maximum(top, 0) + np.minimum(bottom, height) - HEIGHT) / 2
    ys = [middle, np.minimum(middle + HEIGHT + 1, np.maximum(middle, bottom - HEIGHT))]
    return np.stack([np.stack([x, y, x + widths, y + HEIGHT], axis=1) for y in ys], axis=1)


def _touches_any(spot: list[float], placed: list[list[float]]) -> bool:
    left, top, right, bottom = spot
    return any(top < one[3] and bottom > one[1] and left < one[2] and right > one[0] for one in placed)
