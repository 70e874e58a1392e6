"""Each page's scores as CSV."""

from collections.abc import Collection, Iterable, Mapping

from blocklens.core.evaluation.scoring import Score, ScoresByPage, scored_fields, site_of_entry
from blocklens.core.export.spreadsheet import csv_text, inert
from blocklens.core.workspace.entry import Entry

_FIGURES = ("body", "precision", "recall", "title", "keywords", "segments", "confidence")


def scores_csv(entries: Collection[Entry], by_method: Mapping[str, ScoresByPage]) -> bytes:
    """With several methods, a last column names each row's. Excel needs the byte order mark to read UTF-8."""
    # Other fields come last, so that a column never moves.
    fields = scored_fields(score for scores in by_method.values() for score in scores.values())
    others, has_several = [name for name in fields if name not in _FIGURES], len(by_method) > 1
    rows = [["id", "site", "status", *_FIGURES, "note", "error", *others, *(["method"] if has_several else [])]]
    for method, scores in by_method.items():
        for entry in entries:
            if score := scores.get(entry.id):
                names = map(inert, (entry.id, site_of_entry(entry, scores), entry.overall_status.value))
                remarks = map(inert, (entry.agreed.note, score.error))
                last = [inert(method)] if has_several else []
                rows.append([*names, *_cells(score, _FIGURES), *remarks, *_cells(score, others), *last])
    return csv_text(rows).encode("utf-8-sig", "replace")


def _cells(score: Score, figures: Iterable[str]) -> list[str]:
    return ["" if (value := score.of(name)) is None else f"{value:.4f}" for name in figures]
