"""Step 2, first half: the separators are the gaps between the parts' intervals on an axis."""

from itertools import pairwise

from blocklens.core.page.snapshot import Snapshot
from blocklens.core.vips.parts import Axis, Part, stack

# Boxes that overlap by no more than this many pixels only touch: glyphs often stick out of tight lines.
_TOUCHING = 4.0
# Past this depth of cuts within one element, the parts are simply stacked in document order.
_DEEPEST = 12


def arrange(snapshot: Snapshot, parts: list[Part], rtl: bool, depth: int = 0) -> Part:
    """Stack one element's parts, given in document order, in the order in which they are read."""
    if len(parts) == 1:
        return parts[0]
    rows = _bands(parts, 1)
    if len(rows) == len(parts):
        return stack([row[0] for row in rows], Axis.HORIZONTAL)
    columns = _bands(parts, 0)
    if rtl:
        columns.reverse()
    if depth < _DEEPEST and (len(rows) > 1 or len(columns) > 1):
        # Gaps in neighbouring columns line up by chance. The true cut is the one that keeps the document's order.
        across = len(columns) == 1 or (len(rows) > 1 and _disorder(rows, parts) <= _disorder(columns, parts))
        bands, axis = (rows, Axis.HORIZONTAL) if across else (columns, Axis.VERTICAL)
        return stack([arrange(snapshot, band, rtl, depth + 1) for band in bands], axis)

    # No gap anywhere. Set positioned parts apart, so that they do not erase the separators beneath them.
    flowing: list[Part] = []
    layers: list[Part] = []
    for part in parts:
        placed = part.element >= 0 and snapshot.style_of[part.element].position == "absolute"
        (layers if placed else flowing).append(part)
    if flowing and layers and depth < _DEEPEST:
        halves = [arrange(snapshot, half, rtl, depth + 1) for half in (flowing, layers)]
        return stack(sorted(halves, key=lambda half: half.first), Axis.HORIZONTAL)
    return stack(parts, Axis.HORIZONTAL)


def _bands(parts: list[Part], side: int) -> list[list[Part]]:
    """Group the parts whose intervals overlap. `side` is 0 for the x axis and 1 for the y axis."""
    bands: list[list[Part]] = []
    reach = float("-inf")
    for part in sorted(parts, key=lambda part: part.box[side]):
        start, end = part.box[side], part.box[side + 2]
        if start >= reach - min(_TOUCHING, (end - start) / 2):
            bands.append([part])
        else:
            bands[-1].append(part)
        if end > reach:
            reach = end
    for band in bands:
        if len(band) > 1:
            band.sort(key=lambda part: part.first)
    return bands


def _disorder(bands: list[list[Part]], parts: list[Part]) -> int:
    """Counts how often the document returns to a band that it has left."""
    band_of = {part: number for number, band in enumerate(bands) for part in band}
    return sum(band_of[one] != band_of[other] for one, other in pairwise(parts)) - len(bands) + 1
