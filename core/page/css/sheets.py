"""The rules of a page's style sheets that may apply to it. A page can carry a megabyte of CSS, and use a tenth."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urljoin

from turbohtml import Element

from blocklens.core.page.css.conditions import Holds, Viewport, media_holds, supports_holds
from blocklens.core.page.css.matching import is_surely_valid
from blocklens.core.page.css.syntax import BRACKETS, cut_at_braces, nested_in, split, without_comments

SheetFinder = Callable[[str], str]
"""It returns the text of the sheet that a link's `href` names, or nothing."""

SHEETS = "style, link[rel~=stylesheet i][href]:not([rel~=alternate i], [disabled])"
_AT_RULE = re.compile(r"@([\w-]*)(.*)", re.DOTALL)
_IMPORT = re.compile(
    rf"""\s*(?:url\(\s*["']?|["'])(?P<address>[^"')]*)["']?\s*\)?
    \s*(?P<layered>layer(?:\((?P<layer>[^)]*)\))?)? \s*(?:supports(?P<supports>{BRACKETS}))? (?P<media>.*)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_MOST_IMPORTS = 100
_DEEPEST_LAYER = 20
# Nesting can double a selector's length at each level.
_LONGEST_PARENTS = 5000


class Rule(NamedTuple):
    selector: str
    """This is one selector, and never a list."""
    declarations: str
    selector_list: str
    """A browser drops the whole list if it does not know one of them."""
    layer: tuple[float, ...]
    """A rule in a greater layer wins. One in no layer has the greatest."""
    is_sure: bool
    """Whether it is known to be in force. One in a container query is not, since that takes a layout."""


class _Context(NamedTuple):
    """This is what the blocks around a rule say of it."""

    holds: Holds = Holds.YES
    layer: tuple[int, ...] = ()
    selector_list: str = ""

    def given(self, condition: Holds) -> "_Context":
        return self._replace(holds=min(self.holds, condition))


_SKIPPED = _Context(Holds.NO)


class SheetReader:
    def __init__(self, find_sheet: SheetFinder, viewport: Viewport, may_match: Callable[[str], bool]) -> None:
        self._find_sheet, self._viewport, self._may_match = find_sheet, viewport, may_match
        self._rules: list[Rule] = []
        self._layers: dict[tuple[tuple[int, ...], str], int] = {}
        self._imports = 0

    def rules_in(self, element: Element) -> list[Rule]:
        """The element is one of `SHEETS`. Give them in the page's order, since that is the order of its layers."""
        self._rules = []
        holds = media_holds(element.attr("media") or "", self._viewport)
        if holds and (element.attr("type") or "text/css").lower() == "text/css" and not element.closest("template"):
            href = "" if element.tag == "style" else element.attr("href") or ""
            self._read(self._find_sheet(href) if href else element.text, _Context(holds), (href,))
        return self._rules

    def _read(self, sheet: str, context: _Context, addresses: tuple[str, ...]) -> None:
        """The addresses are those of the sheets that have imported this one, and then its own."""
        outer: list[_Context] = []
        may_import, stray = True, ""
        for text, block, brace in cut_at_braces(sheet.replace("<!--", "").replace("-->", "")):
            if context.holds:
                head, stray = stray + without_comments(text), ""
                if context.selector_list:
                    *declarations, head = split(head, ";") if block or brace == "{" else (head, "")
                    self._add(context.selector_list, ";".join(declarations), context)
                elif ";" in head:
                    head = self._read_statements(head, context, addresses if may_import else ())
                may_import = False
                if block and not context.selector_list and "@" not in head:
                    self._add(head, block[1:-1], context)
                elif block and (inner := self._inside(head.strip(), context)).holds:
                    self._add(inner.selector_list, block[1:-1], inner)
            if brace == "{":
                outer.append(context)
                context = self._inside(head.strip(), context) if context.holds else _SKIPPED
            elif brace == "}" and outer:
                context = outer.pop()
            elif brace == "}":
                stray = "}"

    def _add(self, selector_list: str, declarations: str, context: _Context) -> None:
        for selector in filter(self._may_match, split(selector_list, ",") if selector_list and declarations else ()):
            layer = (*context.layer, math.inf)
            self._rules.append(Rule(selector.strip(), declarations, selector_list, layer, context.holds is Holds.YES))

    def _read_statements(self, text: str, context: _Context, addresses: tuple[str, ...]) -> str:
        """Read such as `@import` and `@layer a, b;`, and return the text that follows them."""
        statements = split(text, ";")
        for number, statement in enumerate(statements[:-1]):
            at_rule = _AT_RULE.match(statement.strip())
            if at_rule is None:
                return ";".join(statements[number:])
            if at_rule[1].lower() == "layer":
                for name in at_rule[2].split(","):
                    self._in_layer(name, context)
            elif at_rule[1].lower() == "import" and addresses and (parts := _IMPORT.match(at_rule[2])):
                self._import(parts, context, addresses)
        return statements[-1]

    def _import(self, parts: re.Match[str], context: _Context, addresses: tuple[str, ...]) -> None:
        address = _relative_to(addresses[-1], parts["address"].strip())
        context = context.given(media_holds(parts["media"], self._viewport))
        if parts["supports"]:
            context = context.given(supports_holds(parts["supports"]))
        if context.holds and address not in addresses and self._imports < _MOST_IMPORTS:
            self._imports += 1
            if parts["layered"]:
                context = self._in_layer(parts["layer"] or "", context)
            self._read(self._find_sheet(address), context, (*addresses, address))

    def _inside(self, head: str, context: _Context) -> _Context:
        at_rule = _AT_RULE.match(head)
        if at_rule is None:
            return self._in_rule(head, context)
        match at_rule[1].lower():
            case "media":
                return context.given(media_holds(at_rule[2], self._viewport))
            case "supports":
                return context.given(supports_holds(at_rule[2]))
            case "container" | "scope":
                return context.given(Holds.MAYBE)
            case "layer":
                return self._in_layer(at_rule[2], context)
            case "property":
                # A registered variable has a value of its own wherever no rule sets it.
                self._add("*", f"{at_rule[2]}:registered", _Context(Holds.MAYBE))
        return _SKIPPED

    def _in_rule(self, selector_list: str, context: _Context) -> _Context:
        if parents := context.selector_list:
            if len(parents) > _LONGEST_PARENTS or not any(map(self._may_match, split(parents, ","))):
                return _SKIPPED
            context = context if is_surely_valid(parents) else context.given(Holds.MAYBE)
            selector_list = ",".join(nested_in(parents, selector) for selector in split(selector_list, ","))
        return context._replace(selector_list=selector_list) if selector_list else _SKIPPED

    def _in_layer(self, name: str, context: _Context) -> _Context:
        """Layers are numbered as they are first named. One with no name is always a new one."""
        layer = context.layer
        for part in name.strip().split("."):
            number = self._layers.setdefault((layer, part or f" {len(self._layers)}"), len(self._layers))
            layer = (*layer, number)[:_DEEPEST_LAYER]
        return context._replace(layer=layer)


def _relative_to(sheet: str, address: str) -> str:
    """The sheet's own address may be relative to the page's, and `urljoin` would lose a `../` at its start."""
    if "//" in address or address.startswith("/"):
        try:
            return urljoin(sheet, address)
        except ValueError:
            return ""
    return "".join(sheet.partition("?")[0].rpartition("/")[:2]) + address
