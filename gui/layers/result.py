"""The fields, clear and framed, with the rest of the page dimmed."""

from PySide6.QtGui import QColor

from blocklens.core.base.nodes import Nodes
from blocklens.core.fields import FIELDS, users
from blocklens.gui.layers.colours import STRUCTURE, colour_of
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.layers.spotlight import dim_around, frame_fields
from blocklens.gui.models.scene import Scene


def _fields(scene: Scene) -> dict[str, Nodes]:
    return {role: scene.result.findings[role].nodes for role in scene.result.fields}


USERS_KEY = Key("■", QColor(users.COLOUR), "your fields")
LAYER = Layer(
    "result",
    "Result",
    "Frames the title, the body and the other fields, and dims what was left out.",
    lambda canvas, scene: frame_fields(canvas, scene.geometry, _fields(scene)),
    lambda scene: scene.finished,
    (*(Key("■", colour_of(role), role) for role in FIELDS), Key("▒", STRUCTURE, "left out")),
    paint_ground=lambda canvas, scene: dim_around(canvas, scene.geometry, _fields(scene)),
)
