"""Sets Qt up with no display, and gives the window's fixtures. conftest.py loads it wherever pytest-qt runs."""

import os

import pytest
from conftest import ARTICLE, PATIENCE
from PySide6.QtCore import QCoreApplication, QEvent, QSettings

from blocklens.browser.runtime import configure
from blocklens.core import Settings
from blocklens.core.inputs.loading import Loading
from blocklens.gui.shell.window import Window
from blocklens.gui.workspace import finishing

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
configure(headless=True)


@pytest.fixture
def make_window(qtbot, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))

    def make(source=ARTICLE, method="regions", inline=True, timeout=20):
        window = Window(Settings(method=method), Loading(timeout), inline=inline)
        qtbot.addWidget(window)
        window.showNormal()
        window.resize(1366, 740)
        window.activateWindow()
        if source:
            with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
                window.loader.open(str(source))
            qtbot.waitUntil(lambda: window.inspection.explanation is not None, timeout=PATIENCE)
        return window

    yield make
    # pytest-qt has closed the windows. Their pages must also be deleted, before the process frees their profiles.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def open_folder(make_window, qtbot, monkeypatch):
    """These windows are for labelling and tuning. They do without the Why panel's fixes and a second browser."""
    monkeypatch.setattr(finishing, "_GLANCE_SECONDS", 0)
    monkeypatch.setattr("blocklens.gui.models.fixes.find_fixes", lambda *_: [])
    monkeypatch.setattr("blocklens.gui.models.jobs._MOST_WORKERS", 1)

    def open_folder(folder):
        Settings(method="regions").save(folder / "settings.toml")
        window = make_window(None)
        with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
            window.loader.open(str(folder))
        qtbot.waitUntil(window.isActiveWindow)
        return window

    return open_folder
