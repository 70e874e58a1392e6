"""What the File and Method menus do: the dialogs, and the files and commands that come out of them."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from blocklens.core.base.files import write_output
from blocklens.core.export import FORMATS
from blocklens.core.inputs.loading import RENDER
from blocklens.core.inputs.source import PASTED, STANDARD_INPUT, is_url
from blocklens.core.methods.auto.model import load_model
from blocklens.core.methods.outside.predictions import PredictionsFile, predictions_method
from blocklens.core.pipeline.command_line import command_line
from blocklens.core.pipeline.settings import Settings
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.view.figure import Framing, save_figure
from blocklens.gui.widgets.dialogs import PAGES, PREDICTIONS, ask_file, ask_where, reporting


class Commands:
    def __init__(self, inspection: Inspection, loader: Loader, window: QWidget) -> None:
        self._inspection, self._loader, self._window = inspection, loader, window

    def open_page(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Open a saved page or a crawl", "", PAGES)[0]:
            self._loader.open(path)

    def open_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self._window, "Open a folder of pages"):
            self._loader.open(path)

    def paste_page(self) -> None:
        """The clipboard holds an address, HTML as source text, or else what was copied from a page as it was shown."""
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
                self._inspection.replace(self._inspection.all_settings.with_model(path).updated(method="auto"))

    def choose_function(self) -> None:
        label = "MODULE:FUNCTION, or FILE.py:FUNCTION. The function is given the page's HTML and URL."
        name, accepted = QInputDialog.getText(self._window, "Use your own extractor", label)
        if accepted and name.strip():
            with reporting(self._inspection, "F4 runs it again after you have edited its code."):
                self._inspection.use_method(name)

    def choose_predictions(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Show predictions", "", PREDICTIONS)[0]:
            with reporting(self._inspection, ""):
                problems = PredictionsFile(Path(path)).problems
                self._inspection.use_method(predictions_method(path))
                self._inspection.status_message.emit(" ".join(problems[:2]) or f"Loaded {path}.")

    @property
    def can_reset(self) -> bool:
        return bool(self._inspection.settings.changed().keys() - {RENDER.name})

    def reset_settings(self) -> None:
        """The method stays, with its model and with or without its browser."""
        settings = self._inspection.settings
        self._inspection.change(Settings({RENDER.name: settings[RENDER]}, method=settings.method, model=settings.model))

    def export(self, name: str) -> None:
        form = FORMATS[name]
        path = ask_where(self._window, self._inspection, f"Export as {form.title}", self._stem(), name)
        if path and (scene := self._inspection.scene):
            with reporting(self._inspection, f"Saved {path}."):
                write_output(path, form.document(scene.result).encode(errors="backslashreplace"))

    def export_picture(self) -> None:
        title = "Export the page with its overlay"
        chosen = ask_file(self._window, self._inspection, title, self._stem(), ["png", "svg", "pdf"])
        if chosen and (scene := self._inspection.scene):
            path, form = chosen
            self._inspection.status_message.emit("Taking the picture…")
            QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
            try:
                with reporting(self._inspection, f"Saved {path}."), self._loader.borrowed() as (tab, follower):
                    save_figure(tab, follower, scene, self._inspection.layers, Framing(), path, form)
            finally:
                QGuiApplication.restoreOverrideCursor()

    def copy_command_line(self) -> None:
        source = STANDARD_INPUT if self._loader.source == PASTED else self._loader.source
        settings, loader = self._inspection.settings, self._loader
        if is_url(source):
            settings = settings.with_default(RENDER.name)
        advice = " It needs your rules: save the settings as settings.toml." if settings.rules else ""
        words = command_line("extract", source, settings, Settings(), url=loader.given_url, encoding=loader.encoding)
        QGuiApplication.clipboard().setText(words)
        self._inspection.status_message.emit(f"Copied the command line.{advice}")

    def _stem(self) -> str:
        """An HTML export needs a name other than the page's own."""
        source = self._loader.source
        return "page" if is_url(source) else f"{Path(source).name.partition('.')[0]}-extracted"
