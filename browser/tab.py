"""One load after another at the set viewport, each ending in a snapshot or in one sentence."""

import json
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo, QWebEngineProfile
from PySide6.QtWebEngineWidgets import QWebEngineView

from blocklens.browser.page import GuardedPage
from blocklens.browser.runtime import SAVED_SCHEME
from blocklens.browser.saved import NetworkBlock, SavedPage, SavedPageServer
from blocklens.core.errors import PageError
from blocklens.core.snapshot import from_json
from blocklens.core.source import DEFAULT_TIMEOUT, is_url

VIEWPORT = (1366, 768)
# Scripts often fill a page in just after its load event.
_SETTLE_MS = 400
_Status = QWebEngineLoadingInfo.LoadStatus
_Domain = QWebEngineLoadingInfo.ErrorDomain
_ABORTED = -3


class Tab(QObject):
    """A page with a private profile. A tab is either online, for URLs, or sealed, for saved pages."""

    measured = Signal(object)
    failed = Signal(str)
    progressed = Signal(int)

    def __init__(self, *, online: bool) -> None:
        super().__init__()
        self.online = online
        self.loads = 0
        self.stuck = False
        """Whether the last load crashed or ran out of time."""
        self._source = ""
        self._waiting = False
        self._timeout = DEFAULT_TIMEOUT

        self._profile = QWebEngineProfile(self)
        self._server = SavedPageServer(self)
        if online:
            self._profile.downloadRequested.connect(
                lambda: self._fail(f"{self._source} is a download, not an HTML page.")
            )
        else:
            self._profile.installUrlSchemeHandler(SAVED_SCHEME.encode(), self._server)
            # Without a reference from Python the interceptor is collected, and lets everything through.
            self._block = NetworkBlock(self)
            self._profile.setUrlRequestInterceptor(self._block)
        self.page = GuardedPage(self._profile, self, scripts=online)
        self.page.loadingChanged.connect(self._loading_changed)
        self.page.loadProgress.connect(self.progressed)
        self.page.renderProcessTerminated.connect(
            lambda: self._fail(f"The browser crashed while it loaded {self._source}.", stuck=True)
        )

        # A page takes its viewport from a view, and lays itself out only in one that counts as shown.
        self.view = QWebEngineView()
        self.view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.view.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.view.setPage(self.page)
        self.view.resize(*VIEWPORT)
        self.view.show()

        self._deadline = QTimer(self, singleShot=True)
        self._deadline.timeout.connect(
            lambda: self._fail(f"{self._source} did not finish loading in {self._timeout:g} seconds.", stuck=True)
        )
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS if online else 0)
        self._settle.timeout.connect(self._measure)

    def load(self, source: str, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Start loading. Raises PageError where that is already hopeless; otherwise one signal follows."""
        if is_url(source):
            url = QUrl(source)
            if not url.isValid() or not url.host():
                raise PageError(f"{source} is not a valid address.")
        else:
            self._server.page = SavedPage(source)
            url = self._server.page.url
        self._source, self._timeout, self._waiting = source, timeout, True
        self.loads += 1
        self.page.may_redirect = self.online
        self._deadline.start(round(timeout * 1000))
        self.page.load(url)

    def close(self) -> None:
        """Free the renderer. The page must go before its profile, or Qt can crash."""
        self._waiting = False
        for part in (self.view, self.page, self._profile, self):
            if shiboken6.isValid(part):
                shiboken6.delete(part)

    def _loading_changed(self, info: QWebEngineLoadingInfo) -> None:
        saved = self._server.page
        if not self._waiting or (saved and info.url().path() != saved.url.path()):
            return
        status, code = info.status(), info.errorCode()
        if status == _Status.LoadStartedStatus:
            # A script may be leading to another page. A saved page goes nowhere.
            if self.online:
                self._settle.stop()
        elif info.errorDomain() == _Domain.HttpStatusCodeDomain and code >= 400:
            self._fail(f"{self._source} answered with HTTP status {code}.")
        elif status == _Status.LoadFailedStatus and code != _ABORTED:
            reason = info.errorString().removeprefix("net::ERR_").replace("_", " ").lower().rstrip(".")
            self._fail(f"{self._source} could not be loaded: {reason or 'no page came back'}.")
        else:
            # A refresh that we refused ends the load as stopped, with the page itself complete.
            self._settle.start()

    def _measure(self) -> None:
        if self._waiting:
            load = self.loads
            self.page.may_redirect = False
            self.page.call("measure", then=lambda result: self._finish(load, result))

    def _finish(self, load: int, result: Any) -> None:
        if not self._waiting or load != self.loads:
            return
        data = json.loads(result) if result else {}
        if "content_type" in data:
            self._fail(f"{self._source} is not an HTML page but {data['content_type']}.")
        elif not data or (self.online and not is_url(self.page.url().toString())):
            self._fail(f"{self._source} gave no page to measure.")
        else:
            self._waiting = False
            self._deadline.stop()
            url = self.page.url().toString() if self.online else ""
            self.measured.emit(from_json(data | {"source": self._source, "url": url}))

    def _fail(self, sentence: str, *, stuck: bool = False) -> None:
        if self._waiting:
            self.stuck = stuck
            self._waiting = False
            self._deadline.stop()
            self.failed.emit(sentence)
