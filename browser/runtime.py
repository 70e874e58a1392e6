"""Starting Qt and Chromium, once for the process."""

import os
import sys
from functools import cache
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QMessageLogContext, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWebEngineCore import QWebEngineUrlScheme
from PySide6.QtWidgets import QApplication

SAVED_SCHEME = "blocklens-saved"
VERBOSE = "BLOCKLENS_VERBOSE"
"""This environment variable lets Chromium's and Qt's own messages through."""


@cache
def configure(*, headless: bool) -> None:
    """Set what Chromium reads when it starts. This must precede the first WebEngine object."""
    # Hinted glyphs have other widths at each zoom, so lines would wrap differently in the window.
    flags = ["--font-render-hinting=none", "--enable-font-subpixel-positioning", "--mute-audio"]
    # A dark desktop must not change a page's styles, or the window and the command line would disagree.
    flags.append("--blink-settings=preferredColorScheme=1")
    # Without this, a page saved as MHTML loses the order of its style sheets, its adopted sheets and its fonts.
    flags.append("--enable-features=MHTML_Improvements")
    if headless:
        # Pages load hidden, and Chromium would give a hidden page less of the processor.
        flags.append("--disable-renderer-backgrounding")
    if headless or _lacks_gpu():
        # Plain drawing takes half the time of OpenGL that is itself done in software.
        flags.append("--disable-gpu")
        os.environ.setdefault("QT_QUICK_BACKEND", "software")
        os.environ.setdefault("QT_XCB_GL_INTEGRATION", "none")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        # Chromium refuses to start as root with its sandbox on.
        flags.append("--no-sandbox")
    if not os.environ.get(VERBOSE):
        flags += ["--disable-logging", "--log-level=3"]
    flags.append(os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", ""))
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = " ".join(flags)

    if not QWebEngineUrlScheme.schemeByName(SAVED_SCHEME.encode()).name():
        scheme = QWebEngineUrlScheme(SAVED_SCHEME.encode())
        scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
        scheme.setFlags(QWebEngineUrlScheme.Flag.CorsEnabled)
        QWebEngineUrlScheme.registerScheme(scheme)


def application(*, headless: bool) -> QCoreApplication:
    """Return the running application, or a new one. A headless one needs no display."""
    running = QCoreApplication.instance()
    if running is not None and not isinstance(running, QApplication):
        # Qt would abort the process at the first widget.
        raise RuntimeError(f"Qt WebEngine needs a QApplication, and this program has made a {type(running).__name__}.")
    configure(headless=headless and running is None)
    if running is not None:
        return running
    if not os.environ.get(VERBOSE):
        qInstallMessageHandler(_report_if_fatal)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    return QApplication(["blocklens", "-platform", "offscreen"] if headless else ["blocklens"])


def _lacks_gpu() -> bool:
    """Servers and many virtual machines have none. The three are Mesa's, Nvidia's and WSL's devices."""
    devices = ("dri/render*", "nvidia*", "dxg")
    return sys.platform == "linux" and not any(any(Path("/dev").glob(name)) for name in devices)


def _report_if_fatal(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        print(f"{message.strip()} Set {VERBOSE}=1 to see why.", file=sys.stderr)
