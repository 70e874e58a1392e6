"""Running jobs in a thread, so that the window never waits for one."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.progress import Progress
from blocklens.core.base.workers import WorkerPool

R = TypeVar("R")
# A worker may have a browser of its own, which takes some 400 MB.
_MOST_WORKERS = 2


def background_workers() -> WorkerPool:
    """These processes work on many pages, and yield to the window. None starts before it is needed."""
    return WorkerPool(min(os.cpu_count() or 1, _MOST_WORKERS), niceness=5)


@dataclass(frozen=True)
class _Job:
    work: Callable[[Progress], Any]
    then: Callable[[Any], None]
    failure: str
    """This starts the message about an exception that nobody expected."""
    stop: threading.Event = field(default_factory=threading.Event)


class JobRunner(QObject):
    """Jobs run one at a time. Each hands its result to `then` in the window's thread, unless it was cancelled."""

    changed = Signal()
    """The title or the progress has changed."""
    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self, parent: QObject, *, inline: bool = False) -> None:
        """With `inline`, a short job runs in the caller's thread, and has its result at once."""
        super().__init__(parent)
        self.title = ""
        """This names the long job for the user, and is empty while there is none."""
        self.progress = 0, 0
        self._inline = inline
        self._thread = ThreadPoolExecutor(1, "jobs")
        self._waiting: dict[str, _Job] = {}
        self._running: tuple[_Job, Future[Any]] | None = None
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def submit(self, kind: str, work: Callable[[], R], then: Callable[[R], None]) -> None:
        """A short job replaces the waiting one of its kind. The running one still reports, so a drag shows results."""
        if self._inline:
            then(work())
        else:
            self._enqueue(kind, _Job(lambda _progress: work(), then, "The engine failed on this page"))

    def start(self, title: str, work: Callable[[Progress], R], then: Callable[[R], None]) -> None:
        """A long job cancels all others, and begins when the running one has noticed that."""
        self._stop_all()
        self._show(title)
        self._enqueue(title, _Job(work, then, f"{title} failed"))

    def wait_for(self, kind: str, seconds: float) -> None:
        """Give a short job a moment to end, and if it does, hand over its result before the window paints again."""
        job, end = self._waiting.get(kind) or (self._running and self._running[0]), time.monotonic() + seconds
        while self._running and (job is self._running[0] or job is self._waiting.get(kind)):
            if not wait([self._running[1]], max(end - time.monotonic(), 0)).done:
                return
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def post(self, function: Callable[..., None], *arguments: object) -> None:
        """A job uses this to have a function called in the window's thread."""
        self._posted.emit(partial(function, *arguments))

    def cancel(self) -> None:
        self._stop_all()
        self._show("")

    def close(self) -> None:
        """Cancel every job, and wait until the running one has ended."""
        self.cancel()
        if self._running:
            wait([self._running[1]])

    def _stop_all(self) -> None:
        self._waiting.clear()
        if self._running:
            self._running[0].stop.set()

    def _enqueue(self, kind: str, job: _Job) -> None:
        self._waiting[kind] = job
        self._run_next()

    def _run_next(self) -> None:
        if self._waiting and not self._running:
            job = self._waiting.pop(next(iter(self._waiting)))
            self._running = job, self._thread.submit(self._work, job)

    def _work(self, job: _Job) -> None:
        """Only this method runs in the worker thread."""

        def report(done: int, total: int) -> None:
            self.post(self._show_progress, job, done, total)

        try:
            deliver = partial(job.then, job.work(Progress(report, job.stop)))
        except BlocklensError as error:
            deliver = partial(self.failed.emit, str(error))
        except Exception as error:
            deliver = partial(self.failed.emit, f"{job.failure} ({error!r}).")
        self.post(self._finish, job, deliver)

    def _finish(self, job: _Job, deliver: Callable[[], None]) -> None:
        self._running = None
        try:
            if not job.stop.is_set():
                self._show("")
                deliver()
        finally:
            self._run_next()

    def _show_progress(self, job: _Job, done: int, total: int) -> None:
        if not job.stop.is_set():
            self._show(self.title, done, total)

    def _show(self, title: str, done: int = 0, total: int = 0) -> None:
        self.title, self.progress = title, (done, total)
        self.changed.emit()

    def _call(self, call: Callable[[], None]) -> None:
        call()
