"""The table of methods against fields, in the window."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from blocklens.core.evaluation.method_table import MethodTable
from blocklens.core.evaluation.table_formats import Cell, lines_of


class MethodsView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Table of methods")
        self.setOpenLinks(False)
        self._table: MethodTable | None = None

    def show_table(self, table: MethodTable | None) -> None:
        self.setVisible(table is not None)
        if table is not self._table:
            self._table = table
            self.setHtml(_html(table) if table else "")


def _html(table: MethodTable) -> str:
    columns = table.shown(None)
    rows = ["<th></th>" + "".join(f"<th>{escape(one.figure)}</th>" for one in columns)]
    for title, cells in lines_of(table, columns):
        if cells:
            rows.append(f"<td>{escape(title)}</td>{''.join(map(_cell, cells))}")
        else:
            rows.append(f'<th colspan="{len(columns) + 1}" align="left">{escape(title)}</th>')
    grid = "".join(f"<tr>{row}</tr>" for row in rows)
    notes = "<br>".join(map(escape, table.notes(columns)))
    return f'{escape(table.caption())}<table cellpadding="3" width="99%">{grid}</table><p><small>{notes}</small></p>'


def _cell(cell: Cell) -> str:
    interval = f"<br><small>{cell.interval}</small>" if cell.interval else ""
    return f'<td align="center" style="white-space:pre">{cell.text}{interval}</td>'
