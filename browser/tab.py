"""One load after another at a set viewport, each ending in a snapshot or in one sentence."""

import json
import time
from dataclasses import replace
from functools import partial
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest, QWebEngineLoadingInfo
from PySide6.QtWebEngineWidgets import QWebEngineView

from blocklens.browser.page import GuardedPage
from blocklens.browser.profile import Profile
from blocklens.browser.saved import Gate, SavedPage
from blocklens.core.base.errors import PageError
from blocklens.core.base.limits import MOST_DEPTH, MOST_NODES, past_limit
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.passwords import without_login
from blocklens.core.inputs.reading import is_binary
from blocklens.core.inputs.source import is_url
from blocklens.core.page.dom import fits_markup
from blocklens.core.page.formulas import with_formulas_read
from blocklens.core.page.snapshot import Snapshot, from_json

_Status = QWebEngineLoadingInfo.LoadStatus
_Domain = QWebEngineLoadingInfo.ErrorDomain
_ABORTED = -3
# This is Chromium's "too many retries", which is how a request for a password ends when no one answers it.
_LOGIN_REFUSED = -375
_POLL_MS = 100
_UNPAINTED_MS = 250
# Scripts get this long after the load event to fill a page in. Some never come to rest.
_SETTLING_SECONDS = 6
_FONT_SECONDS = 2
_FONT_POLL_MS = 10


class Tab(QObject):
    """A tab is either online, for URLs, or sealed, for saved pages."""

    measured = Signal(object)
    failed = Signal(str)
    progressed = Signal(int)
    crashed = Signal()
    """The renderer went after the page had been measured."""
    navigated = Signal()
    """The user has led the measured page to another, as by logging in."""

    def __init__(self, loading: Loading, *, online: bool, profile: Profile | None = None) -> None:
        """Without a `profile` it has one of its own, so that one page's cookies never change the next."""
        super().__init__()
        self.loading, self.online, self.scripts = loading, online, online or loading.scripts
        self.loads = 0
        self.stuck = False
        """Whether the last load crashed or ran out of time."""
        self.saved: SavedPage | None = None
        self.has_given_url = False
        """Whether the saved page's address came from outside its file."""
        self._source = ""
        self._waiting = self._arrived = False
        self._settled_by = self._fonts_due = self._started = 0.0

        self.profile = profile or Profile(self)
        self._owned_profiles: list[QObject] = [] if profile else [self.profile]
        if loading.user_agent:
            self.profile.setHttpUserAgent(loading.user_agent)
        self.profile.downloadRequested.connect(self._refuse_download)
        self.page = GuardedPage(self.profile, self, scripts=self.scripts)
        # Without a reference from Python the interceptor is collected, and lets everything through.
        self._gate = Gate(self)
        (self.page if profile else self.profile).setUrlRequestInterceptor(self._gate)
        self.page.loadingChanged.connect(self._loading_changed)
        self.page.loadProgress.connect(self.progressed)
        self.page.renderProcessTerminated.connect(self._renderer_ended)

        # A page takes its viewport from a view, and lays itself out only in one that counts as shown.
        self.view = QWebEngineView()
        self.view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.view.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.view.setPage(self.page)
        self.view.resize(*loading.viewport)
        self.view.show()

        self._deadline = QTimer(self, singleShot=True, interval=round(loading.timeout * 1000))
        self._deadline.timeout.connect(
            lambda: self._fail(f"{self._source} did not finish loading in {loading.timeout:g} seconds.", stuck=True)
        )
        # At half the timeout, pictures and frames that have not come are given up.
        self._half_time = QTimer(self, singleShot=True, interval=round(loading.timeout * 500))
        self._half_time.timeout.connect(lambda: self.page.call("isParsed", then=self._stop_if_parsed))
        # Some pages, such as those with an `object`, finish loading only once they are painted.
        self._repaint = QTimer(self, singleShot=True, interval=_UNPAINTED_MS)
        self._repaint.timeout.connect(self.view.show)
        self._poll = QTimer(self, singleShot=True)
        self._poll.timeout.connect(self._measure_if_settled)

    def load(self, page: Input) -> None:
        """Start loading. Raises PageError where that is already hopeless; otherwise one signal follows."""
        last = self.saved
        if page.error:
            raise PageError(page.error)
        if self.online:
            url, self._source = QUrl(page.source), page.source
            if not url.isValid() or not url.host():
                raise PageError(f"{page.source} is not a valid address.")
        else:
            page = self.loading.with_url(page)
            self.saved, self.has_given_url = SavedPage(page.read(self.loading.encoding), self.loading), bool(page.url)
            self.profile.server.page = self._gate.page = self.saved
            url, self._source = self.saved.url, self.saved.document.source
            # Painting is a fifth of a load. But a new host gets a new renderer, which has no size until it is shown.
            self.view.setVisible(last is None or last.url.host() != url.host())
            self._repaint.start()
        self._begin()
        self._arrived, self._gate.fetches = False, 0
        self.page.may_redirect = self.online
        if self.online or self.loading.remote:
            self._half_time.start()
        self.page.load_with_login(url, page.login)

    def measure_again(self) -> None:
        """Measure the page as it stands now, back in the tab's own view. One signal follows."""
        self.view.setPage(self.page)
        self.page.setZoomFactor(1)
        if self.online:
            self._source = self._address
        self._begin()
        self._settled_by = 0
        self._poll.start(2 * _POLL_MS)

    def close(self) -> None:
        """Free the renderer. The page must go before its profile, or Qt can crash."""
        self._waiting = False
        for part in (self.view, self.page, *self._owned_profiles, self):
            if shiboken6.isValid(part):
                shiboken6.delete(part)

    @property
    def _address(self) -> str:
        """A redirect may have put a password into it."""
        return without_login(self.page.url().toString())

    def _begin(self) -> None:
        self._waiting, self._started = True, time.monotonic()
        self.loads += 1
        self._deadline.start()

    def _loading_changed(self, info: QWebEngineLoadingInfo) -> None:
        status, code = info.status(), info.errorCode()
        if not self._waiting:
            if self.online and status == _Status.LoadSucceededStatus:
                self.navigated.emit()
        elif self.saved and info.url().path() != self.saved.url.path():
            return
        elif status == _Status.LoadStartedStatus:
            # A script may be leading to another page. A saved page goes nowhere.
            if self.online:
                self._poll.stop()
                self.loads += 1
        elif info.errorDomain() == _Domain.HttpStatusCodeDomain and code >= 400:
            self._fail(f"{self._source} answered with HTTP status {code}.")
        elif status == _Status.LoadFailedStatus and code != _ABORTED:
            reason = info.errorString().removeprefix("net::ERR_").replace("_", " ").lower().rstrip(".")
            reason = "it asks for a password (HTTP status 401)" if code == _LOGIN_REFUSED else reason
            self._fail(f"{self._source} could not be loaded: {reason or 'no page came back'}.")
        else:
            # A refresh that we refused ends the load as stopped, with the page itself complete.
            self._arrived |= status == _Status.LoadSucceededStatus
            now = time.monotonic()
            patience = min(_SETTLING_SECONDS, (self._started + self.loading.timeout - now) / 2)
            self._settled_by = now + patience if self.scripts else now
            self._fonts_due = now + min(_FONT_SECONDS, patience)
            self._poll.start(_POLL_MS if self.scripts else 0)

    def _stop_if_parsed(self, is_parsed: Any) -> None:
        """One picture or tracker that never comes must not cost the article."""
        if is_parsed and self._waiting:
            self.page.triggerAction(GuardedPage.WebAction.Stop)

    def _measure_if_settled(self) -> None:
        load = self.loads

        def measure(settled: Any) -> None:
            if not self._waiting or load != self.loads:
                return
            if settled:
                self._repaint.stop()
                self.page.may_redirect = False
                arguments = (
                    self.scripts,
                    time.monotonic() < self._fonts_due,
                    MOST_NODES,
                    MOST_DEPTH,
                    self.loading.unfold,
                    self.saved is not None and self.saved.has_streamed_parts,
                )
                self.page.call_for_text("measure", *arguments, then=partial(self._finish, load))
            else:
                self._poll.start(_POLL_MS)

        if time.monotonic() >= self._settled_by:
            measure(True)
        else:
            self.page.call("settle", self._gate.fetches, then=measure)

    def _finish(self, load: int, result: str) -> None:
        if not self._waiting or load != self.loads:
            return
        data = json.loads(result) if result else {}
        if "awaits_fonts" in data:
            self._poll.start(_FONT_POLL_MS)
        elif "content_type" in data:
            self._fail(f"{self._source} is not an HTML page but {data['content_type']}.")
        elif "past_limit" in data:
            self._fail(past_limit(self._source, data["past_limit"]))
        elif not data or (self.online and not is_url(self._address)):
            self._fail(f"{self._source} did not load as a page that can be read.")
        else:
            self._add_html(load, data)

    def _add_html(self, load: int, data: dict[str, Any]) -> None:
        """Fetching the DOM would slow a page by a tenth, so a saved page's own markup serves wherever it fits."""
        follows_markup = data.pop("follows_markup")
        data |= {"source": self._source, "url": self._address}
        if self.saved:
            document = self.saved.document
            markup = b"" if self.scripts else document.html.encode(errors="replace")
            data |= {"url": document.url, "is_cut_short": document.is_cut_short, "markup": markup}
            data["status"] = document.status
        snapshot = from_json(data)
        if self.online and is_binary(next(filter(None, snapshot.texts), "")):
            self._fail(f"{self._source} is not an HTML page, although its server labels it as HTML.")
        elif follows_markup and fits_markup(snapshot):
            self._succeed(snapshot)
        else:
            self.page.call_for_text("measuredDom", then=partial(self._add_dom_rows, load, snapshot))

    def _add_dom_rows(self, load: int, snapshot: Snapshot, rows: str) -> None:
        if not self._waiting or load != self.loads:
            return
        if rows.startswith("["):
            self._succeed(replace(snapshot, dom_rows=rows.encode()))
        else:
            self._fail(f"{self._source} did not load as a page that can be read.")

    def _succeed(self, snapshot: Snapshot) -> None:
        self._waiting = False
        self._deadline.stop()
        self.measured.emit(with_formulas_read(snapshot))

    def _refuse_download(self, download: QWebEngineDownloadRequest) -> None:
        """Qt cancels whatever is not accepted. Only an address that is itself a download fails the load."""
        is_awaited = download.page() is self.page and self.online and not self._arrived
        if is_awaited and self.page.came_in_place_of_page(download.url()):
            self._fail(f"{self._source} is a download, not an HTML page.")

    def _renderer_ended(self) -> None:
        if self._waiting:
            self._fail(f"The browser crashed while it loaded {self._source}.", stuck=True)
        else:
            self.stuck = True
            self.crashed.emit()

    def _fail(self, sentence: str, *, stuck: bool = False) -> None:
        if self._waiting:
            self.stuck = stuck
            self._waiting = False
            self._deadline.stop()
            self.failed.emit(sentence)
