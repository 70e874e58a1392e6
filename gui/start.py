"""Opening the window as a program."""

import os
import signal
import sys

import shiboken6
from PySide6.QtCore import QTimer

from blocklens import resources
from blocklens.browser.runtime import application
from blocklens.core.errors import BlocklensError
from blocklens.core.methods.auto.model import load_model
from blocklens.core.settings import Settings
from blocklens.gui.window import Window


def run_window(source: str | None, settings: Settings, timeout: float) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise BlocklensError("There is no display to open the window on; `blocklens extract` needs none.")
    app = application(headless=False)
    app.setApplicationName("Blocklens")
    window = Window(settings, timeout)
    window.show()
    if settings.method == "auto":
        # While the browser loads the page.
        window.inspection.worker.submit("model", lambda: load_model(settings.model), lambda _: None)
    window.loader.open(source or str(resources.SAMPLES["English article"]))
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    # Python sees a signal only while it runs, and Qt's loop may not call it for a long time.
    pulse = QTimer(window, interval=250)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    status = app.exec()
    shiboken6.delete(window)
    return status
