"""`sampling`: the grid, its drawn cells, and each block's probability."""

import numpy as np
from PySide6.QtCore import QLineF

from blocklens.core.methods.sampling.patent import Grid, SampledBody
from blocklens.core.vips.parts import Rule
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import GREY, ORANGE, YELLOW, faded
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene

# Lines closer than this many screen pixels would only grey the page out.
_FINEST = 4


def paint(canvas: Canvas, scene: Scene) -> None:
    body = scene.finding(SampledBody)
    assert body is not None
    grid = body.grid
    xs, ys = (np.arange(grid.columns + 1) * grid.cell_width).tolist(), _row_edges(grid, scene)
    whole, painter = canvas.rect((0, ys[0], xs[-1], ys[-1])), canvas.painter
    rows = [row for row in range(grid.rows) if canvas.sees((0, ys[row], xs[-1], ys[row + 1]))]
    painter.setPen(faded(GREY, 0.3))
    if grid.cell_width * canvas.zoom >= _FINEST:
        edges = (canvas.rect((x, 0, x, 0)).left() for x in xs)
        painter.drawLines([QLineF(x, whole.top(), x, whole.bottom()) for x in edges])
    if grid.cell_height * canvas.zoom >= _FINEST:
        edges = (canvas.rect((0, ys[row], 0, ys[row])).top() for row in rows)
        painter.drawLines([QLineF(whole.left(), y, whole.right(), y) for y in edges])

    drawn = grid.draws[: scene.progress]
    cells, counts = np.unique(drawn[np.isin(drawn // grid.columns, rows)], return_counts=True)
    # The first few draws have to be found on the page; thousands must not hide it.
    opacity = 0.8 if len(drawn) <= 100 else 0.2
    for cell, count in zip(cells.tolist(), counts.tolist(), strict=True):
        row, column = divmod(cell, grid.columns)
        colour = ORANGE if grid.owners[cell] < len(grid.blocks) else GREY
        box = xs[column], ys[row], xs[column + 1], ys[row + 1]
        painter.fillRect(canvas.rect(box), faded(colour, max(opacity, min(opacity * count, 0.45))))
    for one in grid.estimates(scene.progress) if len(drawn) else ():
        label = f"p {one.probability:.1%} ± {one.standard_error:.1%} (exact {one.exact:.1%})"
        canvas.frame(scene.geometry.of(one.block), YELLOW, label if one.hits else "")


def _row_edges(grid: Grid, scene: Scene) -> list[float]:
    """The grid was laid over the page as measured. It stretches with the blocks where they have moved since."""
    edges = np.arange(grid.rows + 1) * grid.cell_height
    fixed = [child for child in scene.tree.root.children if child.rule == Rule.LAYER]
    blocks = [block for block in grid.blocks if not any(layer.holds(block) for layer in fixed)]
    # Small blocks may be sticky; the large ones carry the page.
    blocks = sorted(blocks, key=lambda block: -block.area)[:8]
    shifts = sorted((block.box[i], scene.geometry.of(block)[i] - block.box[i]) for block in blocks for i in (1, 3))
    if shifts:
        edges = np.maximum.accumulate(edges + np.interp(edges, *np.array([(0, 0), *shifts]).T))
    return [float(edge) for edge in edges]


LAYER = Layer(
    "grid",
    "Grid",
    "For sampling: the cells, those drawn, and each block's probability.",
    paint,
    lambda scene: scene.finding(SampledBody) is not None,
    (Key("■", ORANGE, "drawn in a block"), Key("■", GREY, "drawn in none"), Key("p", GREY, "probability")),
)
