"""The fields of a crawl's line, in the record of its page."""

from typing import Any

from blocklens.core.inputs.listing import Input

_PREFIX = "input_"


def with_input_fields(record: dict[str, Any], page: Input, encoding: str) -> dict[str, Any]:
    """They follow the record's own. One whose name is taken gets a prefix, so that neither value is lost."""
    given = page.line.passed_on(encoding) if page.line else {}
    joined = dict(record)
    for name, value in given.items():
        if name.strip().lower() == "url":
            # A page that failed has no address of its own, and a record of blocks has no such field.
            joined["url"] = joined.get("url") or value or None
            continue
        free_name = name
        while free_name in joined or (free_name != name and free_name in given):
            free_name = _PREFIX + free_name
        joined[free_name] = value
    return joined
