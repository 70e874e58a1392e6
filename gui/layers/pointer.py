"""The block under the pointer, and the selection."""

from blocklens.core.rules.proposals import short_name
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import PAPER, POINTED
from blocklens.gui.layers.layer import Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    if (block := scene.hovered) and not (scene.selection and scene.selection.block.name == block.name):
        canvas.frame(scene.geometry.of(block), POINTED, fill=0.08 if block.is_leaf(scene.pdoc) else 0)
    if scene.hovered_element is not None:
        canvas.frame(scene.geometry.of_element(scene.hovered_element), POINTED, fill=0.12)
    if (selection := scene.selection) and selection.element is not None:
        name = short_name(scene.result.page, selection.element)
        canvas.frame(scene.geometry.of_element(selection.element), POINTED, name, width=2, fill=0.06)
    elif selection:
        box = scene.geometry.of(selection.block)
        if selection.node is None:
            # White under the colour shows on a page of any colour.
            canvas.frame(box, PAPER, width=4, margin=3)
            canvas.frame(box, POINTED, scene.name_of(selection.block), width=2, margin=3)
        else:
            paragraph = scene.geometry.paragraph_around(selection.node)
            canvas.frame(box, POINTED, scene.name_of(selection.block), margin=3, dashed=True)
            canvas.frame(paragraph, POINTED, width=2, fill=0.1)


LAYER = Layer("pointer", "", "The block under the pointer, and the selection.", paint, lambda scene: not scene.matches)
