"""A page's result in brief, and how two such results differ."""

import re
import threading
from collections import Counter
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import zstandard

from blocklens.core.fields import short_fields, title_of
from blocklens.core.kinds.notes import code_of_missing_content, notes_on_kind
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.notes import has_damaged_text
from blocklens.core.rules.counts import RuleMatches
from blocklens.core.rules.proposals import short_name
from blocklens.core.rules.rule import Rule

# Making a rule checks its selector, which is too slow to repeat for each page.
rule_from = lru_cache(maxsize=4096)(Rule)
_OPENING_WORDS, _MOST_OPENINGS = 3, 8
_NUMBER = re.compile(r"\d+")


class _Codecs(threading.local):
    """Making these takes longer than using them, and two threads may not share one."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


class _CompressedText:
    """A field that reads as a string. Ten thousand bodies would otherwise take some hundred megabytes."""

    def __get__(self, summary: "Summary | None", _owner: type) -> str:
        return _decompressed(vars(summary)["body"]) if summary else ""

    def __set__(self, summary: "Summary", text: str) -> None:
        # The library leaves its result in a buffer of the size of the input, which a copy frees.
        vars(summary)["body"] = bytes(memoryview(_codecs.compress(text.encode(errors="surrogatepass"))))


@lru_cache(maxsize=8)
def _decompressed(data: bytes) -> str:
    return _codecs.decompress(data).decode(errors="surrogatepass")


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
    is_from_record: bool = False
    """The rules' matches are those of an earlier run, which did not note what text they matched."""
    dropped: Mapping[str, list[str]] = field(default_factory=dict)
    """For each `drop` rule's selector, these are the openings of some lines that it matches."""
    sure_left_out: int = 0
    """An `only` rule leaves out so many characters of the method's body that the model is sure of."""
    is_garbled: bool = False
    missing_content: str = ""
    """This is the code of the note which says that the content is not on the page, or only in part."""

    @property
    def title(self) -> str:
        return self.fields.get("title", "")

    def to_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in vars(self)}
        return values | {"rules": [[*astuple(rule), is_matched] for rule, is_matched in self.rules.items()]}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Summary":
        rules = {rule_from(*parts): is_matched for *parts, is_matched in values["rules"]}
        return replace(cls(**values), rules=rules)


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
    dropped, sure_left_out = {}, 0
    for effect in result.ruled["body"].effects if "body" in result.ruled else ():
        rule = effect.rules[0]
        if rule.kind == "drop":
            matched = (node for step in effect.steps if step.subject for node in step.subject.nodes.tolist())
            openings = dict.fromkeys(map(opening_of, page.flow.text(matched).splitlines()))
            dropped[rule.selector] = list(filter(None, openings))[:_MOST_OPENINGS]
        elif rule.kind == "only" and result.scored:
            sure_left_out = result.scored.scored.sure_characters(page, np.setdiff1d(effect.before, nodes))
    kind_notes = notes_on_kind(page, has_body=bool(result.body), is_declared_read=bool(result.declared_body))
    return Summary(
        site=page.site,
        address=page.address,
        body=result.body,
        fields={one.name: result.text(one.name) for one in short_fields(result.fields)},
        confidence=result.confidence,
        container=container,
        error=result.error,
        rules=result.rule_matches,
        dropped=dropped,
        sure_left_out=sure_left_out,
        missing_content=code_of_missing_content(note.code for note in kind_notes),
        is_garbled=has_damaged_text(result.title, result.body),
    )


def opening_of(line: str) -> str:
    """A template's line mostly starts with the same words on every page, but for its numbers."""
    return _NUMBER.sub("0", " ".join(tokens(line[:80])[:_OPENING_WORDS]))


def difference(before: Summary, after: Summary) -> Difference:
    gained, lost = [], []
    for name in {**before.fields, **after.fields}:
        old, new = before.fields.get(name, ""), after.fields.get(name, "")
        if old != new:
            gained += [f"{title_of(name)}: {new}"] if new else []
            lost += [f"{title_of(name)}: {old}"] if old else []
    if before.body == after.body:
        return Difference(gained, lost, (0, 0))
    old_lines, new_lines = (body.split("\n") if body else [] for body in (before.body, after.body))
    added, removed = _lines_beyond(new_lines, old_lines), _lines_beyond(old_lines, new_lines)
    # A whole body has one line end fewer than it has lines.
    amounts = (_length(added), _length(removed)) if before.body and after.body else (len(after.body), len(before.body))
    return Difference([*gained, *filter(str.strip, added)], [*lost, *filter(str.strip, removed)], amounts)


def disagreement(first: Summary, second: Summary) -> Difference:
    """Two extractors break lines and space words differently, so a line counts only where the other lacks its words."""
    gained, lost = _lines_only_in(second.body, first.body), _lines_only_in(first.body, second.body)
    return Difference(gained, lost, (_length(gained), _length(lost)))


def _lines_beyond(lines: list[str], others: list[str]) -> list[str]:
    """A line that comes more often than among the others is listed so many times more."""
    counts = Counter(others).get
    return [line for line, count in Counter(lines).items() if (more := count - counts(line, 0)) for _ in range(more)]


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
