"""Refusing a call from where Chromium would crash or hang. This imports no Qt, which is itself tied to a thread."""

import atexit
import os
import sys
import threading
from contextlib import suppress

_forked_with_qt = False


def require_main_thread_and_no_fork() -> None:
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("Qt WebEngine runs only in the main thread; use processes to load pages in parallel.")
    if _forked_with_qt:
        raise RuntimeError(
            "Qt WebEngine does not survive a fork; start processes with `spawn`, "
            'as in multiprocessing.get_context("spawn").'
        )


def is_forked_with_qt() -> bool:
    return _forked_with_qt


def _note_fork() -> None:
    global _forked_with_qt
    qt = sys.modules.get("PySide6.QtCore")
    if qt is not None and qt.QCoreApplication.instance() is not None:
        _forked_with_qt = True
        # At exit PySide would wait for Chromium's threads, which a child lacks. There is no public way to skip that.
        with suppress(AttributeError):
            atexit.unregister(qt.__moduleShutdown)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)
