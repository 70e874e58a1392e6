"""Under the page: a switch for each layer that applies, and the legend. While labelling, some keys."""

from functools import partial
from html import escape

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QLabel, QSlider

from blocklens.gui.layers import SWITCHES, legend_html, visible_layers
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Scene
from blocklens.gui.panels.level_chooser import LevelChooser
from blocklens.gui.widgets.parts import button, column, named, row, shrinking

_KEYS = {
    "content": "Click or drag to add or remove text · <b>, .</b> previous, next paragraph · <b>C</b> clear the body"
    " · <b>E</b> the engine’s answer",
    "blocks": "Click a block, Shift+click more, or drag · <b>E</b> the engine’s blocks",
    "settle": "<b>1</b>, <b>2</b> … take that side · <b>, .</b> the difference before or after · <b>Enter</b> settle",
}
_BLIND_KEYS = {
    "content": "Click or drag to mark · <b>W N</b> wider, narrower · <b>E</b> start again · <b>Enter</b> accept",
    "blocks": "Click or drag, widen with <b>W</b>, and make a block with <b>M</b>",
}


class LayerBar(QFrame):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.setAccessibleName("Layers")
        self._inspection = inspection
        self.switches = {}
        for layer in reversed(SWITCHES):
            switch = button(layer.title, f"{layer.title} layer", partial(self._switch, layer.name), flat=True)
            switch.setCheckable(True)
            switch.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            switch.customContextMenuRequested.connect(lambda _, name=layer.name: self._offer_opacity(name))
            self.switches[layer.name] = switch
        self.legend = named(QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True), "Legend")
        self.level = LevelChooser(inspection)
        first = [self.switches["result"], self.switches["blocks"], self.level, self.switches["grid"]]
        self.keys = QLabel(textFormat=Qt.TextFormat.RichText)
        line = row(*dict.fromkeys([*first, *self.switches.values()]), self.keys, None)
        # A bar that grew and shrank with its switches would resize the page under a drag.
        line.addStrut(self.fontMetrics().lineSpacing() + 10)
        column(shrinking(self), line, self.legend, margin=4).setSpacing(1)
        self.legend.setIndent(4)
        self.keys.setIndent(4)
        for signal in (
            inspection.step_changed,
            inspection.account_changed,
            inspection.layers_changed,
            inspection.comparison_changed,
            inspection.labelling_changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _switch(self, name: str) -> None:
        self._inspection.show_layer(name, self.switches[name].isChecked())

    def _offer_opacity(self, name: str) -> None:
        popup, switch = QFrame(self, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel), self.switches[name]
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        slider = named(QSlider(Qt.Orientation.Horizontal), "Opacity")
        slider.setRange(10, 100)
        slider.setValue(round(100 * self._inspection.opacities.get(name, 1)))
        slider.valueChanged.connect(lambda percent: self._inspection.set_opacity(name, percent / 100))
        column(popup, row(QLabel("Opacity"), slider))
        popup.move(switch.mapToGlobal(QPoint(0, -popup.sizeHint().height())))
        popup.show()
        slider.setFocus()

    def _refresh(self) -> None:
        scene, layers = self._inspection.scene, self._inspection.layers
        if scene and scene.account is None and not scene.is_labelling and self.legend.text():
            # The account follows in a moment, and its layers' switches would flicker.
            return
        alone = [one for one in visible_layers(scene, layers) if one.stands_alone] if scene else []
        for layer in SWITCHES:
            switch, why_off = self.switches[layer.name], layer.why_off(scene) if scene else ""
            switch.setChecked(layer.name in layers and not why_off)
            switch.setEnabled(not why_off)
            switch.setToolTip(why_off or f"<span>{escape(layer.help)} Right-click for its opacity.</span>")
            is_offered = scene is not None and not scene.is_labelling and layer in (alone or SWITCHES)
            switch.setVisible(scene is not None and is_offered and (bool(why_off) or layer.draws(scene)))
        blocks = self.switches["blocks"]
        self.level.setVisible(blocks.isChecked() and not blocks.isHidden())
        self.keys.setText(_keys(scene) if scene else "")
        self.legend.setText(legend_html(scene, layers) if scene else "")


def _keys(scene: Scene) -> str:
    if scene.labelling is None:
        return ""
    if asked := scene.labelling.asked:
        return f"Click the <b>{escape(asked)}</b> · <b>Space</b> there is none · <b>Enter</b> accept"
    return (_BLIND_KEYS if scene.is_blind else _KEYS).get(scene.labelling.mode, "")
