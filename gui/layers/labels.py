"""The page's labels, and where the result's body is right, has too much, or misses some."""

import numpy as np

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import BLUE, FIELDS, GREEN, VERMILION
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    assert scene.labelling is not None
    fields, flow = scene.labelling.placed.fields, scene.result.page.flow
    if body := fields.get("body"):
        found = scene.result.findings["body"].nodes
        found = found[flow.lengths[found] > 0]
        parts = {mark.node for mark in body.marks if mark.stop - mark.start < flow.lengths[mark.node]}
        for name, nodes, colour in (
            ("", np.intersect1d(body.nodes, found), GREEN),
            ("missed", np.setdiff1d(body.nodes, found), BLUE),
            ("extra", np.setdiff1d(found, body.nodes), VERMILION),
        ):
            for number, (first, box) in enumerate(scene.geometry.by_paragraph(nodes, canvas.visible)):
                label = "in part" if first in parts else "" if number else name
                is_extra, width = name == "extra", 2 if name else 1
                canvas.frame(box, colour, label, width=width, fill=0.2 * (not is_extra), hatched=is_extra)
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
