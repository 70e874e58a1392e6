"""The table of methods as Markdown, CSV, LaTeX and JSON. The window shows the same cells."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from blocklens.core.evaluation.method_table import PERCENT, Column, Estimate, MethodTable
from blocklens.core.evaluation.resampling import DRAWS, SEED
from blocklens.core.export.guard import MADE_BY
from blocklens.core.export.spreadsheet import csv_text, inert


class Cell(NamedTuple):
    text: str
    interval: str = ""


class Line(NamedTuple):
    title: str
    cells: Sequence[Cell] = ()
    """A heading has none."""


def lines_of(table: MethodTable, columns: Sequence[Column]) -> list[Line]:
    """These are the rows under the header: the figures, their samples' sizes, and then the differences."""
    first, *others = table.rows
    lines = [Line(row.title, [_cell(row.estimates.get(one.figure)) for one in columns]) for row in table.rows]
    lines.append(Line("pages / sites", [Cell(f"{one.pages:,} / {one.sites:,}") for one in columns]))
    if others:
        lines.append(Line(f"Difference from {first.title}"))
    for row in others:
        lines.append(Line(row.title, [_difference_cell(row.differences.get(one.figure)) for one in columns]))
    return lines


def _cell(estimate: Estimate | None, sign: str = "") -> Cell:
    if estimate is None:
        return Cell("n/a")
    value, *ends = (f"{_rounded(one):{sign}.3f}" for one in (estimate.value, *(estimate.interval or ())))
    return Cell(value, f"[{', '.join(ends)}]" if ends else "")


def _difference_cell(estimate: Estimate | None) -> Cell:
    cell = _cell(estimate, "+")
    return cell._replace(text=f"{cell.text}*") if estimate and estimate.excludes_zero else cell


def _rounded(value: float) -> float:
    """A value that rounds to zero loses its minus sign."""
    return round(value, 3) or 0


def as_markdown(table: MethodTable, goal: str | None) -> str:
    columns = table.shown(goal)
    rows = [["method", *(_markdown(one.figure) for one in columns)]]
    for title, cells in lines_of(table, columns):
        texts = [" ".join(filter(None, cell)) for cell in cells]
        rows.append([_markdown(title), *texts] if cells else [f"**{_markdown(title)}**", *[""] * len(columns)])
    widths = [max(map(len, texts)) for texts in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    grid = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
    notes = [f"- {_markdown(note)}" for note in table.notes(columns)]
    return "\n".join([table.caption(), "", *grid, "", *notes, ""])


def _markdown(text: str) -> str:
    """An underscore inside a word is no markup, and is left as it is."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "†": r"\dag{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


def as_latex(table: MethodTable, goal: str | None) -> str:
    """The table needs no package. An interval goes under its figure, to keep the table narrow."""

    def row(title: str, texts: Sequence[str]) -> str:
        return " & ".join([_latex(title), *texts]) + r" \\"

    def numbers(text: str) -> str:
        return _latex(text).replace("-", "$-$").replace("+", "$+$")

    columns = table.shown(goal)
    rows = [r"\hline", row("method", [_latex(one.figure) for one in columns]), r"\hline"]
    for title, cells in lines_of(table, columns):
        if not cells:
            rows += [r"\hline", rf"\multicolumn{{{len(columns) + 1}}}{{l}}{{\emph{{{_latex(title)}}}}} \\"]
            continue
        rows.append(row(title, [numbers(cell.text) for cell in cells]))
        if any(cell.interval for cell in cells):
            rows.append(row("", [rf"{{\tiny {numbers(cell.interval)}}}" for cell in cells]))
    return "\n".join(
        [
            f"% {MADE_BY} {table.version}",
            r"\begin{table*}",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{_latex(table.caption())}}}\smallskip",
            rf"\begin{{tabular}}{{l{'c' * len(columns)}}}",
            *rows,
            r"\hline",
            r"\end{tabular}",
            r"\par\smallskip\raggedright\scriptsize",
            *map(_latex, table.notes(columns)),
            r"\end{table*}",
            "",
        ]
    )


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)


def as_csv(table: MethodTable, goal: str | None) -> str:
    """There is a row for each method and figure, as statistics programs take it."""

    def numbers(estimate: Estimate | None) -> list[str]:
        values = [estimate.value, *(estimate.interval or ())] if estimate else []
        return [f"{_rounded(one):.3f}" for one in values] + [""] * (3 - len(values))

    header = "method figure score low high difference difference_low difference_high pages sites"
    rows: list[list[object]] = [[*header.split(), "trained_on", "settings", "version"]]
    for row in table.rows:
        for column in table.shown(goal) if goal else table.columns:
            found = *numbers(row.estimates.get(column.figure)), *numbers(row.differences.get(column.figure))
            about = row.seen, inert(row.description()), table.version
            rows.append([inert(row.name), inert(column.figure), *found, column.pages, column.sites, *about])
    return csv_text(rows)


def as_data(table: MethodTable) -> dict[str, Any]:
    """With one method, its figures are at the top level too."""

    def ends(estimate: Estimate) -> list[float] | None:
        return list(map(_rounded, estimate.interval)) if estimate.interval else None

    figures = {row.name: {name: round(value, 3) for name, value in row.figures.items()} for row in table.rows}
    methods = {
        row.name: {
            **figures[row.name],
            "intervals": {name: ends(one) for name, one in row.estimates.items()},
            "differences": {
                name: {"value": _rounded(one.value), "interval": ends(one)} for name, one in row.differences.items()
            },
            "method": row.settings.method,
            "settings": row.settings.changed(),
            "model": row.settings.model if row.settings.chosen_method.reads_model else None,
            "library_version": row.library_version,
            "failed": row.failed,
            "trained_on": row.seen,
        }
        for row in table.rows
    }
    first = table.rows[0].name
    return {
        "version": table.version,
        "pages": table.pages,
        "sites": table.sites,
        **(figures[first] if len(table.rows) == 1 else {}),
        **({} if table.disputed is None else {"disputed": table.disputed}),
        "methods": methods,
        "baseline": first,
        "labelled": {one.figure: {"pages": one.pages, "sites": one.sites} for one in table.columns},
        "bootstrap": {"percent": PERCENT, "draws": DRAWS, "seed": SEED},
        "notes": table.notes(table.columns),
    }


def as_json(table: MethodTable, _goal: str | None) -> str:
    return json.dumps(as_data(table)) + "\n"


TABLE_FORMATS: Mapping[str, Callable[[MethodTable, str | None], str]] = {
    "markdown": as_markdown,
    "csv": as_csv,
    "latex": as_latex,
    "json": as_json,
}


def file_contents(text: str, form: str) -> bytes:
    """Excel misreads UTF-8 that has no byte order mark."""
    return text.encode("utf-8-sig" if form == "csv" else "utf-8", "replace")
