"""The chart of one setting, in the window. A left click sets the value."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from blocklens.gui.workspace.chart import Chart, Scale

# A click this near to a plotted value, in pixels, means that value.
_NEAR = 8


class Plot(QWidget):
    chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Plot")
        self.setToolTip("Click to set the value")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(8 * self.fontMetrics().height())
        self.chart: Chart | None = None
        self.axis: Scale | None = None
        """This is the setting's axis as it was last painted."""

    def show_chart(self, chart: Chart | None) -> None:
        self.chart = chart
        self.setVisible(chart is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart:
            with QPainter(self) as painter:
                self.axis = self.chart.paint(painter, self.size(), self.palette().text().color())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint())
        if is_click and self.chart and (axis := self.axis):
            x = event.position().x()
            distances = {value: abs(axis.pixel(value) - x) for value in self.chart.values}
            near = [value for value in distances if distances[value] < _NEAR]
            self.chosen.emit(float(min(near, key=distances.__getitem__, default=axis.value(x))))
