"""The address bar, which also shows how far a load has come."""

import os
import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from blocklens.core.inputs.source import is_archive_name, is_crawl_name, is_page_name, is_url
from blocklens.gui.layers.colours import POINTED, faded
from blocklens.gui.models.loader import Loader

_HOST = re.compile(r"(?:[^\s/@:]+:\S*@)?([\w-]+(\.[\w-]+)+|localhost)(:\d+)?([/?#].*)?")


def source_of(typed: str) -> str:
    """Make a path or a URL of what people type and paste: quoted paths, `~`, `file:` and bare host names."""
    typed = typed.strip().strip("\"'")
    if typed.lower().startswith("file:"):
        return QUrl(typed).toLocalFile()
    path = os.path.expanduser(typed)  # noqa: PTH111, since Path raises for an unknown user.
    if is_url(typed):
        return typed
    if os.path.exists(path):  # noqa: PTH110
        return path
    host = _HOST.fullmatch(typed)
    if host and not (is_page_name(host[1]) or is_archive_name(host[1]) or is_crawl_name(host[1])):
        is_local = host[1] == "localhost" or host[1].replace(".", "").isdecimal()
        return f"{'http' if is_local else 'https'}://{typed}"
    return path


class AddressBar(QLineEdit):
    def __init__(self, loader: Loader) -> None:
        super().__init__(placeholderText="A URL, or the path of a page, a crawl or a folder")
        self.setAccessibleName("Address")
        self.progress: int | None = None
        self.setAcceptDrops(False)
        self.returnPressed.connect(lambda: loader.open(source_of(self.text())) if self.text().strip() else None)
        loader.started.connect(self._started)
        loader.progressed.connect(lambda percent: self._show_progress(percent) if loader.busy else None)
        loader.ended.connect(lambda: self._show_progress(None))

    def _started(self, source: str) -> None:
        self.setText(source)
        self._show_progress(5)

    def _show_progress(self, percent: int | None) -> None:
        self.progress = percent
        self.setAccessibleDescription("" if percent is None else f"Loading, {percent}%")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.progress is not None:
            with QPainter(self) as painter:
                painter.fillRect(0, 0, self.width() * max(self.progress, 5) // 100, self.height(), faded(POINTED, 0.25))
