"""A record's metadata as YAML front matter. Each value is written as JSON, which YAML reads too."""

import json
import re
from collections.abc import Mapping

_NOT_METADATA = frozenset(
    {"method", "body", "markdown", "posts", "comments", "confidence", "origins", "blocks", "note_codes", "error"}
    | {"rule_matches"}
)
# YAML refuses these, or takes them for line ends.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def front_matter(record: Mapping[str, object]) -> str:
    lines = [
        f"{name}: {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in record.items()
        if value and name not in _NOT_METADATA
    ]
    return "---\n" + _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", "".join(lines)) + "---\n\n"
