"""Searching for a rule that gives a site's labels for one field, such as the title."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from turbohtml import Element

from blocklens.core.fields import Field
from blocklens.core.fields.types import DATE, FieldValue
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.rules.candidates import candidates_for, is_by_words
from blocklens.core.rules.fields import read_field
from blocklens.core.rules.selector import Matches, find_matches

_RISKIEST = 3.5
_MOST_ELEMENTS, _LONGEST_TEXT, _LEVELS = 12, 300, 3


def selector_for(field: Field, results: Sequence[Analysis], truths: Sequence[FieldValue]) -> str | None:
    """Returns the steadiest selector that mends the most pages and makes none worse, if there is one."""
    before = [_agreement(field, true, result.values[field.name]) for result, true in zip(results, truths, strict=True)]
    risks: dict[str, float] = {}
    for result, true, agreement in zip(results, truths, before, strict=True):
        for element in _elements_giving(field, result.page, true)[:_MOST_ELEMENTS] if agreement < 1 else ():
            risks |= {one: risk for risk, one in candidates_for(element) if risk <= _RISKIEST and not is_by_words(one)}
    best, highest = None, fmean(before)
    for selector in sorted(risks, key=risks.__getitem__):
        given = [_value(field, find_matches(result.page, selector)) for result in results]
        after = [
            _agreement(field, true, value) if value else old
            for value, true, old in zip(given, truths, before, strict=True)
        ]
        changes = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
        if fmean(after) > highest and all(new > old for old, new in changes) and any(new == 1 for _, new in changes):
            best, highest = selector, fmean(after)
    return best


def _value(field: Field, matches: Matches) -> FieldValue:
    return field.type.value(read_field(field, matches).texts)


def _agreement(field: Field, true: FieldValue, given: FieldValue) -> float:
    agreement = field.type.agreement(true, given)
    return 1 if agreement is None else agreement


def _elements_giving(field: Field, page: Page, true: FieldValue) -> list[Element]:
    """Returns the elements that give all of the truth, and then those that give a part of it and nothing else."""
    wanted = field.type.parts(true)
    parts = {one: field.type.parts(_value(field, Matches(page, [one]))) for one in _likely(field, page, true)}
    return sorted((one for one in parts if parts[one] and parts[one] <= wanted), key=lambda one: parts[one] != wanted)


def _likely(field: Field, page: Page, true: FieldValue) -> Iterator[Element]:
    """Gives the elements around each short text that has a word of the truth, and those that declare a value."""
    snapshot, pieces = page.snapshot, page.flow.pieces
    true_words = tokens(" ".join(true) if isinstance(true, list) else str(true))
    # A day can be written in many ways, but always has its year.
    words = set(true_words[:1] if field.type is DATE else true_words)
    nodes: dict[int, None] = {}
    for node in page.flow.texts:
        if len(pieces[node]) <= _LONGEST_TEXT and not words.isdisjoint(tokens(pieces[node])):
            nodes |= dict.fromkeys(list(snapshot.ancestors(node))[:_LEVELS])
    for node in nodes:
        if page.flow.lengths[node : snapshot.ends[node]].sum() <= _LONGEST_TEXT:
            yield page.dom.element_of(node)
    yield from page.dom.document.select("meta[content], time")
