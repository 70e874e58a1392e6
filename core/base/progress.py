"""How a long job reports, and learns that it should stop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass


class Cancelled(Exception):
    """The user has stopped a long job, or a newer one has taken its place."""


@dataclass(frozen=True)
class Progress:
    report: Callable[[int, int], None] = lambda done, total: None
    stop: threading.Event | None = None

    def __call__(self, done: int, total: int) -> None:
        if self.stop and self.stop.is_set():
            raise Cancelled
        self.report(done, total)

    def part(self, number: int, parts: int) -> "Progress":
        """Return a `Progress` for one of several equal parts of the job, counted from 0."""
        return Progress(lambda done, total: self.report(number * total + done, parts * total), self.stop)

    @property
    def silent(self) -> "Progress":
        """Return a `Progress` for a part of the job. It reports nothing, but stops when the job does."""
        return Progress(stop=self.stop)


QUIET = Progress()
