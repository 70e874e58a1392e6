"""The account of the result as a list, to step through or play."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QFont, QHideEvent
from PySide6.QtWidgets import QLabel, QListView, QWidget

from blocklens.core.base.trace import Verdict
from blocklens.core.base.wording import capitalised
from blocklens.core.explain.account import Moment
from blocklens.gui.layers.colours import WORKING, colour_of
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.icons import set_icon
from blocklens.gui.widgets.parts import button, column, named, plain_label, row

_Index = QModelIndex | QPersistentModelIndex
_SIGNS = {Verdict.NOTED: "·", Verdict.OPENED: "▸", Verdict.TAKEN: "✓", Verdict.REFUSED: "✗"}
_PACE_MS = 700
_HINT = "Choose a step, or play them, to see the search as it went."


class _Steps(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.moments: list[Moment] = []
        self._bold = QFont(parent.font())
        self._bold.setBold(True)

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.moments)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        moment = self.moments[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return _line(moment)
        if role == Qt.ItemDataRole.DecorationRole:
            part = moment.chapter.stage.role
            return colour_of(part) if part else WORKING
        return self._bold if role == Qt.ItemDataRole.FontRole and moment.is_opening else None


def _line(moment: Moment) -> str:
    step = moment.step
    if moment.is_opening:
        return moment.chapter.title
    if moment.is_outcome:
        return f"  = {moment.chapter.outcome}"
    return f"  {_SIGNS[step.verdict]} {step.phase}: {step.subject.name if step.subject else step.sentence}"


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
        self.sentence.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self._count = named(QLabel(), "Step number")
        self.back = button("", "The step before (F7)", lambda: self.advance(-1), flat=True, icon="back")
        self.play = button("", "Play or pause the steps (F9)", self.toggle_play, flat=True, icon="play")
        self.forward = button("", "The next step (F8)", lambda: self.advance(1), flat=True, icon="forward")
        self.end = button("", "Show the result", lambda: inspection.go_to_step(None), flat=True, icon="end")
        column(self, row(self.back, self.play, self.forward, self.end, None, self._count), self.list, self.sentence)
        inspection.account_changed.connect(self._show_account)
        inspection.step_changed.connect(self._show_step)

    def advance(self, steps: int) -> None:
        """Past the last step comes the result, and after that the first step again."""
        scene = self._inspection.scene
        if scene and scene.account:
            count = len(scene.account.moments)
            at = count if scene.step is None else scene.step
            at = (at + 1) % (count + 1) if steps > 0 else max(at - 1, 0)
            self._inspection.go_to_step(at if at < count else None)

    def toggle_play(self) -> None:
        if self._timer.isActive():
            self._pause()
        elif self._inspection.scene:
            self._timer.start()
            set_icon(self.play, "pause")
            self.advance(1)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _pause(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            set_icon(self.play, "play")

    def _show_account(self) -> None:
        scene = self._inspection.scene
        self._model.beginResetModel()
        self._model.moments = scene.account.moments if scene and scene.account else []
        self._model.endResetModel()
        self._show_step()

    def _show_step(self) -> None:
        scene, moments = self._inspection.scene, self._model.moments
        at = scene.step if scene else None
        self.end.setEnabled(at is not None)
        self.list.setCurrentIndex(QModelIndex() if at is None else self._model.index(at))
        if at is None:
            self._pause()
            self.sentence.setText(_HINT)
            self._count.setText(f"{len(moments)} steps")
            return
        step = moments[at].step
        if step.subject:
            self.sentence.setText(f"{step.subject.name} is {step.verdict.value}: {step.sentence}")
        else:
            self.sentence.setText(step.sentence if moments[at].chapter.setting else capitalised(step.sentence))
        self._count.setText(f"{at + 1}/{len(moments)}")
