"""Sending many quick tasks to worker processes in small batches."""

import gc
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from blocklens.core.base.progress import Progress
from blocklens.core.base.workers import WorkerDied, WorkerPool, WorkerProcess

T = TypeVar("T")
R = TypeVar("R")
_TASKS_A_CALL, _SECONDS_A_CALL = 32, 0.1


def share_out(
    workers: WorkerPool,
    job: Callable[[T], R],
    tasks: Sequence[T],
    worker_for: Callable[[T], int],
    died: Callable[[T, WorkerDied], R],
    arrived: Callable[[list[tuple[T, R]]], None],
    progress: Progress,
) -> None:
    """Tasks with one number from `worker_for` go to one process. `arrived` gets results as they come, in any thread."""
    processes, counts_done = workers.processes, list[int]()
    shares: list[list[T]] = [[] for _ in processes]
    for task in tasks:
        shares[worker_for(task) % len(processes)].append(task)

    def work(process: WorkerProcess, share: list[T]) -> None:
        for done in _in_batches(process, job, share, died):
            counts_done.append(len(done))
            arrived(done)
            progress(sum(counts_done), len(tasks))

    threads = ThreadPoolExecutor(len(processes))
    try:
        list(threads.map(work, processes, shares))
    finally:
        threads.shutdown(wait=False)


def steady_number(name: str) -> int:
    """A name has the same number every time, so its task finds what the worker has kept of it."""
    return zlib.crc32(name.encode(errors="replace"))


def _in_batches(
    worker: WorkerProcess, job: Callable[[T], R], tasks: Sequence[T], died: Callable[[T, WorkerDied], R]
) -> Iterator[list[tuple[T, R]]]:
    """After a worker has died on some tasks, those are sent one by one, so that only the guilty one fails."""
    at = careful_until = 0
    while at < len(tasks):
        some = tasks[at : at + (1 if at < careful_until else _TASKS_A_CALL)]
        try:
            results = worker.call(_run_for_a_moment, job, some)
        except WorkerDied as error:
            careful_until = at + len(some)
            results = [died(some[0], error)] if len(some) == 1 else []
        at += len(results)
        yield list(zip(some, results, strict=False))


def _run_for_a_moment(job: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
    """The rest of the tasks wait for the next call, so that a newer job never waits long."""
    start, results = time.monotonic(), []
    for task in tasks:
        # The collector would look through a page's new objects again and again, which takes longer than making them.
        gc.disable()
        try:
            results.append(job(task))
        finally:
            gc.enable()
        if time.monotonic() - start > _SECONDS_A_CALL:
            break
    return results
