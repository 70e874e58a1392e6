"""One page of a workspace, and what counts as its truth."""

import hashlib
import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from blocklens.core.base.trace import Role
from blocklens.core.fields import Field
from blocklens.core.fields.types import FieldValue
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.source import site_of, without_endings
from blocklens.core.workspace.corpus import Record
from blocklens.core.workspace.labels import Labels, joined


class PageStatus(StrEnum):
    """Each value is what the Pages panel and a table of scores call such a page."""

    NEW = "new"
    DRAFT = "draft"
    ACCEPTED = "accepted"
    NO_CONTENT = "no content"
    ONLY_BLOCKS = "blocks"
    SKIPPED = "skipped"
    DAMAGED = "damaged"


@dataclass(frozen=True)
class Truth:
    """These are a page's accepted labels, as text."""

    texts: Mapping[Role, str] = field(default_factory=dict)
    """A field that is not labelled is absent."""
    segments: tuple[str, ...] | None = None
    by_words: bool = False
    """If this is true, the body is scored by words, not by runs of four."""

    @property
    def title(self) -> str | None:
        return self.texts.get("title")

    @property
    def body(self) -> str | None:
        return self.texts.get("body")

    def value(self, field: Field, language: str = "") -> FieldValue:
        """Return a label as a record would have it. The page's language says how to read a date."""
        return field.type.value_of_label(self.texts[field.name], language) if field.name in self.texts else None

    def has(self, figure: str) -> bool:
        """An empty body is a label. Another empty field is not: it does not prove that the page has none."""
        if figure == "segments":
            return bool(self.segments)
        return self.body is not None if figure == "body" else bool(self.texts.get(figure))

    def __bool__(self) -> bool:
        return any(map(self.has, (*self.texts, "segments")))


@dataclass(frozen=True, eq=False)
class Entry:
    id: str
    path: Path
    labels: Labels
    record: Record = field(default_factory=dict)
    """This is the page's line of `truth.jsonl`, where it has one."""
    stored: bytes | None = None
    """The label file held this when it was last read or written. A difference reveals another writer."""
    problem: str = ""
    """This says why the label file cannot be used, where it cannot."""
    by_words: bool = False

    @property
    def status(self) -> PageStatus:
        labels = self.labels
        if self.problem:
            return PageStatus.DAMAGED
        if labels.status == "accepted":
            return PageStatus.NO_CONTENT if labels.fields.get("body") == () else PageStatus.ACCEPTED
        if labels.status == "skipped":
            return PageStatus.SKIPPED
        if labels.blocks and labels.blocks_accepted and not labels.fields:
            return PageStatus.ONLY_BLOCKS
        return PageStatus.DRAFT if labels.fields or labels.blocks else PageStatus.NEW

    @property
    def needs_labels(self) -> bool:
        return self.status in (PageStatus.NEW, PageStatus.DRAFT)

    @cached_property
    def input(self) -> Input:
        """This is the page with the address that its line in a corpus gives it."""
        return Input(str(self.path), url=self.record.get("url") or "")

    @cached_property
    def declared_site(self) -> str:
        return str(self.record.get("site") or "").strip().lower() or site_of(self.record.get("url") or "")

    def site(self, host: str) -> str:
        """`host` is the one that the page gives. A page of no known site is a site of its own, named for its file."""
        return self.declared_site or host or without_endings(self.path.name)

    @cached_property
    def truth(self) -> Truth:
        return truth_of(self.labels, self.by_words)


def fingerprint(page: Input) -> str:
    """A page keeps this under any name or address, in any encoding, and with or without a browser."""
    html = page.read().html.encode(errors="replace")
    return hashlib.sha256(html.translate(None, string.whitespace.encode())).hexdigest()


def truth_of(labels: Labels, by_words: bool = False) -> Truth:
    has_blocks = labels.blocks and labels.blocks_accepted and labels.status != "skipped"
    segments = tuple(map(joined, labels.blocks)) if has_blocks else None
    if labels.status != "accepted":
        return Truth(segments=segments)
    return Truth({name: joined(passages) for name, passages in labels.fields.items()}, segments, by_words)
