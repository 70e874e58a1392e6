"""Reading the records that `extract` wrote back as summaries."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from blocklens.core.base.errors import PageError, SettingsError
from blocklens.core.fields import short_fields
from blocklens.core.fields.types import ITEMS
from blocklens.core.inputs import crawl
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.passwords import without_login
from blocklens.core.inputs.source import site_of
from blocklens.core.kinds.notes import code_of_missing_content
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.notes import has_damaged_text
from blocklens.core.review.summary import Summary, rule_from, summarise
from blocklens.core.rules.counts import RuleMatches
from blocklens.core.rules.rule import Rule

_RULE_KEYS = "site", "kind", "selector", "path"


def record_on(line: crawl.CrawlLine) -> dict[str, Any] | None:
    """Return None for any line that `extract` did not write."""
    with suppress(PageError):
        if crawl.is_result(fields := line.fields()) and {"body", "error"} <= fields.keys():
            return fields | {"source": without_login(fields["source"])}
    return None


def summary_of_record(record: Mapping[str, Any], rules: Sequence[Rule] = ()) -> Summary:
    """A record from before 0.3 lists no rules, so it is taken to have been made with `rules`."""
    address = without_login(next(filter(site_of, (_text(record.get(name)) for name in ("url", "canonical"))), ""))
    site, notes, error = site_of(address), _text(record.get("notes")), _text(record.get("error"))
    if error:
        return Summary(site, address, error=error)
    covering = [rule for rule in rules if rule.covers_site(site) and rule.covers_path(address)]
    confidence = record.get("confidence")
    by_notes = {} if "note_codes" in record else {rule: f" {rule} " not in notes for rule in covering}
    fields = {one.name: _text(record.get(one.name), one.type.separator) for one in short_fields()}
    # In an older record this key, if it is there, is the crawl's own.
    own, origins = record.get("fields"), record.get("origins")
    if isinstance(own, dict) and isinstance(origins, dict):
        fields |= {name: _text(value, ITEMS.separator) for name, value in own.items() if name in origins}
    return Summary(
        site=site,
        address=address,
        body=_text(record.get("body")),
        fields=fields,
        confidence=confidence if isinstance(confidence, int | float) else None,
        rules=_recorded_rules(record.get("rule_matches")) or by_notes,
        is_from_record=True,
        missing_content=code_of_missing_content(_text(record.get("note_codes")).split()),
        is_garbled=has_damaged_text(_text(record.get("title")), _text(record.get("body"))),
    )


def summary_of_page(page: Input, result: Analysis) -> Summary:
    """A record's page may be read again without the rules that it was extracted with. Their matches still count."""
    summary, recorded = summarise(result), _recorded_rules(page.rule_matches or ())
    return replace(summary, rules=recorded, is_from_record=True) if recorded and not summary.rules else summary


def _recorded_rules(listed: Any) -> RuleMatches:
    """Read a record's `rule_matches`. Anything else under that name gives no rules."""
    try:
        return {rule_from(*(one[key] for key in _RULE_KEYS)): bool(one["matched"]) for one in listed}
    except (TypeError, LookupError, AttributeError, SettingsError):
        return {}


def read_records(path: str) -> Iterator[tuple[str, Summary]]:
    """Give each record's source and summary. Raises SettingsError for a file that `extract` did not write."""
    try:
        for line in crawl.lines_of(path):
            if not (record := record_on(line)):
                raise SettingsError(
                    f"--since takes the output of `extract`, and {line.place} is not a record that it wrote."
                )
            yield record["source"], summary_of_record(record)
    except PageError as error:
        raise SettingsError(str(error)) from None


def _text(value: object, separator: str = " ") -> str:
    return separator.join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
