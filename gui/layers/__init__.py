"""The overlay's layers, from the bottom up. A new one is a module with a `Layer`, and an entry here."""

from collections.abc import Collection, Mapping

from blocklens.gui.layers import (
    additions,
    blocks,
    changes,
    cleanup,
    differences,
    disputes,
    grid,
    groups,
    heat,
    hidden,
    labelled_blocks,
    labels,
    matches,
    pick,
    pointer,
    posts,
    result,
    running_text,
    separators,
    steps,
)
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import swatch
from blocklens.gui.layers.layer import Layer
from blocklens.gui.models.scene import Scene

_ALL = (
    heat,
    grid,
    separators,
    blocks,
    result,
    running_text,
    groups,
    disputes,
    changes,
    labels,
    labelled_blocks,
    differences,
    additions,
    cleanup,
    hidden,
    steps,
    matches,
    pointer,
    pick,
    posts,
)
LAYERS: dict[str, Layer] = {module.LAYER.name: module.LAYER for module in _ALL}
SWITCHES = [layer for layer in LAYERS.values() if layer.title]
"""A user switches these layers. The others show whenever they apply."""
DEFAULT_LAYERS = frozenset(layer.name for layer in SWITCHES if layer.on_by_default)


def visible_layers(scene: Scene, switched_on: Collection[str]) -> list[Layer]:
    if scene.is_labelling or scene.is_blind:
        return [one for one in LAYERS.values() if one.for_labelling and one.draws(scene)]
    layers = [one for one in LAYERS.values() if (one.name in switched_on or not one.title) and one.draws(scene)]
    if any(one.stands_alone for one in layers):
        return [one for one in layers if one.stands_alone or not one.title]
    return layers


def paint_scene(
    canvas: Canvas, scene: Scene, switched_on: Collection[str], opacities: Mapping[str, float] | None = None
) -> None:
    layers, opacities = visible_layers(scene, switched_on), opacities or {}
    for layer in layers:
        if layer.paint_ground:
            canvas.painter.setOpacity(opacities.get(layer.name, 1))
            layer.paint_ground(canvas, scene)
    for layer in layers:
        canvas.painter.setOpacity(opacities.get(layer.name, 1))
        layer.paint(canvas, scene)
        canvas.end_layer()
    canvas.painter.setOpacity(1)
    canvas.paint_labels(scene.geometry.boxes[scene.geometry.contents(canvas.visible)])


def legend_html(scene: Scene, switched_on: Collection[str]) -> str:
    layers = visible_layers(scene, switched_on)
    # The labels' keys are for where the engine differs from them.
    keys = [
        key
        for layer in layers
        if not (scene.is_blind and layer in (labels.LAYER, labelled_blocks.LAYER))
        for key in layer.legend
    ]
    if result.LAYER in layers and scene.result.settings.field_types:
        keys.insert(keys.index(result.LAYER.legend[-1]), result.USERS_KEY)
    entries = (f"{swatch(key.colour, key.sign)} {key.meaning}" for key in keys)
    return " &nbsp; ".join(f"<nobr>{entry}</nobr>" for entry in dict.fromkeys(entries))
