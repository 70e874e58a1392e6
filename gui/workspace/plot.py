"""Figures against one setting. A click sets the value."""

from collections.abc import Mapping
from typing import Any

import pyqtgraph
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from blocklens.core.base.setting import Setting, Value
from blocklens.core.evaluation.scoring import Figures
from blocklens.gui.layers.colours import POINTED
from blocklens.gui.widgets.parts import column

# The dashes tell the lines apart, since each hue has a meaning on the page.
LINES = {"F1": POINTED.lighter(115), "precision": QColor("#858b96"), "recall": QColor("#858b96")}
_DASHES = {"F1": Qt.PenStyle.SolidLine, "precision": Qt.PenStyle.DashLine, "recall": Qt.PenStyle.DotLine}
# A click this near to a plotted value, in pixels, means that value.
_NEAR = 8


class Plot(QWidget):
    chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Plot")
        self.canvas: Any = pyqtgraph.PlotWidget(background=None, enableMenu=False)
        self.canvas.setMouseEnabled(False, False)
        self.canvas.hideButtons()
        self.canvas.showGrid(y=True, alpha=0.15)
        self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)
        self.canvas.setMinimumHeight(90)
        self.lines = {}
        for name, colour in reversed(LINES.items()):
            dots = {"symbol": "o", "symbolSize": 5, "symbolBrush": colour, "symbolPen": None} if name == "F1" else {}
            self.lines[name] = self.canvas.plot(
                pen=pyqtgraph.mkPen(colour, width=2, style=_DASHES[name]), antialias=True, **dots
            )
        self.marker = pyqtgraph.InfiniteLine()
        self.canvas.addItem(self.marker)
        self._scale, self._places = 1, list[float]()
        self.canvas.scene().sigMouseClicked.connect(self._clicked)
        column(self, self.canvas, margin=0)
        self._take_ink()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._take_ink()

    def show_curve(self, setting: Setting[Any], curve: Mapping[Value, Figures], goal: str, present: Value) -> None:
        self._scale = 100 if setting.unit == "share" else 1
        values = sorted(value for value in curve if goal in curve[value])
        self._places = [float(value) * self._scale for value in values]
        for name, line in self.lines.items():
            is_drawn = name == "F1" or goal == "body"
            heights = [curve[value][goal if name == "F1" else name] for value in values if is_drawn]
            line.setData(self._places if is_drawn else [], heights)
        self.marker.setValue(float(present) * self._scale)
        self.canvas.setXRange(float(setting.low) * self._scale, float(setting.high) * self._scale)
        self.canvas.getAxis("bottom").setTicks([[(0, "off"), (1, "on")]] if isinstance(setting.default, bool) else None)

    def _take_ink(self) -> None:
        ink = self.palette().text().color()
        self.marker.setPen(pyqtgraph.mkPen(ink))
        for side in ("left", "bottom"):
            self.canvas.getAxis(side).setPen(ink)
            self.canvas.getAxis(side).setTextPen(ink)

    def _clicked(self, event: Any) -> None:
        box = self.canvas.getViewBox()
        place = box.mapSceneToView(event.scenePos()).x()
        nearest = min(self._places, key=lambda one: abs(one - place), default=place)
        self.chosen.emit((nearest if abs(nearest - place) < _NEAR * box.viewPixelSize()[0] else place) / self._scale)
