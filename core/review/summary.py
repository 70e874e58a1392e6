"""A page's result in brief, and how two such results differ."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import lru_cache
from typing import Any

import zstandard

from blocklens.core.fields import short_fields, title_of
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.notes import has_damaged_text
from blocklens.core.rules.counts import RuleMatches
from blocklens.core.rules.proposals import short_name
from blocklens.core.rules.rule import Rule

# Making a rule checks its selector, which is too slow to repeat for each page.
_rule = lru_cache(maxsize=4096)(Rule)


class _CompressedText:
    """A field that reads as a string. Ten thousand bodies would otherwise take some hundred megabytes."""

    def __get__(self, summary: "Summary | None", _owner: type) -> str:
        return _decompressed(vars(summary)["body"]) if summary else ""

    def __set__(self, summary: "Summary", text: str) -> None:
        vars(summary)["body"] = zstandard.compress(text.encode(errors="surrogatepass"), level=1)


@lru_cache(maxsize=8)
def _decompressed(data: bytes) -> str:
    return zstandard.decompress(data).decode(errors="surrogatepass")


@dataclass(frozen=True)
class Summary:
    site: str = ""
    address: str = ""
    body: _CompressedText = _CompressedText()
    fields: Mapping[str, str] = field(default_factory=dict)
    """This has the text of each other field."""
    confidence: float | None = None
    container: str = ""
    """This names the smallest element that holds the whole body, as `div.post`."""
    error: str = ""
    rules: RuleMatches = field(default_factory=dict)
    uncounted_rules: tuple[str, ...] = ()
    """These notes of a record each tell of a rule that did not match, and that the present settings lack."""
    is_garbled: bool = False

    @property
    def title(self) -> str:
        return self.fields.get("title", "")

    def to_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in vars(self)}
        return values | {"rules": [[*astuple(rule), is_matched] for rule, is_matched in self.rules.items()]}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Summary":
        rules = {_rule(*parts): is_matched for *parts, is_matched in values["rules"]}
        return replace(cls(**values), rules=rules, uncounted_rules=tuple(values["uncounted_rules"]))


@dataclass(frozen=True)
class Difference:
    gained: list[str]
    lost: list[str]
    """These are paragraphs of the body. A field that changed is in both lists, with its name before it."""
    amounts: tuple[int, int]
    """The body gains and loses so many characters, line ends included."""

    def __bool__(self) -> bool:
        return bool(self.gained or self.lost)

    @property
    def size(self) -> int:
        """This is the length of all the text that differs, in any field."""
        return sum(map(len, [*self.gained, *self.lost]))


def summarise(result: Analysis) -> Summary:
    page, nodes = result.page, result.findings["body"].nodes
    texts = nodes[page.flow.lengths[nodes] > 0].tolist()
    container = short_name(page, page.snapshot.common_ancestor(texts[0], texts[-1])) if texts else ""
    return Summary(
        site=page.site,
        address=page.address,
        body=result.body,
        fields={one.name: result.text(one.name) for one in short_fields(result.fields)},
        confidence=result.expected_f1,
        container=container,
        error=result.error,
        rules=result.rule_matches,
        is_garbled=has_damaged_text(result.title, result.body),
    )


def difference(before: Summary, after: Summary) -> Difference:
    gained, lost = [], []
    for name in {**before.fields, **after.fields}:
        old, new = before.fields.get(name, ""), after.fields.get(name, "")
        if old != new:
            gained += [f"{title_of(name)}: {new}"] if new else []
            lost += [f"{title_of(name)}: {old}"] if old else []
    if before.body == after.body:
        return Difference(gained, lost, (0, 0))
    old_lines, new_lines = (Counter(body.split("\n") if body else ()) for body in (before.body, after.body))
    added, removed = list((new_lines - old_lines).elements()), list((old_lines - new_lines).elements())
    # A whole body has one line end fewer than it has lines.
    amounts = (_length(added), _length(removed)) if before.body and after.body else (len(after.body), len(before.body))
    return Difference([*gained, *filter(str.strip, added)], [*lost, *filter(str.strip, removed)], amounts)


def disagreement(first: Summary, second: Summary) -> Difference:
    """Two extractors break lines and space words differently, so a line counts only where the other lacks its words."""
    gained, lost = _lines_only_in(second.body, first.body), _lines_only_in(first.body, second.body)
    return Difference(gained, lost, (_length(gained), _length(lost)))


def _length(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def _lines_only_in(body: str, other: str) -> list[str]:
    others, lines = tokens(other), []
    known, squeezed = set(_triples(others)), " ".join(others)
    for line in body.splitlines():
        words = tokens(line)
        triples = _triples(words)
        shared = sum(triple in known for triple in triples)
        if not (2 * shared >= len(triples) if triples else " ".join(words) in squeezed):
            lines.append(line)
    return lines


def _triples(words: tuple[str, ...]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))
