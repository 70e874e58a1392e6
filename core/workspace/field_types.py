"""The fields that labels have and the settings do not declare."""

from collections.abc import Sequence

from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry


def undeclared_fields(settings: Settings, entries: Sequence[Entry]) -> list[str]:
    labelled = dict.fromkeys(name for entry in entries for name in entry.truth.texts)
    return [name for name in labelled if name not in settings.fields]


def with_labelled_fields(settings: Settings, entries: Sequence[Entry]) -> Settings:
    """Declare each such field, with the type that its labels suggest."""
    for name in undeclared_fields(settings, entries):
        settings = settings.with_field(name, _type_of(name, entries))
    return settings


def _type_of(name: str, entries: Sequence[Entry]) -> str:
    """A corpus's line gives a list or a number as one. A label has a line for each item."""
    written = [value for entry in entries if (value := (entry.record.get("fields") or {}).get(name)) is not None]
    if any(isinstance(value, list) for value in written):
        return "list"
    if written:
        return "text" if any(isinstance(value, str) for value in written) else "number"
    return "list" if any("\n" in entry.truth.texts.get(name, "") for entry in entries) else "text"
