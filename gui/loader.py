"""Opening pages for the window. Each loads out of sight, so the page on show survives a failure."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, QUrl, Signal

from blocklens.browser.follower import Follower
from blocklens.browser.runtime import SAVED_SCHEME
from blocklens.browser.tab import Tab
from blocklens.core.errors import PageError
from blocklens.core.snapshot import Snapshot
from blocklens.core.source import STANDARD_INPUT, is_url
from blocklens.gui.inspection import Inspection


class Loader(QObject):
    started = Signal(str)
    progressed = Signal(int)
    ended = Signal()
    opened = Signal(str)
    page_lent = Signal(bool)

    def __init__(self, inspection: Inspection, timeout: float) -> None:
        super().__init__(inspection)
        self._inspection, self._timeout = inspection, timeout
        self._loading: Tab | None = None
        self._retired: list[Tab] = []
        self._started = 0.0
        self.tab: Tab | None = None
        self.follower: Follower | None = None
        self.source = ""
        self.seconds = 0.0

    @property
    def busy(self) -> bool:
        return self._loading is not None

    def open(self, source: str) -> None:
        self.stop()
        if not is_url(source) and "://" not in source and source != STANDARD_INPUT:
            source = os.path.abspath(source)  # noqa: PTH100, which keeps the name of a symbolic link.
        tab = self._loading = Tab(online=is_url(source))
        self._started = time.perf_counter()
        tab.progressed.connect(self.progressed)
        tab.measured.connect(lambda snapshot: self._show(tab, snapshot))
        tab.failed.connect(lambda sentence: self._fail(tab, sentence))
        self.started.emit(source)
        try:
            tab.load(source, self._timeout)
        except PageError as error:
            self._fail(tab, str(error))

    def reload(self) -> None:
        if self.source and self.source != STANDARD_INPUT:
            self.open(self.source)

    def stop(self) -> None:
        if self._loading:
            self._retire(self._loading)
            self._loading = None
            self.ended.emit()

    def close(self) -> None:
        self._retired += filter(None, (self._loading, self.tab))
        self._loading = self.tab = self.follower = None
        self._close_retired()

    @contextmanager
    def borrowed(self) -> Iterator[tuple[Tab, Follower]]:
        """The page back in its tab's own view, at the viewport that it was measured in."""
        self.stop()
        if self.tab is None or self.follower is None:
            raise PageError("No page is open.")
        self.page_lent.emit(True)
        self.tab.view.setPage(self.tab.page)
        try:
            yield self.tab, self.follower
        finally:
            self.page_lent.emit(False)

    def _show(self, tab: Tab, snapshot: Snapshot) -> None:
        if tab is not self._loading:
            return
        if self.tab:
            self._retire(self.tab)
        self.tab, self._loading, self.source = tab, None, snapshot.source
        self.seconds = time.perf_counter() - self._started
        follower = self.follower = Follower(tab.page, snapshot)
        follower.moved.connect(
            lambda: self._inspection.move_boxes(follower.boxes) if follower is self.follower else None
        )
        # Starting a load inside a navigation callback can crash Chromium.
        tab.page.link_clicked.connect(self._follow_link, Qt.ConnectionType.QueuedConnection)
        self.ended.emit()
        self._inspection.show_page(snapshot)
        self.opened.emit(snapshot.source)

    def _fail(self, tab: Tab, sentence: str) -> None:
        if tab is self._loading:
            self.stop()
            self._inspection.failed.emit(sentence)

    def _follow_link(self, url: QUrl) -> None:
        if url.scheme() == SAVED_SCHEME:
            self.open(str(Path(self.source).parent / url.path(QUrl.ComponentFormattingOption.FullyDecoded).lstrip("/")))
        elif is_url(url.toString()):
            self.open(url.toString())
        else:
            self._inspection.said.emit("That link leads to no web page.")

    def _retire(self, tab: Tab) -> None:
        """A tab may be in the middle of a signal, so it is closed a moment later."""
        self._retired.append(tab)
        QTimer.singleShot(0, self, self._close_retired)

    def _close_retired(self) -> None:
        while self._retired:
            self._retired.pop().close()
