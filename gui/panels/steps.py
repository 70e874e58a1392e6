"""The trace as a list, to step through or play."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLabel, QListView, QWidget

from blocklens.core.base.trace import Step, Verdict
from blocklens.gui.layers.colours import ROLES
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.parts import button, column, named, plain_label, row

_Index = QModelIndex | QPersistentModelIndex
_SIGNS = {Verdict.NOTED: "·", Verdict.OPENED: "▸", Verdict.TAKEN: "✓", Verdict.REFUSED: "✗"}
_PACE_MS = 700
_HINT = "Choose a step, or play them, to see the search as it went."


class _Steps(QAbstractListModel):
    steps: list[Step] = []  # noqa: RUF012, replaced and never changed.

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.steps)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        step = self.steps[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            subject = step.subject.name if step.subject else step.sentence
            return f"{_SIGNS[step.verdict]} {step.role}, {step.stage}: {subject}"
        return ROLES[step.role] if role == Qt.ItemDataRole.DecorationRole else None


class StepsPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self._model = _Steps(self)
        self._timer = QTimer(self, interval=_PACE_MS)
        self._timer.timeout.connect(lambda: self.advance(1))
        self.list = named(QListView(uniformItemSizes=True), "Steps")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(5, 14))
        self.list.setModel(self._model)
        self.list.selectionModel().currentChanged.connect(
            lambda index: inspection.go_to_step(index.row()) if index.isValid() and self.list.hasFocus() else None
        )
        self.list.clicked.connect(lambda index: inspection.go_to_step(index.row()))
        self.sentence = plain_label(_HINT)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self._count = named(QLabel(), "Step number")
        self.back = button("Back", "The step before", lambda: self.advance(-1))
        self.play = button("Play", "Play or pause the steps", self.toggle_play)
        self.forward = button("Next", "The next step", lambda: self.advance(1))
        self.end = button("End", "Leave the steps and show the result", lambda: inspection.go_to_step(None))
        column(self, row(self.back, self.play, self.forward, self.end, None, self._count), self.list, self.sentence)
        inspection.result_changed.connect(self._show_trace)
        inspection.step_changed.connect(self._show_step)

    def advance(self, steps: int) -> None:
        """Past the last step comes the result, and after that the first step again."""
        if scene := self._inspection.scene:
            count = len(scene.result.trace)
            at = count if scene.step is None else scene.step
            at = (at + 1) % (count + 1) if steps > 0 else max(at - 1, 0)
            self._inspection.go_to_step(at if at < count else None)

    def toggle_play(self) -> None:
        if self._timer.isActive():
            self._pause()
        elif self._inspection.scene:
            self._timer.start()
            self.play.setText("Pause")
            self.advance(1)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _pause(self) -> None:
        self._timer.stop()
        self.play.setText("Play")

    def _show_trace(self) -> None:
        self._model.beginResetModel()
        self._model.steps = self._inspection.scene.result.trace if self._inspection.scene else []
        self._model.endResetModel()

    def _show_step(self) -> None:
        at, steps = self._inspection.scene.step if self._inspection.scene else None, self._model.steps
        self.end.setEnabled(at is not None)
        self.list.setCurrentIndex(QModelIndex() if at is None else self._model.index(at))
        if at is None:
            self._pause()
            self.sentence.setText(_HINT)
            self._count.setText(f"{len(steps)} steps")
            return
        step = steps[at]
        opening = f"{step.subject.name} is {step.verdict.value}: " if step.subject else ""
        self.sentence.setText(opening + step.sentence if opening else step.sentence[0].upper() + step.sentence[1:])
        self._count.setText(f"{at + 1}/{len(steps)}")
