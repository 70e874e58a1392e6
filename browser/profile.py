"""Cookies and caches, which live in memory only, and what a page's requests pass through."""

from PySide6.QtCore import QObject
from PySide6.QtWebEngineCore import QWebEngineProfile

from blocklens.browser.runtime import SAVED_SCHEME
from blocklens.browser.saved import SavedPageServer


class Profile(QWebEngineProfile):
    def __init__(self, parent: QObject | None = None) -> None:
        # With no name, a profile is off the record.
        super().__init__(parent)
        self.setPersistentPermissionsPolicy(QWebEngineProfile.PersistentPermissionsPolicy.AskEveryTime)
        self.server = SavedPageServer(self)
        self.installUrlSchemeHandler(SAVED_SCHEME.encode(), self.server)
