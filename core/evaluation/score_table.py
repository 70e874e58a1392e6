"""Each page's scores as CSV."""

import csv
import io
from collections.abc import Iterable

from blocklens.core.evaluation.scoring import ScoresByPage, site_of_entry
from blocklens.core.workspace.entry import Entry

_FIGURES = ("body", "precision", "recall", "title", "keywords", "segments", "confidence")


def scores_csv(entries: Iterable[Entry], scores: ScoresByPage) -> bytes:
    """The file has a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", "site", "status", *_FIGURES, "note", "error"])
    for entry in entries:
        if score := scores.get(entry.id):
            names = map(_inert, (entry.id, site_of_entry(entry, scores), entry.status.value))
            values = ("" if (value := score.of(name)) is None else f"{value:.4f}" for name in _FIGURES)
            writer.writerow([*names, *values, _inert(entry.labels.note), _inert(score.error)])
    return text.getvalue().encode("utf-8-sig", "replace")


def _inert(text: str) -> str:
    """A spreadsheet takes a cell that starts like this for a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r")) else text
