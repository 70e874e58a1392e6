"""Under the page: a switch for each layer that applies, and the legend."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLabel, QSizePolicy, QWidget

from blocklens.gui.layers import LAYERS, SWITCHES, legend_html
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.parts import column, named, row


class LayerBar(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self.setAccessibleName("Layers")
        self._inspection = inspection
        self.switches = {one.name: QCheckBox(one.title) for one in SWITCHES}
        for name, switch in self.switches.items():
            switch.setToolTip(LAYERS[name].help)
            switch.clicked.connect(partial(self._switch, name))
        self.legend = named(QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True), "Legend")
        self.legend.setAlignment(Qt.AlignmentFlag.AlignTop)
        # A bar that grew and shrank with its legend would resize the page under a drag.
        self.legend.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        line = row(*self.switches.values(), None)
        line.addStrut(self.fontMetrics().lineSpacing() + 8)
        column(self, line, self.legend).setSpacing(1)
        for signal in (
            inspection.step_changed,
            inspection.account_changed,
            inspection.layers_changed,
            inspection.comparison_changed,
            inspection.labelling_changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _switch(self, name: str, _checked: bool = False) -> None:
        self._inspection.show_layer(name, self.switches[name].isChecked())

    def _refresh(self) -> None:
        scene, layers = self._inspection.scene, self._inspection.layers
        for layer in SWITCHES:
            self.switches[layer.name].setChecked(layer.name in layers)
            self.switches[layer.name].setVisible(scene is not None and not scene.is_labelling and layer.applies(scene))
        self.legend.setText(legend_html(scene, layers) if scene else "")
