"""The fields that a user declares in the settings, as `[fields.price]`. Only rules give them a value."""

import re
from collections.abc import Mapping
from functools import cache

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.trace import Finding, Step, Verdict
from blocklens.core.fields import FIELDS, Field, Fields, noun_of
from blocklens.core.fields.types import DATE, ITEMS, NUMBER, TEXT
from blocklens.core.stage import Stage

TYPES = {"text": TEXT, "list": ITEMS, "number": NUMBER, "date": DATE}
COLOUR = "#b0205e"
"""All of a user's fields share one colour, and their frames name them."""
_KEYS = "123456789"
_NAME = re.compile(r"[^\W\d_][\w-]{0,39}")
_RULES = ("only", "keep", "drop", "posts", "post_author", "post_date")
_FIGURES = ("all", "alpha", "confidence", "covered", "pages", "precision", "recall", "segments", "shown", "worst")


def plain_name(name: str) -> str:
    return "_".join(name.lower().split())


def checked_name(name: str) -> str:
    """Return the name as the record has it: "Reading time" becomes `reading_time`."""
    plain = plain_name(name)
    if not _NAME.fullmatch(plain):
        raise SettingsError(
            f"{name!r} cannot name a field. A name starts with a letter, and has up to 40 letters, digits, _ and -."
        )
    for names, owner in ((FIELDS, "a built-in field"), (_RULES, "a kind of rule"), (_FIGURES, "a score")):
        if plain in names:
            raise SettingsError(f"{plain!r} is the name of {owner}; give your field another.")
    return plain


def checked_type(name: str, type_name: object) -> str:
    if (plain := str(type_name).strip().lower()) not in TYPES:
        raise SettingsError(f"The field {name} cannot have the type {type_name!r}; choose from {', '.join(TYPES)}.")
    return plain


def with_users_fields(types: Mapping[str, str]) -> Fields:
    """Return the built-in fields and then the user's. The first nine of those are labelled with the keys 1 to 9."""
    own = {name: _field(name, types[name], _KEYS[number : number + 1]) for number, name in enumerate(types)}
    return FIELDS | own if own else FIELDS


@cache
def _field(name: str, type_name: str, key: str) -> Field:
    """One declaration always gives the same field, so that an engine finds its earlier results."""
    nothing = Finding(steps=[Step("rules", Verdict.NOTED, None, f"no rule gives the {noun_of(name)} on this page.")])
    return Field(name, TYPES[type_name], COLOUR, key, Stage("the site's rules", lambda _: nothing, role=name))
