"""Running a job over many pages, and writing the results in input order as they come."""

import json
import os
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from io import UnsupportedOperation
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from blocklens.cli import resume_file, resuming
from blocklens.cli.jobs import Job, Outcome
from blocklens.cli.output import print_messages, standard_output, write_errors_as_sentences
from blocklens.cli.output_lock import locked
from blocklens.cli.pool import worker_pool
from blocklens.cli.progress import progress_bar
from blocklens.core.base.deadline import has_alarm
from blocklens.core.base.errors import OutputError, PageError, SettingsError
from blocklens.core.base.files import is_ordinary_file
from blocklens.core.base.garbage import skip_collection_at_exit
from blocklens.core.base.progress import Progress
from blocklens.core.base.wording import counted
from blocklens.core.export import FORMATS
from blocklens.core.export.guard import check_not_an_input, check_output, files_read_under
from blocklens.core.export.table import BYTE_ORDER_MARK
from blocklens.core.inputs.listing import Input, files_of, list_inputs
from blocklens.core.rules.counts import RuleCounts


@dataclass
class Batch:
    job: Job
    inputs: list[str]
    settings_file: Path | None
    output: Path | None
    processes: int
    scheduler: str | None
    resume: bool
    retry_failed: bool
    _has_failures: bool = False

    def run(self) -> int:
        """Return the exit status."""
        if not self.job.loading.render:
            skip_collection_at_exit()
        files = files_of(self.inputs)
        self._check_output(files)
        pages, total = _counted(list_inputs(self.inputs, tell=lambda sentence: print_messages([sentence])))
        is_quiet = total == 1 or (self.output is None and standard_output().isatty())
        with write_errors_as_sentences(self.output), ExitStack() as stack:
            if self.output:
                stack.enter_context(locked(self.output))
            kept = self._read_kept(pages)
            if self.output and self.output.suffix.lower() == ".json" and total != 1 and not kept.count:
                raise OutputError(f"{self.output} can hold only one page as JSON; end its name in .jsonl.")
            retried = kept.failed if self.retry_failed else []
            pages = chain((one.page for one in retried), pages)
            coming = stack.enter_context(closing(outcomes_of(self.job, pages, self.processes, self.scheduler)))
            progress = stack.enter_context(progress_bar("Pages", quiet=is_quiet))
            outcomes = self._reported(coming, progress, kept.count - len(retried), total, kept.rules)
            if self.output is None:
                self._write(_started(outcomes), standard_output())
            else:
                self._write_file(outcomes, self.output, kept)
        print_messages(kept.rules.warnings())
        return int(self._has_failures)

    def _check_output(self, files: list[str]) -> None:
        if (self.resume or self.retry_failed) and (self.output is None or self.job.format != "jsonl"):
            flag = "--resume" if self.resume else "--retry-failed"
            raise SettingsError(f"{flag} needs JSON Lines in a file, named with -o.")
        inputs = [*files, self.settings_file, *files_read_under(self.job.settings)]
        if self.output:
            check_output(self.output, self.job.format, inputs)
        else:
            with suppress(UnsupportedOperation):
                check_not_an_input(os.fstat(standard_output().fileno()), "Standard output", inputs)

    def _read_kept(self, pages: Iterator[Input]) -> resuming.KeptRecords:
        if self.output is None or not (self.resume or self.retry_failed):
            return resuming.KeptRecords()
        kept = resuming.read_kept(self.job, self.output, pages)
        if kept.failed and not self.retry_failed:
            self._has_failures = True
            failed = counted(len(kept.failed), "failed page")
            print_messages([f"{self.output} keeps {failed}; use --retry-failed to try again."])
        return kept

    def _reported(
        self, outcomes: Iterator[Outcome], progress: Progress, done: int, total: int, rules: RuleCounts
    ) -> Iterator[Outcome]:
        last_error = ""
        for number, outcome in enumerate(outcomes, done + 1):
            if outcome.error and outcome.error != last_error:
                self._has_failures, last_error = True, outcome.error
                print_messages([outcome.error])
            rules.add(outcome.rules or {})
            progress(number, total)
            yield outcome

    def _write_file(self, outcomes: Iterator[Outcome], output: Path, kept: resuming.KeptRecords) -> None:
        if not kept.count and output.is_file() and output.stat().st_size:
            outcomes = _held_until_a_success(outcomes, output)
        outcomes = _started(outcomes)
        with ExitStack() as stack:
            if output.is_file():
                os.truncate(output, kept.size)
            checksums = None
            if self.job.format == "jsonl" and is_ordinary_file(output):
                checksums = stack.enter_context(resume_file.start(output, self.job.conditions(), kept.checksums))
            if self.retry_failed and kept.failed:
                resuming.replace_failed(output, kept.failed, outcomes)
            self._write(outcomes, stack.enter_context(output.open("ab")), checksums)

    def _write(self, outcomes: Iterator[Outcome], file: BinaryIO, checksums: BinaryIO | None = None) -> None:
        form = FORMATS[self.job.format]
        head = form.head(self.job.settings)
        # A program that reads a pipe would take the mark for a part of the first column's name.
        file.write((head if self.output else head.removeprefix(BYTE_ORDER_MARK)).encode())
        separator = b""
        for outcome in outcomes:
            if checksums:
                checksums.write(resume_file.checksum_line(outcome.checksum))
            if outcome.text:
                file.write(separator + outcome.encoded())
                file.flush()
                separator = form.between.encode()
        file.write(form.tail.encode())
        file.flush()


def outcomes_of(
    job: Job, pages: Iterator[Input], processes: int, scheduler: str | None
) -> Generator[Outcome, None, None]:
    """Run the job here, in worker processes or on a cluster. The outcomes come in the order of the pages."""
    first = list(islice(pages, max(processes, 2)))
    pages = chain(first, pages)
    # A second process takes as long to start as dozens of pages take to read without rendering.
    needs_workers = len(first) > 1 and (job.loading.render or processes > 1)
    if scheduler:
        from blocklens.cli.cluster import on_cluster

        yield from on_cluster(scheduler, job, pages)
    elif needs_workers or (first and not has_alarm()):
        with worker_pool(min(processes, len(first)), job.pages_per_process) as workers:
            yield from workers.map(job, pages, job.died, job.timed_out)
    else:
        yield from map(job, pages)


def _started(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    """Wait for the first outcome, so that a batch which cannot start has written nothing."""
    return chain(list(islice(outcomes, 1)), outcomes)


def _held_until_a_success(outcomes: Iterator[Outcome], output: Path) -> Iterator[Outcome]:
    """Earlier results are not given up for errors alone. Those may be many, so they wait on disk."""
    with TemporaryFile("w+") as held:
        for outcome in outcomes:
            print(json.dumps(outcome._replace(rules=None)), file=held)
            if not outcome.error:
                break
        else:
            raise PageError(f"No page could be read, so {output} was not changed.")
        held.seek(0)
        yield from (Outcome(*json.loads(line)) for line in held)
    yield from outcomes


def _counted(pages: Iterator[Input]) -> tuple[Iterator[Input], int]:
    """Counting a crawl's pages, like an archive's, would take a pass over it. Then the count is given as 0."""
    listed: list[Input] = []
    for page in pages:
        listed.append(page)
        if (page.line or page.record) and len(listed) > 1:
            return chain(listed, pages), 0
    return iter(listed), len(listed)
