"""Searching for a `title`, `keywords`, `author` or `date` rule that gives a site's labels."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from turbohtml import Element

from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.rules.candidates import candidates_for, is_by_words
from blocklens.core.rules.fields import read_field
from blocklens.core.rules.selector import Matches, find_matches
from blocklens.core.signals.written_date import read_date

_RISKIEST = 3.5
_MOST_ELEMENTS, _LONGEST_TEXT, _LEVELS = 12, 300, 3
_Value = frozenset[tuple[str, ...]]
"""A value is the tokens of each of its texts."""


def selector_for(kind: str, results: Sequence[Analysis], labels: Sequence[str]) -> str | None:
    """Returns the steadiest selector that mends the most pages and makes none worse, if there is one."""
    truths = [_true_value(kind, label, result.page) for result, label in zip(results, labels, strict=True)]
    before = [
        _agreement(_value(kind, _answer(kind, result)), true) for result, true in zip(results, truths, strict=True)
    ]
    risks: dict[str, float] = {}
    for result, true, agreement in zip(results, truths, before, strict=True):
        for element in _elements_giving(kind, result.page, true)[:_MOST_ELEMENTS] if agreement < 1 else ():
            risks |= {one: risk for risk, one in candidates_for(element) if risk <= _RISKIEST and not is_by_words(one)}
    best, highest = None, fmean(before)
    for selector in sorted(risks, key=risks.__getitem__):
        given = [read_field(kind, find_matches(result.page, selector)).texts for result in results]
        after = [
            _agreement(_value(kind, texts), true) if texts else old
            for texts, true, old in zip(given, truths, before, strict=True)
        ]
        changes = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
        if fmean(after) > highest and all(new > old for old, new in changes) and any(new == 1 for _, new in changes):
            best, highest = selector, fmean(after)
    return best


def _answer(kind: str, result: Analysis) -> list[str]:
    return result.keywords if kind == "keywords" else [getattr(result, kind) or ""]


def _true_value(kind: str, label: str, page: Page) -> _Value:
    if kind == "date":
        day = read_date(label, page.snapshot.head.language)
        return _value(kind, [day.isoformat()] if day else [])
    return _value(kind, label.split("\n") if kind == "keywords" else [label])


def _value(kind: str, texts: Sequence[str]) -> _Value:
    """Authors are compared word by word, since labels join them in many ways."""
    if kind == "author":
        return frozenset((word,) for text in texts for word in tokens(text) if word != "and")
    return frozenset(filter(None, map(tokens, texts)))


def _agreement(given: _Value, true: _Value) -> float:
    return 2 * len(given & true) / (len(given) + len(true)) if true else 1.0


def _elements_giving(kind: str, page: Page, true: _Value) -> list[Element]:
    """Returns the elements that give all of the truth, and then those that give a part of it and nothing else."""
    values = {one: _value(kind, read_field(kind, Matches(page, [one])).texts) for one in _likely(kind, page, true)}
    return sorted((one for one in values if values[one] and values[one] <= true), key=lambda one: values[one] != true)


def _likely(kind: str, page: Page, true: _Value) -> Iterator[Element]:
    """Gives the elements around each short text that has a word of the truth, and those that declare a value."""
    snapshot, pieces = page.snapshot, page.flow.pieces
    # A day can be written in many ways, but always has its year.
    words = {word for text in true for word in (text[:1] if kind == "date" else text)}
    nodes: dict[int, None] = {}
    for node in page.flow.texts:
        if len(pieces[node]) <= _LONGEST_TEXT and not words.isdisjoint(tokens(pieces[node])):
            nodes |= dict.fromkeys(list(snapshot.ancestors(node))[:_LEVELS])
    for node in nodes:
        if page.flow.lengths[node : snapshot.ends[node]].sum() <= _LONGEST_TEXT:
            yield page.dom.element_of(node)
    yield from page.dom.document.select("meta[content], time")
