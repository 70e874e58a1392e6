"""The column of each cell of a table, which merged cells shift."""

import re
from collections.abc import Iterable, Sequence

from blocklens.core.page.snapshot import Snapshot

CELLS = ("td", "th")
_NUMBER = re.compile(r"\s*([0-9]{1,5})")
# A table that would need more places than this for each of its cells is no table of data.
_MOST_PLACES_FOR_A_CELL = 20
_PLACES_OF_A_SMALL_TABLE = 2000
Span = tuple[int, int]
"""A span is how many columns and rows a cell covers."""


def span_of(colspan: str, rowspan: str, rows_left: int) -> Span:
    """Read the two attributes as a browser does. A `rowspan` of 0 reaches to the end of its group of rows."""
    if not (colspan or rowspan):
        return 1, min(1, rows_left)
    across, down = (int(found[1]) if (found := _NUMBER.match(value)) else 1 for value in (colspan, rowspan))
    return min(max(across, 1), 1000), min(down or rows_left, rows_left)


def columns_of(rows: Sequence[Sequence[Span]]) -> list[list[int]] | None:
    """Number each cell's column, leaving out those in which no cell starts. Return None if there are far too many."""
    most_places = _PLACES_OF_A_SMALL_TABLE + _MOST_PLACES_FOR_A_CELL * sum(map(len, rows))
    starts: list[list[int]] = []
    used: set[int] = set()
    # Each of these is the first column, the column past the last, and the row past the last of a cell above.
    above: list[tuple[int, int, int]] = []
    for number, row in enumerate(rows):
        above = sorted(cell for cell in above if cell[2] > number)
        starts.append(_starts(row, above))
        above += [(at, at + across, number + down) for at, (across, down) in zip(starts[-1], row, strict=True)]
        used.update(starts[-1])
        if max(len(used), len(above)) * len(rows) > most_places:
            return None
    rank = {column: i for i, column in enumerate(sorted(used))}
    return [[rank[column] for column in row] for row in starts]


def _starts(row: Sequence[Span], above: Iterable[tuple[int, int, int]]) -> list[int]:
    covering = list(above)[::-1]
    column, starts = 0, []
    for across, _ in row:
        while covering and covering[-1][0] <= column:
            column = max(column, covering.pop()[1])
        starts.append(column)
        column += across
    return starts


def rows_of(snapshot: Snapshot, table: int) -> dict[int, dict[int, Span]]:
    """Return a table's own rows, each with its cells and their spans."""
    groups: dict[int, list[int]] = {}
    node = table + 1
    while node < snapshot.ends[table]:
        tag = snapshot.tags[node]
        if tag == "tr":
            groups.setdefault(snapshot.parents[node], []).append(node)
        node = snapshot.ends[node] if tag in ("tr", "table") else node + 1
    return {
        row: {
            cell: span_of(snapshot.attribute(cell, "colspan"), snapshot.attribute(cell, "rowspan"), len(group) - i)
            for cell in snapshot.children(row)
            if snapshot.tags[cell] in CELLS
        }
        for group in groups.values()
        for i, row in enumerate(group)
    }


def column_by_cell(snapshot: Snapshot, table: int) -> dict[int, int]:
    """This is empty for a table with far too many columns."""
    rows = rows_of(snapshot, table).values()
    columns = columns_of([list(cells.values()) for cells in rows]) or []
    return {cell: at for cells, row in zip(rows, columns, strict=False) for cell, at in zip(cells, row, strict=True)}
