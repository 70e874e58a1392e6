"""Worker processes. One that dies costs the job that it had, and is replaced."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from blocklens.core.base.deadline import WATCHDOG_STATUS, enable_watchdog
from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.progress import Cancelled

# Pebble is slow to import, and the window starts without it.
if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)

PAGES_AHEAD = 16
"""How many pages each process may finish while an earlier, slow page holds up the output."""


class WorkerDied(BlocklensError):
    """A worker process ended in the middle of a job."""

    def __init__(self, *, timed_out: bool = False) -> None:
        super().__init__(
            "it took longer than --timeout allows." if timed_out else "its process died, perhaps for lack of memory."
        )
        self.timed_out = timed_out


class Pending(Protocol[R_co]):
    def result(self) -> R_co: ...


class WorkerProcess:
    """One process, started when first needed. Jobs run in its main thread, as Qt needs. Any thread may call."""

    def __init__(self, niceness: int = 0, most_jobs: int | None = None) -> None:
        """After `most_jobs` the process is replaced, which frees whatever they have leaked."""
        self._niceness = niceness
        self._most_jobs = most_jobs
        self._jobs_done = 0
        self._call_lock = threading.Lock()
        self._state_lock = threading.Lock()
        self._pool: ProcessPool | None = None
        self._running: Future[Any] | None = None
        self._closed = False

    def call(self, job: Callable[..., R], *arguments: Any) -> R:
        from pebble import ProcessExpired

        with self._call_lock:
            if self._jobs_done == self._most_jobs:
                self._end_process()
            # A pool breaks where its process dies between jobs. This job is not to blame, and gets a new one.
            for _attempt in range(2):
                self._jobs_done += 1
                try:
                    return self._submit(job, arguments).result()
                except BrokenProcessPool:
                    self._end_process()
                except ProcessExpired as error:
                    # Pebble would give the next process the same pipe, whose lock the dead one may still hold.
                    self._end_process()
                    raise WorkerDied(timed_out=error.exitcode == WATCHDOG_STATUS) from None
                except CancelledError:
                    raise Cancelled from None
            raise WorkerDied

    def release(self) -> None:
        """End the process once it has no job. The next call starts another."""
        with self._call_lock:
            self._end_process()

    def stop(self) -> None:
        """Cancel the running job, and refuse later ones. This does not wait."""
        with self._state_lock:
            self._closed = True
            if self._running:
                self._running.cancel()
            if self._pool:
                self._pool.stop()

    def close(self) -> None:
        """End the process and its renderers, whatever they are doing."""
        self.stop()
        self._end_process()

    def _end_process(self) -> None:
        with self._state_lock:
            pool, self._pool = self._pool, None
            self._jobs_done = 0
        if pool:
            pool.stop()
            pool.join()

    def _submit(self, job: Callable[..., R], arguments: tuple[Any, ...]) -> Future[R]:
        from pebble import ProcessPool

        with self._state_lock:
            if self._closed:
                raise Cancelled
            if self._pool is None:
                # Chromium does not survive a fork.
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPool(1, initializer=_prepare_process, initargs=[self._niceness], context=context)
            try:
                self._running = self._pool.schedule(job, arguments)
            except RuntimeError as error:
                raise BrokenProcessPool from error
            return self._running


class WorkerPool:
    def __init__(self, count: int, niceness: int = 0, most_jobs: int | None = None) -> None:
        self.processes = [WorkerProcess(niceness, most_jobs) for _ in range(count)]
        self._idle: SimpleQueue[WorkerProcess] = SimpleQueue()
        for process in self.processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(count, "worker")

    def __enter__(self) -> "WorkerPool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(
        self,
        job: Callable[[T], R],
        items: Iterable[T],
        died: Callable[[T], R],
        timed_out: Callable[[T], R] | None = None,
    ) -> Iterator[R]:
        """Yield results in the items' order. `died` or `timed_out` gives the result where a process has ended."""

        def run(item: T) -> R:
            process = self._idle.get()
            try:
                return process.call(job, item)
            except WorkerDied as error:
                return timed_out(item) if timed_out and error.timed_out else died(item)
            finally:
                self._idle.put(process)

        ahead = PAGES_AHEAD * len(self.processes)
        submitted: deque[Future[R]] = deque(maxlen=ahead + 1)

        def submit(item: T) -> Future[R]:
            submitted.append(self._threads.submit(run, item))
            return submitted[-1]

        try:
            yield from in_order(submit, items, ahead)
        finally:
            for future in submitted:
                future.cancel()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        # A process takes a moment to end, so all are told before any is waited for.
        for process in self.processes:
            process.stop()
        for process in self.processes:
            process.close()


def in_order(submit: Callable[[T], Pending[R]], items: Iterable[T], ahead: int) -> Iterator[R]:
    """Items are taken only as there is room for them, so that an archive of any size streams."""
    pending: deque[Pending[R]] = deque()
    for item in items:
        pending.append(submit(item))
        if len(pending) >= ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _prepare_process(niceness: int) -> None:
    if hasattr(os, "nice"):
        with suppress(OSError):
            os.nice(niceness)
    # Pebble's own handler is Python code, which would wait until Qt or a parser returns.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    enable_watchdog()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed outright cannot end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
