"""Evaluating XPath as Scrapy does: with lxml, on a copy of the page's tree."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import cssselect
from lxml import etree
from turbohtml import Comment, Document, Element, Node, Text

from blocklens.core.base.errors import SettingsError
from blocklens.core.page.dom import Declared

_NAMESPACES = {"re": "http://exslt.org/regular-expressions", "set": "http://exslt.org/sets"}
# A browser's parser lets these through, and lxml refuses them.
_BAD_IN_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BAD_IN_NAME = re.compile(r"[^\w:.@-]")
_STRING = re.compile("\"[^\"]*\"|'[^']*'")
_CALL_OR_VARIABLE = re.compile(r"(?<![\w-])(?!(?:and|or|div|mod)\b)(?:[\w-]+:)?[a-zA-Z][\w-]*\s*\(|\$")


class XPathTree:
    """This is lxml's copy of a document. What a query finds in it is given back as the document's own nodes."""

    def __init__(self, document: Document, *, with_tbody: bool = True) -> None:
        html = next(one for one in document.children if isinstance(one, Element))
        self._root = etree.HTMLParser().makeelement("html", _attributes(html))
        self._elements: dict[Any, Node] = {self._root: html}
        self._texts: dict[tuple[Any, bool], list[Text]] = {}
        waiting: list[tuple[Node, Any]] = [(html, self._root)]
        while waiting:
            original, copy = waiting.pop()
            # A text belongs to the element that it starts, or is the tail of the one before it.
            place = copy, False
            for child in original.children if with_tbody else _children_past_tbody(original):
                if isinstance(child, Text):
                    self._texts.setdefault(place, []).append(child)
                elif isinstance(child, Element):
                    place = etree.SubElement(copy, _BAD_IN_NAME.sub("_", child.tag), _attributes(child)), True
                    self._elements[place[0]] = child
                    waiting.append((child, place[0]))
                elif isinstance(child, Comment):
                    place = etree.Comment(_plain(child.data).replace("--", "- - ") + " "), True
                    copy.append(place[0])
        for (owner, is_tail), texts in self._texts.items():
            setattr(owner, "tail" if is_tail else "text", _plain("".join(text.data for text in texts)))

    def find(self, expression: str) -> list[Node | str]:
        found = _evaluate(expression, self._root, expression)
        if isinstance(found, str):
            return [str(found)] if found else []
        if not isinstance(found, list):
            raise SettingsError(f"{expression!r} gives a number or a truth value, and a rule needs elements or text.")
        return [original for match in found for original in self._originals(match)]

    def _originals(self, match: Any) -> list[Node | str]:
        if getattr(match, "is_attribute", False):
            return [Declared(match, self._elements.get(match.getparent()))]
        if getattr(match, "is_text", False) or getattr(match, "is_tail", False):
            return [*self._texts.get((match.getparent(), match.is_tail), [str(match)])]
        if isinstance(match, str):
            return [str(match)]
        # What is not of the page is a comment, or a group of `re:match`.
        return [self._elements[match] if match in self._elements else str(getattr(match, "text", None) or "")]


def check_calls(expression: str) -> None:
    """A wrong call inside a predicate would otherwise fail only on a page that reaches it."""
    masked = _STRING.sub(lambda string: " " * len(string[0]), expression)
    for call in _CALL_OR_VARIABLE.finditer(masked):
        depth, end = 1, call.end()
        while depth and end < len(masked):
            depth += {"(": 1, ")": -1}.get(masked[end], 0)
            end += 1
        # Outside a predicate there is no position to ask for.
        inner = "$variable" if call[0] == "$" else expression[call.start() : end]
        _evaluate(f"self::*[{inner}]", etree.Element("html"), expression)


@lru_cache(maxsize=4096)
def xpath_of_css(css: str) -> str:
    """This takes what Scrapy adds to CSS: `::text`, `::attr(href)`, `:contains()` and `!=`."""
    try:
        return " | ".join(map(_xpath_of_selector, cssselect.parse(css)))
    except (cssselect.SelectorError, RecursionError) as error:
        raise SettingsError(f"{css!r} is not a valid CSS selector: {str(error).rstrip('.')}.") from None


def _xpath_of_selector(selector: cssselect.Selector) -> str:
    path, ending = cssselect.HTMLTranslator().selector_to_xpath(selector), selector.pseudo_element
    if ending is None:
        return path
    # With a space before it, as in `p ::text`, the ending is for the element itself and all that is inside it.
    path = path.removesuffix("/*") if path.endswith("::*/*") else path
    if isinstance(ending, str):
        if ending == "text":
            return f"{path}/text()"
    elif ending.name == "attr" and ending.argument_types() in (["IDENT"], ["STRING"]):
        return f"{path}/@*[name() = {cssselect.HTMLTranslator.xpath_literal(str(ending.arguments[0].value))}]"
    raise cssselect.ExpressionError("it can end in ::text or ::attr(NAME), and in no other pseudo-element")


def _evaluate(expression: str, root: Any, written: str) -> object:
    try:
        return _compiled(expression)(root)
    except AssertionError:
        # lxml raises this where a function asks for the context node, and that is a text or an attribute.
        raise SettingsError(f"{written!r} is not valid XPath: has-class can test only elements.") from None
    except (etree.XPathError, ValueError, TypeError, re.error) as error:
        raise SettingsError(f"{written!r} is not valid XPath: {str(error).rstrip('.').lower()}.") from None


@lru_cache(maxsize=4096)
def _compiled(expression: str) -> etree.XPath:
    return etree.XPath(expression, namespaces=_NAMESPACES, extensions=_FUNCTIONS)


def _has_class(context: Any, first: str, *others: str) -> bool:
    return {first, *others} <= set((context.context_node.get("class") or "").split())


def _on_strings(function: Callable[..., object]) -> Callable[..., object]:
    return lambda _context, *values: function(*map(_as_string, values))


def _as_string(value: Any) -> str:
    """lxml gives every number as a float, and has no `itertext` for a comment."""
    first: Any = next(iter(value), "") if isinstance(value, list) else value
    if etree.iselement(first):
        return "".join(first.itertext()) if isinstance(first.tag, str) else str(first.text)
    return str(first).removesuffix(".0") if isinstance(first, float) else str(first)


def _replace(text: str, pattern: str, new: str, flags: str = "") -> str:
    """In XPath `$1` is a group, and `\\$` a dollar sign."""
    template = re.sub(r"\$(\d)|\\([$\\])", lambda at: rf"\g<{at[1]}>" if at[1] else at[2].replace("\\", r"\\"), new)
    return re.sub(f"(?{flags}:{pattern})", template, text)


_FUNCTIONS: Any = {
    (None, "has-class"): _has_class,
    (None, "ends-with"): _on_strings(str.endswith),
    (None, "lower-case"): _on_strings(str.lower),
    (None, "upper-case"): _on_strings(str.upper),
    (None, "matches"): _on_strings(lambda text, pattern, flags="": bool(re.search(f"(?{flags}:{pattern})", text))),
    (None, "replace"): _on_strings(_replace),
    (None, "string-join"): lambda _context, values, between: between.join(_as_string([one]) for one in values),
}


def _children_past_tbody(parent: Node) -> Iterator[Node]:
    for child in parent.children:
        yield from child.children if isinstance(child, Element) and child.tag == "tbody" else [child]


def _attributes(element: Element) -> dict[str, str]:
    return {_BAD_IN_NAME.sub("_", name): _plain(element.attr(name) or "") for name in element.attrs}


def _plain(text: str) -> str:
    return _BAD_IN_TEXT.sub(" ", text)
