"""The rules of a page's style sheets that may apply to it.

A page can carry a megabyte of CSS, and use a tenth of it. So a sheet is only cut into rules here, which also opens the
at-rules that turbohtml would skip. Those few that turn out to matter are then parsed by turbohtml.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from turbohtml import Document, Element

from blocklens.core.page.css.media import media_applies

SheetFinder = Callable[[str], str]
"""It returns the text of the sheet that a link's `href` names, or nothing."""

_COMMENT = re.compile(r"/\*[^*]*\*+(?:[^/*][^*]*\*+)*/")
_AT_RULE = re.compile(r"@([\w-]+)(.*)", re.DOTALL)
_COMMA = re.compile(r",(?![^(\[]*[)\]])")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]", re.DOTALL)
_NAME = re.compile(r"[.#]([\w-]+)")
_ESCAPED_NAME = re.compile(r"[.#]((?:[\w-]|\\.)+)")
_ESCAPED_NUMBER = re.compile(r"\\[0-9a-f]")


class Rule(NamedTuple):
    selector: str
    """This is one selector, and never a list."""
    declarations: str
    is_layered: bool
    """A rule in an `@layer` gives way to any outside one."""


def rules_in(document: Document, find_sheet: SheetFinder) -> list[Rule]:
    """They come in the page's order. Those that ask for a class or an id that the page lacks are left out."""
    sheets = list(filter(None, _sheets(document, find_sheet)))
    if not sheets:
        return []
    values = {*document.xpath_iter("//@class"), *document.xpath_iter("//@id")}
    names = set(" ".join(map(str, values)).lower().split())
    return [
        Rule(selector.strip(), declarations, is_layered)
        for sheet in sheets
        for selectors, declarations, is_layered in _blocks(sheet)
        for selector in (_COMMA.split(selectors) if ")" in selectors or "]" in selectors else selectors.split(","))
        if _may_match(selector, names)
    ]


def _sheets(document: Document, find_sheet: SheetFinder) -> Iterator[str]:
    for element in document.select("style, link[rel~=stylesheet i][href]:not([rel~=alternate i], [disabled])"):
        if _is_used(element):
            yield element.text if element.tag == "style" else find_sheet(element.attr("href") or "")


def _is_used(sheet: Element) -> bool:
    if (sheet.attr("type") or "text/css").lower() != "text/css" or not media_applies(sheet.attr("media") or ""):
        return False
    holder = sheet.closest("template, noscript")
    # A `noscript` that sends its reader to another address may blank the page meanwhile.
    return holder is None or (holder.tag == "noscript" and holder.select_one("meta[http-equiv=refresh i]") is None)


def _blocks(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Yield the selectors and the declarations of each rule that is in force, and whether it is in a layer."""
    applies, is_layered = True, False
    outer: list[tuple[bool, bool]] = []
    for piece in _COMMENT.sub("", sheet).replace("<!--", "").split("}"):
        *heads, declarations = piece.split("{")
        if not heads:
            applies, is_layered = outer.pop() if outer else (True, False)
            continue
        # A statement such as `@import` may stand before a rule.
        selectors = heads.pop().rpartition(";")[2]
        for head in heads:
            outer.append((applies, is_layered))
            at_rule = _AT_RULE.match(head.rpartition(";")[2].strip().lower())
            applies = applies and at_rule is not None and _is_in_force(at_rule[1], at_rule[2])
            is_layered = is_layered or (at_rule is not None and at_rule[1] == "layer")
        if applies:
            yield selectors, declarations, is_layered


def _is_in_force(at_rule: str, condition: str) -> bool:
    if at_rule == "media":
        return media_applies(condition)
    return at_rule == "layer" or (at_rule == "supports" and "not" not in condition and "-ms-" not in condition)


def _may_match(selector: str, names: set[str]) -> bool:
    # What waits for a script to define it is shown, as a rendered page would reveal it.
    if "::" in selector or ":defined" in selector:
        return False
    selector = selector.lower()
    if "\\" in selector:
        is_plain = "(" not in selector and not _ESCAPED_NUMBER.search(selector)
        return not is_plain or names.issuperset(name.replace("\\", "") for name in _ESCAPED_NAME.findall(selector)[:1])
    if "(" in selector or "[" in selector:
        selector = _BRACKETED.sub(" ", selector)
    return names.issuperset(_NAME.findall(selector))
