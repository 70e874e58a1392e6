"""The fields of a result. The record, rules, labels, scores, layers, menus and exports all follow from this list."""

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


FIELDS = {
    field.name: field
    for field in (
        Field("title", TEXT, "#0072b2", "T"),
        Field("body", TEXT, "#009e73", "B"),
        Field("keywords", LIST, "#cc79a7", "K"),
        Field("author", NAMES, "#e3cf1c", "A", byline.AUTHOR),
        Field("date", DATE, "#e3cf1c", "D", byline.DATE),
    )
}


def short_fields() -> list[Field]:
    """These are all but the body, which has rules, a measure and a view of its own."""
    return [field for field in FIELDS.values() if field.name != "body"]


def method_fields() -> list[Field]:
    """Each method finds these in its own way."""
    return [field for field in FIELDS.values() if field.stage is None]
