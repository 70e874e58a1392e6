"""Markup that was written as XML, where any element may close itself.

HTML takes `<script/>` for a start tag, whose element then swallows the page.
"""

import re

_TEXT_ONLY = "script|style|title|textarea|iframe|noembed|noframes|xmp"
# What these hold is not shown, so one that is left open hides the rest of the page too.
_SWALLOWING = f"{_TEXT_ONLY}|select|video|audio|canvas|object|template|datalist"
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_ATTRIBUTES = r"""(?:\s+[^\s<>=/]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>=]+(?=\s)))?)*\s*"""
# This runs on every page, and ignoring letter case would double its time.
_MAY_SWALLOW = re.compile(rf"<(?:{_SWALLOWING}|{_SWALLOWING.upper()})\b[^<>]*>(?<=/>)")
# Comments, SVG and the content of scripts are matched only to be passed over.
_SELF_CLOSED = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?!(?:{_VOID})[\s/])(?P<tag>[a-z][\w:-]*)(?P<attributes>{_ATTRIBUTES})/>"
    rf"|<(?P<passed>svg|{_TEXT_ONLY})[\s>].*?(?:</(?P=passed)\s*>|\Z)",
    re.DOTALL | re.IGNORECASE,
)


def as_html(markup: str, *, is_xhtml: bool) -> str:
    """Give each element that closes itself an end tag, if the page is XHTML or would be swallowed otherwise."""
    if not (is_xhtml or _is_swallowed(markup)):
        return markup
    return _SELF_CLOSED.sub(_with_end_tag, markup)


def _with_end_tag(match: re.Match[str]) -> str:
    return f"<{match['tag']}{match['attributes']}></{match['tag']}>" if match["tag"] else match[0]


def _is_swallowed(markup: str) -> bool:
    """Whether an element such as `<script/>` has no end tag before the next of its kind, or the end of the page."""
    if not _MAY_SWALLOW.search(markup):
        return False
    for match in _SELF_CLOSED.finditer(markup):
        if match["tag"] and re.fullmatch(_SWALLOWING, match["tag"], re.IGNORECASE):
            following = re.compile(rf"<(/?){match['tag']}\b", re.IGNORECASE).search(markup, match.end())
            if following is None or not following[1]:
                return True
    return False
