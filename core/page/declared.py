"""What a page declares for machines, and `ld:` selectors into its JSON-LD and microdata."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from turbohtml import Element, Node

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.wording import without_surrogates
from blocklens.core.page.dom import parse_document
from blocklens.core.page.linked_data import Thing
from blocklens.core.page.page import Page

PREFIX = "ld:"
_SELECTOR = re.compile(r"ld:\s*([\w-]+(?:\.@?[\w-]+)+)", re.IGNORECASE)
# Where a selector ends at a thing, the first of these properties stands for it.
_CONTENTS = ("@value", "@list", "@set", "itemlistelement", "text", "name", "item", "url")
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>", re.IGNORECASE)
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "time": "datetime", "data": "value", "meter": "value"}
_VALUE_ATTRIBUTES |= dict.fromkeys(("img", "audio", "video", "source", "iframe"), "src")
_DEEPEST, _LONGEST_PATH, _MOST_VALUES = 12, 3, 10_000
_SHARE_OF_TITLE = 0.8


def is_ld(selector: str) -> bool:
    return selector[: len(PREFIX)].lower() == PREFIX


def steps_of(selector: str) -> list[str]:
    if not (match := _SELECTOR.fullmatch(selector)):
        raise SettingsError(f"{selector!r} needs a type and then its properties, as in ld:Product.offers.price.")
    return match[1].lower().split(".")


def declared_values(page: Page, selector: str) -> list[str]:
    """JSON-LD is asked first, and microdata where that gives nothing."""
    kind, *path = steps_of(selector)
    for graph in page.once(_graphs):
        things = _about_page(page, graph.of_type(kind))
        # Two plug-ins often declare the same thing.
        if found := dict.fromkeys(filter(None, (tuple(graph.texts(thing, path)) for thing in things))):
            return [text for texts in found for text in texts]
    return []


def ld_selectors(page: Page) -> list[str]:
    """List the selectors that may give something on this page, with the shortest first."""
    found = (one for graph in page.once(_graphs) for one in graph.selectors())
    return sorted(dict.fromkeys(filter(_SELECTOR.fullmatch, found)), key=lambda one: one.count("."))


class _Graph:
    """These are the things of a page's JSON-LD, or of its microdata."""

    def __init__(self, top: Sequence[Thing]) -> None:
        self._top, self._all = top, list({id(thing): thing for thing in _nested(top)}.values())
        self._by_id: dict[str, Thing] = {}
        for thing in self._all:
            if isinstance(name := thing.get("@id"), str):
                self._by_id[name] = thing | self._by_id.get(name, {})

    def of_type(self, kind: str) -> list[Thing]:
        """A thing inside another, such as a related product, counts only where none stands at the top."""
        for things in (self._top, self._all):
            if found := [thing for thing in things if kind in map(str.lower, _types(thing))]:
                return found
        return []

    def texts(self, thing: Thing, path: Sequence[str]) -> list[str]:
        values = [thing]
        for key in path:
            values = self._properties(values, key)
        for _ in range(_DEEPEST):
            # References can form a circle.
            values = [inner for one in values for inner in self._contents(one)][:_MOST_VALUES]
        return [text for value in values if not isinstance(value, dict) and (text := _as_text(value))]

    def selectors(self) -> Iterator[str]:
        paths = {f"{PREFIX}{kind}": self.of_type(kind.lower()) for thing in self._top for kind in _types(thing)}
        for _ in range(_LONGEST_PATH):
            keys = {path: dict.fromkeys(key for one in paths[path] for key in one if key[:1] != "@") for path in paths}
            values = {
                f"{path}.{key}": self._properties(paths[path], key.lower()) for path in keys for key in keys[path]
            }
            yield from values
            paths = {path: [one for one in values[path] if isinstance(one, dict)] for path in list(values)[:500]}

    def _properties(self, things: Iterable[Any], key: str) -> list[Any]:
        found = (value for one in things if isinstance(one, dict) for name, value in one.items() if name.lower() == key)
        return [self._resolved(one) for value in found for one in _flat(value)][:_MOST_VALUES]

    def _contents(self, value: Any) -> list[Any]:
        if not isinstance(value, dict):
            return [value]
        return next(filter(None, (self._properties([value], key) for key in _CONTENTS)), [])

    def _resolved(self, value: Any) -> Any:
        return self._by_id.get(str(value.get("@id")), {}) | value if isinstance(value, dict) else value


def _graphs(page: Page) -> list[_Graph]:
    return [_Graph(page.linked_data.things), _Graph(_microdata(page))]


def _microdata(page: Page) -> list[Thing]:
    """Shops put `content` on any element. The standard reads it only on `meta`, and so does the parser's own reader."""
    document = page.dom.document
    things: dict[Node, Thing] = {
        scope: {"@type": (scope.attr("itemtype") or "").split()} for scope in document.select("[itemscope]")
    }
    inner = set()
    for element in document.select("[itemprop]"):
        owner = next((things[one] for one in element.ancestors if one in things), None)
        for name in map(_last_part, (element.attr("itemprop") or "").split()):
            if owner:
                owner.setdefault(name, []).append(things.get(element) or _property_value(page, element))
                inner.add(element)
    return [thing for scope, thing in things.items() if scope not in inner]


def _property_value(page: Page, element: Element) -> str:
    if value := element.attr("content") or element.attr(_VALUE_ATTRIBUTES.get(element.tag, "content")):
        return value
    node = page.dom.node_of(element)
    return element.text if node is None else page.flow.line(page.snapshot.subtree(node))


def _about_page(page: Page, things: list[Thing]) -> list[Thing]:
    """Where one thing alone has the page's title, the others are related items. A listing has no such thing."""
    named = [thing for thing in things if page.linked_data.likeness_to_title(thing) >= _SHARE_OF_TITLE]
    return named if len(named) == 1 else things


def _nested(value: Any, depth: int = 0) -> Iterator[Thing]:
    for one in _flat(value) if depth < _DEEPEST else ():
        if isinstance(one, dict):
            yield one
            yield from _nested(list(one.values()), depth + 1)


def _flat(value: Any) -> Iterator[Any]:
    waiting = [value]
    while waiting:
        if isinstance(one := waiting.pop(), list | tuple):
            waiting += reversed(one)
        elif one is not None and one != "":
            yield one


def _types(thing: Thing) -> list[str]:
    return [_last_part(str(name)) for name in _flat(thing.get("@type"))]


def _last_part(name: str) -> str:
    """A name may come with its vocabulary, as in https://schema.org/Product."""
    return re.split("[/:#]", name.rstrip("/"))[-1]


def _as_text(value: object) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    # Only a whole entity is read, so that `&copy=1` in an address stays as it is.
    text = without_surrogates(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value))
    if _TAG.search(text):
        text = parse_document(re.sub(r"(?i)<(?=/?(?:br|p|li|div)\b)", " <", text)).text
    return " ".join(text.split())
