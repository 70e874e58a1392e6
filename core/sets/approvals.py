"""Holding a crawl's approved pages against their labels, one page at a time, for a report that streams."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from blocklens.core.base.errors import PageError
from blocklens.core.evaluation.scoring import Score, goals, score
from blocklens.core.fields import FIELDS, Fields
from blocklens.core.fields.types import FieldValue
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import is_url
from blocklens.core.page.page import Page
from blocklens.core.page.parsing import parse_input
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.review.summary import Summary
from blocklens.core.review.suspects import Suspicion
from blocklens.core.workspace.entry import Entry, fingerprint


class Answer(NamedTuple):
    """This is what a page's labels are compared with."""

    values: dict[str, FieldValue]
    language: str
    fingerprint: str = ""
    """This is empty where the page's HTML is not at hand."""

    @classmethod
    def of_result(cls, page: Input, result: Analysis) -> "Answer":
        return cls(result.values, result.page.snapshot.head.language, "" if is_url(page.source) else fingerprint(page))

    @classmethod
    def of_record(cls, record: Mapping[str, Any]) -> "Answer":
        own = record["fields"] if isinstance(record.get("fields"), dict) else {}
        return cls(own | {name: record.get(name) for name in FIELDS}, str(record.get("language") or ""))


class Approvals:
    def __init__(self, entries: Iterable[Entry], fields: Fields) -> None:
        self._fields = fields
        self._by_address: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
        for entry in entries:
            with suppress(PageError):
                if entry.truth:
                    address = Page(parse_input(entry.input, Loading())).address
                    self._by_address[address].append((fingerprint(entry.input), entry))

    def __bool__(self) -> bool:
        return bool(self._by_address)

    def verdict(self, summary: Summary, answer: Answer) -> list[Suspicion] | None:
        """Return None for a page that is not approved. As in the list, it must have the same address and HTML.

        Where the HTML is not at hand, a result counts as approved only if it is just what was approved.
        """
        for approved, entry in self._by_address.get(summary.address, ()):
            if answer.fingerprint in (approved, "") and not summary.error:
                # Labelled blocks are no part of a result.
                truth = replace(entry.truth, segments=None)
                found = against_labels(score(truth, answer.values, (), answer.language, self._fields))
                if answer.fingerprint or not found:
                    return found
        return None


def against_labels(found: Score) -> list[Suspicion]:
    """A page that has labels needs no guessing."""
    figures = {goal: found.of(goal) for goal in goals(found.fields)}
    lacks = {goal: 1 - figure for goal, figure in figures.items() if figure is not None and figure < 1}
    return [Suspicion(f"Differs from its labels: {', '.join(lacks)}", max(lacks.values()))] if lacks else []
