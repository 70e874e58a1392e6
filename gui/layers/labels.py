"""The page's labels, and where the result's body is right, has too much, or misses some."""

import numpy as np
from PySide6.QtGui import QColor

from blocklens.core.base.nodes import Nodes
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import BLUE, FIELDS, GREEN, VERMILION
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def against_labels(scene: Scene) -> list[tuple[str, Nodes, QColor]]:
    """Returns the texts that are right, missed and extra. There are none where the body has no label."""
    body = scene.labelling.placed.fields.get("body") if scene.labelling else None
    if body is None:
        return []
    found = scene.result.findings["body"].nodes
    found = found[scene.result.page.flow.lengths[found] > 0]
    return [
        ("", np.intersect1d(body.nodes, found), GREEN),
        ("missed", np.setdiff1d(body.nodes, found), BLUE),
        ("extra", np.setdiff1d(found, body.nodes), VERMILION),
    ]


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    fields, flow = scene.labelling.placed.fields, scene.result.page.flow
    if body := fields.get("body"):
        parts = {mark.node for mark in body.marks if mark.stop - mark.start < flow.lengths[mark.node]}
        for name, nodes, colour in against_labels(scene):
            for number, (first, box) in enumerate(scene.geometry.by_paragraph(nodes, canvas.visible)):
                label = "in part" if first in parts else "" if number else name
                is_extra, width = name == "extra", 2 if name else 1
                canvas.frame(box, colour, label, width=width, fill=0 if is_extra else 0.2, hatched=is_extra)
    for name, placed in fields.items():
        if name != "body":
            for number, (_, box) in enumerate(scene.geometry.by_paragraph(placed.nodes, canvas.visible)):
                canvas.frame(box, FIELDS[name], "" if number else name, width=2, fill=0.2)


def applies(scene: Scene) -> bool:
    labelling = scene.labelling
    return bool(scene.finished and labelling and labelling.placed.fields and labelling.mode != "blocks")


LAYER = Layer(
    "labels",
    "Labels",
    "The page's labels, and where the result's body is right, has too much, or misses some.",
    paint,
    applies,
    (Key("■", GREEN, "labelled and extracted"), Key("■", BLUE, "missed"), Key("▨", VERMILION, "extra")),
    for_labelling=True,
)
