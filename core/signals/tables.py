"""Telling a table of data from one that only lays out a page."""

from collections.abc import Sequence

from blocklens.core.base.nodes import totals_before
from blocklens.core.page.grid import rows_of
from blocklens.core.page.page import Page

# In characters. A longer cell of several paragraphs, in a table with no headings, is a post or a column of the page.
_LONGEST_CELL = 300
_MANY_HEADINGS = 3


def data_tables_among(page: Page, tables: Sequence[int]) -> list[int]:
    lengths_before = totals_before(page.flow.lengths) if tables else []
    return [table for table in tables if is_data_table(page, table, lengths_before, 0)]


def is_data_table(page: Page, table: int, lengths_before: Sequence[int], body_length: int) -> bool:
    """Only the text that `lengths_before` counts is looked at. A long body may have long cells."""
    snapshot, flow = page.snapshot, page.flow

    def length(cell: int) -> int:
        return lengths_before[snapshot.ends[cell]] - lengths_before[cell]

    rows = [[cell for cell in cells if length(cell)] for cells in rows_of(snapshot, table).values()]
    cells = [cell for row in rows for cell in row]
    if len(cells) < 2 or flow.code[table] >= 0 or max(map(len, rows)) == 1:
        return False
    longest, headings = max(map(length, cells)), sum(snapshot.tags[cell] == "th" for cell in cells)
    if headings:
        return headings >= _MANY_HEADINGS or longest <= max(0.6 * body_length, 2 * _LONGEST_CELL)
    if all(_is_listing_or_formula(page, row[-1], row[0]) for row in rows if row):
        return False
    long_cells = [cell for cell in cells if length(cell) > _LONGEST_CELL]
    if any(len(set(flow.paragraphs[cell : snapshot.ends[cell]]) - {0}) > 1 for cell in long_cells):
        return False
    has_inner_table = "table" in snapshot.tags[table + 1 : snapshot.ends[table]]
    return longest <= max(0.6 * body_length, 200) and not has_inner_table


def _is_listing_or_formula(page: Page, last: int, first: int) -> bool:
    """A row may only put numbers before code, or a number after a formula."""
    snapshot, flow = page.snapshot, page.flow
    opening, ending = ("".join(flow.pieces[cell : snapshot.ends[cell]]) for cell in (first, last))
    is_listing = max(flow.code[last : snapshot.ends[last]]) >= 0 and "".join(opening.split()).isdecimal()
    return is_listing or (opening.startswith("$") and opening.endswith("$") and ending.startswith("("))
