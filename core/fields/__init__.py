"""The fields of a result. The record, rules, labels, scores, layers, menus and exports all follow from their list.

`FIELDS` has only the built-in ones. `Settings.fields` and `Analysis.fields` add those that the user has declared, so
code that goes through every field asks one of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from blocklens.core.base.trace import Finding
from blocklens.core.fields import byline
from blocklens.core.fields.types import DATE, LIST, NAMES, TEXT, FieldType
from blocklens.core.stage import Stage


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    """The type says how a rule and a label give a value, and how a value is scored."""
    colour: str
    key: str
    """While the user labels, this key gives the picked text to the field."""
    stage: Stage[Finding] | None = None
    """This finds the field, unless the method has a stage for it. With none here, every method must have one."""

    @property
    def is_users(self) -> bool:
        return self.name not in FIELDS

    @property
    def noun(self) -> str:
        return noun_of(self.name)

    @property
    def title(self) -> str:
        return title_of(self.name)


Fields = Mapping[str, Field]

FIELDS = {
    field.name: field
    for field in (
        Field("title", TEXT, "#0072b2", "T"),
        Field("body", TEXT, "#009e73", "B"),
        Field("keywords", LIST, "#cc79a7", "K"),
        Field("author", NAMES, "#e3cf1c", "A", byline.AUTHOR),
        Field("date", DATE, "#999933", "D", byline.DATE),
    )
}


def noun_of(name: str) -> str:
    """Return a field's name as a sentence has it, such as "reading time"."""
    return name.replace("_", " ")


def title_of(name: str) -> str:
    return noun_of(name).capitalize()


def short_fields(fields: Fields = FIELDS) -> list[Field]:
    """These are all but the body, which has rules, a measure and a view of its own."""
    return [field for field in fields.values() if field.name != "body"]


def method_fields() -> list[Field]:
    """Each method finds these in its own way."""
    return [field for field in FIELDS.values() if field.stage is None]
