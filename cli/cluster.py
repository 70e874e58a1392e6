"""A batch on a Dask cluster. Dask does the scheduling, and gives the pages of a worker that dies to another."""

import logging
import multiprocessing
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from blocklens.cli.jobs import Job, Outcome
from blocklens.core.base.errors import SetupError
from blocklens.core.base.workers import PAGES_AHEAD, WorkerDied, WorkerProcess, in_order
from blocklens.core.inputs.listing import Input

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 2
_thread_state = threading.local()


def on_cluster(address: str, job: Job, pages: Iterable[Input]) -> Iterator[Outcome]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise SetupError("--scheduler needs Dask: run `pip install distributed`.") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise SetupError(f"No Dask scheduler answers at {address}.") from None

    @dataclass
    class SentPage:
        page: Input
        future: Any

        def result(self) -> Outcome:
            try:
                return Outcome(*self.future.result())
            except KilledWorker:
                return job.died(self.page)

    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            print(f"The cluster at {address} has no workers yet; waiting for one.", file=sys.stderr)

        def submit(page: Input) -> SentPage:
            return SentPage(page, client.submit(_Task(job, page, Path.cwd()), pure=False))

        try:
            yield from in_order(submit, pages, PAGES_AHEAD * max(threads, 16))
        except (CancelledError, OSError, RuntimeError, ImportError) as error:
            cause = str(error).partition("\n")[0].rstrip(".") or "the connection is lost"
            raise SetupError(f"The cluster at {address} failed ({cause}). Run again with --resume to go on.") from None


@dataclass(frozen=True)
class _Task:
    """A task is one object, so that Dask does not look into its parts for other tasks."""

    job: Job
    page: Input
    folder: Path

    def __call__(self) -> Outcome:
        """Dask runs this in a thread, and Qt needs a main one. So each of Dask's threads has a process of ours."""
        if hasattr(_thread_state, "worker"):
            _thread_state.idle_timer.cancel()
        else:
            # Python forbids a daemon to have children, which might outlive it. Ours end with their parent.
            multiprocessing.current_process().daemon = False
            _thread_state.worker = WorkerProcess(most_jobs=self.job.pages_per_process)
        worker: WorkerProcess = _thread_state.worker
        try:
            return worker.call(self.run)
        except WorkerDied as error:
            return self.job.timed_out(self.page) if error.timed_out else self.job.died(self.page)
        finally:
            # A batch that is killed cannot say that it has ended, so the process ends when no more pages come.
            _thread_state.idle_timer = threading.Timer(_IDLE_SECONDS, worker.release)
            _thread_state.idle_timer.start()

    def run(self) -> Outcome:
        with suppress(OSError):
            os.chdir(self.folder)
        return self.job(self.page)
