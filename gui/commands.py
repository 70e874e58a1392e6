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
from blocklens.core.methods.auto.model import load_model
from blocklens.core.settings import DECLARED, Settings
from blocklens.core.source import PASTED, STANDARD_INPUT, is_url
from blocklens.gui.inspection import Inspection
from blocklens.gui.loader import Loader
from blocklens.gui.picture import save_picture

PAGES = "Web pages (*.html *.htm *.xhtml *.shtml *.mhtml *.mht *.warc *.gz *.txt);;All files (*)"
_SETTINGS = "Settings (*.toml)"


def command_line(command: str, source: str, settings: Settings, base: Settings) -> str:
    """`base` is what the command would use with no flag."""
    words = ["blocklens", command, source]
    words += ["--method", settings.method] if settings.method != base.method or not base.sites else []
    words += ["--model", settings.model] if settings.model and settings.model != base.model else []
    for name in DECLARED:
        words += ["--set", f"{name}={str(settings[name]).lower()}"] if settings[name] != base[name] else []
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def ask_where(window: QWidget, title: str, stem: str, suffix: str) -> Path | None:
    name = QFileDialog.getSaveFileName(window, title, stem + suffix, f"*{suffix}")[0]
    if not name:
        return None
    # The dialog has asked about overwriting the name as typed, and no other.
    completed = Path(name + suffix)
    return Path(name) if Path(name).suffix or completed.exists() else completed


@contextmanager
def reporting(inspection: Inspection, success: str) -> Iterator[None]:
    try:
        yield
    except BlocklensError as error:
        inspection.failed.emit(str(error))
    else:
        if success:
            inspection.said.emit(success)


class Commands:
    def __init__(self, inspection: Inspection, loader: Loader, window: QWidget) -> None:
        self._inspection, self._loader, self._window = inspection, loader, window

    def open_page(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Open a saved page", "", PAGES)[0]:
            self._loader.open(path)

    def paste_page(self) -> None:
        """An address, HTML as source text, or else what was copied from a page as it was shown."""
        data = QGuiApplication.clipboard().mimeData()
        text = data.text().strip() if data else ""
        if is_url(text) and len(text.split()) == 1:
            self._loader.open(text)
        else:
            html = data.html() if data and data.hasHtml() and not text.startswith("<") else text
            self._loader.open(PASTED, html.encode(errors="replace"))

    def choose_model(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Use a model", "", "Models (*.model);;All files (*)")[0]:
            with reporting(self._inspection, f"Loaded {path}."):
                load_model(path)
                self._inspection.replace(self._inspection.whole.with_model(path).updated(method="auto"))

    def load_settings(self, path: str = "") -> None:
        if path := path or QFileDialog.getOpenFileName(self._window, "Load settings", "", _SETTINGS)[0]:
            with reporting(self._inspection, f"Loaded {path}."):
                self._inspection.replace(Settings.load(path))

    def save_settings(self) -> None:
        if path := ask_where(self._window, "Save settings", "settings", ".toml"):
            with reporting(self._inspection, f"Saved {path}."):
                self._inspection.whole.save(path)

    def reset_settings(self) -> None:
        settings = self._inspection.settings
        self._inspection.change(Settings(method=settings.method, model=settings.model))

    def export(self, name: str) -> None:
        form = FORMATS[name]
        path = ask_where(self._window, f"Export as {form.title}", self._stem(), form.suffix)
        if path and (scene := self._inspection.scene):
            with reporting(self._inspection, f"Saved {path}."):
                write_output(path, form.document(scene.result).encode(errors="backslashreplace"))

    def export_picture(self) -> None:
        path = ask_where(self._window, "Export the page with its overlay", self._stem(), ".png")
        if path and (scene := self._inspection.scene):
            self._inspection.said.emit("Taking the picture…")
            QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
            try:
                with reporting(self._inspection, f"Saved {path}."), self._loader.borrowed() as (tab, follower):
                    save_picture(tab, follower, scene, self._inspection.layers, path)
            finally:
                QGuiApplication.restoreOverrideCursor()

    def copy_command_line(self) -> None:
        source = STANDARD_INPUT if self._loader.source == PASTED else self._loader.source
        QGuiApplication.clipboard().setText(command_line("extract", source, self._inspection.settings, Settings()))
        self._inspection.said.emit("Copied the command line.")

    def _stem(self) -> str:
        """Never the page's own name, which an HTML export would overwrite."""
        source = self._loader.source
        return "page" if is_url(source) else f"{Path(source).name.partition('.')[0]}-extracted"
