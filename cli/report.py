"""The command that reports on a crawl."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from blocklens.cli import options
from blocklens.cli.batch import outcomes_of
from blocklens.cli.jobs import Job, Outcome
from blocklens.cli.output import print_messages, standard_output, write_errors_as_sentences
from blocklens.cli.progress import progress_bar
from blocklens.core.base.errors import OutputError, PageError, SettingsError
from blocklens.core.export.guard import check_output, files_read_under
from blocklens.core.inputs.listing import Input, files_of, is_missing, list_inputs, page_on
from blocklens.core.inputs.loading import RENDER
from blocklens.core.inputs.source import is_url, shown_name, site_of
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.review import report_formats
from blocklens.core.review.records import read_records, record_on, summary_of_page, summary_of_record
from blocklens.core.review.report import ReportedPage, report_on
from blocklens.core.review.summary import Summary
from blocklens.core.sets.approvals import Answer, Approvals
from blocklens.core.workspace.folder import Workspace, is_workspace
from blocklens.core.workspace.own_settings import SETTINGS_FILE, note_on_permissions


def report(
    inputs: options.Inputs,
    settings: options.MethodFlags,
    pages: options.PageFlags,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.html", help="Write the report to this HTML file.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write a CSV file with a row for each finding.")
    ] = None,
    as_json: options.AsJson = False,
    since: Annotated[
        Path | None,
        typer.Option(metavar="OLD.jsonl", help="Also list what has changed since this earlier output of `extract`."),
    ] = None,
    approved: Annotated[
        Path | None,
        typer.Option(
            metavar="WORKSPACE", help="Check the pages that are approved in this workspace against their labels."
        ),
    ] = None,
    processes: options.Jobs = 1,
    scheduler: options.Scheduler = None,
) -> int:
    """List each site's suspect pages, duplicates and rule matches."""
    workspace = _workspace_of(approved, inputs, settings.file)
    chosen = settings.read(*pages.assignments(), folder=workspace.folder if workspace else None)
    if workspace:
        print_messages([*workspace.problems, *filter(None, [note_on_permissions(workspace.folder, chosen)])])
    if missing := next(filter(is_missing, inputs), None):
        raise SettingsError(f"There is no file at {missing}.")
    if output and csv and output.resolve() == csv.resolve():
        raise OutputError(f"{output} cannot hold both the HTML and the CSV.")
    files = {form: path for form, path in {"html": output, "csv": csv}.items() if path}
    for form, path in files.items():
        check_output(path, form, [*files_of(inputs), settings.file, since, *files_read_under(chosen)])
    approvals = Approvals(workspace.entries.values() if workspace else (), chosen.fields)
    reads_again = bool(approvals) or chosen.with_default(RENDER.name) != Settings()
    loading = pages.loading(inputs).under(chosen)
    job = Summarise(chosen, loading, reads_again=reads_again, has_approvals=bool(approvals))
    first = Input(inputs[0]).source
    subject = shown_name(first) + (f" and {len(inputs) - 1:,} more" if len(inputs) > 1 else "")
    earlier = read_records(str(since)) if since else None
    with report_on(subject, _read(job, _pages_in(inputs), approvals, processes, scheduler), earlier) as found:
        for form, path in files.items():
            report_formats.save_report(found, path, form)
        with write_errors_as_sentences(None):
            pieces = report_formats.as_json(found) if as_json else report_formats.as_text(found)
            standard_output().writelines(piece.encode(errors="replace") for piece in pieces)
            standard_output().flush()
        print_messages(found.warnings)
        return int(found.has_broken_rule)


def _workspace_of(approved: Path | None, inputs: list[str], settings_file: Path | None) -> Workspace | None:
    """A workspace needs no --approved where it is an input, or where the settings file is its own."""
    folders = [Path(name) for name in inputs if not is_url(name)]
    if settings_file and settings_file.name == SETTINGS_FILE:
        folders.append(settings_file.parent)
    folder = approved or next(filter(is_workspace, folders), None)
    return Workspace(folder) if folder else None


def _pages_in(inputs: list[str]) -> Iterator[Input]:
    for name in inputs:
        if not is_url(name) and is_workspace(Path(name)):
            yield from (entry.input for entry in Workspace(Path(name)).entries.values())
        else:
            yield from list_inputs([name], tell=lambda sentence: print_messages([sentence]))


@dataclass(frozen=True)
class Summarise(Job):
    reads_again: bool = False
    """With settings to try, a record of `extract` is made anew from its page, where that is still on disk."""
    has_approvals: bool = False

    def __call__(self, page: Input) -> Outcome:
        if page.line and (record := record_on(page.line)):
            again = page_on(page.line) if self.reads_again else None
            if again is None or again.error or is_url(again.source):
                answer = Answer.of_record(record) if self.has_approvals else None
                return _outcome_for(record["source"], summary_of_record(record, self.settings.rules), answer)
            page = again
        return super().__call__(page)

    def failure(self, page: Input, error: str) -> Outcome:
        address = page_on(page.line).address if page.line else page.record.url if page.record else page.url
        address = address or (page.source if is_url(page.source) else "")
        return _outcome_for(page.source, Summary(site_of(address), address, error=error))

    def _outcome(self, page: Input, engine: Engine) -> Outcome:
        result = engine.run(self.settings).checked()
        answer = Answer.of_result(page, result) if self.has_approvals else None
        return _outcome_for(page.source, summary_of_page(page, result), answer)


def _outcome_for(source: str, summary: Summary, answer: Answer | None = None) -> Outcome:
    return Outcome(json.dumps([source, summary.to_json(), answer]), summary.error)


def _read(
    job: Summarise, pages: Iterator[Input], approvals: Approvals, processes: int, scheduler: str | None
) -> Iterator[ReportedPage]:
    """A page that fails is a suspect. Where all of them fail, there is nothing to report on."""
    error = "There are no pages."
    with closing(outcomes_of(job, pages, processes, scheduler)) as outcomes, progress_bar("Pages") as progress:
        for done, outcome in enumerate(outcomes, 1):
            source, values, answer = json.loads(outcome.text)
            summary = Summary.from_json(values)
            yield ReportedPage(source, summary, approvals.verdict(summary, Answer(*answer)) if answer else None)
            error = error and outcome.error
            progress(done, 0)
    if error:
        raise PageError(f"No page could be read, so there is no report. {error}")
