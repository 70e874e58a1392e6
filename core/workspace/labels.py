"""One page's labels, and their file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import pairwise, takewhile
from typing import Any, Literal, NamedTuple, cast, get_args

from blocklens.core.base.trace import Role
from blocklens.core.fields import FIELDS
from blocklens.core.fields.users import plain_name
from blocklens.core.inputs.decoding import decode
from blocklens.core.workspace.annotators import UNSIGNED

FORMAT_VERSION = 3
_KEYS = {"version", "status", "note", "by", "at", "from_engine", "settles", "blocks", "blocks_accepted"}
Status = Literal["draft", "accepted", "skipped"]
GIVEN, SOMEWHERE = "given", "somewhere"
"""These stand in place of an XPath, for text that the page does not show and for a corpus's text yet to be found."""


class Passage(NamedTuple):
    at: str
    """This is the XPath of a text node, or GIVEN or SOMEWHERE."""
    start: int
    """So many characters of that node come before the passage, not counting white space."""
    text: str
    """The text starts with the white space that parts it from the passage before."""


Passages = tuple[Passage, ...]


def joined(passages: Iterable[Passage]) -> str:
    """Typed passages are apart, with or without white space of their own."""
    parts = []
    for passage in passages:
        if passage.at in (GIVEN, SOMEWHERE) and not passage.text[:1].isspace():
            parts.append("\n")
        parts.append(passage.text)
    return "".join(parts).strip()


def items_apart(passages: Passages) -> Passages:
    """Start a line at each passage that is in another link or item than the one before it."""
    later = (
        one if _is_one_item(last.at, one.at) else one._replace(text=f"\n{one.text.lstrip()}")
        for last, one in pairwise(passages)
    )
    return (*passages[:1], *later)


def _is_one_item(first: str, second: str) -> bool:
    """Markup may split an item: inside one link, or where a part of a plain text is emphasised."""
    paths = first.split("/"), second.split("/")
    shared = len(list(takewhile(lambda steps: steps[0] == steps[1], zip(*paths, strict=False))))
    if any(step.startswith("a[") for path in paths for step in path[shared:]):
        return False
    return any(step.startswith("a[") for step in paths[0][:shared]) or min(map(len, paths)) <= shared + 1


@dataclass(frozen=True)
class Labels:
    status: Status = "draft"
    """This is the status of `fields`. Only what is accepted is ever truth."""
    fields: Mapping[Role, Passages] = field(default_factory=dict)
    """A field that is absent is not labelled. An empty body says that the page has no main content."""
    blocks: tuple[Passages, ...] = ()
    blocks_accepted: bool = False
    note: str = ""
    made_by: str = field(default="", compare=False)
    made_at: str = field(default="", compare=False)
    """These tell who last changed the labels, and when. Labels of format 1 have neither."""
    from_engine: bool | None = field(default=None, compare=False)
    """This tells whether the labels began from the engine's answer, or from blank. Earlier formats do not say."""
    settles: tuple[str, ...] = ()
    """A settlement has a checksum here for each label that it overrules."""

    @property
    def annotator(self) -> str:
        return self.made_by.strip() or UNSIGNED

    def signed(self, name: str) -> "Labels":
        return replace(self, made_by=name, made_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))

    def text(self, name: Role) -> str | None:
        """A list has a line for each item."""
        return joined(self.fields[name]) if name in self.fields else None

    def with_field(self, name: Role, passages: Iterable[Passage]) -> "Labels":
        return replace(self, fields={**self.fields, name: tuple(passages)})

    def with_text(self, name: Role, text: str, at: str = GIVEN) -> "Labels":
        return self.with_field(name, [Passage(at, 0, text)] if text.strip() else [])

    def to_bytes(self) -> bytes:
        """The JSON has one passage on each line, so that a change to a label is a small diff."""

        def dumped(value: object) -> str:
            return json.dumps(value, ensure_ascii=False)

        def listed(lines: Iterable[str], indent: str) -> str:
            inner = ",".join(f"\n{indent} {line}" for line in lines)
            return f"[{inner}\n{indent}]" if inner else "[]"

        values = {"version": dumped(FORMAT_VERSION), "status": dumped(self.status), "note": dumped(self.note)}
        values |= {name: dumped(value) for name, value in (("by", self.made_by), ("at", self.made_at)) if value}
        if self.from_engine is not None:
            values["from_engine"] = dumped(self.from_engine)
        if self.settles:
            values["settles"] = dumped(self.settles)
        values |= {name: listed(map(dumped, self.fields[name]), " ") for name in FIELDS if name in self.fields}
        own = {name: listed(map(dumped, one), "  ") for name, one in self.fields.items() if name not in FIELDS}
        if own:
            values["fields"] = "{" + ",".join(f"\n  {dumped(name)}: {own[name]}" for name in sorted(own)) + "\n }"
        if self.blocks:
            values["blocks_accepted"] = dumped(self.blocks_accepted)
            values["blocks"] = listed((listed(map(dumped, block), "  ") for block in self.blocks), " ")
        lines = ",\n".join(f' "{name}": {value}' for name, value in values.items())
        return f"{{\n{lines}\n}}\n".encode(errors="backslashreplace")

    @classmethod
    def from_bytes(cls, data: bytes) -> "Labels":
        """A ValueError holds the rest of a sentence that starts with the file's name."""
        try:
            found = json.loads(decode(data))
        except (json.JSONDecodeError, RecursionError) as error:
            raise ValueError(f"is damaged: it is not JSON ({error})") from None
        version = found.get("version") if isinstance(found, dict) else None
        if not isinstance(version, int):
            raise ValueError(f'is damaged: it should have "version": {FORMAT_VERSION}')
        if version > FORMAT_VERSION:
            raise ValueError(f"has format version {version}, and this Blocklens reads up to {FORMAT_VERSION}")
        status = str(found.get("status")).strip().lower()
        note, blocks = found.get("note") or "", found.get("blocks") or []
        blocks_accepted = str(found.get("blocks_accepted")).strip().lower() == "true"
        if status not in get_args(Status):
            raise ValueError(f"is damaged: its status is none of {', '.join(get_args(Status))}")
        if not isinstance(note, str) or not isinstance(blocks, list):
            raise ValueError("is damaged: its note must be text, and its blocks a list")
        own = found.pop("fields", None) or {}
        if not isinstance(own, dict):
            raise ValueError("is damaged: its fields must be an object")
        if unknown := found.keys() - {*_KEYS, *FIELDS}:
            raise ValueError(f"is damaged: {min(unknown)!r} is not a field of a label file")
        fields = {name: _passages(found[name]) for name in FIELDS if name in found}
        # A file may have only a space, or nothing, between two items of a list.
        fields |= {name: items_apart(passages) for name, passages in fields.items() if FIELDS[name].type.is_list}
        # A user's field is kept whether or not the present settings declare it.
        fields |= {plain_name(name): _passages(rows) for name, rows in own.items()}
        settles = found.get("settles") or []
        if not isinstance(settles, list):
            raise ValueError("is damaged: settles must be a list")
        return cls(
            cast(Status, status),
            fields,
            tuple(map(_passages, blocks)),
            blocks_accepted,
            note,
            made_by=str(found.get("by") or ""),
            made_at=str(found.get("at") or ""),
            from_engine={"true": True, "false": False}.get(str(found.get("from_engine")).strip().lower()),
            settles=tuple(map(str, settles)),
        )


def _passages(rows: Any) -> Passages:
    if not isinstance(rows, list) or any(
        type(row) is not list or list(map(type, row)) != [str, int, str] for row in rows
    ):
        raise ValueError("is damaged: a passage is not [place, offset, text]")
    return tuple(Passage(_place(at), start, text) for at, start, text in rows)


def _place(typed: str) -> str:
    """An XPath keeps its letter case, which the two other places do not depend on."""
    word = typed.strip().lower()
    return word if word in (GIVEN, SOMEWHERE) else typed
