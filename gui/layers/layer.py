"""What every layer is."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QColor

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.models.scene import Scene


@dataclass(frozen=True)
class Key:
    """A key is one entry of the legend."""

    sign: str
    colour: QColor
    meaning: str


@dataclass(frozen=True)
class Layer:
    name: str
    title: str
    """The title is empty for a layer that has no switch."""
    help: str
    paint: Callable[[Canvas, Scene], None]
    applies: Callable[[Scene], bool]
    legend: tuple[Key, ...] = ()
    on_by_default: bool = True
    for_labelling: bool = False
    """While the user labels, only such layers are drawn."""
    paint_ground: Callable[[Canvas, Scene], None] | None = None
    """This is painted under all the layers."""
    needs_layout: bool = False
    stands_alone: bool = False
    """While this layer is drawn, the others that have a switch are not."""

    def why_off(self, scene: Scene) -> str:
        """This is empty unless the lack of a browser keeps the layer off."""
        is_off = self.needs_layout and not scene.is_rendered
        return f"The layer {self.name} is off. It draws blocks, and finding blocks needs a browser." if is_off else ""

    def draws(self, scene: Scene) -> bool:
        return not self.why_off(scene) and self.applies(scene)
