"""Measuring pages without a window."""

import atexit
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType

from PySide6.QtCore import QObject

from blocklens.browser.runtime import application
from blocklens.browser.tab import Tab
from blocklens.browser.threads import is_forked_with_qt, require_main_thread_and_no_fork
from blocklens.browser.waiting import wait_for
from blocklens.core.base.deadline import OutOfTime, past_timeout, time_limit
from blocklens.core.base.errors import PageError
from blocklens.core.inputs.listing import Input, index_for
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import is_url
from blocklens.core.page.snapshot import Snapshot

# A renderer grows by some megabytes with each page that it loads.
_LOADS_PER_TAB = 40
# The tab's own timer has so many seconds to come first, since it knows whether the renderer is stuck.
_GRACE = 1.0
_idle: list[Tab] = []


def measure(page: Input, loading: Loading) -> Snapshot:
    if _idle and (_idle[0].loading != loading or _idle[0].stuck):
        _close_idle()
    tab = _idle.pop() if _idle and not is_url(page.source) else new_tab(page.source, loading)
    try:
        snapshot = load_and_wait(tab, page)
    except BaseException as error:
        # A page can leave the renderer stuck, and it is the next one that then never loads.
        is_blameless = isinstance(error, PageError) and tab.stuck and tab.loads > 1 and not tab.online
        tab.close()
        if is_blameless:
            return measure(page, loading)
        raise
    # What a script or a server leaves behind must not change the next page.
    if tab.scripts or loading.remote or tab.loads >= _LOADS_PER_TAB:
        tab.close()
    else:
        _idle.append(tab)
    return snapshot


def new_tab(source: str, loading: Loading) -> Tab:
    require_main_thread_and_no_fork()
    application(headless=True)
    # This is registered after Qt's own clean-up, so that it runs before it.
    atexit.unregister(_close_idle)
    atexit.register(_close_idle)
    return Tab(loading, online=is_url(source))


def load_and_wait(tab: Tab, page: Input) -> Snapshot:
    connections = []
    too_slow = past_timeout(page.source, tab.loading.timeout)

    def start(finish: Callable[[Snapshot | str], None]) -> None:
        connections.extend([tab.measured.connect(finish), tab.failed.connect(finish)])
        tab.load(page)

    # This pass serves all of a file's pages, so it counts against the time of none.
    index_for(page)
    try:
        # The tab's own timer starts only once the file is read, and cannot fire while our code prepares a part of it.
        with _out_of_time_in_slots(lambda: tab.failed.emit(too_slow)), time_limit(tab.loading.timeout + _GRACE):
            outcome = wait_for(start)
    except OutOfTime:
        raise PageError(too_slow) from None
    except TimeoutError:
        raise PageError(f"Loading {page.source} was interrupted.") from None
    finally:
        for connection in connections:
            QObject.disconnect(connection)
    if isinstance(outcome, str):
        raise PageError(outcome)
    return outcome


@contextmanager
def _out_of_time_in_slots(handle: Callable[[], None]) -> Iterator[None]:
    """An error in code that Qt calls does not leave the event loop. It goes to `sys.excepthook`."""
    other_hook = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, OutOfTime):
            handle()
        else:
            other_hook(kind, error, trace)

    sys.excepthook = hook
    try:
        yield
    finally:
        sys.excepthook = other_hook


def _close_idle() -> None:
    # A forked child has no thread to close a tab with, and would wait for ever.
    while _idle and not is_forked_with_qt():
        _idle.pop().close()
