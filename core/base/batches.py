"""Handing many quick tasks to a worker process, a few at a call."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from blocklens.core.base.workers import WorkerDied, WorkerProcess

T = TypeVar("T")
R = TypeVar("R")
_TASKS_A_CALL, _SECONDS_A_CALL = 32, 0.1


def in_batches(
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
