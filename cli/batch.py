"""Running a job over many pages, and writing the results in input order as they come."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from blocklens.cli import resuming
from blocklens.cli.garbage import skip_collection_at_exit
from blocklens.cli.jobs import Job, Outcome
from blocklens.cli.options import check_output
from blocklens.cli.output import print_messages, standard_output, write_errors_as_sentences
from blocklens.cli.pool import worker_pool
from blocklens.cli.progress import progress_bar
from blocklens.core.base.deadline import has_alarm
from blocklens.core.base.errors import PageError, SettingsError
from blocklens.core.base.progress import Progress
from blocklens.core.base.wording import counted
from blocklens.core.export import FORMATS
from blocklens.core.inputs.listing import Input, files_of, is_missing, list_inputs
from blocklens.core.inputs.source import is_archive_name


@dataclass
class Batch:
    job: Job
    inputs: list[str]
    output: Path | None
    processes: int = 1
    scheduler: str | None = None
    resume: bool = False
    retry_failed: bool = False
    _has_failures: bool = False

    def run(self) -> int:
        """Return the exit status."""
        if not self.job.loading.render:
            skip_collection_at_exit()
        files = files_of(self.inputs)
        self._check_output(files)
        pages, total = list_inputs(self.inputs, tell=lambda sentence: print_messages([sentence])), 0
        if not any(map(is_archive_name, files)):
            pages, total = _counted(pages)
        is_quiet = total == 1 or (self.output is None and standard_output().isatty())
        with write_errors_as_sentences(self.output), ExitStack() as stack:
            kept = self._read_kept(pages)
            retried = kept.failed if self.retry_failed else []
            coming = stack.enter_context(closing(self._outcomes(chain((one.page for one in retried), pages))))
            # The first result comes before the file is touched, so that a run which cannot start destroys nothing.
            first = list(islice(coming, 1))
            progress = stack.enter_context(progress_bar("Pages", quiet=is_quiet))
            outcomes = self._reported(chain(first, coming), progress, kept.count - len(retried), total)
            if self.output is None:
                self._write(outcomes, standard_output())
            else:
                resuming.drop_half_record(self.output, kept)
                if retried:
                    resuming.replace_failed(self.output, retried, outcomes)
                file = stack.enter_context(self.output.open("ab"))
                if self.job.format == "jsonl" and self.output.is_file() and not kept.count:
                    resuming.save_conditions(self.job, self.output)
                self._write(outcomes, file)
        return int(self._has_failures)

    def _check_output(self, files: list[str]) -> None:
        if (self.resume or self.retry_failed) and (self.output is None or self.job.format != "jsonl"):
            flag = "--resume" if self.resume else "--retry-failed"
            raise SettingsError(f"{flag} needs JSON Lines in a file, named with -o.")
        if self.output:
            check_output(self.output, files)
            if self.output.is_file() and self.output.stat().st_size and all(map(is_missing, self.inputs)):
                raise PageError(f"There is no file at {self.inputs[0]}, so {self.output} is left as it is.")

    def _read_kept(self, pages: Iterator[Input]) -> resuming.KeptRecords:
        if self.output is None or not (self.resume or self.retry_failed):
            return resuming.KeptRecords()
        kept = resuming.read_kept(self.job, self.output, pages)
        if kept.count and resuming.read_conditions(self.output) is None:
            print_messages([f"The settings that wrote {self.output} are not known, and are taken to be the same."])
        if kept.failed and not self.retry_failed:
            self._has_failures = True
            failed = counted(len(kept.failed), "failed page")
            print_messages([f"{self.output} keeps {failed}; use --retry-failed to try again."])
        return kept

    def _outcomes(self, pages: Iterator[Input]) -> Generator[Outcome, None, None]:
        job = self.job
        first = list(islice(pages, max(self.processes, 2)))
        pages = chain(first, pages)
        # A second process takes as long to start as dozens of pages take to read without rendering.
        needs_workers = len(first) > 1 and (job.loading.render or self.processes > 1)
        if self.scheduler:
            from blocklens.cli.cluster import on_cluster

            yield from on_cluster(self.scheduler, job, pages)
        elif needs_workers or (first and not has_alarm()):
            with worker_pool(min(self.processes, len(first)), job.pages_per_process) as workers:
                yield from workers.map(job, pages, job.died, job.timed_out)
        else:
            yield from map(job, pages)

    def _reported(self, outcomes: Iterator[Outcome], progress: Progress, done: int, total: int) -> Iterator[Outcome]:
        for number, outcome in enumerate(outcomes, done + 1):
            if outcome.error:
                self._has_failures = True
                print_messages([outcome.error])
            progress(number, total)
            yield outcome

    def _write(self, outcomes: Iterator[Outcome], file: BinaryIO) -> None:
        form = FORMATS[self.job.format]
        file.write(form.head.encode())
        separator = b""
        for outcome in outcomes:
            if outcome.text:
                file.write(separator + outcome.encoded())
                file.flush()
                separator = form.between.encode()
        file.write(form.tail.encode())
        file.flush()


def _counted(pages: Iterator[Input]) -> tuple[Iterator[Input], int]:
    """Counting a crawl's pages, like an archive's, would take a pass over it. Then the count is given as 0."""
    listed: list[Input] = []
    for page in pages:
        listed.append(page)
        if page.line and len(listed) > 1:
            return chain(listed, pages), 0
    return iter(listed), len(listed)
