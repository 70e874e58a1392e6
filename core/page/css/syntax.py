"""Cutting CSS into blocks and lists. Strings, comments and brackets stay whole, whatever signs they hold.

turbohtml reads the selectors and the declarations, but skips at-rules and nested rules. tinycss2 reads those too, and
takes longer over a page's style sheets than we may take over the whole page.
"""

import re

_DEEPEST_BRACKETS = 4
_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)"
_LITERAL = r"""\\.|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|(?<=[uU][rR][lL])\((?!\s*["'])[^)]*+\)"""


def _brackets(depth: int) -> str:
    """One that is never closed runs to the end of the sheet, as in a browser."""
    inner = _brackets(depth - 1) if depth else r"[(\[]"
    return rf"""[(\[](?:[^()\[\]"'\\/]++|{_LITERAL}|{_COMMENT}|{inner}|[/\\])*+[)\]]?"""


BRACKETS = _brackets(_DEEPEST_BRACKETS)


def _up_to(signs: str) -> str:
    return rf"""(?:[^{signs}(\["'\\/]++|{_LITERAL}|{_COMMENT}|{BRACKETS}|[/\\])*+"""


_BLOCK = re.compile(rf"({_up_to('{}')})(?:(\{{{_up_to('{}')}\}})|([{{}}]|\Z))", re.DOTALL)
_ITEM = {sign: re.compile(rf"({_up_to(sign)}){sign}", re.DOTALL) for sign in ",;"}
_HAS_NESTED_SIGNS = re.compile(r"""[(\["'\\]""").search
_NAME_GOES_ON = re.compile(r"[\w-]").match
_LITERAL_OR_COMMENT = re.compile(rf"({_LITERAL})|{_COMMENT}", re.DOTALL)
_LITERAL_OR_PARENT = re.compile(rf"({_LITERAL})|&", re.DOTALL)


def cut_at_braces(sheet: str) -> list[tuple[str, str, str]]:
    """Give each run of text, and what ends it: a whole block with no other in it, or else a single brace."""
    return _BLOCK.findall(sheet)


def split(text: str, sign: str) -> list[str]:
    """The sign is a comma or a semicolon."""
    if sign not in text or not _HAS_NESTED_SIGNS(text):
        return text.split(sign)
    items, start = [], 0
    while item := _ITEM[sign].match(text, start):
        items.append(item[1])
        start = item.end()
    return [*items, text[start:]]


def without_comments(text: str) -> str:
    return _LITERAL_OR_COMMENT.sub(r"\1", text) if "/*" in text else text


def nested_in(parents: str, selector: str) -> str:
    """Write the selector of a nested rule out in full."""
    any_parent = f":is({parents})"
    written = _LITERAL_OR_PARENT.sub(lambda match: match[1] or any_parent, selector.strip())
    if written == selector.strip() or written.startswith((">", "+", "~")):
        written = f"{any_parent} {written}"
    # A name outside brackets can be looked up, which is far quicker than trying each element.
    if "," not in parents and written.startswith(any_parent) and not _NAME_GOES_ON(written, len(any_parent)):
        return parents + written.removeprefix(any_parent)
    return written
