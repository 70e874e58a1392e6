"""A real window for the benchmarks to drive, with preferences of its own."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import shiboken6
from PySide6.QtCore import QCoreApplication, QEventLoop, QSettings, QTimer

from blocklens.browser.runtime import application
from blocklens.core import Settings
from blocklens.core.inputs.loading import Loading
from blocklens.gui.shell.window import Window


@contextmanager
def new_window() -> Iterator[Window]:
    application(headless=False)
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        window = Window(Settings(), Loading())
        window.inspection.failed.connect(print)
        # Wakes `until` where nothing else happens.
        QTimer(window, interval=5).start()
        window.show()
        try:
            yield window
        finally:
            window.close()
            shiboken6.delete(window)


def until(is_done: Callable[[], object], patience: float = 60) -> float:
    """Run the window, and return the seconds that it took."""
    start = time.perf_counter()
    while not is_done():
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if time.perf_counter() - start > patience:
            raise SystemExit(f"The window did not get there in {patience:g} seconds.")
    return time.perf_counter() - start


def pause(seconds: float) -> None:
    end = time.perf_counter() + seconds
    until(lambda: time.perf_counter() >= end)


def print_times(title: str, times: dict[str, list[float]]) -> None:
    print(f"| {title} | median, ms | 95th percentile |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {1000 * np.median(seconds):.0f} | {1000 * np.percentile(seconds, 95):.0f} |")
    print()
