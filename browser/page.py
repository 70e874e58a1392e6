"""A web page that cannot act on its own: no dialogs, windows or navigation."""

import json
import secrets
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any
from urllib.parse import unquote

import shiboken6
from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtNetwork import QAuthenticator
from PySide6.QtWebEngineCore import (
    QWebEngineNavigationRequest,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineScript,
    QWebEngineSettings,
)

from blocklens import resources

_Attribute = QWebEngineSettings.WebAttribute
_Navigation = QWebEngineNavigationRequest.NavigationType
_SCRIPTS = ("selectors", "geometry", "style", "walk", "reveal", "unfold", "follow", "settle", "dom", "measure")
# A page may still go elsewhere this long after a click or a key, since logging in takes a server some time.
_INPUT_SECONDS = 10
# Any of these may be the first call on a page, and so brings the scripts with it.
_FIRST_CALLS = ("isParsed", "settle", "measure")
_KEY_LENGTH = 32


@cache
def _library() -> str:
    code = "\n".join((resources.FOLDER / "js" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    exported = "isParsed, settle, measure, measuredDom, follow, scrollPage, holdBars, stampFrame"
    return f"globalThis.blocklens ??= (() => {{\n{code}\nreturn {{ {exported} }};\n}})();"


def _invocation(function: str, arguments: Sequence[float]) -> str:
    return f"globalThis.blocklens?.{function}(...{json.dumps(arguments)})"


def _origin(url: QUrl) -> tuple[str, str, int]:
    return url.scheme(), url.host(), url.port(443 if url.scheme() == "https" else 80)


def _without_fragment(url: QUrl) -> str:
    return url.toString().partition("#")[0]


class GuardedPage(QWebEnginePage):
    link_clicked = Signal(QUrl)

    def __init__(self, profile: QWebEngineProfile, parent: QObject, *, scripts: bool) -> None:
        super().__init__(profile, parent)
        self.may_redirect = False
        self._has_document = False
        self._addresses_sought: set[str] = set()
        self._input_counts_until = 0.0
        self._logins: dict[tuple[str, str, int], str] = {}
        self._awaited: dict[str, Callable[[str], None]] = {}
        settings = self.settings()
        settings.setAttribute(_Attribute.JavascriptEnabled, scripts)
        for attribute in (
            _Attribute.AutoLoadIconsForPage,
            _Attribute.BackForwardCacheEnabled,
            _Attribute.DnsPrefetchEnabled,
            _Attribute.ErrorPageEnabled,
            _Attribute.FocusOnNavigationEnabled,
            _Attribute.JavascriptCanOpenWindows,
            _Attribute.NavigateOnDropEnabled,
            _Attribute.PdfViewerEnabled,
            _Attribute.ScreenCaptureEnabled,
            # A scroll bar takes a different share of the width at each zoom. The window has its own.
            _Attribute.ShowScrollBars,
        ):
            settings.setAttribute(attribute, False)
        settings.setDefaultTextEncoding("utf-8")
        # A floor on font sizes would change the layout when the window zooms out.
        settings.setFontSize(QWebEngineSettings.FontSize.MinimumLogicalFontSize, 0)
        settings.setUnknownUrlSchemePolicy(QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes)
        self.navigationRequested.connect(self._check_navigation)
        self.newWindowRequested.connect(
            lambda request: self.link_clicked.emit(request.requestedUrl()) if self._follows_input else None
        )
        self.authenticationRequired.connect(self._log_in)
        self.permissionRequested.connect(lambda permission: permission.deny())
        self.contentsSizeChanged.connect(lambda: setattr(self, "_has_document", True))

    def load_with_login(self, url: QUrl, login: str) -> None:
        """The page never sees `name:password`. Only its own server gets them, if it asks."""
        self._logins = {_origin(url): login} if login else {}
        self.load(url)

    def _log_in(self, url: QUrl, authenticator: QAuthenticator) -> None:
        """A wrong password is tried once."""
        if login := self._logins.pop(_origin(url), ""):
            name, _, password = login.partition(":")
            authenticator.setUser(unquote(name))
            authenticator.setPassword(unquote(password))

    def came_in_place_of_page(self, download: QUrl) -> bool:
        """A page can also start a download of its own, and Qt may tell of that before it tells of the page."""
        return not self._has_document and _without_fragment(download) in self._addresses_sought

    def note_input(self) -> None:
        """The user has clicked or typed in the page. A script can fake a click, but not this."""
        self._input_counts_until = time.monotonic() + _INPUT_SECONDS

    @property
    def _follows_input(self) -> bool:
        return time.monotonic() < self._input_counts_until

    def call(self, function: str, *arguments: float, then: Callable[[Any], None] | None = None) -> None:
        """Run a function of resources/js in a world that the page's own scripts cannot see."""
        self._run(function, _invocation(function, arguments), then)

    def call_for_text(self, function: str, *arguments: float, then: Callable[[str], None]) -> None:
        """Like `call`, for a function that returns a long string. The string is empty where the function fails.

        PySide 6.12 never frees what a script returns, so the string comes by the console, behind a key that the
        page's own scripts cannot know.
        """
        key = secrets.token_hex(_KEY_LENGTH // 2)
        self._awaited[key] = then

        def check(has_run: Any) -> None:
            if not has_run and key in self._awaited:
                del self._awaited[key]
                then("")

        self._run(function, f"console.info('{key}' + {_invocation(function, arguments)}); true", check)

    def _run(self, function: str, code: str, then: Callable[[Any], None] | None) -> None:
        if not shiboken6.isValid(self):
            return

        def answer(result: Any) -> None:
            # Qt also calls back while the page is being destroyed.
            if then is not None and shiboken6.isValid(self):
                then(result)

        if function in _FIRST_CALLS:
            code = _library() + code
        self.runJavaScript(code, QWebEngineScript.ScriptWorldId.ApplicationWorld.value, answer)

    def _check_navigation(self, request: QWebEngineNavigationRequest) -> None:
        kind = request.navigationType()
        if request.isMainFrame() and not self._has_document:
            self._addresses_sought.add(_without_fragment(request.url()))
        if not request.isMainFrame() or kind == _Navigation.TypedNavigation:
            return
        if self.may_redirect and kind != _Navigation.ReloadNavigation:
            return
        is_link = kind == _Navigation.LinkClickedNavigation
        # A form, and where it leads, stay in this page. A link is opened like any other address.
        if self._follows_input and not is_link and self.url().scheme() in ("http", "https"):
            return
        request.reject()
        if self._follows_input and is_link:
            self.link_clicked.emit(request.url())

    def chooseFiles(
        self, mode: QWebEnginePage.FileSelectionMode, old: Sequence[str], kinds: Sequence[str]
    ) -> list[str]:
        return []

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        """Show nothing."""

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        return False

    def javaScriptPrompt(self, origin: QUrl | str, message: str, default: str) -> tuple[bool, str]:
        return False, ""

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, message: str, line: int, source: str
    ) -> None:
        """Take what `call_for_text` waits for, and keep the rest of the page's console out of ours."""
        if then := self._awaited.pop(message[:_KEY_LENGTH], None):
            # What follows may close the page, which must not happen inside Chromium's call.
            QTimer.singleShot(0, self, partial(then, message[_KEY_LENGTH:]))
