"""Telling a table of data from one that only lays out a page."""

from collections.abc import Sequence

from blocklens.core.page.snapshot import Snapshot


def is_data_table(snapshot: Snapshot, table: int, text_sizes: Sequence[int], longest: float) -> bool:
    """It has several texts, none of them longer than `longest`, and no table inside it."""
    has_inner_table = "table" in snapshot.tags[table + 1 : snapshot.ends[table]]
    return len(text_sizes) > 1 and max(text_sizes) <= longest and not has_inner_table
