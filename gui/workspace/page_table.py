"""The rows of the Pages panel."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from blocklens.core.workspace.entry import Entry
from blocklens.gui.workspace.scoreboard import Scoreboard
from blocklens.gui.workspace.session import WorkspaceSession

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_COLUMNS = {
    "Page": "A page has the name of its file. A star marks a note.",
    "Status": "Only accepted labels count as truth.",
    "Score": "This is the page's F1.",
    "Δ": "The score differs by this from the baseline's.",
    "Sure": "This is the confidence of auto.",
}
CHANGE_COLUMN, CONFIDENCE_COLUMN = 3, 4


def _confidence(board: Scoreboard, entry: Entry) -> float | None:
    return board.scores[entry.id].confidence if entry.id in board.scores else None


def _or_last(value: float | None) -> float:
    return math.inf if value is None else value


def _by_confidence(board: Scoreboard, entry: Entry) -> float:
    return _or_last(_confidence(board, entry))


@dataclass(frozen=True)
class View:
    title: str
    sort_key: Callable[[Scoreboard, Entry], float]
    lists: Callable[[Scoreboard, Entry], bool] = lambda board, one: True


VIEWS = (
    View("All, by name", lambda board, one: 0),
    View("Worst first", lambda board, one: _or_last(board.value(one.id))),
    View("Least confident first", _by_confidence),
    View("Still to label", _by_confidence, lambda board, one: one.needs_labels),
    View(
        "Worse than the baseline", lambda board, one: board.change(one.id), lambda board, one: board.change(one.id) < 0
    ),
    View(
        "Better than the baseline",
        lambda board, one: -board.change(one.id),
        lambda board, one: board.change(one.id) > 0,
    ),
)


class PageTable(QAbstractTableModel):
    def __init__(self, session: WorkspaceSession, board: Scoreboard) -> None:
        super().__init__(session)
        self._session, self._board = session, board
        self.rows: list[Entry] = []

    def arrange(self, view: View) -> None:
        rows = [entry for entry in self._session.entries.values() if view.lists(self._board, entry)]
        rows.sort(key=lambda entry: view.sort_key(self._board, entry))
        if len(rows) != len(self.rows):
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif rows:
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(_COLUMNS) - 1))
        self._session.order = [entry.id for entry in rows]

    def rowCount(self, parent: _Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> str | None:
        texts: dict[int, list[str]] = {_Role.DisplayRole: list(_COLUMNS), _Role.ToolTipRole: list(_COLUMNS.values())}
        return texts[role][section] if role in texts and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        entry, board = self.rows[index.row()], self._board
        error = board.scores[entry.id].error if entry.id in board.scores else ""
        if role == _Role.DisplayRole:
            value, change, sure = board.value(entry.id), board.change(entry.id), _confidence(board, entry)
            return (
                f"* {entry.id}" if entry.labels.note else entry.id,
                "fails" if error else entry.status.value,
                "" if value is None else f"{value:.3f}",
                f"{'▲' if change > 0 else '▼'} {abs(change):.3f}" if change else "",
                "" if sure is None else f"{sure:.0%}",
            )[index.column()]
        if role == _Role.ToolTipRole:
            lines = filter(None, (entry.id, entry.labels.note, entry.problem, error))
            return f"<span>{'<br>'.join(map(escape, lines))}</span>"
        return None
