"""Taking out of a saved page what Chromium would act on without asking."""

import html
import re

_LINK = re.compile(r"""<link(?=([\s/](?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*))""", re.IGNORECASE)
_SRCDOC = re.compile(r"""(?<=srcdoc)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_HAS_SRCDOC = re.compile("[sS][rR][cC][dD][oO][cC]").search


def disarmed(page: str) -> bytes:
    return _without_connection_hints(page).encode(errors="replace")


def _without_connection_hints(page: str) -> str:
    """Disarm `<link rel=preconnect>`, for which Chromium connects without asking the interceptor."""

    def link(match: re.Match[str]) -> str:
        tag = html.unescape(match[1]).lower()
        return "<meta" if "preconnect" in tag or "dns-prefetch" in tag else match[0]

    def srcdoc(match: re.Match[str]) -> str:
        inner = html.unescape(match[1][1:-1] if match[1][0] in "\"'" else match[1])
        safe = _without_connection_hints(inner)
        return match[0] if safe == inner else f'="{html.escape(safe)}"'

    return _LINK.sub(link, _SRCDOC.sub(srcdoc, page) if _HAS_SRCDOC(page) else page)
