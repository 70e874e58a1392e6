"""Cutting off work on a page that has run past its time.

An alarm interrupts Python code. It cannot interrupt a call into a C library, so a worker process also has a watchdog,
which ends the whole process a little later.
"""

import faulthandler
import os
import signal
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

WATCHDOG_STATUS = 1
"""`faulthandler` ends a process with this exit status."""
_WATCHDOG_DELAY = 2.0
_RETRY_SECONDS = 0.05
_START_SECONDS = 2.0

_watchdog_output: int | None = None
_is_first_page = True


class OutOfTime(BaseException):
    """Like KeyboardInterrupt, this passes through a library's `except Exception`."""


def past_timeout(source: str, timeout: float) -> str:
    return f"{source} was not done within the timeout of {timeout:g} seconds."


def time_left(timeout: float, started: float | None = None) -> float:
    """Give the seconds for extracting a page, whose loading in a browser may have `started` earlier.

    A loaded page keeps a quarter of its time, since the browser's start or restart may have taken the rest. A process's
    first page has a little longer, since it also imports libraries and loads the model.
    """
    global _is_first_page
    seconds = timeout if started is None else max(timeout - (time.monotonic() - started), timeout / 4)
    if _is_first_page:
        _is_first_page = False
        return seconds + _START_SECONDS
    return seconds


def has_alarm() -> bool:
    """Windows has no alarm, and elsewhere only the main thread has one."""
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def enable_watchdog() -> None:
    """Let `time_limit` end this process. Only a process that another one will replace may call this."""
    global _watchdog_output
    _watchdog_output = os.open(os.devnull, os.O_WRONLY)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in the block once its time is up."""
    with ExitStack() as stack:
        if _watchdog_output is not None:
            faulthandler.dump_traceback_later(seconds + _WATCHDOG_DELAY, file=_watchdog_output, exit=True)
            stack.callback(faulthandler.cancel_dump_traceback_later)
        if has_alarm():
            stack.enter_context(_alarm(seconds))
        yield


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """A program that uses Blocklens may have an alarm of its own, which goes on afterwards."""
    started = time.monotonic()
    other_delay, other_interval = signal.setitimer(signal.ITIMER_REAL, 0)
    other_handler = signal.signal(signal.SIGALRM, _interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    finally:
        signal.signal(signal.SIGALRM, other_handler or signal.SIG_DFL)
        if other_delay:
            delay = max(other_delay - (time.monotonic() - started), _RETRY_SECONDS)
            signal.setitimer(signal.ITIMER_REAL, delay, other_interval)


def _interrupt(_number: int, frame: FrameType | None) -> None:
    # A module whose import is cut off may never import again, and every later page would fail.
    if frame and any(
        caller.f_globals.get("__name__") == "importlib._bootstrap" for caller, _ in traceback.walk_stack(frame)
    ):
        signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)
    else:
        raise OutOfTime
