"""The commands that score a workspace: methods against each other, and one method along a setting's range."""

import json
from pathlib import Path
from typing import Annotated

import typer

from blocklens.browser.libraries import require_qt
from blocklens.cli import options
from blocklens.cli.methods import SeveralMethods
from blocklens.cli.output import print_messages, print_results
from blocklens.cli.progress import progress_bar
from blocklens.cli.workspace_commands import Goal, chosen_goal, labelled_entries, open_scorer, open_workspace
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.files import write_output
from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.base.wording import counted
from blocklens.core.evaluation import curve
from blocklens.core.evaluation.fine_tuning import seen_warning
from blocklens.core.evaluation.method_table import MethodRow, MethodTable, compare_methods
from blocklens.core.evaluation.score_table import scores_csv
from blocklens.core.evaluation.scoring import figures, goals, labelled_goals, lowest_first, shortfalls
from blocklens.core.evaluation.table_formats import TABLE_FORMATS, as_data, file_contents
from blocklens.core.export.guard import check_not_other_text, check_output, checked_format, files_read_under
from blocklens.core.inputs.loading import RENDER
from blocklens.core.methods.outside.predictions import PredictionsFile, predictions_method
from blocklens.core.pipeline.declared import checked_value, setting_named
from blocklens.core.vips import weights

GoalOrAll = Annotated[
    str | None,
    typer.Option(
        metavar="|".join([*goals(), "all"]),
        help="The field whose score counts, or all. Default: the first with labels.",
    ),
]
TableFormat = Annotated[
    str | None,
    typer.Option(
        metavar="|".join(TABLE_FORMATS),
        help="Write the table of methods. Default: what the name after -o says, or markdown for several methods.",
    ),
]
_Worst = dict[str, list[tuple[float, str]]]
"""Each method has its lowest scores, with their pages."""


def evaluate(
    folder: options.Folder,
    settings: SeveralMethods,
    format: TableFormat = None,
    output: options.Output = None,
    as_json: options.AsJson = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write each page's scores.")] = None,
    worst: Annotated[int, typer.Option(min=0, metavar="N", help="List the N worst pages.")] = 0,
    fail_under: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="SCORE", help="Exit with 1 if the goal's score is lower than this."),
    ] = None,
    goal: GoalOrAll = None,
    annotator: options.Annotator = None,
    processes: options.Jobs = 1,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Score one method, or compare several, against a workspace's accepted labels."""
    workspace = open_workspace(folder, annotator)
    stored = {predictions_method(path): PredictionsFile(path) for path in settings.predictions or ()}
    methods = settings.read_all(folder)
    first, entries = next(iter(methods.values())), labelled_entries(workspace)
    is_for_all = (goal or "").lower() == "all"
    wanted = labelled_goals(entries, first.fields, has_blocks=first[RENDER]) if is_for_all else []
    wanted = wanted or [chosen_goal(None if is_for_all else goal, entries, first)]
    form = _table_format(format, as_json)
    inputs = [settings.file, *(file for one in methods.values() for file in files_read_under(one))]
    if output:
        form = checked_format(output, [form] if form else list(TABLE_FORMATS), inputs)
        if form == "markdown":
            check_not_other_text(output, form, "Name another output, or delete it.")
    elif len(methods) > 1:
        form = form or "markdown"
    if csv:
        check_output(csv, "csv", inputs)
    if output and csv and output.resolve() == csv.resolve():
        raise SettingsError("-o is for the table and --csv for each page's scores, so they need two files.")
    with open_scorer(workspace, processes, timeout) as scorer, progress_bar("Pages") as progress:
        table = compare_methods(scorer, list(workspace.entries.values()), methods, progress)

    has_failed = bool(workspace.problems)
    for row in table.rows:
        errors = [one.error for one in row.scores.values() if one.error]
        remarks = [] if wanted == ["segments"] else [seen_warning(entries, row.scores, row.settings)]
        if file := stored.get(row.name):
            errors += file.problems
            remarks = file.mismatches({name: one.line for name, one in row.scores.items()})
        _tell(table, row, [*errors, *remarks])
        has_failed |= bool(errors)
    goal_scores = {name: one.of(wanted[0]) for name, one in table.rows[0].scores.items()}
    unlabelled = sum(goal_scores[one.id] is None and wanted[0] not in one.disputed for one in entries)
    if unlabelled and not is_for_all:
        print_messages([f"The score for {wanted[0]} leaves out {counted(unlabelled, 'page')} with no label for it."])
    ranked = {row.name: lowest_first(row.scores, wanted)[:worst] for row in table.rows} if worst else {}
    if form is None or (len(methods) == 1 and not (format or output)):
        _print_figures(table, ranked, as_json)
    else:
        _write_table(table, form, wanted[0] if goal and not is_for_all else None, ranked, output)
    if csv:
        write_output(csv, scores_csv(entries, {row.name: row.scores for row in table.rows}))
    for row in table.rows:
        failures = [] if fail_under is None else shortfalls(row.figures, row.scores, wanted, fail_under)
        _tell(table, row, failures)
        has_failed |= bool(failures)
    return int(has_failed)


def sweep(
    folder: options.Folder,
    name: Annotated[str, typer.Argument(metavar="SETTING", help="A name from `blocklens settings`.")],
    settings: options.MethodFlags,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .svg, .pdf or .png. Default: CSV is printed."),
    ] = None,
    values: Annotated[
        str | None, typer.Option(metavar="X,Y,...", help="The values to try. Default: some along the whole range.")
    ] = None,
    goal: Goal = None,
    annotator: options.Annotator = None,
    processes: options.Jobs = 1,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Score a workspace along the range of one setting, and write the curve."""
    workspace, setting = open_workspace(folder, annotator), setting_named(name)
    present, entries = settings.read(folder=folder), labelled_entries(workspace)
    if setting.section is weights.SECTION and not goal and any(entry.truth.segments for entry in entries):
        goal = "segments"
    goal = chosen_goal(goal, entries, present)
    curve.require_plottable(setting, present, goal)
    given = [checked_value(setting, value) for value in (values or "").split(",") if value.strip()]
    tried = list(dict.fromkeys(given)) or curve.values_along(setting, present[setting])
    inputs = [settings.file, *files_read_under(present)]
    form = checked_format(output, curve.CURVE_FORMATS, inputs) if output else "csv"
    if form != "csv":
        require_qt("Drawing a curve", "write it as CSV")
    with open_scorer(workspace, processes, timeout) as scorer, progress_bar("Values") as progress:
        scores = dict(curve.sweep(scorer, entries, present, setting, tried, progress))
    errors = dict.fromkeys(one.error for by_page in scores.values() for one in by_page.values() if one.error)
    print_messages([*errors, "" if goal == "segments" else seen_warning(entries, scores[tried[0]], present)])
    points = {value: figures(entries, by_page) for value, by_page in scores.items()}
    if output is None:
        print_results(*curve.curve_csv(setting, points).splitlines())
    elif form == "csv":
        write_output(output, file_contents(curve.curve_csv(setting, points), form))
    else:
        from blocklens.browser.runtime import application
        from blocklens.gui.workspace.chart import Chart

        application(headless=True)
        Chart(setting, points, goal, present[setting], whole_range=not given).save(output, form)
    return int(bool(errors or workspace.problems))


def _table_format(typed: str | None, as_json: bool) -> str | None:
    form = typed.lower() if typed else None
    if form and form not in TABLE_FORMATS:
        raise SettingsError(f"There is no format {typed!r}; choose from {', '.join(TABLE_FORMATS)}.")
    if as_json and form not in (None, "json"):
        raise SettingsError(f"--json cannot go with --format {form}.")
    return "json" if as_json else form


def _tell(table: MethodTable, row: MethodRow, sentences: list[str]) -> None:
    print_messages(f"{row.name}: {one}" if len(table.rows) > 1 else one for one in sentences if one)


def _print_figures(table: MethodTable, worst: _Worst, as_json: bool) -> None:
    """A single method's figures are one line."""
    (row,) = table.rows
    found, pages = {name: round(value, 3) for name, value in row.figures.items()}, worst.get(row.name, [])
    if as_json:
        more: dict[str, object] = {} if table.disputed is None else {"disputed": table.disputed}
        print_results(json.dumps(found | more | ({"worst": _by_page(pages)} if worst else {})))
    else:
        print_results(*_lines(pages), "  ".join(f"{name} {value}" for name, value in found.items()))


def _write_table(table: MethodTable, form: str, goal: str | None, worst: _Worst, output: Path | None) -> None:
    if form == "json":
        data = as_data(table)
        for method, pages in worst.items():
            data["methods"][method]["worst"] = _by_page(pages)
        text = json.dumps(data) + "\n"
    else:
        # The worst pages are no part of the table, so they stay out of its stream.
        for row in table.rows:
            _tell(table, row, _lines(worst.get(row.name, [])))
        text = TABLE_FORMATS[form](table, goal)
    if output:
        write_output(output, file_contents(text, form))
    else:
        print_results(*text.splitlines())


def _lines(pages: list[tuple[float, str]]) -> list[str]:
    return [f"{value:.3f} {page}" for value, page in pages]


def _by_page(pages: list[tuple[float, str]]) -> dict[str, float]:
    return {page: round(value, 3) for value, page in pages}
