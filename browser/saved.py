"""Serving a saved page and its parts, with no way out to the network or the rest of the disk."""

import uuid
from typing import Any, cast

from PySide6.QtCore import QBuffer, QByteArray, QUrl
from PySide6.QtWebEngineCore import (
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
    QWebEngineUrlRequestJob,
    QWebEngineUrlSchemeHandler,
)

from blocklens.browser.nesting import refuse_deep_markup
from blocklens.browser.rewriting import (
    page_with_saved_fonts,
    sheet_with_saved_fonts,
    without_connection_hints,
    without_restrictions,
)
from blocklens.browser.runtime import SAVED_SCHEME
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.document import LOCAL, Document, Resource
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.xhtml import as_html
from blocklens.core.page.dom import parse_document
from blocklens.core.page.noscript import undo_blanking
from blocklens.core.page.streamed import place_streamed_parts

_RequestType = QWebEngineUrlRequestInfo.ResourceType
_ENCODED = QUrl.ComponentFormattingOption.FullyEncoded
_HTML = "text/html;charset=utf-8"
_CSS = "text/css"
_ONLY_OURS = f"default-src {SAVED_SCHEME}: data: blob: 'unsafe-inline' 'unsafe-eval'"


def _as_saved(url: QUrl) -> QUrl:
    saved = QUrl(url)
    saved.setScheme(SAVED_SCHEME)
    saved.setPort(-1)
    saved.setUserInfo("")
    return saved


class SavedPage:
    """A document under an address of our own scheme, with its host and folder, so that relative addresses hold."""

    def __init__(self, document: Document, loading: Loading) -> None:
        refuse_deep_markup(document.html, document.source)
        self.document, self.remote = document, loading.remote
        self.used: dict[str, Resource] = {}
        """These are the parts that the page has asked for, by address."""
        self._encoding = loading.encoding
        self._find_part = document.open_parts()
        # Each new host starts a new renderer, so a page that can have no parts goes without its own.
        has_own_host = QUrl(document.base).host() and (document.is_archived or self.remote)
        self._base = QUrl(document.base if has_own_host else LOCAL)
        html = document.html
        self.has_streamed_parts = False
        # Where the page's scripts run, they place its parts themselves, and would be upset to find it done.
        if not loading.scripts:
            tree = parse_document(html)
            self.has_streamed_parts = place_streamed_parts(tree)
            if undo_blanking(tree, loading.viewport) or self.has_streamed_parts:
                html = tree.html
        self._own_html = self._prepared(html)
        # Each load has a path of its own, so that nothing late from another page can be taken for it.
        self.url = _as_saved(self._base.resolved(QUrl(f"{uuid.uuid4().hex}.html")))

    @property
    def headers(self) -> dict[QByteArray, list[QByteArray]]:
        # The renderer's cache would give the next page this one's style sheet of the same name.
        headers = {"Cache-Control": "no-store", "Access-Control-Allow-Origin": "*"}
        if not (self.remote or self.document.is_archived):
            # The gate would refuse the same requests, but each after a round trip between processes.
            headers["Content-Security-Policy"] = _ONLY_OURS
        return {QByteArray(name.encode()): [QByteArray(value.encode())] for name, value in headers.items()}

    def original(self, url: QUrl) -> QUrl:
        """Return the http(s) address that one of ours stands for."""
        found = QUrl(url)
        if url.scheme() == SAVED_SCHEME:
            is_own = url.host() == self._base.host()
            found.setScheme(self._base.scheme() if is_own else "https")
            found.setPort(self._base.port() if is_own else -1)
        return found

    def part(self, url: QUrl) -> Resource | None:
        if self._is_own(url):
            return Resource(_HTML, b"")
        address = self._address(url)
        if address not in self.used and (found := self._find_part(address)):
            self.used[address] = found
        return self.used.get(address)

    def expect_style_sheet(self, url: QUrl) -> None:
        """A file's name says little of its type: browsers save style sheets as `css`, `load.php` or `style.js`."""
        part = self.part(url)
        if part and not self.document.is_archived and not self._is_own(url):
            self.used[self._address(url)] = part._replace(kind=_CSS)

    def reply(self, url: QUrl, part: Resource) -> tuple[str, bytes]:
        """Return the type and the bytes that the browser is given for a part."""
        if self._is_own(url):
            return _HTML, self._own_html
        if "html" in part.kind:
            # A frame in MHTML has been decoded already, and is marked as UTF-8.
            encoding = "" if part.charset == "utf-8" else self._encoding
            html = as_html(decode(part.data, encoding, served_as=part.charset), is_xhtml="xhtml" in part.kind)
            return _HTML, self._prepared(html)
        if part.kind == _CSS and self.document.is_archived:
            # Latin-1 gives every byte back as it was, whatever the sheet's real encoding.
            return _CSS, sheet_with_saved_fonts(part.data.decode("latin-1"), self._is_saved).encode("latin-1")
        return part.kind, part.data

    def _prepared(self, html: str) -> bytes:
        if self.document.is_archived:
            html = page_with_saved_fonts(html, self._is_saved)
        return without_connection_hints(without_restrictions(html)).encode(errors="replace")

    def _is_saved(self, address: str) -> bool:
        """With no network, an address that is not in the archive leads nowhere either way, so none is looked up."""
        return not self.remote or self._find_part(address) is not None

    def _is_own(self, url: QUrl) -> bool:
        return url.path() == self.url.path()

    def _address(self, url: QUrl) -> str:
        return self.original(url).toString(_ENCODED)


class SavedPageServer(QWebEngineUrlSchemeHandler):
    page: SavedPage | None = None

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        part = self.page.part(job.requestUrl()) if self.page else None
        if self.page is None or part is None:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)
        elif part.moved_to:
            job.redirect(_as_saved(QUrl(part.moved_to)))
        else:
            kind, data = self.page.reply(job.requestUrl(), part)
            # PySide wants a list of values for each name, whatever its annotation says.
            job.setAdditionalResponseHeaders(cast(Any, self.page.headers))
            content = QBuffer(job)
            content.setData(QByteArray(data))
            job.reply(QByteArray(kind.encode()), content)


class Gate(QWebEngineUrlRequestInterceptor):
    """The gate sends a request to the saved page's parts, or refuses it. Only a `remote` page gets any through."""

    page: SavedPage | None = None
    fetches = 0
    """This counts the requests that scripts have made."""

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        url, page, kind = info.requestUrl(), self.page, info.resourceType()
        self.fetches += kind == _RequestType.ResourceTypeXhr
        if page is None:
            return
        is_ours, is_web = url.scheme() == SAVED_SCHEME, url.scheme() in ("http", "https")
        if is_ours and kind == _RequestType.ResourceTypeStylesheet:
            page.expect_style_sheet(url)
        part = page.part(url) if is_ours or is_web else None
        embedded = kind in (_RequestType.ResourceTypeSubFrame, _RequestType.ResourceTypeObject)
        # An embedded document of another kind, such as SVG, could carry connection hints that were not taken out.
        if part and (not embedded or "html" in part.kind or part.moved_to):
            if is_web:
                info.redirect(_as_saved(url))
        elif page.remote and is_ours and not page.original(url).toString().startswith(LOCAL):
            info.redirect(page.original(url))
        elif not (page.remote and url.scheme() in ("http", "https", "ws", "wss")):
            info.block(embedded or url.scheme() not in ("data", "blob"))
