"""A command's worker processes, which end cleanly when the command is told to stop."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from blocklens.core.base.workers import WorkerPool

_STOP_SIGNALS = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]


@contextmanager
def worker_pool(count: int, most_jobs: int | None = None) -> Iterator[WorkerPool]:
    """A signal that ended the command outright would leave the pool's semaphores, and Python warns of those."""
    with ExitStack() as stack:
        for number in _STOP_SIGNALS:
            # A signal that is ignored, as under `nohup`, stays so.
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _exit_by_signal)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield stack.enter_context(WorkerPool(count, most_jobs=most_jobs))


def _exit_by_signal(number: int, _frame: object) -> None:
    sys.exit(128 + number)
