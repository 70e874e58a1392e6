"""Rewriting a saved page before Chromium gets it, so that it finds its styles and fonts and connects to nothing.

Chromium does not follow our redirect for a request in CORS mode, and a page's own policy does not list our scheme.
"""

import html
import re
from collections.abc import Callable

from blocklens.browser.runtime import SAVED_SCHEME

_TAG = re.compile(r"""<(link|meta|img|script)([\s/](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*)""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*("[^"]*"|'[^']*'|\S*))?""")
_MAY_RESTRICT = re.compile("crossorigin|integrity|content-security-policy")
_STYLE_ELEMENT = re.compile(r"<style[\s>].*?(?:</style|\Z)", re.IGNORECASE | re.DOTALL)
_FONT_FACE = re.compile(r"@font-face[^}]*", re.IGNORECASE)
_WEB_ADDRESS = re.compile(
    r"""(?P<start>url\(\s*["']?)(?P<address>https?://(?P<host>[\w.-]+)(?::\d+)?(?P<path>/[^"')\s]*))""", re.IGNORECASE
)
_LINK = re.compile(r"""<link(?=([\s/](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*))""", re.IGNORECASE)
_SRCDOC = re.compile(r"""(?<=srcdoc)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_HAS_SRCDOC = re.compile("[sS][rR][cC][dD][oO][cC]").search


def without_restrictions(page: str) -> str:
    """Set `crossorigin`, `integrity` and the page's policy aside. The gate decides what a saved page may load."""

    def attribute(match: re.Match[str]) -> str:
        name, value = match[1].lower(), (match[2] or "").lower()
        is_policy = name == "http-equiv" and "content-security-policy" in value
        return f"data-saved-{match[0]}" if is_policy or name in ("crossorigin", "integrity") else match[0]

    def tag(match: re.Match[str]) -> str:
        if not _MAY_RESTRICT.search(match[2].lower()):
            return match[0]
        return f"<{match[1]}{_ATTRIBUTE.sub(attribute, match[2])}"

    return _TAG.sub(tag, page)


def page_with_saved_fonts(page: str, is_saved: Callable[[str], bool]) -> str:
    if "@font-face" not in page:
        return page
    return _STYLE_ELEMENT.sub(lambda style: sheet_with_saved_fonts(style[0], is_saved), page)


def sheet_with_saved_fonts(sheet: str, is_saved: Callable[[str], bool]) -> str:
    """A font is always asked for in CORS mode, so its address must be ours from the start."""

    def address(match: re.Match[str]) -> str:
        if not is_saved(match["address"]):
            return match[0]
        return f"{match['start']}{SAVED_SCHEME}://{match['host']}{match['path']}"

    return _FONT_FACE.sub(lambda rule: _WEB_ADDRESS.sub(address, rule[0]), sheet)


def without_connection_hints(page: str) -> str:
    """Take out `<link rel=preconnect>`, for which Chromium connects without asking the interceptor."""

    def link(match: re.Match[str]) -> str:
        tag = html.unescape(match[1]).lower()
        return "<meta" if "preconnect" in tag or "dns-prefetch" in tag else match[0]

    def srcdoc(match: re.Match[str]) -> str:
        inner = html.unescape(match[1][1:-1] if match[1][0] in "\"'" else match[1])
        safe = without_connection_hints(inner)
        return match[0] if safe == inner else f'="{html.escape(safe)}"'

    return _LINK.sub(link, _SRCDOC.sub(srcdoc, page) if _HAS_SRCDOC(page) else page)
