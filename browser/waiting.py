"""Waiting for Qt where there is no window's loop to do it."""

import signal
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QTimer

R = TypeVar("R")


def wait_for(start: Callable[[Callable[[R], None]], object], seconds: float | None = None) -> R:
    """Run the event loop until the callback that `start` is given has been called. Raises TimeoutError."""
    loop, outcomes, interrupts = QEventLoop(), list[R](), list[int]()

    def finish(outcome: R) -> None:
        outcomes.append(outcome)
        loop.quit()

    def interrupt(number: int, _frame: object) -> None:
        interrupts.append(number)
        loop.quit()

    # Python sees Ctrl-C only while it runs, and an exception raised in a slot goes nowhere.
    pulse, deadline = QTimer(loop, interval=200), QTimer(loop, singleShot=True)
    pulse.timeout.connect(lambda: None)
    deadline.timeout.connect(loop.quit)
    start(finish)
    is_default = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_default:
        signal.signal(signal.SIGINT, interrupt)
    try:
        pulse.start()
        if seconds is not None:
            deadline.start(round(seconds * 1000))
        if not outcomes:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    finally:
        pulse.stop()
        deadline.stop()
        if is_default:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if interrupts:
        raise KeyboardInterrupt
    if not outcomes:
        raise TimeoutError
    return outcomes[0]
