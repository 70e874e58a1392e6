"""The cascade, worked out in full only for the elements that something may hide.

A rule that may or may not apply can show an element, and never hides one.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from turbohtml import Document, Element

from blocklens.core.page.css.conditions import Viewport
from blocklens.core.page.css.declarations import READ_THROUGH_VARIABLES, may_hide, read_declarations
from blocklens.core.page.css.look import PLAIN, Hiding, Look, look_of
from blocklens.core.page.css.matching import ElementFinder, TooManyTriesError, is_surely_valid, specificity
from blocklens.core.page.css.sheets import SHEETS, Rule, SheetFinder, SheetReader
from blocklens.core.page.tags import default_display

Looks = dict[Element, Look]
_HIDDEN_BY_DEFAULT = "[hidden]:not(html, body), dialog:not([open]), [popover]:not(dialog)"
_VARIABLE_SET = re.compile(r"(--[^\s:;,()]+)\s*:")
_VARIABLE_USED = re.compile(r"var\(\s*(--[^\s,()]+)\s*(?:,(.*))?\)", re.IGNORECASE | re.DOTALL)
_MOST_VARIABLES_IN_A_CHAIN = 20
_MOST_UNSURE_BLOCKS = 8
_UNKNOWN = "unknown"


class _Block(NamedTuple):
    """These are declarations that apply to an element, or may."""

    declarations: str
    layer: tuple[float, ...]
    is_sure: bool = True


def find_looks(document: Document, find_sheet: SheetFinder, viewport: Viewport) -> Looks:
    """An element that nothing may hide has the look of its `style` attribute alone, and none if it has no such."""
    finder = ElementFinder(document)
    reader = SheetReader(find_sheet, viewport, finder.may_match)
    rules = [rule for sheet in document.select(SHEETS) for rule in reader.rules_in(sheet)]
    try:
        return _Cascade(document, finder, rules).looks()
    except TooManyTriesError:
        # Any of the rules might show what an attribute hides, too.
        return {}


class _Cascade:
    def __init__(self, document: Document, finder: ElementFinder, rules: list[Rule]) -> None:
        self._finder, self._rules = finder, rules
        self._inline = {element: element.attr("style") or "" for element in document.select("[style]")}
        self._hidden_by_default = set(document.select(_HIDDEN_BY_DEFAULT))
        self._in_shadow = set(document.select("template[shadowrootmode] *"))
        # A page repeats its blocks. These caches go with it, since a block can hold a whole picture.
        self._is_valid = cache(is_surely_valid)
        self._declarations = cache(read_declarations)
        self._values = cache(self._winning_values)
        self._look_of = cache(lambda values, display: look_of(dict(values), display))
        self._setting = cache(lambda name: self._blocks_by_element(self._rules_by_variable.get(name, []), None))

    def looks(self) -> Looks:
        suspects = self._hidden_by_default | {element for element, style in self._inline.items() if may_hide(style)}
        for selector in {rule.selector for rule in self._rules if may_hide(rule.declarations)}:
            suspects.update(self._finder.matches(selector) if is_surely_valid(selector) else ())
        looks = self._cascade(suspects)
        looks |= self._cascade(_heirs(looks) - suspects)
        looks |= {element: self._look(element, ()) for element in self._inline if element not in looks}
        return {element: look for element, look in looks.items() if look != PLAIN}

    def _cascade(self, elements: set[Element]) -> Looks:
        blocks = self._blocks_by_element(self._rules if elements else [], elements)
        return {element: self._look(element, blocks.get(element, ())) for element in elements}

    def _blocks_by_element(self, rules: list[Rule], among: set[Element] | None) -> dict[Element, list[_Block]]:
        """Each element's come from the weakest rule to the strongest."""
        matched = []
        for rule in rules:
            if elements := self._finder.matches(rule.selector, among):
                is_sure = rule.is_sure and self._is_valid(rule.selector_list)
                strength = rule.layer, specificity(rule.selector) or (math.inf,)
                matched.append((strength, _Block(rule.declarations, rule.layer, is_sure), elements))
        blocks = defaultdict[Element, list[_Block]](list)
        for _, block, elements in sorted(matched, key=lambda match: match[0]):
            for element in elements:
                blocks[element].append(block)
        return {element: found for element, found in blocks.items() if element not in self._in_shadow}

    def _look(self, element: Element, blocks: Iterable[_Block]) -> Look:
        """It is hidden only if it is so under all the blocks that may apply, under each of them, and under none."""
        blocks = tuple(blocks)
        look = self._look_under(element, blocks)
        unsure = [block for block in blocks if not block.is_sure]
        for applied in [*unsure[-_MOST_UNSURE_BLOCKS:], None] if unsure else ():
            if look.hiding or look.is_indented_away:
                look = self._look_under(element, tuple(one for one in blocks if one.is_sure or one is applied))
        return look

    def _look_under(self, element: Element, blocks: tuple[_Block, ...]) -> Look:
        values = self._values(blocks, self._inline.get(element, ""))
        resolved = {"display": "none"} if element in self._hidden_by_default else {}
        for name, value in values.items():
            if not name.startswith("--"):
                resolved[name] = (self._resolve(element, value) if name in READ_THROUGH_VARIABLES else value).lower()
        return self._look_of(tuple(resolved.items()), default_display(element.tag))

    def _winning_values(self, blocks: tuple[_Block, ...], inline: str) -> dict[str, str]:
        """Important declarations take the layers in reverse. The `style` attribute wins among both kinds."""
        own = _Block(inline, ())
        reversed_layers = sorted(blocks, key=lambda block: block.layer, reverse=True)
        values: dict[str, str] = {}
        for are_important, order in ((False, blocks), (True, reversed_layers)):
            for block in (*order, own):
                for name, value, is_important in self._declarations(block.declarations):
                    if is_important is not are_important:
                        continue
                    if not block.is_sure and (name.startswith("--") or "var(" in value):
                        values[name] = _UNKNOWN
                    elif block.is_sure or not may_hide(f"{name}:{value}"):
                        values[name] = value
        return values

    def _resolve(self, element: Element, value: str) -> str:
        """Follow a value that is all one `var()` to what it stands for."""
        for _ in range(_MOST_VARIABLES_IN_A_CHAIN):
            used = _VARIABLE_USED.fullmatch(value)
            if used is None:
                return value
            setter, found = self._variable(element, used[1])
            element, value = (element, (used[2] or "").strip()) if found == "initial" else (setter, found)
        return _UNKNOWN

    def _variable(self, element: Element, name: str) -> tuple[Element, str]:
        """Give the nearest element that sets a variable, and the value."""
        setting = self._setting(name)
        for holder in (element, *element.ancestors):
            if isinstance(holder, Element):
                value = self._values(tuple(setting.get(holder, ())), self._inline.get(holder, "")).get(name, "inherit")
                if value not in ("inherit", "unset"):
                    return holder, value
        return element, "initial"

    @cached_property
    def _rules_by_variable(self) -> dict[str, list[Rule]]:
        found = defaultdict[str, list[Rule]](list)
        for rule in self._rules:
            for name in set(_VARIABLE_SET.findall(rule.declarations)):
                found[name].append(rule)
        return found


def _heirs(looks: Looks) -> set[Element]:
    """These inherit their hiding, and a rule of their own may undo it."""
    heirs: set[Element] = set()
    for element, look in looks.items():
        has_no_size = look.font_scale < 0.1 or (look.font_size is not None and look.font_size <= 1)
        if (look.hiding is Hiding.INVISIBLE or has_no_size or look.is_indented_away) and element not in heirs:
            heirs.update(element.iter_elements())
    return heirs
