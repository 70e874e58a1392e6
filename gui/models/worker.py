"""One thread for the engine, so that a slider never waits for it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from blocklens.core.base.errors import BlocklensError

R = TypeVar("R")


class Worker(QObject):
    """A job replaces the waiting one of its kind. The running one still reports, so a long drag shows progress."""

    failed = Signal(str)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject, *, inline: bool = False) -> None:
        super().__init__(parent)
        self._pool = None if inline else ThreadPoolExecutor(1, "engine")
        self._waiting: dict[str, tuple[Callable[[], Any], Callable[[Any], None]]] = {}
        self.busy = False
        self._finished.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def submit(self, kind: str, job: Callable[[], R], then: Callable[[R], None]) -> None:
        if self._pool is None:
            then(job())
            return
        self._waiting[kind] = job, then
        self._start_next()

    def close(self) -> None:
        self._waiting.clear()
        if self._pool:
            self._pool.shutdown()

    def _start_next(self) -> None:
        if self._pool and self._waiting and not self.busy:
            job, then = self._waiting.pop(next(iter(self._waiting)))
            self.busy = True
            self._pool.submit(job).add_done_callback(lambda future: self._finished.emit(future, then))

    def _report(self, future: Future[Any], then: Callable[[Any], None]) -> None:
        self.busy = False
        if error := future.exception():
            is_meant = isinstance(error, BlocklensError)
            self.failed.emit(str(error) if is_meant else f"The engine failed on this page ({error!r}).")
        else:
            then(future.result())
        self._start_next()
