"""The rows of the Pages panel."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QBrush

from blocklens.core.workspace.entry import Entry
from blocklens.gui.layers.colours import SKY, VERMILION, faded
from blocklens.gui.workspace.scoreboard import Scoreboard
from blocklens.gui.workspace.session import TO_LABEL, WorkspaceSession

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_COLUMNS = {
    "Page": "Its file's name. A star marks a note.",
    "Status": "Only accepted labels count as truth.",
    "Score": "The page's F1.",
    "Δ": "The score against the baseline's.",
    "Sure": "The confidence of auto.",
}
CHANGE, SURE = 3, 4
_LAST = 9.0


def _confidence(board: Scoreboard, entry: Entry) -> float | None:
    return board.scores[entry.id].confidence if entry.id in board.scores else None


def _or_last(value: float | None) -> float:
    return _LAST if value is None else value


VIEWS: dict[str, tuple[Callable[[Scoreboard, Entry], bool], Callable[[Scoreboard, Entry], float]]] = {
    "All, by name": (lambda board, one: True, lambda board, one: 0),
    "Worst first": (lambda board, one: True, lambda board, one: _or_last(board.value(one.id))),
    "Least confident first": (lambda board, one: True, lambda board, one: _or_last(_confidence(board, one))),
    "Still to label": (lambda board, one: one.status in TO_LABEL, lambda board, one: _or_last(_confidence(board, one))),
    "Worse than the baseline": (lambda board, one: board.change(one.id) < 0, lambda board, one: board.change(one.id)),
    "Better than the baseline": (lambda board, one: board.change(one.id) > 0, lambda board, one: -board.change(one.id)),
}
"""Which pages each lists, and what it sorts them by."""


class PageTable(QAbstractTableModel):
    def __init__(self, session: WorkspaceSession, board: Scoreboard) -> None:
        super().__init__(session)
        self._session, self._board = session, board
        self.rows: list[Entry] = []

    def arrange(self, view: str) -> None:
        listed, key = VIEWS[view]
        rows = [entry for entry in self._session.entries.values() if listed(self._board, entry)]
        rows.sort(key=lambda entry: key(self._board, entry))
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
                "* " * bool(entry.labels.note) + entry.id,
                "fails" if error else entry.status,
                "" if value is None else f"{value:.3f}",
                f"{change:+.3f}".replace("0.", ".") if change else "",
                "" if sure is None else f"{sure:.0%}",
            )[index.column()]
        if role == _Role.ToolTipRole:
            lines = filter(None, (entry.id, entry.labels.note, entry.problem, error))
            return f"<span>{'<br>'.join(map(escape, lines))}</span>"
        if role == _Role.BackgroundRole and index.column() == CHANGE and (change := board.change(entry.id)):
            return QBrush(faded(SKY if change > 0 else VERMILION, 0.35))
        return None
