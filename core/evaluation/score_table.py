"""Each page's scores as CSV."""

import csv
import io
from collections.abc import Iterable

from blocklens.core.evaluation.scoring import Score, ScoresByPage, scored_fields, site_of_entry
from blocklens.core.export.spreadsheet import inert
from blocklens.core.workspace.entry import Entry

_FIGURES = ("body", "precision", "recall", "title", "keywords", "segments", "confidence")


def scores_csv(entries: Iterable[Entry], scores: ScoresByPage) -> bytes:
    """The file has a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    # Other fields come last, so that a column never moves.
    others = [name for name in scored_fields(scores.values()) if name not in _FIGURES]
    writer.writerow(["id", "site", "status", *_FIGURES, "note", "error", *others])
    for entry in entries:
        if score := scores.get(entry.id):
            names = map(inert, (entry.id, site_of_entry(entry, scores), entry.overall_status.value))
            remarks = map(inert, (entry.agreed.note, score.error))
            writer.writerow([*names, *_cells(score, _FIGURES), *remarks, *_cells(score, others)])
    return text.getvalue().encode("utf-8-sig", "replace")


def _cells(score: Score, figures: Iterable[str]) -> list[str]:
    return ["" if (value := score.of(name)) is None else f"{value:.4f}" for name in figures]
