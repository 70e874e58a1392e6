"""The block under the pointer, and the selection."""

from PySide6.QtGui import QColor

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import INK, SKY
from blocklens.gui.layers.layer import Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    if (block := scene.hovered) and not (scene.selection and scene.selection.block.name == block.name):
        left, top, right, bottom = block.box
        label = f"{block.name} · DoC {block.doc} · {right - left:.0f} × {bottom - top:.0f}"
        canvas.frame(scene.geometry.of(block), SKY, label, width=2, fill=0.18)
    if selection := scene.selection:
        box = scene.geometry.of(selection.block)
        # White under black shows on a page of any colour.
        canvas.frame(box, QColor("white"), width=4, margin=3)
        canvas.frame(box, INK, selection.block.name, width=2, margin=3)
        if selection.node is not None:
            paragraph = scene.geometry.paragraph_around(selection.node)
            canvas.frame(paragraph, QColor("white"))
            canvas.frame(paragraph, INK, dashed=True)


LAYER = Layer("pointer", "", "The block under the pointer, and the selection.", paint, lambda scene: True)
