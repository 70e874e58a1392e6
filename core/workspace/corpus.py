"""`truth.jsonl`: labels as plain text, as public corpora have them."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from blocklens.core.base.errors import SettingsError, WorkspaceError
from blocklens.core.fields import FIELDS
from blocklens.core.fields.numbers import unambiguous
from blocklens.core.fields.users import checked_name
from blocklens.core.inputs.decoding import decode
from blocklens.core.page.tokens import tokens
from blocklens.core.workspace.labels import SOMEWHERE, Labels, Passage

Record = Mapping[str, Any]
_LISTS = ("segments", "with", "without", "in_comments")
_TEXTS = ("site", "url", "kind")
_KEYS = {
    "id",
    "fields",
    "measure",
    "keywords_shown",
    "segment_rects",
    "viewport",
    "note",
    "annotator",
    "from_engine",
    *_TEXTS,
    *_LISTS,
}


def read_records(path: Path, pages: Collection[str]) -> tuple[dict[str, Record], list[str]]:
    """Return the records by their ids, and a sentence for each line that is wrong."""
    try:
        lines = re.split(r"\r\n?|\n", decode(path.read_bytes()))
    except OSError as error:
        raise WorkspaceError(f"{path} cannot be read: {error.strerror}.") from None
    if next(filter(str.strip, lines), "").lstrip().startswith("["):
        return {}, [f"{path} is a JSON array, and should have one object on each line, with no brackets around them."]
    records: dict[str, Record] = {}
    problems = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                record = _checked(json.loads(line), pages)
                if records.setdefault(str(record["id"]), record) is not record:
                    raise ValueError(f"the id {record['id']!r} is there twice")
        except json.JSONDecodeError as error:
            problems.append(f"{path}, line {number}: this is not one JSON object ({error.msg}).")
        except (ValueError, RecursionError) as error:
            problems.append(f"{path}, line {number}: {error}.")
    return records, problems


def unknown_keys(records: Iterable[Record]) -> list[str]:
    return sorted({key for record in records for key in record} - _KEYS - FIELDS.keys())


def is_scored_by_words(record: Record) -> bool:
    return tokens(str(record.get("measure"))) == ("words",)


def labels_of(record: Record) -> Labels:
    blocks = tuple((Passage(SOMEWHERE, 0, text),) for text in record.get("segments") or () if text.strip())
    values = {name: record.get(name) for name in FIELDS} | (record.get("fields") or {})
    values = {name: value for name, value in values.items() if value is not None}
    labels = Labels("accepted" if values else "draft", blocks=blocks, blocks_accepted=bool(blocks))
    for name, value in values.items():
        if isinstance(value, list):
            separator = "; " if name in FIELDS and not FIELDS[name].type.is_list else "\n"
            value = separator.join(" ".join(str(one).split()) for one in value)
        labels = labels.with_text(name, unambiguous(value) if isinstance(value, int | float) else str(value), SOMEWHERE)
    return labels


def _usual_spelling(key: str) -> str:
    """An unknown key stays as the file spells it."""
    plain = key.strip().lower()
    return plain if plain in _KEYS or plain in FIELDS else key


def _checked(found: Any, pages: Collection[str]) -> Record:
    record = {_usual_spelling(key): value for key, value in found.items()} if isinstance(found, dict) else {}
    if "id" not in record:
        raise ValueError("an object with an id is needed")
    if str(record["id"]) not in pages:
        raise ValueError(f"pages/ has no page for the id {record['id']!r}")
    for name in (*FIELDS, *_TEXTS, *_LISTS):
        value, field = record.get(name), FIELDS.get(name)
        is_list = isinstance(value, list) and all(isinstance(one, str) for one in value)
        if name in _LISTS or (field and field.type.is_list):
            if not (value is None or is_list):
                raise ValueError(f"{name} must be a list of texts")
        elif not (isinstance(value, str | None) or (is_list and field and field.type.takes_every_match)):
            raise ValueError(f"{name} must be text")
    if record.get("fields") is not None:
        record["fields"] = _checked_fields(record["fields"])
    return record


def _checked_fields(fields: Any) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise ValueError('fields must be an object, as in "fields": {"price": 12.5}')
    for name, value in fields.items():
        parts = value if isinstance(value, list) else [value]
        if value is not None and any(type(part) not in (str, int, float) for part in parts):
            raise ValueError(f"the field {name} must be text, a number or a list of texts")
    try:
        return {checked_name(name): value for name, value in fields.items()}
    except SettingsError as error:
        raise ValueError(str(error).rstrip(".")) from None
