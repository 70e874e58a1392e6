"""`sampling`: the grid, its drawn cells, and each block's probability."""

from bisect import bisect

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.sampling.patent import Grid, SampledBody
from blocklens.core.vips.parts import Rule
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import STRUCTURE, WORKING, faded
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene

# Lines closer than this many screen pixels would only grey the page out.
_FINEST = 4


def paint(canvas: Canvas, scene: Scene) -> None:
    body = scene.finding(SampledBody)
    assert body is not None
    grid, progress, ys = body.grid, scene.progress, _row_edges(body.grid, scene)
    rows = range(max(bisect(ys, canvas.visible[1]) - 1, 0), min(bisect(ys, canvas.visible[3]), grid.rows))
    if not rows:
        return
    drawn = grid.draws[:progress]
    _paint_lines(canvas, grid, ys, rows)
    # The first few draws have to be found on the page; thousands must not hide it.
    _paint_cells(canvas, grid, drawn, ys, rows, 0.8 if len(drawn) <= 100 else 0.1)
    for one in grid.estimates(progress) if len(drawn) else ():
        if one.hits:
            label = f"{one.probability:.1%} ± {100 * one.standard_error:.1f}"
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
    colours = np.where(grid.owners[cells] < len(grid.blocks), WORKING.rgb(), STRUCTURE.rgb()) & 0xFFFFFF
    alphas = (255 * np.minimum(opacity * counts, max(opacity, min(3 * opacity, 0.45)))).astype(np.uint32)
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
    "The cells of sampling, those drawn, and each block's probability.",
    paint,
    lambda scene: scene.finding(SampledBody) is not None,
    (Key("▦", WORKING, "drawn cell"),),
    needs_layout=True,
)
