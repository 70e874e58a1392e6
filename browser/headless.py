"""Measuring pages without a window."""

import atexit
import os
import threading

from PySide6.QtCore import QEventLoop

from blocklens.browser.runtime import application
from blocklens.browser.tab import Tab
from blocklens.core.errors import PageError
from blocklens.core.snapshot import Snapshot
from blocklens.core.source import DEFAULT_TIMEOUT, STANDARD_INPUT, is_url

# A renderer grows by some megabytes with each page that it loads.
_LOADS_PER_TAB = 40
_idle: list[Tab] = []


def capture(source: str | os.PathLike[str], *, timeout: float = DEFAULT_TIMEOUT) -> Snapshot:
    """Load a saved page or an http(s) URL and measure it. Raises PageError where that fails.

    A saved page loads with its scripts off and reaches no network. Call this from the main thread.
    """
    source = os.fspath(source)
    tab = _idle.pop() if _idle and not is_url(source) else new_tab(source)
    try:
        snapshot = load_and_wait(tab, source, timeout)
    except BaseException as error:
        # A page can leave the renderer stuck, and it is the next one that then never loads.
        blameless = isinstance(error, PageError) and tab.stuck and tab.loads > 1 and source != STANDARD_INPUT
        tab.close()
        if blameless:
            return capture(source, timeout=timeout)
        raise
    # An online tab is used once, so that one page's cookies never change the next.
    if tab.online or tab.loads >= _LOADS_PER_TAB:
        tab.close()
    else:
        _idle.append(tab)
    return snapshot


def new_tab(source: str) -> Tab:
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("Qt WebEngine runs only in the main thread; use processes to load pages in parallel.")
    application(headless=True)
    # Registered after Qt's own clean-up, so that it runs before it.
    atexit.unregister(_close_idle)
    atexit.register(_close_idle)
    return Tab(online=is_url(source))


def load_and_wait(tab: Tab, source: str, timeout: float) -> Snapshot:
    outcomes: list[Snapshot | str] = []
    loop = QEventLoop()

    def finish(outcome: Snapshot | str) -> None:
        outcomes.append(outcome)
        loop.quit()

    tab.measured.connect(finish)
    tab.failed.connect(finish)
    try:
        tab.load(source, timeout)
        if not outcomes:
            loop.exec()
    finally:
        tab.measured.disconnect(finish)
        tab.failed.disconnect(finish)
    outcome = outcomes[0] if outcomes else f"Loading {source} was interrupted."
    if isinstance(outcome, str):
        raise PageError(outcome)
    return outcome


def _close_idle() -> None:
    while _idle:
        _idle.pop().close()
