"""Measuring pages without a window."""

import atexit
import threading
from collections.abc import Callable

from PySide6.QtCore import QObject

from blocklens.browser.runtime import application
from blocklens.browser.tab import Tab
from blocklens.browser.waiting import wait_for
from blocklens.core.base.errors import PageError
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import is_url
from blocklens.core.page.snapshot import Snapshot

# A renderer grows by some megabytes with each page that it loads.
_LOADS_PER_TAB = 40
_idle: list[Tab] = []


def measure(page: Input, loading: Loading) -> Snapshot:
    if _idle and (_idle[0].loading != loading or _idle[0].stuck):
        _close_idle()
    tab = _idle.pop() if _idle and not is_url(page.source) else new_tab(page.source, loading)
    try:
        snapshot = load_and_wait(tab, page)
    except BaseException as error:
        # A page can leave the renderer stuck, and it is the next one that then never loads.
        blameless = isinstance(error, PageError) and tab.stuck and tab.loads > 1 and not tab.online
        tab.close()
        if blameless:
            return measure(page, loading)
        raise
    # What a script or a server leaves behind must not change the next page.
    if tab.scripts or loading.remote or tab.loads >= _LOADS_PER_TAB:
        tab.close()
    else:
        _idle.append(tab)
    return snapshot


def new_tab(source: str, loading: Loading) -> Tab:
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("Qt WebEngine runs only in the main thread; use processes to load pages in parallel.")
    application(headless=True)
    # Registered after Qt's own clean-up, so that it runs before it.
    atexit.unregister(_close_idle)
    atexit.register(_close_idle)
    return Tab(loading, online=is_url(source))


def load_and_wait(tab: Tab, page: Input) -> Snapshot:
    connections = []

    def start(finish: Callable[[Snapshot | str], None]) -> None:
        connections.extend([tab.measured.connect(finish), tab.failed.connect(finish)])
        tab.load(page)

    try:
        outcome = wait_for(start)
    except TimeoutError:
        raise PageError(f"Loading {page.source} was interrupted.") from None
    finally:
        for connection in connections:
            QObject.disconnect(connection)
    if isinstance(outcome, str):
        raise PageError(outcome)
    return outcome


def _close_idle() -> None:
    while _idle:
        _idle.pop().close()
