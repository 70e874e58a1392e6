"""Searching for the rules that give a user's field its labelled values.

1. The candidates are the page's linked data, and selectors for each element or attribute that has a labelled value.
2. Each is tried on the labelled pages. The best is the one nearest to the labels, less its risk of breaking.
3. Steady selectors that do as well by other names follow it, for the pages on which it finds nothing.
4. While labelled pages are left with no value, as those of another template are, the search is repeated for them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, filterfalse

import numpy as np
from turbohtml import Element

from blocklens.core.base.errors import SettingsError
from blocklens.core.fields import Field
from blocklens.core.fields.types import FieldValue
from blocklens.core.page.declared import is_ld, ld_selectors
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import TEXT
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.rules.candidates import candidates_for, is_by_words
from blocklens.core.rules.fields import read_field
from blocklens.core.rules.names import Candidate
from blocklens.core.rules.selector import find_matches

# A label that was copied from elsewhere may differ from the page by a few words.
_SAME_TEXT = 0.8
_LEAST_LIKENESS, _COST_OF_RISK, _BY_CHANCE = 0.5, 0.02, 2.0
_MOST_TEMPLATES, _MOST_FALLBACKS, _RISKIEST_FALLBACK = 3, 2, 3.5
_MOST_ELEMENTS, _MOST_JOINED, _PAGES_SEARCHED = 6, 12, 3
_ADDRESSES = ("href", "src")


def selectors_for(field: Field, results: Sequence[Analysis], truths: Sequence[FieldValue]) -> list[str]:
    """Return selectors in the order in which they are to be tried. There are none where no rule would help."""
    labelled = [(result, true) for result, true in zip(results, truths, strict=True) if field.type.parts(true)]
    chosen: list[str] = []
    for _ in range(_MOST_TEMPLATES):
        if not (found := _best_with_fallbacks(field, labelled)):
            break
        chosen += found
        labelled = [
            (result, true) for result, true in labelled if not any(_texts(field, result.page, one) for one in found)
        ]
    return chosen


def _best_with_fallbacks(field: Field, labelled: Sequence[tuple[Analysis, FieldValue]]) -> list[str]:
    before = [_likeness(field, true, result.findings[field.name].texts) for result, true in labelled]
    wrong = [pair for pair, likeness in zip(labelled, before, strict=True) if likeness < 1]
    risks: dict[str, float] = {}
    for result, true in wrong[:: -(-len(wrong) // _PAGES_SEARCHED) or 1]:
        risks |= {selector: risk for risk, selector in _candidates(field, result.page, true)}

    def gives(selector: str) -> list[list[str]]:
        return [_texts(field, result.page, selector) for result, _ in labelled]

    def worth(selector: str) -> float:
        gains = []
        for (result, true), old in zip(labelled, before, strict=True):
            texts = _texts(field, result.page, selector)
            new = _likeness(field, true, texts)
            # A wrong value is worse than none, since it hides the rules after it.
            gains.append(0 if not texts else new - old if new >= _LEAST_LIKENESS else -old - _LEAST_LIKENESS)
        return sum(gains) - _COST_OF_RISK * risks[selector] * sum(gain > 0 for gain in gains)

    worths = {selector: worth(selector) for selector in risks}
    if field.type.is_list and wrong:
        pairs = dict(_pairs(field, *wrong[0], risks))
        risks |= pairs
        worths |= {selector: worth(selector) for selector in pairs}
    ranked = sorted((one for one in worths if worths[one] > 0), key=lambda one: -worths[one])
    chosen = ranked[:1]
    for one in ranked[1:]:
        if len(chosen) > _MOST_FALLBACKS:
            break
        is_apart = all(_names_in(one).isdisjoint(_names_in(other)) for other in chosen)
        if is_apart and _names_in(one) and risks[one] <= _RISKIEST_FALLBACK and gives(one) == gives(chosen[0]):
            chosen.append(one)
    return chosen


def _names_in(selector: str) -> set[str]:
    """Return the classes, ids and attributes that a selector relies on. All linked data stands or falls together."""
    return {"ld"} if is_ld(selector) else set(re.findall(r"[.#][\w-]+|\[[^]]+]", selector))


def _pairs(field: Field, result: Analysis, true: FieldValue, risks: dict[str, float]) -> Iterator[tuple[str, float]]:
    """A list's items may be of two kinds, such as headings and paragraphs. Join the selectors that each give a part."""
    steadiest: dict[tuple[str, ...], str] = {}
    for selector in sorted(filterfalse(is_ld, risks), key=risks.__getitem__):
        steadiest.setdefault(tuple(_texts(field, result.page, selector)), selector)
    parts = sorted(steadiest, key=lambda texts: -_likeness(field, true, texts))[:_MOST_JOINED]
    for first, second in combinations(parts, 2):
        if set(first).isdisjoint(second):
            one, other = steadiest[first], steadiest[second]
            yield f"{one}, {other}", risks[one] + risks[other]


def _texts(field: Field, page: Page, selector: str) -> list[str]:
    try:
        return read_field(field, find_matches(page, selector)).texts
    except SettingsError:
        # An ending such as ::text goes only with the CSS that Scrapy takes.
        return []


def _candidates(field: Field, page: Page, true: FieldValue) -> Iterator[Candidate]:
    yield from (Candidate(0, one) for one in ld_selectors(page) if _likeness(field, true, _texts(field, page, one)))
    items = true if isinstance(true, list) else [true]
    found = [
        _elements_with(field, page, item) for item in dict.fromkeys([*items[:2], items[len(items) // 2], items[-1]])
    ]
    elements = dict.fromkeys(pair for some in found for pair in some[:_MOST_ELEMENTS])
    if field.type.is_list:
        # Items may be the lines of one element, or texts between its children.
        lines = [] if elements else _elements_with(field, page, " ".join(map(str, items)))
        elements |= dict.fromkeys(lines[:_MOST_ELEMENTS])
    for element, ending in elements:
        for risk, selector in candidates_for(element, narrow=True):
            if not is_by_words(selector):
                # The next page's items may lack what one holds here, and its description need not repeat its text.
                is_by_chance = ":has(" in selector or (element.tag == "meta" and not field.type.must_be)
                yield Candidate(risk + is_by_chance * _BY_CHANCE, selector + ending)


def _elements_with(field: Field, page: Page, item: FieldValue) -> list[tuple[Element, str]]:
    """List each element that gives this one value, with the ending that its selector needs. The nearest come first."""
    snapshot, dom, found = page.snapshot, page.dom, dict[tuple[Element, str], float]()
    totals = np.concatenate([[0], np.cumsum(page.flow.lengths)])
    sizes, length = totals[snapshot.ends] - totals[:-1], len(str(item))
    longest = 60 if field.type.must_be else 2 * length + 10
    for node in np.flatnonzero((sizes > (0 if field.type.must_be else length // 2)) & (sizes <= longest)).tolist():
        if likeness := _likeness(field, item, field.type.read(page, dom.counterpart(node))):
            is_text = snapshot.tags[node] == TEXT
            if not is_text or sizes[node] < sizes[snapshot.parents[node]]:
                found[dom.element_of(node), "::text" if is_text else ""] = likeness
    for element in dom.document.select("meta[content], time[datetime], [href], [src]"):
        if any(element.attr(name) == item for name in _ADDRESSES):
            found[element, f"::attr({'href' if element.attr('href') == item else 'src'})"] = 1
        elif element.tag in ("meta", "time") and (likeness := _likeness(field, item, field.type.read(page, element))):
            found[element, ""] = likeness
    return sorted(found, key=lambda one: -found[one])


def _likeness(field: Field, true: FieldValue, texts: Sequence[str]) -> float:
    """This is the F1 of the items, in which an item counts by the share of its words that are right."""
    if field.type.must_be:
        return field.type.agreement(true, field.type.value(texts)) or 0
    wanted, left, right = true if isinstance(true, list) else [str(true)], list(texts), 0.0
    for item in wanted:
        best = item if item in left else max(left, key=lambda text: _shared(item, text), default=None)
        if best is not None and (share := _shared(item, best)) >= _SAME_TEXT:
            left.remove(best)
            right += share
    return 2 * right / (len(wanted) + len(texts))


@lru_cache(maxsize=2**16)
def _shared(first: str, second: str) -> float:
    ours, theirs = _words(first), _words(second)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total() or 1)


@lru_cache(maxsize=4096)
def _words(text: str) -> Counter[str]:
    return Counter(tokens(text))
