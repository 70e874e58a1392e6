"""What the walk over a page yields: atoms, and stacks of parts with a separator between each two."""

from dataclasses import dataclass, field
from enum import Enum

from blocklens.core.page.snapshot import BOTTOM, TOP, Box


class Rule(Enum):
    """The reason why a part was not split. The window shows the value."""

    INLINE = "It holds only text and inline markup."
    PICTURE = "It is a picture or a control."
    SMALL = "It is small, and no child of it starts a new line."
    BACKGROUND = "Its background differs from its parent's."
    ELEMENT = "It is an element whose children are kept apart by separators."
    MERGED = "Its parts merged across separators lighter than those around it."
    LAYER = "It is fixed over the page, so it is set apart as a layer."
    PIECE = "It is an inline piece of an atom, divided on demand."


class Axis(Enum):
    """An axis says how a stack's separators run."""

    HORIZONTAL = "horizontal"
    VERTICAL = "vertical"
    LAYER = "layer"


@dataclass(slots=True, eq=False)
class Part:
    """A part is an atom where `parts` is empty, and otherwise a stack of them along one axis."""

    box: Box
    rule: Rule
    element: int
    """This is the outermost element that holds this part and nothing else, or -1."""
    first: int
    """This is the first text or picture, in reading order."""
    last: int
    length: int
    atoms: int = 1
    nodes: list[int] = field(default_factory=list)
    """It paints these itself: an atom's texts and pictures, and elements with a background or border."""
    parts: list["Part"] = field(default_factory=list)
    axis: Axis = Axis.HORIZONTAL
    doc: int = 0
    """An atom rule gave it this degree of coherence. It is 0 where its separators decide."""
    borders: int = 0
    background: int = -1
    """This is the background that it paints, or -1 where its parent's shows."""
    start: int = 0
    """With `stop`, this is its range in the layout's order of nodes."""
    stop: int = 0
    separators: int = 0
    """This is the layout's number for the first of its separators."""


def union(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def stack(parts: list[Part], axis: Axis) -> Part:
    length, atoms = sum(part.length for part in parts), sum(part.atoms for part in parts)
    first, last = parts[0].first, parts[-1].last
    box = union([part.box for part in parts])
    whole = Part(box, Rule.MERGED, -1, first, last, length, atoms, parts=parts, axis=axis)
    if axis == Axis.HORIZONTAL:
        whole.borders = parts[0].borders & TOP | parts[-1].borders & BOTTOM
    return whole
