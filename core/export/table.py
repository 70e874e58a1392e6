"""Records as CSV: a row for each page, and a column for each field."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

from blocklens.core.export.spreadsheet import inert
from blocklens.core.fields import FIELDS
from blocklens.core.pipeline.settings import Settings

_FIRST = ("source", "url", *FIELDS)
_LAST = ("page_kind", "confidence", "note_codes", "error")
BYTE_ORDER_MARK = "\ufeff"
"""Excel misreads UTF-8 without it."""


def csv_header(settings: Settings) -> str:
    own = (f"fields.{name}" if name in (*_FIRST, *_LAST) else name for name in settings.field_types)
    return BYTE_ORDER_MARK + _line([*_FIRST, *own, *_LAST])


def csv_row(record: Mapping[str, Any]) -> str:
    return _line([*map(record.get, _FIRST), *record["fields"].values(), *map(record.get, _LAST)])


def is_records_csv(text: str) -> bool:
    """Its rows have addresses, but it is no list of URLs."""
    return text.replace('"', "").lstrip(BYTE_ORDER_MARK).startswith(",".join(_FIRST))


def _line(values: Iterable[Any]) -> str:
    """Every text is quoted, since in many countries a spreadsheet would also part it at a semicolon."""
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: Any) -> str | int | float:
    if isinstance(value, int | float):
        return value
    return inert("\n".join(value) if isinstance(value, list) else value or "")
