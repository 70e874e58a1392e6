"""Running a job over many pages, and writing the results in input order as they come."""

import json
import os
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path

from blocklens.cli.jobs import Job, Outcome
from blocklens.cli.options import check_output
from blocklens.cli.progress import progress_bar
from blocklens.core.base.errors import OutputError, PageError, SettingsError
from blocklens.core.base.workers import WorkerPool
from blocklens.core.export import FORMATS
from blocklens.core.inputs.listing import Input, files_of, is_missing, list_inputs
from blocklens.core.inputs.source import is_archive_name


def run(job: Job, inputs: list[str], output: Path | None, count: int, scheduler: str | None, resume: bool) -> int:
    """Returns the exit status."""
    if resume and (output is None or job.format != "jsonl"):
        raise SettingsError("--resume needs JSON Lines in a file, named with -o.")
    files = files_of(inputs)
    if output:
        check_output(output, files)
        if output.is_file() and output.stat().st_size and all(map(is_missing, inputs)):
            raise PageError(f"There is no file at {inputs[0]}, so {output} is left as it is.")
    # An archive's pages are not counted first, which would take a pass over it.
    listed = None if any(map(is_archive_name, files)) else list(list_inputs(inputs))
    pages = list_inputs(inputs) if listed is None else iter(listed)
    form, written = FORMATS[job.format], False
    try:
        with ExitStack() as stack:
            done, failed = _keep_done(job, output, pages) if resume and output else (0, False)
            outcomes = stack.enter_context(closing(_outcomes(job, pages, count, scheduler)))
            # The first result comes before the file is opened, so that a run which cannot start destroys nothing.
            first = list(islice(outcomes, 1))
            file = stack.enter_context(output.open("ab" if resume else "wb")) if output else sys.stdout.buffer
            is_quiet = (output is None and sys.stdout.isatty()) or (listed is not None and len(listed) < 2)
            progress = stack.enter_context(progress_bar("Pages", quiet=is_quiet))
            file.write(form.head.encode())
            for number, (text, error) in enumerate(chain(first, outcomes), done + 1):
                if error:
                    failed = True
                    print(error, file=sys.stderr)
                if text:
                    file.write((form.between * written + text).encode(errors="backslashreplace"))
                    file.flush()
                    written = True
                progress(number, len(listed or ()))
            file.write(form.tail.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{output or 'Standard output'} cannot be written: {error.strerror}.") from None
    return int(failed)


def _outcomes(job: Job, pages: Iterator[Input], count: int, scheduler: str | None) -> Generator[Outcome, None, None]:
    first = list(islice(pages, max(count, 2)))
    every: Iterable[Input] = chain(first, pages)
    if scheduler:
        from blocklens.cli.cluster import on_cluster

        yield from on_cluster(scheduler, job, every)
    elif len(first) < 2 or (count == 1 and not job.render):
        yield from map(job, every)
    else:
        with WorkerPool(min(count, len(first)), most_jobs=job.lifetime) as workers:
            yield from workers.map(job, every, job.died)


def _keep_done(job: Job, output: Path, pages: Iterator[Input]) -> tuple[int, bool]:
    """Take the pages that the file has off `pages`, and cut off a record that a kill left half written."""
    done, failed, size = 0, False, 0
    if not output.exists():
        return done, failed
    with output.open("rb") as file:
        for line in file:
            if not line.endswith(b"\n") and b'{"source"'.startswith(line[:9]):
                break
            try:
                record = json.loads(line)
                source, error = record["source"], record["error"]
            except (ValueError, LookupError, TypeError):
                raise OutputError(f"{output} cannot be resumed: line {done + 1} is no record of ours.") from None
            if not job.could_write(record):
                raise OutputError(f"{output} cannot be resumed: line {done + 1} is from another command or method.")
            page = next(pages, None)
            if page is None or page.source != source:
                now = page.source if page else "no more"
                raise OutputError(f"{output} is from other inputs: line {done + 1} is {source}, and they have {now}.")
            done, failed, size = done + 1, failed or bool(error), size + len(line)
    os.truncate(output, size)
    if failed:
        print(f"{output} keeps its failed pages, which are not tried again.", file=sys.stderr)
    return done, failed
