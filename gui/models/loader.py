"""Opening pages for the window. Each loads out of sight, so the page on show survives a failure."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, QUrl, Signal

from blocklens.browser.deferred import measure
from blocklens.browser.follower import Follower
from blocklens.browser.profile import Profile
from blocklens.browser.tab import Tab
from blocklens.core.base.errors import PageError
from blocklens.core.inputs.document import LOCAL
from blocklens.core.inputs.listing import Input, file_of, holds_many_pages, index_for, list_inputs
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import STANDARD_INPUT, is_url
from blocklens.core.page.snapshot import Snapshot
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.jobs import JobRunner
from blocklens.gui.models.open_page import OpenPage

# A drag of the viewport's slider loads the page once, when it pauses.
_PAUSE_MS = 300


@dataclass
class _Load:
    page: Input
    tab: Tab
    started: float
    outcome: Snapshot | str | None = None
    seconds: float = 0.0


class Loader(QObject):
    started = Signal(str)
    progressed = Signal(int)
    ended = Signal()
    opened = Signal(str)
    page_lent = Signal(bool)
    many_wanted = Signal(str)
    """The user has named a workspace or a crawl, and not one page."""

    def __init__(self, inspection: Inspection, loading: Loading) -> None:
        super().__init__(inspection)
        self._inspection = inspection
        self.options = replace(loading, encoding="")
        """These are the timeout and the user agent. The rest of how a page loads is in the settings."""
        self._indexer = JobRunner(self)
        self._indexer.changed.connect(self._report_indexing)
        self._indexer.failed.connect(self._fail_indexing)
        self._shown: _Load | None = None
        self._wanted: _Load | None = None
        self._ahead: _Load | None = None
        self._retired: list[Tab] = []
        # All URLs share one profile, so that a login holds until the window closes.
        self._profile: Profile | None = None
        self.follower: Follower | None = None
        self.snapshot: Snapshot | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._load_as_set)
        inspection.settings_changed.connect(self._pause.start)

    @property
    def busy(self) -> bool:
        return self._wanted is not None or bool(self._indexer.title)

    @property
    def tab(self) -> Tab | None:
        return self._shown.tab if self._shown else None

    @property
    def source(self) -> str:
        return self.snapshot.source if self.snapshot else ""

    @property
    def seconds(self) -> float:
        return self._shown.seconds if self._shown else 0

    @property
    def loading(self) -> Loading:
        """The window draws the page in a browser even where the engine reads it with none."""
        return replace(self.options.under(self._inspection.settings), render=True)

    @property
    def encoding(self) -> str:
        """This is the encoding that the user has chosen for the page on show, or is empty."""
        return self._shown.tab.loading.encoding if self._shown else ""

    @property
    def given_url(self) -> str:
        """This is the address that the user or a corpus has given to the page on show, or is empty."""
        return self.options.with_url(self._shown.page).url if self._shown else ""

    def open(self, source: str, data: bytes | None = None, encoding: str = "") -> None:
        """A list of URLs opens at its first page. `data` is the content of a source that is no file."""
        if data is None and not is_url(source) and "://" not in source and source != STANDARD_INPUT:
            source = os.path.abspath(source)  # noqa: PTH100, which keeps the name of a symbolic link.
            if holds_many_pages(source):
                self.many_wanted.emit(source)
                return
        self.open_page(Input(source, data) if data is not None else next(list_inputs([source])), encoding)

    def open_page(self, page: Input, encoding: str = "") -> None:
        self.stop()
        if page.data is None and not is_url(page.source) and file_of(page.source) != page.source:
            self._indexer.start("Indexing the file", partial(index_for, page), lambda _: self._open_now(page, encoding))
            self.started.emit(page.source)
        else:
            self._open_now(page, encoding)

    def load_ahead(self, page: Input) -> None:
        if self._ahead is None or self._ahead.page != page:
            self._retire(self._ahead)
            self._ahead = self._start(page, self.loading)

    def reload(self) -> None:
        self.read_as(self.encoding)

    def read_as(self, encoding: str) -> None:
        """Load the page again in an encoding, or with none as it declares. Other pages are not affected."""
        if self._shown:
            self.open_page(self._shown.page, encoding)

    def measure_again(self) -> None:
        """Measure the page as it stands, after the user has scrolled it, dismissed a dialog or logged in."""
        if (load := self._shown) and not self.busy:
            if load.tab.stuck:
                self.reload()
                return
            self._wanted, load.outcome, load.started = load, None, time.perf_counter()
            self.started.emit(self.source)
            self.page_lent.emit(True)
            load.tab.measure_again()

    def stop(self) -> None:
        if self._indexer.title:
            self._indexer.cancel()
            self.ended.emit()
        load, self._wanted = self._wanted, None
        if load is None:
            return
        if load is self._shown:
            self.page_lent.emit(False)
        else:
            self._retire(load)
        self.ended.emit()

    def close(self) -> None:
        self._indexer.close()
        self._retired += [load.tab for load in (self._wanted, self._shown, self._ahead) if load]
        self._wanted = self._shown = self._ahead = self.follower = None
        self._close_retired()

    @contextmanager
    def borrowed(self) -> Iterator[tuple[Tab, Follower]]:
        """Put the page back in its tab's own view, at the viewport that it was measured in."""
        self.stop()
        if self.tab is None or self.follower is None:
            raise PageError("No page is open.")
        self.page_lent.emit(True)
        self.tab.view.setPage(self.tab.page)
        try:
            yield self.tab, self.follower
        finally:
            self.page_lent.emit(False)

    def _want(self, page: Input, encoding: str) -> None:
        ahead, loading = self._ahead, replace(self.loading, encoding=encoding)
        if ahead and ahead.page == page and ahead.tab.loading == loading and not ahead.tab.stuck:
            self._wanted, self._ahead = ahead, None
        else:
            self._wanted = self._start(page, loading)

    def _report_indexing(self) -> None:
        done, total = self._indexer.progress
        if total:
            percent = 100 * done // total
            self.progressed.emit(percent)
            self._inspection.status_message.emit(f"{self._indexer.title}: {percent}%. Esc stops it.")

    def _fail_indexing(self, sentence: str) -> None:
        self.ended.emit()
        self._inspection.failed.emit(sentence)

    def _open_now(self, page: Input, encoding: str) -> None:
        self._want(page, encoding)
        self.started.emit(page.source)
        self._show_if_ready()

    def _start(self, page: Input, loading: Loading) -> _Load:
        online = is_url(page.source)
        if online and self._profile is None:
            self._profile = Profile(self)
        tab = Tab(loading, online=online, profile=self._profile if online else None)
        load = _Load(page, tab, time.perf_counter())

        def finish(outcome: Snapshot | str) -> None:
            load.outcome, load.seconds = outcome, time.perf_counter() - load.started
            self._show_if_ready()

        tab.progressed.connect(lambda percent: self.progressed.emit(percent) if load is self._wanted else None)
        tab.measured.connect(finish)
        tab.failed.connect(finish)
        tab.crashed.connect(lambda: self._report_crash() if load is self._shown else None)
        # Starting a load inside a navigation callback can crash Chromium.
        tab.navigated.connect(self.measure_again, Qt.ConnectionType.QueuedConnection)
        tab.page.link_clicked.connect(self._follow_link, Qt.ConnectionType.QueuedConnection)
        try:
            tab.load(page)
        except PageError as error:
            load.outcome = str(error)
        return load

    def _show_if_ready(self) -> None:
        load = self._wanted
        if load is None or load.outcome is None:
            return
        if isinstance(load.outcome, str):
            self.stop()
            self._inspection.failed.emit(load.outcome)
            return
        if self._shown is not load:
            self._retire(self._shown)
        self._shown, self._wanted, self.snapshot = load, None, load.outcome
        follower = self.follower = Follower(load.tab.page, load.outcome)
        follower.moved.connect(
            lambda: self._inspection.move_boxes(follower.boxes) if follower is self.follower else None
        )
        self.ended.emit()
        parse = partial(measure, load.page, replace(load.tab.loading, render=False))
        self._inspection.show_page(OpenPage(load.outcome, parse, self.options.timeout))
        self.opened.emit(load.outcome.source)

    def _load_as_set(self) -> None:
        load = self._wanted or self._shown
        if load and replace(load.tab.loading, encoding="") != self.loading:
            self.open_page(load.page, load.tab.loading.encoding)

    def _report_crash(self) -> None:
        self._inspection.failed.emit(f"The browser crashed while it showed {self.source}. Press F5 to load it again.")

    def _follow_link(self, url: QUrl) -> None:
        address = self.tab.saved.original(url) if self.tab and self.tab.saved else url
        if address.toString().startswith(LOCAL):
            self.open(str(Path(self.source).parent / url.path(QUrl.ComponentFormattingOption.FullyDecoded).lstrip("/")))
        elif is_url(address.toString()):
            self.open(address.toString())
        else:
            self._inspection.status_message.emit("That link does not lead to a web page.")

    def _retire(self, load: _Load | None) -> None:
        """A tab may be in the middle of a signal, so it is closed a moment later."""
        if load:
            self._retired.append(load.tab)
            QTimer.singleShot(0, self, self._close_retired)

    def _close_retired(self) -> None:
        while self._retired:
            self._retired.pop().close()
