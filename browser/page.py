"""A web page that cannot act on its own: no dialogs, windows or navigation."""

import json
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, QUrl, Signal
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
_SCRIPTS = ("geometry", "style", "walk", "reveal", "follow", "settle", "measure")
# How long after a click or a key a page may still go elsewhere: logging in takes a server some time.
_ASKED_SECONDS = 10


@cache
def _library() -> str:
    code = "\n".join((resources.FOLDER / "js" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    exported = "isParsed, settle, measure, follow, scrollPage, holdBars"
    return f"globalThis.blocklens ??= (() => {{\n{code}\nreturn {{ {exported} }};\n}})();"


class GuardedPage(QWebEnginePage):
    link_clicked = Signal(QUrl)

    def __init__(self, profile: QWebEngineProfile, parent: QObject, *, scripts: bool) -> None:
        super().__init__(profile, parent)
        self.may_redirect = False
        self.has_document = False
        """Whether a page has begun to arrive, and not only a download."""
        self._asked_until = 0.0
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
            lambda request: self.link_clicked.emit(request.requestedUrl()) if self._is_asked else None
        )
        self.permissionRequested.connect(lambda permission: permission.deny())
        self.contentsSizeChanged.connect(lambda: setattr(self, "has_document", True))

    def note_input(self) -> None:
        """The user has clicked or typed in the page. A script can fake a click, but not this."""
        self._asked_until = time.monotonic() + _ASKED_SECONDS

    @property
    def _is_asked(self) -> bool:
        return time.monotonic() < self._asked_until

    def call(self, function: str, *arguments: float, then: Callable[[Any], None] | None = None) -> None:
        """Run a function of resources/js in a world that the page's own scripts cannot see."""
        if not shiboken6.isValid(self):
            return
        code = f"globalThis.blocklens?.{function}(...{json.dumps(arguments)})"

        def answer(result: Any) -> None:
            # Qt also calls back while the page is being destroyed.
            if then is not None and shiboken6.isValid(self):
                then(result)

        world = QWebEngineScript.ScriptWorldId.ApplicationWorld.value
        self.runJavaScript(_library() * (function in ("isParsed", "settle", "measure")) + code, world, answer)

    def _check_navigation(self, request: QWebEngineNavigationRequest) -> None:
        kind = request.navigationType()
        if not request.isMainFrame() or kind == _Navigation.TypedNavigation:
            return
        if self.may_redirect and kind != _Navigation.ReloadNavigation:
            return
        is_link = kind == _Navigation.LinkClickedNavigation
        # A form, and where it leads, stay in this page. A link is opened like any other address.
        if self._is_asked and not is_link and self.url().scheme() in ("http", "https"):
            return
        request.reject()
        if self._is_asked and is_link:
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
        """Keep the page's console out of ours."""
