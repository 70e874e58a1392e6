"""The workspace's pages with their scores, and the whole set's figure against the baseline."""

from contextlib import suppress

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QComboBox, QHeaderView, QSizePolicy, QTreeView, QWidget

from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.wording import counted
from blocklens.core.evaluation.fine_tuning import seen_warning
from blocklens.core.evaluation.scoring import figures
from blocklens.core.workspace.entry import Entry
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.parts import button, column, named, plain_label, row
from blocklens.gui.workspace.page_table import CHANGE_COLUMN, CONFIDENCE_COLUMN, VIEWS, PageTable
from blocklens.gui.workspace.scoreboard import Scoreboard
from blocklens.gui.workspace.session import WorkspaceSession


class PagesPanel(QWidget):
    def __init__(self, inspection: Inspection, session: WorkspaceSession, board: Scoreboard) -> None:
        super().__init__()
        self._inspection, self._session, self._board = inspection, session, board
        self.view, self.goal = named(QComboBox(), "Which pages, in what order"), named(QComboBox(), "Figure")
        self.view.addItems([view.title for view in VIEWS])
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.goal.setToolTip("The figure that the table, the plot and auto-tune go by")
        self.goal.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.pin = button("Pin", "Make the present settings the baseline", board.pin)
        self.model = PageTable(session, board)
        self.table = named(QTreeView(rootIsDecorated=False, uniformRowHeights=True), "Pages")
        self.table.setModel(self.model)
        self.table.setAutoScroll(False)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(20)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for number, widest in enumerate(("accepted", "Score", "▲ 0.000", "100%"), 1):
            header.resizeSection(number, self.fontMetrics().horizontalAdvance(widest) + 9)
        self._has_figure = False
        self.summary, self.against, self.warning = plain_label(bold=True), plain_label(), plain_label(dim=True)
        top, bottom = row(self.view, self.goal), row(self.against, self.pin)
        top.setStretch(0, 1)
        bottom.setStretch(0, 1)
        column(self, top, self.table, self.summary, bottom, self.warning).setSpacing(2)

        self._soon = QTimer(self, singleShot=True, interval=100)
        self._soon.timeout.connect(self._refresh)
        self.view.currentTextChanged.connect(self._refresh)
        self.goal.textActivated.connect(board.choose_goal)
        self.table.clicked.connect(self._open)
        self.table.activated.connect(self._open)
        session.workspace_changed.connect(self._forget_figure)
        session.entries_changed.connect(self._refresh)
        session.page_changed.connect(lambda: self._show_current(scroll=True))
        for signal in (board.changed, session.scoring.changed):
            signal.connect(self._refresh_soon)

    def _refresh_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _open(self, index: QModelIndex) -> None:
        self._session.show(self.model.rows[index.row()].id)

    def _refresh(self) -> None:
        self.model.arrange(VIEWS[self.view.currentIndex()])
        self._show_current(scroll=False)
        # The names need the room.
        self.table.setColumnHidden(CHANGE_COLUMN, self._board.baseline == self._inspection.all_settings)
        self.table.setColumnHidden(
            CONFIDENCE_COLUMN, all(one.confidence is None for one in self._board.scores.values())
        )
        if self._board.goals != [self.goal.itemText(i) for i in range(self.goal.count())]:
            self.goal.clear()
            self.goal.addItems(self._board.goals)
        self.goal.setCurrentText(self._board.goal)
        self._summarise()

    def _show_current(self, *, scroll: bool) -> None:
        entry, order = self._session.entry, self._session.order
        index = self.model.index(order.index(entry.id), 0) if entry and entry.id in order else QModelIndex()
        self.table.setCurrentIndex(index)
        if scroll:
            self.table.scrollTo(index)

    def _forget_figure(self) -> None:
        self._has_figure = False

    def _summarise(self) -> None:
        labelled = [entry for entry in self._session.entries.values() if entry.truth]
        self.pin.setEnabled(self._board.baseline != self._inspection.all_settings)
        self.summary.setEnabled(self._board.is_current)
        if not self._session.entries:
            self._show_no_figure("There are no pages yet.", "Add some from the Workspace menu, or drop files here.")
        elif not labelled:
            self._show_no_figure("No page is accepted yet.", "")
        elif self._board.is_current:
            self._show_figure(labelled)
        else:
            done, total = self._session.scoring.progress
            progress = f"Scoring {done:,} of {total:,}…" if total else "Scoring…"
            if self._has_figure:
                # The last figure stays, greyed out, so that the line does not flicker during a drag.
                self.against.setText(progress)
            else:
                self._show_no_figure(f"{counted(len(labelled), 'page')} with accepted labels", progress)

    def _show_no_figure(self, summary: str, hint: str) -> None:
        self._has_figure = False
        self.summary.setText(summary)
        self.against.setText(hint)
        self.warning.hide()

    def _show_figure(self, labelled: list[Entry]) -> None:
        board, goal = self._board, self._board.goal
        now = figures(labelled, board.scores)
        if goal not in now:
            return
        self._has_figure = True
        parts = f" (P {now['precision']:.3f}, R {now['recall']:.3f})" if goal == "body" else ""
        count = sum(entry.truth.has(goal) for entry in labelled)
        self.summary.setText(f"{now[goal]:.3f}{parts} on {counted(count, 'page')}")
        changes = [board.change(entry.id) for entry in labelled]
        gain = now[goal] - figures(labelled, board.baseline_scores).get(goal, 0)
        moved = f"{gain:+.3f}: {sum(one > 0 for one in changes)} better, {sum(one < 0 for one in changes)} worse"
        self.against.setText(moved if self.pin.isEnabled() else "These settings are the baseline.")
        self.warning.clear()
        if goal != "segments":
            # A model that cannot be loaded has been reported by the scoring.
            with suppress(BlocklensError):
                self.warning.setText(seen_warning(labelled, board.scores, self._inspection.all_settings))
        self.warning.setVisible(bool(self.warning.text()))
