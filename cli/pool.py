"""Working on pages in several processes, with a progress bar and the results in input order."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from blocklens.core.errors import PageError
from blocklens.core.source import STANDARD_INPUT

T = TypeVar("T")
R = TypeVar("R")


def mapped(job: Callable[[T], R], pages: Sequence[T], jobs: int, *, quiet: bool = False) -> Iterator[R]:
    if quiet or len(pages) < 2 or not sys.stderr.isatty():
        yield from _results(job, pages, jobs)
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as progress:
        yield from progress.track(_results(job, pages, jobs), len(pages), description="Pages")


def _results(job: Callable[[T], R], pages: Sequence[T], jobs: int) -> Iterator[R]:
    if jobs == 1 or len(pages) < 2:
        yield from map(job, pages)
        return
    # Chromium does not survive a fork.
    pool = ProcessPoolExecutor(min(jobs, len(pages)), multiprocessing.get_context("spawn"))
    try:
        results = pool.map(job, [page for page in pages if page != STANDARD_INPUT])
        for page in pages:
            yield job(page) if page == STANDARD_INPUT else next(results)
    except BrokenProcessPool:
        raise PageError(
            "A worker process died, perhaps for lack of memory; the pages after it were not done."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
