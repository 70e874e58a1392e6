"""The page's labels, with the text that the extracted body missed, and its extra text."""

import numpy as np
from PySide6.QtGui import QColor

from blocklens.core.base.nodes import Nodes
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import BODY, EXTRA, MISSED
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.layers.spotlight import dim_around, frame_fields
from blocklens.gui.models.scene import Scene


def against_labels(scene: Scene) -> list[tuple[str, Nodes, QColor]]:
    """Returns the texts that the result has missed, and its extra ones. A body with no label has neither."""
    body = scene.labelling.placed.fields.get("body") if scene.labelling else None
    if body is None or scene.is_blind:
        return []
    found = scene.result.findings["body"].nodes
    found = found[scene.result.page.flow.lengths[found] > 0]
    return [("missed", np.setdiff1d(body.nodes, found), MISSED), ("extra", np.setdiff1d(found, body.nodes), EXTRA)]


def _fields(scene: Scene) -> dict[str, Nodes]:
    assert scene.labelling is not None
    return {name: placed.nodes for name, placed in scene.labelling.placed.fields.items()}


def paint_ground(canvas: Canvas, scene: Scene) -> None:
    """While the user labels, the labels take the place of the result."""
    if scene.is_labelling:
        dim_around(canvas, scene.geometry, _fields(scene))


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    geometry, flow = scene.geometry, scene.result.page.flow
    if scene.is_labelling:
        frame_fields(canvas, geometry, _fields(scene))
    if body := scene.labelling.placed.fields.get("body"):
        for mark in body.marks:
            if mark.stop - mark.start < flow.lengths[mark.node]:
                canvas.frame(geometry.around([mark.node]), BODY, "in part", dashed=True)
    for name, nodes, colour in against_labels(scene):
        for number, box in enumerate(geometry.by_run(nodes, canvas.visible)):
            if scene.is_labelling:
                canvas.frame(box, colour, "" if number else name, dashed=True, margin=0)
            else:
                fill = 0.22 if colour is EXTRA else 0
                canvas.frame(box, colour, "" if number else name, width=2, fill=fill, hatched=colour is MISSED)


def applies(scene: Scene) -> bool:
    labelling = scene.labelling
    return bool(scene.finished and labelling and labelling.placed.fields and labelling.mode != "blocks")


LAYER = Layer(
    "labels",
    "Labels",
    "The page's labels, with the text that the extracted body missed, and its extra text.",
    paint,
    applies,
    (Key("▨", MISSED, "missed"), Key("■", EXTRA, "extra")),
    for_labelling=True,
    paint_ground=paint_ground,
)
