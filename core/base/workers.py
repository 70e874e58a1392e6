"""Worker processes. One that dies costs the job that it had, and is replaced."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.progress import Cancelled

T = TypeVar("T")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)
# So many pages for each worker may be done ahead of one that is slow.
AHEAD = 16


class WorkerDied(BlocklensError):
    """A worker process ended in the middle of a job."""


class Pending(Protocol[R_co]):
    def result(self) -> R_co: ...


class Worker:
    """One process, started when first needed. Jobs run in its main thread, as Qt needs. Any thread may call."""

    def __init__(self, niceness: int = 0, lifetime: int | None = None) -> None:
        """With a `lifetime`, the process is replaced after so many jobs, which frees whatever they have leaked."""
        self._niceness, self._lifetime, self._jobs = niceness, lifetime, 0
        self._turn = threading.Lock()
        self._state = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._closed = False

    def call(self, job: Callable[..., R], *arguments: Any) -> R:
        with self._turn:
            if self._jobs == self._lifetime:
                self._end_process()
            self._jobs += 1
            try:
                return self._submit(job, *arguments).result()
            except BrokenProcessPool:
                self._pool = None
                raise (
                    Cancelled if self._closed else WorkerDied("its process died, perhaps for lack of memory.")
                ) from None

    def close(self) -> None:
        """At once, whatever it is doing. Its renderers end with it."""
        with self._state:
            self._closed = True
        self._end_process()

    def _end_process(self) -> None:
        with self._state:
            pool, self._pool, self._jobs = self._pool, None, 0
        if pool is not None:
            # Python 3.14 has `kill_workers` for this.
            for process in list((pool._processes or {}).values()):
                process.kill()
            pool.shutdown()

    def _submit(self, job: Callable[..., R], *arguments: Any) -> Future[R]:
        with self._state:
            if self._closed:
                raise Cancelled
            if self._pool is not None:
                try:
                    return self._pool.submit(job, *arguments)
                except BrokenProcessPool:
                    # It died while it was idle, and this job is not to blame.
                    pass
            # Chromium does not survive a fork.
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start, (self._niceness,))
            return self._pool.submit(job, *arguments)


class Workers:
    def __init__(self, count: int, niceness: int = 0, lifetime: int | None = None) -> None:
        self.each = [Worker(niceness, lifetime) for _ in range(count)]
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in self.each:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count, "worker")

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(self, job: Callable[[T], R], items: Iterable[T], died: Callable[[T], R]) -> Iterator[R]:
        """Results in the items' order. `died` gives the one for an item that its worker did not survive."""

        def run(item: T) -> R:
            worker = self._idle.get()
            try:
                return worker.call(job, item)
            except WorkerDied:
                return died(item)
            finally:
                self._idle.put(worker)

        submitted: deque[Future[R]] = deque(maxlen=AHEAD * len(self.each) + 1)

        def submit(item: T) -> Future[R]:
            submitted.append(self._threads.submit(run, item))
            return submitted[-1]

        try:
            yield from in_order(submit, items, AHEAD * len(self.each))
        finally:
            for future in submitted:
                future.cancel()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self.each:
            worker.close()


def in_order(submit: Callable[[T], Pending[R]], items: Iterable[T], ahead: int) -> Iterator[R]:
    """Takes items only as it has room, so that an archive of any size streams."""
    pending: deque[Pending[R]] = deque()
    for item in items:
        pending.append(submit(item))
        if len(pending) >= ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _start(niceness: int) -> None:
    """Ctrl-C is the parent's to handle. Where the parent is killed outright, the worker follows."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if hasattr(os, "nice"):
        os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
