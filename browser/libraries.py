"""Saying what to install where Qt, a system library of Qt's or a display is missing."""

import ctypes
import os
import re
import sys
from importlib import import_module
from pathlib import Path

from blocklens.core.base.errors import SetupError
from blocklens.core.base.full_install import require_full_install

# Debian names a library's package after the library and its version, but for these.
_PACKAGES = {
    **dict.fromkeys(("libnss3", "libnssutil3", "libsmime3"), "libnss3"),
    **dict.fromkeys(("libnspr4", "libplc4", "libplds4"), "libnspr4"),
    **dict.fromkeys(("libglib-2.0", "libgthread-2.0", "libgobject-2.0"), "libglib2.0-0"),
}


def require_qt(job: str, otherwise: str = "") -> None:
    require_full_install(job, "PySide6", otherwise=otherwise)
    try:
        import_module("PySide6.QtWebEngineWidgets")
    except ImportError as error:
        raise SetupError(advice(str(error))) from None


def require_display() -> None:
    """Qt would abort the process for either lack."""
    if sys.platform != "linux" or any(map(os.environ.get, ("WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        return
    if not os.environ.get("DISPLAY"):
        raise SetupError(
            "There is no display for the window. Use a desktop, or install xvfb and run Blocklens under xvfb-run."
        )
    from PySide6.QtCore import QLibraryInfo

    try:
        ctypes.CDLL(str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")))
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        raise SetupError(advice(str(error))) from None
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    refused = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    if refused:
        raise SetupError(
            f"The display {os.environ['DISPLAY']} does not answer: check DISPLAY, or install xvfb and use xvfb-run."
        )


def advice(error: str) -> str:
    """Turn the dynamic loader's message into a sentence that says what to install."""
    found = re.search(r"\b(lib[\w.+-]+?)\.so(?:\.(\d+))?[\d.]*: cannot open", error)
    if found is None:
        return f"Qt WebEngine cannot be loaded ({error}): reinstall PySide6 and PySide6-WebEngine."
    name, version = found[1].lower().replace("_", "-"), found[2] or ""
    separator = "-" if version and name[-1].isdigit() else ""
    package = _PACKAGES.get(name, name + separator + version)
    return f"The system library {found[0].partition(':')[0]} is missing: on Debian or Ubuntu, install {package}."
