"""Opening the window as a program."""

import signal
from pathlib import Path

import shiboken6
from PySide6.QtCore import QTimer

from blocklens.browser.runtime import application
from blocklens.core.inputs.loading import Loading
from blocklens.core.methods.auto.model import load_model
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.folder import is_workspace
from blocklens.gui.shell.window import Window


def run_window(
    source: str | None, settings: Settings, loading: Loading, settings_file: Path | None, annotator: str
) -> int:
    app = application(headless=False)
    app.setApplicationName("Blocklens")
    window = Window(settings, loading)
    if settings_file:
        window.settings_commands.note_saved(settings_file, Settings.load(settings_file))
    if annotator:
        window.session.labeller, window.session.is_labeller_chosen = annotator, True
    window.show()
    if settings.method == "auto":
        # The model is read while the browser loads the page.
        window.inspection.worker.submit("model", lambda: load_model(settings.model), lambda _: None)
    if source is None:
        window.resume()
    elif is_workspace(Path(source)):
        # The command line has read the workspace's settings, and put its flags over them.
        window.session.open(Path(source), keep_settings=True)
    else:
        window.loader.open(source, encoding=loading.encoding)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    # Python sees a signal only while it runs, and Qt's loop may not call it for a long time.
    pulse = QTimer(window, interval=250)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    status = app.exec()
    shiboken6.delete(window)
    return status
