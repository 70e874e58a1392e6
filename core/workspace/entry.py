"""One page of a workspace, and what counts as its truth."""

import hashlib
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from blocklens.core.base.trace import Role
from blocklens.core.fields import Field, Fields
from blocklens.core.fields.types import FieldValue
from blocklens.core.fields.users import with_users_fields
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.source import site_of, without_endings
from blocklens.core.workspace.annotators import folder_of
from blocklens.core.workspace.consensus import Consensus, accepted_fields, find_consensus, overruling
from blocklens.core.workspace.corpus import Record
from blocklens.core.workspace.label_files import LabelFile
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
    DISPUTED = "in dispute"
    SETTLED = "settled"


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
    """These are the user's own, to edit. Whatever needs the page's truth asks `truth` or `agreed`."""
    record: Record = field(default_factory=dict)
    """This is the page's line of `truth.jsonl`, where it has one."""
    problem: str = ""
    """This says why the user's own label file cannot be used, where it cannot."""
    by_words: bool = False
    others: tuple[Labels, ...] = ()
    """These are the other annotators' labels."""
    settlements: tuple[Labels, ...] = ()
    files: tuple[LabelFile, ...] = ()
    field_types: Mapping[str, str] = field(default_factory=dict)
    """These are the types of the user's fields, from the workspace's settings. They decide which labels agree."""

    @property
    def fields(self) -> Fields:
        return with_users_fields(self.field_types)

    def is_like(self, other: "Entry") -> bool:
        parts = ("path", "labels", "record", "problem", "by_words", "others", "settlements", "files", "field_types")
        return all(getattr(self, name) == getattr(other, name) for name in parts)

    @cached_property
    def annotated(self) -> list[Labels]:
        """List every annotator's labels, in the same order whoever the user is."""
        everyone = (one for one in (self.labels, *self.others) if one != Labels())
        return sorted(everyone, key=lambda one: folder_of(one.annotator))

    @property
    def annotators(self) -> list[str]:
        return [one.annotator for one in self.annotated]

    @cached_property
    def is_labelled_by_others(self) -> bool:
        return bool(accepted_fields(*self.others, *self.settlements))

    @cached_property
    def _consensus(self) -> Consensus:
        return find_consensus(self.annotated, self.settlements, self.fields)

    @property
    def agreed(self) -> Labels:
        """These labels are the page's truth, as far as they are accepted."""
        return self._consensus.labels

    @property
    def disputed(self) -> tuple[str, ...]:
        """The annotators differ on these fields, and nobody has settled that."""
        return self._consensus.disputed

    def of_annotator(self, name: str) -> "Entry":
        """Return the page as it would be if only this annotator had labelled it."""
        own = (one for one in self.annotated if folder_of(one.annotator) == folder_of(name))
        return replace(self.without_others(), labels=next(own, Labels()))

    def without_others(self) -> "Entry":
        return replace(self, others=(), settlements=())

    def settlement_by(self, settler: str) -> Labels:
        return next((one for one in self.settlements if folder_of(one.annotator) == folder_of(settler)), Labels())

    def settlement(self, labels: Labels, settler: str) -> Labels:
        """Make these labels overrule all that the page has now."""
        earlier = [one for one in self.settlements if folder_of(one.annotator) != folder_of(settler)]
        return overruling(labels, [*self.annotated, *earlier])

    @property
    def status(self) -> PageStatus:
        """This is how far the user is with the page."""
        return PageStatus.DAMAGED if self.problem else _status_of(self.labels)

    @property
    def overall_status(self) -> PageStatus:
        """This is how far all the annotators together are with it."""
        if self.problem:
            return PageStatus.DAMAGED
        if self.disputed:
            return PageStatus.DISPUTED
        return PageStatus.SETTLED if self.settlements else _status_of(self.agreed)

    @property
    def needs_labels(self) -> bool:
        return self.status in (PageStatus.NEW, PageStatus.DRAFT)

    @property
    def needs_blocks(self) -> bool:
        return not self.labels.blocks_accepted and self.status not in (PageStatus.SKIPPED, PageStatus.DAMAGED)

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
        return truth_of(self.agreed, self.by_words)


def annotators_of(entries: Iterable[Entry]) -> list[str]:
    names = {folder_of(name): name for entry in entries for name in entry.annotators}
    return [names[folder] for folder in sorted(names)]


def note_on_disputes(entries: Iterable[Entry]) -> str:
    count = sum(bool(entry.disputed) for entry in entries)
    pages = "1 page is" if count == 1 else f"{count:,} pages are"
    return f"{pages} still in dispute. The fields where the annotators differ are left out." if count else ""


def _status_of(labels: Labels) -> PageStatus:
    if labels.status == "accepted":
        return PageStatus.NO_CONTENT if labels.fields.get("body") == () else PageStatus.ACCEPTED
    if labels.status == "skipped":
        return PageStatus.SKIPPED
    if labels.blocks and labels.blocks_accepted and not labels.fields:
        return PageStatus.ONLY_BLOCKS
    return PageStatus.DRAFT if labels.fields or labels.blocks else PageStatus.NEW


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
