"""`sampling`: the grid, its drawn cells, and each block's probability."""

from bisect import bisect

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.wording import counted
from blocklens.core.methods.sampling.patent import ESTIMATE, LAY_GRID, Grid, SampledBody
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE, WORKING, faded
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene

# Lines closer than this many screen pixels would only grey the page out.
_FINEST = 4
# Past this many draws, only the cells that hit a block are painted. The others would look like dirt on the page.
_MOST_MISSES = 100


def paint(canvas: Canvas, scene: Scene) -> None:
    body = scene.finding(SampledBody)
    assert body is not None
    grid, progress, ys = body.grid, scene.progress, scene.geometry.row_edges(body.grid)
    rows = range(max(bisect(ys, canvas.visible[1]) - 1, 0), min(bisect(ys, canvas.visible[3]), grid.rows))
    if not rows:
        return
    drawn = grid.draws[:progress]
    _paint_lines(canvas, grid, ys, rows)
    # The first few draws have to be found on the page; thousands must not hide it.
    _paint_cells(canvas, grid, drawn, ys, rows, 0.7 if len(drawn) <= 100 else 0.2)
    has_probabilities = scene.has_reached(ESTIMATE)
    for one in grid.estimates(progress):
        figure = (
            f"{one.probability:.1%} ± {100 * one.standard_error:.1f}" if has_probabilities else counted(one.hits, "hit")
        )
        label = f"{one.block.name} · {figure}" if one.hits else ""
        canvas.frame(scene.geometry.of(one.block), WORKING, label)


def _paint_lines(canvas: Canvas, grid: Grid, ys: list[float], rows: range) -> None:
    whole = canvas.rect((0, ys[0], grid.columns * grid.cell_width, ys[-1]))
    canvas.painter.setPen(faded(STRUCTURE, 0.16))
    if grid.cell_width * canvas.zoom >= _FINEST:
        edges = np.linspace(whole.left(), whole.right(), grid.columns + 1).tolist()
        canvas.painter.drawLines([QLineF(x, whole.top(), x, whole.bottom()) for x in edges])
    if grid.cell_height * canvas.zoom >= _FINEST:
        edges = [canvas.rect((0, ys[row], 0, ys[row])).top() for row in rows]
        canvas.painter.drawLines([QLineF(whole.left(), y, whole.right(), y) for y in edges])


def _paint_cells(canvas: Canvas, grid: Grid, drawn: Nodes, ys: list[float], rows: range, opacity: float) -> None:
    """In the window each row is a picture with a pixel for each cell, which is far quicker to paint."""
    cells = slice(rows.start * grid.columns, rows.stop * grid.columns)
    counts = np.bincount(drawn, minlength=grid.rows * grid.columns)[cells]
    is_hit = grid.owners[cells] < len(grid.blocks)
    if len(drawn) > _MOST_MISSES:
        counts *= is_hit
    colours = np.where(is_hit, WORKING.rgb(), STRUCTURE.rgb()) & 0xFFFFFF
    alphas = (255 * opacity * (counts > 0)).astype(np.uint32)
    argb = (alphas << 24 | colours).astype(np.uint32)
    if canvas.for_file:
        for cell in np.flatnonzero(alphas).tolist():
            row, left = rows[cell // grid.columns], cell % grid.columns * grid.cell_width
            box = left, ys[row], left + grid.cell_width, ys[row + 1]
            canvas.painter.fillRect(canvas.rect(box), QColor.fromRgba(int(argb[cell])))
        return
    pixels = argb.tobytes()
    picture = QImage(pixels, grid.columns, len(rows), QImage.Format.Format_ARGB32)
    for line, row in enumerate(rows):
        target = canvas.rect((0, ys[row], grid.columns * grid.cell_width, ys[row + 1]))
        canvas.painter.drawImage(target, picture, QRectF(0, line, grid.columns, 1))


LAYER = Layer(
    "grid",
    "Grid",
    "The cells of sampling, those drawn, and each block's probability.",
    paint,
    lambda scene: scene.finding(SampledBody) is not None and scene.has_reached(LAY_GRID),
    (Key("▦", WORKING, "drawn cell"),),
    needs_layout=True,
)
