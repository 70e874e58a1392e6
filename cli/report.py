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
from blocklens.core.export.guard import check_output
from blocklens.core.inputs.listing import Input, files_of, is_missing, list_inputs, page_on
from blocklens.core.inputs.loading import RENDER
from blocklens.core.inputs.source import is_url, shown_name, site_of
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.review import report_formats
from blocklens.core.review.records import read_records, record_on, summary_of_record
from blocklens.core.review.report import ReportedPage, report_on
from blocklens.core.review.summary import Summary, summarise


def report(
    inputs: options.Inputs,
    settings: options.MethodFlags,
    pages: options.PageFlags,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE.html", help="Write HTML.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write a row for each finding.")] = None,
    as_json: options.AsJson = False,
    since: Annotated[
        Path | None, typer.Option(metavar="OLD.jsonl", help="Add what changed against this output of `extract`.")
    ] = None,
    processes: options.Jobs = 1,
    scheduler: options.Scheduler = None,
) -> int:
    """List each site's suspect pages, its duplicates and its rules' matches."""
    chosen = settings.read(*pages.assignments())
    if missing := next(filter(is_missing, inputs), None):
        raise SettingsError(f"There is no file at {missing}.")
    if output and csv and output.resolve() == csv.resolve():
        raise OutputError(f"{output} cannot hold both the HTML and the CSV.")
    files = {form: path for form, path in {"html": output, "csv": csv}.items() if path}
    for form, path in files.items():
        check_output(path, form, [*files_of(inputs), settings.file, chosen.model, since])
    reads_again = chosen.with_default(RENDER.name) != Settings()
    job = Summarise(chosen, pages.loading(inputs).under(chosen), reads_again=reads_again)
    first = Input(inputs[0]).source
    subject = shown_name(first) + (f" and {len(inputs) - 1:,} more" if len(inputs) > 1 else "")
    earlier = read_records(str(since)) if since else None
    with report_on(subject, _read(job, inputs, processes, scheduler), earlier) as found:
        for form, path in files.items():
            report_formats.save_report(found, path, form)
        with write_errors_as_sentences(None):
            pieces = report_formats.as_json(found) if as_json else report_formats.as_text(found)
            standard_output().writelines(piece.encode(errors="replace") for piece in pieces)
            standard_output().flush()
        print_messages(found.warnings)
        return int(found.has_broken_rule)


@dataclass(frozen=True)
class Summarise(Job):
    reads_again: bool = False
    """With settings to try, a record of `extract` is made anew from its page, where that is still on disk."""

    def __call__(self, page: Input) -> Outcome:
        if page.line and (record := record_on(page.line)):
            again = page_on(page.line) if self.reads_again else None
            if again is None or again.error or is_url(again.source):
                return _outcome_for(record["source"], summary_of_record(record, self.settings.rules))
            page = again
        return super().__call__(page)

    def failure(self, page: Input, error: str) -> Outcome:
        address = page_on(page.line).address if page.line else page.record.url if page.record else page.url
        address = address or (page.source if is_url(page.source) else "")
        return _outcome_for(page.source, Summary(site_of(address), address, error=error))

    def _outcome(self, page: Input, engine: Engine) -> Outcome:
        return _outcome_for(page.source, summarise(engine.run(self.settings).checked()))


def _outcome_for(source: str, summary: Summary) -> Outcome:
    return Outcome(json.dumps([source, summary.to_json()]), summary.error)


def _read(job: Summarise, inputs: list[str], processes: int, scheduler: str | None) -> Iterator[ReportedPage]:
    """A page that fails is a suspect. Where all of them fail, there is nothing to report on."""
    pages, error = list_inputs(inputs, tell=lambda sentence: print_messages([sentence])), "There are no pages."
    with closing(outcomes_of(job, pages, processes, scheduler)) as outcomes, progress_bar("Pages") as progress:
        for done, outcome in enumerate(outcomes, 1):
            source, summary = json.loads(outcome.text)
            yield ReportedPage(source, Summary.from_json(summary))
            error = error and outcome.error
            progress(done, 0)
    if error:
        raise PageError(f"No page could be read, so there is no report. {error}")
