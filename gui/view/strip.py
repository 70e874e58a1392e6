"""The strip beside the scroll bar: where the results lie on the whole page, and where they differ from its labels."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.snapshot import Box
from blocklens.gui.layers import colours
from blocklens.gui.layers.labels import against_labels
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Scene

WIDTH = 10


class Strip(QWidget):
    pressed = Signal(float)
    """This gives the height on the page, in CSS pixels."""

    def __init__(self, inspection: Inspection, parent: QWidget) -> None:
        super().__init__(parent)
        self._inspection = inspection
        self._page_height = 1.0
        self._in_sight = (0.0, 1.0)
        self.setAccessibleName("Where the results lie")
        self.setToolTip("Where the body and the other fields are on the whole page. Click to go there.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (
            inspection.result_changed,
            inspection.selection_changed,
            inspection.labelling_changed,
            inspection.matches_changed,
        ):
            signal.connect(self.update)

    def place(self, page_height: float, top: float, bottom: float) -> None:
        self._page_height, self._in_sight = max(page_height, 1), (top, bottom)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scene = self._inspection.scene
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().window())
            if scene is None:
                return
            painter.fillRect(self._band((0, self._in_sight[0], 0, self._in_sight[1]), 0), QColor(128, 128, 128, 60))
            marks = _marks(scene)
            marks += [(nodes, colours.POINTED) for nodes in scene.matches[:200]]
            for nodes, colour in marks:
                for box in scene.geometry.by_run(nodes, (0, 0, 0, self._page_height)):
                    painter.fillRect(self._band(box, 2), colour)
            if picked := _picked(scene):
                painter.setPen(colours.POINTED)
                painter.drawRect(self._band(picked, 1).adjusted(0, 0, -1, 0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(event.position().y() / self.height() * self._page_height)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _band(self, box: Box, inset: int) -> QRectF:
        scale = self.height() / self._page_height
        return QRectF(inset, box[1] * scale, WIDTH - 2 * inset, max((box[3] - box[1]) * scale, 3))


def _marks(scene: Scene) -> list[tuple[Nodes, QColor]]:
    labelling = scene.labelling
    if labelling and labelling.mode == "settle":
        return [(one.nodes, colours.colour_of(one.field)) for one in labelling.contested]
    if labelling and scene.is_blind:
        return [(placed.nodes, colours.colour_of(name)) for name, placed in labelling.placed.fields.items()]
    marks = [(scene.result.findings[role].nodes, colours.colour_of(role)) for role in scene.result.fields]
    return marks + [(nodes, colour) for _, nodes, colour in against_labels(scene)]


def _picked(scene: Scene) -> Box | None:
    if scene.labelling and scene.is_labelling:
        return scene.geometry.around(scene.labelling.pick) if len(scene.labelling.pick) else None
    return scene.geometry.of(scene.selection.block) if scene.selection else None
