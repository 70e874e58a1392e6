"""One page of a workspace, and what counts as its truth."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from blocklens.core.inputs.source import site_of
from blocklens.core.workspace.corpus import Record
from blocklens.core.workspace.labels import Labels, joined


@dataclass(frozen=True)
class Truth:
    """Accepted labels as text. None is not labelled."""

    title: str | None = None
    body: str | None = None
    keywords: tuple[str, ...] | None = None
    segments: tuple[str, ...] | None = None
    by_words: bool = False
    """Whether the body is scored by words, not by runs of four."""

    def has(self, figure: str) -> bool:
        """An empty body is a label. An empty title or list is not: it does not prove that the page has none."""
        return self.body is not None if figure == "body" else bool(getattr(self, figure))

    def __bool__(self) -> bool:
        return any(map(self.has, ("body", "title", "keywords", "segments")))


@dataclass(frozen=True, eq=False)
class Entry:
    id: str
    path: Path
    labels: Labels
    record: Record = field(default_factory=dict)
    """Its line of `truth.jsonl`, where it has one."""
    stored: bytes | None = None
    """Its label file as it was last read or written, by which another writer is noticed."""
    problem: str = ""
    """Why its label file cannot be used."""
    by_words: bool = False

    @property
    def status(self) -> str:
        labels = self.labels
        if self.problem:
            return "damaged"
        if labels.status == "accepted":
            return "no content" if labels.fields.get("body") == () else "accepted"
        if labels.status == "skipped":
            return "skipped"
        if labels.blocks and labels.blocks_accepted and not labels.fields:
            return "blocks"
        return "draft" if labels.fields or labels.blocks else "new"

    @property
    def declared_site(self) -> str:
        return str(self.record.get("site") or "").strip().lower() or site_of(self.record.get("url") or "")

    @cached_property
    def truth(self) -> Truth:
        return truth_of(self.labels, self.by_words)


def truth_of(labels: Labels, by_words: bool = False) -> Truth:
    has_blocks = labels.blocks and labels.blocks_accepted and labels.status != "skipped"
    segments = tuple(map(joined, labels.blocks)) if has_blocks else None
    if labels.status != "accepted":
        return Truth(segments=segments)
    lines = labels.text("keywords")
    keywords = None if lines is None else tuple(word for line in lines.split("\n") if (word := line.strip()))
    return Truth(labels.text("title"), labels.text("body"), keywords, segments, by_words)
