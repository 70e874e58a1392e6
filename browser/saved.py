"""Serving a saved page from its own folder, with no way out to the network or the rest of the disk."""

import html
import mimetypes
import re
import uuid
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QUrl
from PySide6.QtWebEngineCore import (
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
    QWebEngineUrlRequestJob,
    QWebEngineUrlSchemeHandler,
)

from blocklens.browser.runtime import SAVED_SCHEME
from blocklens.core.source import LARGEST_PAGE, STANDARD_INPUT, decode, is_page_name, read_page

_Resource = QWebEngineUrlRequestInfo.ResourceType
_HTML = "text/html;charset=utf-8"
# The built-in table only: the system's may call CSS plain text, as Windows' registry can.
_TYPES = mimetypes.MimeTypes()
_LINK = re.compile(r"""<link(?=([\s/](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*))""", re.IGNORECASE)
_SRCDOC = re.compile(r"""(?<=srcdoc)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)


def _sealed(page: str) -> bytes:
    return _without_connection_hints(page).encode(errors="replace")


def _without_connection_hints(page: str) -> str:
    """Disarm `<link rel=preconnect>`, for which Chromium connects without asking the interceptor."""

    def link(match: re.Match[str]) -> str:
        tag = html.unescape(match[1]).lower()
        return "<meta" if "preconnect" in tag or "dns-prefetch" in tag else match[0]

    def srcdoc(match: re.Match[str]) -> str:
        inner = html.unescape(match[1][1:-1] if match[1][0] in "\"'" else match[1])
        disarmed = _without_connection_hints(inner)
        return match[0] if disarmed == inner else f'="{html.escape(disarmed)}"'

    return _LINK.sub(link, _SRCDOC.sub(srcdoc, page) if "srcdoc" in page.lower() else page)


class SavedPage:
    """A page's text, decoded once, and the folder whose files it may use."""

    def __init__(self, source: str) -> None:
        self._html = _sealed(read_page(source))
        self._folder = None if source == STANDARD_INPUT else Path(source).absolute().parent.resolve()
        # A path of its own for each load, so that nothing cached or late from another page can be taken for it.
        self.url = QUrl(f"{SAVED_SCHEME}://page/{uuid.uuid4().hex}.html")

    def resource(self, url: QUrl) -> tuple[str, bytes] | None:
        """The type and content behind an address, or None where there is none that the page may have."""
        if url.host() != self.url.host():
            return None
        if url.path() == self.url.path():
            return _HTML, self._html
        if self._folder is None:
            return None
        try:
            path = (self._folder / url.path(QUrl.ComponentFormattingOption.FullyDecoded).lstrip("/")).resolve()
            if not (path.is_relative_to(self._folder) and path.is_file()) or path.stat().st_size > LARGEST_PAGE:
                return None
            data = path.read_bytes()
        except (OSError, ValueError, RuntimeError):
            return None
        # Browsers save style sheets under names such as `css` or `load.php`; pictures are sniffed anyway.
        kind = _TYPES.guess_type(path.name)[0] or "text/css"
        return (_HTML, _sealed(decode(data))) if "html" in kind else (kind, data)


class SavedPageServer(QWebEngineUrlSchemeHandler):
    page: SavedPage | None = None

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        found = self.page.resource(job.requestUrl()) if self.page else None
        if found is None:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)
            return
        content = QBuffer(job)
        content.setData(QByteArray(found[1]))
        job.reply(QByteArray(found[0].encode()), content)


class NetworkBlock(QWebEngineUrlRequestInterceptor):
    """Refuses every request that is not for the saved page's own files."""

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        url = info.requestUrl()
        # An embedded document of another kind, such as SVG, could carry hints that were not disarmed.
        embedded = info.resourceType() in (_Resource.ResourceTypeSubFrame, _Resource.ResourceTypeObject)
        if url.scheme() != SAVED_SCHEME or (embedded and not is_page_name(url.path())):
            info.block(embedded or url.scheme() != "data")
