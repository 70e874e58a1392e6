"""A result as plain data, which can be kept or sent to another process."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from blocklens.core.fields import method_fields, short_fields
from blocklens.core.fields.types import FieldValue
from blocklens.core.pipeline.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Extraction:
    """An extraction has a page's title, body and keywords. docs/formats.md explains each field."""

    source: str
    url: str | None = None
    method: str = ""
    title: str = ""
    body: str = ""
    keywords: list[str] = field(default_factory=list)
    author: str | None = None
    date: str | None = None
    confidence: float | None = None
    origins: dict[str, list[str]] = field(default_factory=lambda: {one.name: [] for one in short_fields()})
    blocks: dict[str, list[str]] = field(default_factory=lambda: {one.name: [] for one in method_fields()})
    notes: list[str] = field(default_factory=list)
    settings: Settings = field(default_factory=Settings)
    """These settings held for the page. They are no part of its record."""
    markdown: str | None = None
    posts: list[dict[str, str | None]] = field(default_factory=list)
    comments: list[dict[str, str | None]] = field(default_factory=list)
    language: str | None = None
    site_name: str | None = None
    description: str | None = None
    canonical: str | None = None
    page_kind: str | None = None
    note_codes: list[str] = field(default_factory=list)
    fields: dict[str, FieldValue] = field(default_factory=dict)
    """This has the user's own fields by name."""
    rule_matches: list[dict[str, Any]] = field(default_factory=list)
    """This has each rule that covers the page, and whether it matched."""

    def __repr__(self) -> str:
        return f"<Extraction of {self.source} by {self.method}: {self.title!r}>"

    def record(self) -> dict[str, Any]:
        """Returns the object that `blocklens extract` writes for the page."""
        record = {one.name: getattr(self, one.name) for one in dataclasses.fields(self) if one.name != "settings"}
        return record | {"error": None}


def failure_record(source: str, settings: Settings, error: str) -> dict[str, Any]:
    """A page that failed has a record with the same fields."""
    empty = {name: settings.fields[name].type.value(()) for name in settings.field_types}
    origins: dict[str, list[str]] = {one.name: [] for one in short_fields(settings.fields)}
    return Extraction(source, method=settings.method, origins=origins, fields=empty).record() | {"error": error}
