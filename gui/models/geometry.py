"""Where blocks and nodes are in the view at this moment, in CSS pixels."""

from functools import cached_property

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Subject
from blocklens.core.methods.sampling.patent import Grid
from blocklens.core.page.snapshot import Box, Boxes, box_around
from blocklens.core.vips.block import Block, Separator
from blocklens.core.vips.layout import Layout
from blocklens.core.vips.parts import Axis, Rule, area, union
from blocklens.core.vips.tree import Tree
from blocklens.gui.models.projection import Projection

# Each frame of scrolling asks for the same boxes again.
_MOST_REMEMBERED = 1000
_COLUMN_JUMP = 100


class Geometry:
    def __init__(self, layout: Layout, boxes: Boxes, projection: Projection | None = None) -> None:
        """The boxes are those of the rendered page. The projection leads from them to a parsed page's nodes."""
        self.layout, self._projection = layout, projection
        self.boxes = projection.boxes(boxes) if projection else boxes
        self.markers = projection.markers if projection else []
        """Each marker stands for some texts that are read with no browser, and that the browser does not show."""
        self._blocks: dict[tuple[int, int], Box] = {}
        self._runs: dict[bytes, list[Box]] = {}
        self._arounds: dict[bytes, Box] = {}

    def moved_to(self, boxes: Boxes) -> "Geometry":
        return Geometry(self.layout, boxes, self._projection)

    def hidden_with(self, node: int) -> list[int]:
        """Return the texts of the marker that stands for a node, or none where the node is shown."""
        return next((nodes.tolist() for nodes in self.markers if node in nodes), [])

    def of(self, subject: Subject) -> Box:
        if not isinstance(subject, Block):
            nodes, box = subject.nodes, self.around(subject.nodes)
            # An element such as `br` shows nothing, but has a place.
            is_blank_element = not any(box) and len(nodes) and self.layout.snapshot.ends[nodes[0]] == nodes[-1] + 1
            return box_around(self.boxes[nodes[:1]]) if is_blank_element else box
        key = subject.start, subject.stop
        if key not in self._blocks:
            self._blocks[key] = box_around(self.boxes[subject.nodes])
        return self._blocks[key]

    def of_element(self, element: int) -> Box:
        """An element whose children float may have no height of its own."""
        boxes = [box_around(self.boxes[[element]]), self.around(self.layout.snapshot.subtree(element))]
        return union([box for box in boxes if any(box)] or boxes)

    def line_of(self, separator: Separator) -> Box:
        """A separator is a line across the block that it divides, midway between its two sides."""
        assert separator.before.parent is not None
        one, other = self.of(separator.before), self.of(separator.after)
        left, top, right, bottom = self.of(separator.before.parent)
        side = 0 if separator.axis == Axis.VERTICAL else 1
        middle = (min(one[side + 2], other[side + 2]) + max(one[side], other[side])) / 2
        return (left, middle, right, middle) if side else (middle, top, middle, bottom)

    def row_edges(self, grid: Grid) -> list[float]:
        """The grid was laid over the page as measured. It stretches with the blocks where they have moved since."""
        edges = np.arange(grid.rows + 1) * grid.cell_height
        # Small blocks may be sticky; the large ones carry the page.
        largest = sorted(grid.blocks, key=lambda block: -block.area)[:8]
        blocks = [block for block in largest if all(one.rule != Rule.LAYER for one in (block, *block.ancestors()))]
        shifts = sorted((block.box[i], self.of(block)[i] - block.box[i]) for block in blocks for i in (1, 3))
        if shifts:
            edges = np.maximum.accumulate(edges + np.interp(edges, *np.array([(0, 0), *shifts]).T))
        return [float(edge) for edge in edges]

    def around(self, nodes: Nodes | list[int]) -> Box:
        """Return the box of the texts and pictures among some nodes."""
        nodes = np.asarray(nodes, dtype=np.intp)
        key = nodes.tobytes()
        if key not in self._arounds:
            if len(self._arounds) > _MOST_REMEMBERED:
                self._arounds.clear()
            self._arounds[key] = box_around(self.boxes[self.layout.leaves_among(nodes)])
        return self._arounds[key]

    def paragraph_around(self, node: int) -> Box:
        paragraph = self._paragraphs[node]
        return self.around(np.flatnonzero(self._paragraphs == paragraph) if paragraph else [node])

    def by_paragraph(self, nodes: Nodes, visible: Box) -> list[tuple[int, Box]]:
        """Return a box, with its first node, for each paragraph of these texts that is in sight."""
        boxes = self.boxes[nodes]
        nodes = nodes[(boxes[:, 3] >= visible[1]) & (boxes[:, 1] <= visible[3])]
        if not len(nodes):
            return []
        starts, unions = _unions(self.boxes[nodes], self._paragraphs[nodes])
        return list(zip(nodes[starts].tolist(), unions, strict=True))

    def contents(self, visible: Box) -> Nodes:
        """Return the texts and pictures that are in sight."""
        boxes = self.boxes[self._leaves]
        return np.extract((boxes[:, 3] >= visible[1]) & (boxes[:, 1] <= visible[3]), self._leaves)

    def by_run(self, nodes: Nodes, visible: Box) -> list[Box]:
        """Return a box for each run of these nodes that is in sight. Other text, or a new column, ends a run."""
        key = nodes.tobytes()
        if key not in self._runs:
            if len(self._runs) > _MOST_REMEMBERED:
                self._runs.clear()
            self._runs[key] = self._all_runs(nodes)
        return [box for box in self._runs[key] if box[3] >= visible[1] and box[1] <= visible[3]]

    def _all_runs(self, nodes: Nodes) -> list[Box]:
        leaves, is_among = self._leaves, self.layout.snapshot.mask(nodes)[self._leaves]
        if not is_among.any():
            return []
        runs = np.cumsum(~is_among & (self.layout.flow.lengths[leaves] > 0), dtype=np.intp)[is_among]
        boxes = self.boxes[leaves[is_among]]
        # One box around the end of a column and the start of the next would take in all that lies between.
        goes_back_up = np.append(False, boxes[1:, 3] < boxes[:-1, 1] - _COLUMN_JUMP)
        return _unions(boxes, runs + np.cumsum(goes_back_up))[1]

    def pick(self, tree: Tree, pdoc: int, x: float, y: float) -> tuple[Block, int | None]:
        """Return the smallest shown block at a point, and its text or picture that is nearest."""

        def holds_point(block: Block) -> bool:
            left, top, right, bottom = self.of(block)
            return left <= x <= right and top <= y <= bottom

        layers = [child for child in tree.root.children if child.rule == Rule.LAYER and holds_point(child)]
        pending, found = layers[-1:] or [tree.root], []
        while pending:
            block = pending.pop()
            found.append(block)
            if not block.is_leaf(pdoc):
                pending += filter(holds_point, block.children)
        block = min(reversed(found), key=lambda block: area(self.of(block)))
        nodes = self.layout.leaves_among(block.nodes)
        if not len(nodes) or not block.is_leaf(pdoc):
            return block, None
        boxes = self.boxes[nodes]
        away = np.maximum(0, np.maximum(boxes[:, :2] - (x, y), (x, y) - boxes[:, 2:]))
        sizes = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
        # The blank end of a line belongs to that line, however near the next one is.
        return block, int(nodes[np.lexsort((sizes, away[:, 0], away[:, 1]))[0]])

    def text_at(self, x: float, y: float, reach: float, *, or_picture: bool = False) -> int | None:
        """Return the nearest text within reach. One that is fixed over the page wins over what it covers."""
        texts = self._texts_and_pictures if or_picture else self._texts
        boxes = self.boxes[texts]
        away = np.maximum(0, np.maximum(boxes[:, :2] - (x, y), (x, y) - boxes[:, 2:])).max(axis=1)
        near = np.flatnonzero(away <= reach).tolist()
        snapshot, sizes = self.layout.snapshot, (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)

        def is_fixed(node: int) -> bool:
            return any(snapshot.style_of[one].position == "fixed" for one in snapshot.ancestors(node))

        best = min(near, key=lambda i: (away[i], not is_fixed(int(texts[i])), sizes[i]), default=None)
        return None if best is None else int(texts[best])

    def texts_in(self, box: Box, *, with_pictures: bool = False) -> list[int]:
        """Return the texts that the box touches."""
        texts = self._texts_and_pictures if with_pictures else self._texts
        boxes = self.boxes[texts]
        touched = (boxes[:, :2] <= box[2:]).all(axis=1) & (boxes[:, 2:] >= box[:2]).all(axis=1)
        return [int(node) for node in texts[touched]]

    @cached_property
    def _texts_and_pictures(self) -> Nodes:
        pictures = self.layout.leaves_among(np.array(self.layout.snapshot.pictures, dtype=np.intp))
        return np.union1d(self._texts, pictures)

    @cached_property
    def _leaves(self) -> Nodes:
        return self.layout.leaves_among(np.arange(len(self.boxes)))

    @cached_property
    def _texts(self) -> Nodes:
        return self.layout.leaves_among(np.array(self.layout.flow.texts, dtype=np.intp))

    @cached_property
    def _paragraphs(self) -> Nodes:
        return np.array(self.layout.flow.paragraphs, dtype=np.intp)


def _unions(boxes: Boxes, groups: Nodes) -> tuple[Nodes, list[Box]]:
    """Return where each run of one group starts, and the box around it."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    corners = np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])
    return starts, [(left, top, right, bottom) for left, top, right, bottom in corners.tolist()]
