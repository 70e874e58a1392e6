"""A long job in a thread. Its real work is done in other processes, so the window stays smooth."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.progress import Cancelled, Progress

R = TypeVar("R")


class Task(QObject):
    """One job at a time. A new one stops the one before, and starts when that has ended."""

    changed = Signal()
    """Of `title` or `progress`."""
    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.title = ""
        """Empty while there is no job."""
        self.progress = 0, 0
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._next: threading.Thread | None = None
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def start(self, title: str, job: Callable[[Progress], R], then: Callable[[R], None]) -> None:
        self._stop.set()
        self._stop = threading.Event()
        self._next = threading.Thread(target=self._work, args=(job, then, self._stop), daemon=True)
        self._show(title, 0, 0)
        if self._thread is None:
            self._start_next()

    def post(self, call: Callable[[], None]) -> None:
        """From the job's thread, to be run in the window's."""
        self._posted.emit(call)

    def cancel(self) -> None:
        self._stop.set()
        self._next = None
        self._show("", 0, 0)

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def _work(self, job: Callable[[Progress], Any], then: Callable[[Any], None], stop: threading.Event) -> None:
        def unless_stopped(call: Callable[[], None]) -> None:
            self.post(lambda: None if stop.is_set() else call())

        def report(done: int, total: int) -> None:
            unless_stopped(lambda: self._show(self.title, done, total))

        try:
            unless_stopped(partial(self._finish, then, job(Progress(report, stop))))
        except Cancelled:
            pass
        except Exception as error:
            sentence = str(error) if isinstance(error, BlocklensError) else f"{self.title} failed ({error!r})."
            unless_stopped(partial(self._finish, self.failed.emit, sentence))
        self.post(self._start_next)

    def _finish(self, then: Callable[[Any], None], result: object) -> None:
        self._show("", 0, 0)
        then(result)

    def _start_next(self) -> None:
        self._thread, self._next = self._next, None
        if self._thread:
            self._thread.start()

    def _show(self, title: str, done: int, total: int) -> None:
        self.title, self.progress = title, (done, total)
        self.changed.emit()

    def _run(self, call: Callable[[], None]) -> None:
        call()
