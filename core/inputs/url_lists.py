"""A list of URLs: one on each line, or one in each row of a table."""

import csv
import re
from collections.abc import Iterator
from itertools import takewhile

from blocklens.core.inputs.source import is_url

_LISTED_URL = re.compile(r"""(?:(?:^|[\r\n])[^\S\r\n]*|[,;|\t])["']?https?://""", re.IGNORECASE)
_MARKUP = re.compile(r"<[!a-z][^<>]*>", re.IGNORECASE)
_HEADING = re.compile(r"url|uri|address|link|href", re.IGNORECASE)
_TABLE_NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)
_DELIMITERS = "\t;,|"


def is_url_list(name: str, text: str) -> bool:
    """A table's other columns may hold HTML."""
    return bool(_LISTED_URL.search(text) and (_TABLE_NAME.search(name) or not _MARKUP.search(text)))


def listed_urls(name: str, text: str) -> Iterator[tuple[str, str]]:
    """Yield each row's address, and a sentence where the row gives none that can be trusted."""
    numbered = enumerate(map(str.strip, text.splitlines()), 1)
    rows = [(number, row) for number, row in numbered if row.strip(_DELIMITERS) and not row.startswith("#")]
    if not rows:
        yield name, f"{name} lists no address."
        return
    above = list(takewhile(lambda row: "://" not in row[1], rows[:-1]))
    heading = next((row for row in reversed(above) if _HEADING.search(row[1])), None)
    # An address may hold commas, semicolons and bars, so they part cells only where something else says so.
    sample = rows[len(above)][1] if _TABLE_NAME.search(name) else ""
    if heading:
        sample = heading[1]
        rows.remove(heading)
    has_other_delimiter = re.search("[\t;,]", sample)
    delimiter = max("\t;," if has_other_delimiter else _DELIMITERS, key=sample.count)
    may_be_table = not sample and 2 * sum(bool(re.search("[,;|]", row)) for _, row in rows) > len(rows)
    for number, row in rows:
        cells = [cell.strip() for cell in next(csv.reader([row[: csv.field_size_limit()]], delimiter=delimiter))]
        address = next((one for cell in cells if is_url(one := cell.strip("\"'"))), "")
        is_quoted = f'"{address}"' in row
        if not address:
            yield row, f"Line {number} of {name} is not an http(s) address."
        elif not is_quoted and re.search("[ ,;|]" if may_be_table and len(cells) == 1 else " ", address):
            advice = 'add a heading such as url,topic if so, or else put the address in "quotes"'
            yield address, f"Line {number} of {name} may have a second column; {advice}."
        else:
            yield address, ""
