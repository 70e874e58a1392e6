"""The steps of the method, or of VIPS on one block, as a list to step through or play."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QGuiApplication, QHideEvent, QTextCharFormat
from PySide6.QtWidgets import QLabel, QListView, QTextEdit, QWidget

from blocklens.core.base.trace import Step, Verdict
from blocklens.core.base.wording import capitalised, counted
from blocklens.core.explain.account import Kind, Moment
from blocklens.core.vips.block import Block
from blocklens.core.vips.steps import steps_of_round
from blocklens.gui.layers.colours import WORKING, colour_of
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Scene
from blocklens.gui.widgets.icons import set_icon
from blocklens.gui.widgets.parts import button, column, named, row

_Index = QModelIndex | QPersistentModelIndex
_SIGNS = {Verdict.NOTED: "·", Verdict.OPENED: "▸", Verdict.TAKEN: "✓", Verdict.REFUSED: "✗"}
_PACE_MS = 1500
_LINES = 6
_HINT = "Press F8 to follow the method step by step, or choose a step. The page shows what each step did."


@dataclass(frozen=True)
class _Row:
    text: str
    colour: QColor
    is_heading: bool = False


def _row_of_step(step: Step, colour: QColor) -> _Row:
    number = f"{step.source.number}  " if step.source and step.source.number else ""
    return _Row(f" {_SIGNS[step.verdict]} {number}{step.summary}", colour)


def _row_of_moment(moment: Moment) -> _Row:
    chapter = moment.chapter
    colour = colour_of(chapter.stage.role) if chapter.stage.role else WORKING
    if moment.is_opening:
        return _Row(chapter.title, colour, is_heading=True)
    return _Row(f" = {chapter.outcome}", colour) if moment.is_outcome else _row_of_step(moment.step, colour)


def _origin(scene: Scene, step: Step) -> str:
    """Says whose step this is, with its number and its purpose."""
    source, moment = step.source, scene.moment
    if source is None:
        return ""
    number = f"Step {source.number}" if source.number else "A step"
    if moment is None:
        return f"{number} of VIPS: {source.purpose}"
    is_own = source.method == scene.result.method
    whose = " of the patent" if is_own else f", borrowed from the {source.method} patent"
    added = ", with our addition" if moment.chapter.kind == Kind.ADDITION else ""
    return f"{number}{whose}{added}: {source.purpose}"


class _Steps(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._steps: list[Moment] | list[Step] = []
        self._bold = QFont(parent.font())
        self._bold.setBold(True)

    def show(self, steps: list[Moment] | list[Step]) -> None:
        if steps is not self._steps:
            self.beginResetModel()
            self._steps = steps
            self.endResetModel()

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self._steps)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        one = self._steps[index.row()]
        shown = _row_of_moment(one) if isinstance(one, Moment) else _row_of_step(one, WORKING)
        if role == Qt.ItemDataRole.DisplayRole:
            return shown.text
        if role == Qt.ItemDataRole.DecorationRole:
            return shown.colour
        return self._bold if role == Qt.ItemDataRole.FontRole and shown.is_heading else None


class StepsPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self._model = _Steps(self)
        self._step_before_vips: int | None = None
        self._timer = QTimer(self, interval=_PACE_MS)
        self._timer.timeout.connect(lambda: self.advance(1))
        self.list = named(QListView(uniformItemSizes=True), "Steps")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(5, 14))
        self.list.setModel(self._model)
        self.list.selectionModel().currentChanged.connect(
            lambda index: self._go_to(index.row()) if index.isValid() and self.list.hasFocus() else None
        )
        self.list.clicked.connect(lambda index: self._go_to(index.row()))
        self.explanation = named(QTextEdit(readOnly=True), "What the step did")
        self.explanation.setObjectName("plain")
        self.explanation.document().setDocumentMargin(1)
        self.explanation.setFixedHeight(_LINES * self.fontMetrics().lineSpacing() + 6)
        self._count = named(QLabel(), "Step number")
        self.back = button("", "The step before (F7)", lambda: self.advance(-1), flat=True, icon="back")
        self.play = button("", "Play or pause the steps (F9)", self.toggle_play, flat=True, icon="play")
        self.forward = button("", "The next step (F8)", lambda: self.advance(1), flat=True, icon="forward")
        self.end = button("", "Leave these steps", lambda: self._go_to(None), flat=True, icon="end")
        self.vips = button("", "See how VIPS divides this block (Shift+F8)", self.enter_vips)
        buttons = row(self.back, self.play, self.forward, self.end, self._count, None, self.vips)
        column(self, buttons, self.list, self.explanation).setContentsMargins(8, 4, 8, 0)
        inspection.account_changed.connect(self._show_step)
        inspection.step_changed.connect(self._show_step)
        inspection.selection_changed.connect(self._offer_vips)
        self._show_step()

    def advance(self, steps: int) -> None:
        """Past the last step comes the result, and after that the first step again."""
        scene, count = self._inspection.scene, self._model.rowCount()
        if scene and count:
            at = count if scene.step is None else scene.step
            at = (at + 1) % (count + 1) if steps > 0 else max(at - 1, 0)
            self._go_to(at if at < count else None)

    def toggle_play(self) -> None:
        if self._timer.isActive():
            self._pause()
        elif self._inspection.scene:
            self._timer.start()
            set_icon(self.play, "pause")
            self.advance(1)

    def enter_vips(self) -> None:
        scene = self._inspection.scene
        if scene and (block := self._block_for_vips()):
            self._step_before_vips = self._step_before_vips if scene.vips else scene.step
            self._inspection.select(None)
            self._inspection.go_to_step(0, steps_of_round(block, scene.pdoc))

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _go_to(self, step: int | None) -> None:
        """Leaving VIPS leads back to where the user came from."""
        if scene := self._inspection.scene:
            if scene.vips and step is None:
                self._inspection.go_to_step(self._step_before_vips)
            else:
                self._inspection.go_to_step(step, scene.vips)

    def _pause(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            set_icon(self.play, "play")

    def _block_for_vips(self) -> Block | None:
        """This is the selected block, or else the step's, or else the page."""
        scene = self._inspection.scene
        if scene is None or not scene.is_rendered:
            return None
        if scene.selection:
            return scene.selection.block
        subject = scene.present_step.subject if scene.present_step else None
        return subject if isinstance(subject, Block) else scene.tree.root

    def _offer_vips(self) -> None:
        block = self._block_for_vips()
        self.vips.setVisible(block is not None)
        if block:
            name = block.name if block.parent else "the page"
            self.vips.setText(f"VIPS on {self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, 100)}")

    def _show_step(self) -> None:
        scene = self._inspection.scene
        if scene and scene.account is None:
            # The account follows in a moment, and the list would flicker.
            return
        self._model.show((scene.vips or scene.account.moments) if scene and scene.account else [])
        self._offer_vips()
        step, count = scene.present_step if scene else None, self._model.rowCount()
        self.end.setEnabled(step is not None)
        if scene is None or scene.step is None or step is None:
            self._pause()
            self.list.setCurrentIndex(QModelIndex())
            self._count.setText(counted(count, "step"))
            self._explain("", "", _HINT)
            return
        self.list.setCurrentIndex(self._model.index(scene.step))
        # Scrolling during a click would bring another row under the pointer, and mark that one.
        if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self.list.scrollTo(self._model.index(min(scene.step + 1, count - 1)))
        self._count.setText(f"{scene.step + 1}/{count}")
        headline = step.summary if step.headline or step.subject else ""
        self._explain(_origin(scene, step), headline, capitalised(step.sentence))

    def _explain(self, origin: str, headline: str, sentence: str) -> None:
        """All goes in as plain text, since it may quote the page."""
        dim, bold = QTextCharFormat(), QTextCharFormat()
        dim.setForeground(self.palette().placeholderText())
        bold.setFontWeight(QFont.Weight.Bold)
        self.explanation.clear()
        cursor = self.explanation.textCursor()
        cursor.insertText(origin and f"{origin}\n", dim)
        cursor.insertText(headline and f"{headline}. ", bold)
        cursor.insertText(sentence.replace("\n", " "), QTextCharFormat())
        self.explanation.moveCursor(cursor.MoveOperation.Start)
