"""Leaving some parts of the page clear and framed, and dimming the rest."""

from collections.abc import Mapping

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.fields import noun_of
from blocklens.core.pipeline.analysis import Analysis
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import colour_of
from blocklens.gui.layers.placing import overlaps
from blocklens.gui.models.geometry import Geometry

_MARGIN = 2


def in_any_field(result: Analysis) -> Nodes:
    return np.concatenate([finding.nodes for finding in result.findings.values()])


def dim_around(canvas: Canvas, geometry: Geometry, fields: Mapping[str, Nodes]) -> None:
    clear = [box for nodes in fields.values() for box in geometry.by_run(nodes, canvas.visible)]
    # A run's box may take in what floats beside its text, or lies over it.
    contents = geometry.contents(canvas.visible)
    is_in_field = geometry.layout.snapshot.mask(np.concatenate([no_nodes(), *fields.values()]))
    boxes = geometry.boxes[contents[~is_in_field[contents]]]
    enclosed = boxes[overlaps(boxes + np.array([2, 2, -2, -2]), np.reshape(clear, (-1, 4))).any(axis=1)]
    canvas.dim_all_but(clear, _MARGIN, enclosed.tolist())


def frame_fields(canvas: Canvas, geometry: Geometry, fields: Mapping[str, Nodes]) -> None:
    """Of a field's runs in sight, only the tallest is named."""
    for name, nodes in fields.items():
        boxes = geometry.by_run(nodes, canvas.visible)
        tallest = max(boxes, key=lambda box: box[3] - box[1], default=None)
        for box in boxes:
            canvas.frame(box, colour_of(name), noun_of(name) if box is tallest else "", width=2, margin=_MARGIN)
