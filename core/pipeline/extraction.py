"""A result as plain data, which can be kept or sent to another process."""

from dataclasses import dataclass, field, fields
from typing import Any

from blocklens.core.fields import FIELDS, method_fields, short_fields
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
    note_codes: list[str] = field(default_factory=list)
    values: dict[str, FieldValue] = field(
        default_factory=lambda: {one.name: one.type.value(()) for one in FIELDS.values()}
    )
    """This has every field by name, with or without an attribute of its own."""

    def __getattr__(self, name: str) -> FieldValue:
        """A field that is added to `FIELDS` needs no attribute above."""
        if name not in FIELDS:
            raise AttributeError(name)
        return self.values[name]

    def __repr__(self) -> str:
        return f"<Extraction of {self.source} by {self.method}: {self.title!r}>"

    def record(self) -> dict[str, Any]:
        """Returns the object that `blocklens extract` writes for the page."""
        record = {one.name: getattr(self, one.name) for one in fields(self) if one.name not in ("settings", "values")}
        others = {name: value for name, value in self.values.items() if name not in record}
        return record | others | {"error": None}


def failure_record(source: str, method: str, error: str) -> dict[str, Any]:
    """A page that failed has a record with the same fields."""
    return Extraction(source, method=method).record() | {"error": error}
