"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

REPORT_COLUMNS = ("site", "finding", "source", "url", "title", "detail", "covered", "matched")


def is_report_csv(text: str) -> bool:
    """Its rows have addresses, but it is no list of URLs."""
    return text.replace('"', "").lstrip("\ufeff").startswith(",".join(REPORT_COLUMNS))


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def inert(text: str) -> str:
    """A spreadsheet takes a cell that starts like this for a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r")) else text
