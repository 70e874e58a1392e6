"""The cascade, worked out in full only for the elements that something may hide."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from turbohtml import Document, Element
from turbohtml.convert import css_specificity
from turbohtml.cssom import StyleDeclaration
from turbohtml.query import Matcher

from blocklens.core.page.css.look import PLAIN, PROPERTIES, Hiding, Look, longhand, look_of, may_hide
from blocklens.core.page.css.sheets import Rule, SheetFinder, rules_in

Looks = dict[Element, Look]
_HIDDEN_BY_DEFAULT = "[hidden]:not(html, body), dialog:not([open]), [popover]:not(dialog)"
_LONGEST_CACHED = 1000


def find_looks(document: Document, find_sheet: SheetFinder) -> Looks:
    """An element that nothing may hide has the look of its `style` attribute alone, and none if it has no such."""
    rules = rules_in(document, find_sheet)
    inline = {element: element.attr("style") or "" for element in document.select("[style]")}
    hidden_by_default = set(document.select(_HIDDEN_BY_DEFAULT))
    suspects = hidden_by_default | {element for element, style in inline.items() if may_hide(style)}
    for selector in {rule.selector for rule in rules if may_hide(rule.declarations)}:
        # A browser too drops a selector that it does not know.
        with suppress(ValueError, RecursionError):
            suspects.update(document.select(selector))

    def cascade(elements: Iterable[Element]) -> Looks:
        return {
            element: _look(("display:none" * (element in hidden_by_default), *blocks, inline.get(element, "")))
            for element, blocks in _blocks_by_element(list(elements), rules).items()
        }

    looks = cascade(suspects)
    looks |= cascade(_heirs(looks) - suspects)
    looks |= {element: _look((style,)) for element, style in inline.items() if element not in looks}
    return {element: look for element, look in looks.items() if look != PLAIN}


def _heirs(looks: Looks) -> set[Element]:
    """These inherit their hiding, and a rule of their own may undo it."""
    heirs: set[Element] = set()
    for element, look in looks.items():
        if (look.hiding is Hiding.INVISIBLE or look.font_size == 0 or look.font_scale == 0) and element not in heirs:
            heirs.update(element.iter_elements())
    return heirs


def _blocks_by_element(elements: list[Element], rules: list[Rule]) -> dict[Element, list[str]]:
    """Return the declarations of the rules that match each element, from the weakest rule to the strongest."""
    matched = defaultdict[tuple[bool, tuple[int, int, int]], list[tuple[str, list[Element]]]](list)
    for rule in rules if elements else ():
        with suppress(ValueError, RecursionError):
            if matches := Matcher(rule.selector).filter(elements):
                matched[not rule.is_layered, css_specificity(rule.selector)[0]].append((rule.declarations, matches))
    blocks: dict[Element, list[str]] = {element: [] for element in elements}
    for strength in sorted(matched):
        for declarations, matches in matched[strength]:
            for element in matches:
                blocks[element].append(declarations)
    return blocks


def _look(blocks: tuple[str, ...]) -> Look:
    """A block can hold a whole picture, and is then not kept in the cache."""
    is_small = sum(map(len, blocks)) <= _LONGEST_CACHED
    return _cached_look(blocks) if is_small else _winning_look(blocks)


def _winning_look(blocks: tuple[str, ...]) -> Look:
    usual: dict[str, str] = {}
    important: dict[str, str] = {}
    for block in filter(None, blocks):
        # turbohtml 1.14, the last for Python 3.10, leaves the names of properties in their letter case.
        style = StyleDeclaration.parse(block.lower())
        for name in style:
            if name in PROPERTIES:
                key, value = longhand(name, style[name])
                (important if style.important(name) else usual)[key] = value
    return look_of(usual | important)


_cached_look = lru_cache(maxsize=2048)(_winning_look)
