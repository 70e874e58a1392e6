"""Telling a table of data from one that only lays out a page."""

from collections.abc import Callable, Sequence

from blocklens.core.page.grid import rows_of
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot

# In characters. A longer cell of several paragraphs, in a table with no headings, is a post or a column of the page.
_LONGEST_CELL = 300
_MANY_HEADINGS = 3


def is_data_table(snapshot: Snapshot, table: int, text_sizes: Sequence[int], longest: float) -> bool:
    """It has several texts, none of them longer than `longest`, and no table inside it."""
    has_inner_table = "table" in snapshot.tags[table + 1 : snapshot.ends[table]]
    return len(text_sizes) > 1 and max(text_sizes) <= longest and not has_inner_table


def holds_data(page: Page, table: int, chosen_length: Callable[[int], int], body_length: int) -> bool:
    """Whether what the body has of a table is written as one. `chosen_length` measures that of an element."""
    snapshot, flow = page.snapshot, page.flow
    rows = [[cell for cell in cells if chosen_length(cell)] for cells in rows_of(snapshot, table).values()]
    cells = [cell for row in rows for cell in row]
    if len(cells) < 2 or flow.code[table] >= 0:
        return False
    if any(snapshot.tags[cell] == "th" for cell in cells) and max(map(len, rows)) > 1:
        is_headed_often = sum(snapshot.tags[cell] == "th" for cell in cells) >= _MANY_HEADINGS
        return is_headed_often or max(map(chosen_length, cells)) <= max(0.6 * body_length, 2 * _LONGEST_CELL)
    if max(map(len, rows)) == 1 or all(_is_listing_or_formula(page, row[-1], row[0]) for row in rows if row):
        return False
    long_cells = [cell for cell in cells if chosen_length(cell) > _LONGEST_CELL]
    if any(len(set(flow.paragraphs[cell : snapshot.ends[cell]]) - {0}) > 1 for cell in long_cells):
        return False
    return is_data_table(snapshot, table, list(map(chosen_length, cells)), max(0.6 * body_length, 200))


def _is_listing_or_formula(page: Page, last: int, first: int) -> bool:
    """A row may only put numbers before code, or a number after a formula."""
    snapshot, flow = page.snapshot, page.flow
    opening, ending = ("".join(flow.pieces[cell : snapshot.ends[cell]]) for cell in (first, last))
    is_listing = max(flow.code[last : snapshot.ends[last]]) >= 0 and "".join(opening.split()).isdecimal()
    return is_listing or (opening.startswith("$") and opening.endswith("$") and ending.startswith("("))
