"""What the File menu does: the dialogs, and the files and commands that come out of them."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from blocklens.core.errors import BlocklensError
from blocklens.core.export import FORMATS
from blocklens.core.files import write_output
from blocklens.core.settings import Settings
from blocklens.core.source import is_url
from blocklens.gui.inspection import Inspection
from blocklens.gui.loader import Loader
from blocklens.gui.picture import save_picture

_PAGES = "Web pages (*.html *.htm *.xhtml *.shtml *.html.gz *.htm.gz);;All files (*)"
_SETTINGS = "Settings (*.toml)"


def command_line(source: str, settings: Settings) -> str:
    words = ["blocklens", "extract", source, "--method", settings.method]
    words += ["--model", settings.model] if settings.model else []
    for name, value in settings.changed().items():
        words += ["--set", f"{name}={str(value).lower()}"]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


class Commands:
    def __init__(self, inspection: Inspection, loader: Loader, window: QWidget) -> None:
        self._inspection, self._loader, self._window = inspection, loader, window

    def open_page(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Open a saved page", "", _PAGES)[0]:
            self._loader.open(path)

    def load_settings(self, path: str = "") -> None:
        if path := path or QFileDialog.getOpenFileName(self._window, "Load settings", "", _SETTINGS)[0]:
            with self._reporting(f"Loaded {path}."):
                self._inspection.change(Settings.load(path))

    def save_settings(self) -> None:
        if path := self._ask_where("Save settings", "settings", ".toml"):
            with self._reporting(f"Saved {path}."):
                self._inspection.settings.save(path)

    def reset_settings(self) -> None:
        settings = self._inspection.settings
        self._inspection.change(Settings(method=settings.method, model=settings.model))

    def export(self, name: str) -> None:
        form = FORMATS[name]
        path = self._ask_where(f"Export as {form.title}", self._stem(), form.suffix)
        if path and (scene := self._inspection.scene):
            with self._reporting(f"Saved {path}."):
                write_output(path, form.document(scene.result).encode(errors="backslashreplace"))

    def export_picture(self) -> None:
        path = self._ask_where("Export the page with its overlay", self._stem(), ".png")
        if path and (scene := self._inspection.scene):
            self._inspection.said.emit("Taking the picture…")
            QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
            try:
                with self._reporting(f"Saved {path}."), self._loader.borrowed() as (tab, follower):
                    save_picture(tab, follower, scene, self._inspection.layers, path)
            finally:
                QGuiApplication.restoreOverrideCursor()

    def copy_command_line(self) -> None:
        QGuiApplication.clipboard().setText(command_line(self._loader.source, self._inspection.settings))
        self._inspection.said.emit("Copied the command line.")

    def _stem(self) -> str:
        """Never the page's own name, which an HTML export would overwrite."""
        source = self._loader.source
        return "page" if is_url(source) else f"{Path(source).name.partition('.')[0]}-extracted"

    def _ask_where(self, title: str, stem: str, suffix: str) -> Path | None:
        name = QFileDialog.getSaveFileName(self._window, title, stem + suffix, f"*{suffix}")[0]
        if not name:
            return None
        # The dialog has asked about overwriting the name as typed, and no other.
        completed = Path(name + suffix)
        return Path(name) if Path(name).suffix or completed.exists() else completed

    @contextmanager
    def _reporting(self, success: str) -> Iterator[None]:
        try:
            yield
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
        else:
            self._inspection.said.emit(success)
