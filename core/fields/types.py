"""The types of field: how each is read from the page or from a label, and how it is scored."""

import re
from collections.abc import Hashable, Sequence

from turbohtml import Element, Node

from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.signals.declared_keywords import KEYWORD_DELIMITERS
from blocklens.core.signals.names import LABEL as AUTHOR_LABEL
from blocklens.core.signals.written_date import read_date

FieldValue = str | list[str] | int | float | None
"""This is a field as a record has it."""
_VALUE_ATTRIBUTES = ("content", "datetime")
_LIST_CAPTION = re.compile(r"^[^,，、;；|:：]{1,20}(?::\s|：)\s*")
_LONGEST_DATE = 200


class FieldType:
    """A field of this type is one text, such as a title. The other types override what differs for them."""

    is_list = False
    takes_every_match = False
    """Otherwise a rule takes the first match that gives a text."""
    separator = "; "

    def read(self, page: Page, match: Node | str) -> list[str]:
        """Return the texts that one match of a rule gives."""
        return _readings(page, match)[:1]

    def value(self, texts: Sequence[str]) -> FieldValue:
        return self.separator.join(texts) or None

    def value_of_label(self, label: str, language: str) -> FieldValue:
        return label or None

    def agreement(self, true: FieldValue, found: FieldValue) -> float | None:
        """Return the F1 of the two values' parts, or None where the truth has nothing to compare."""
        wanted, given = self.parts(true), self.parts(found)
        return 2 * len(wanted & given) / (len(wanted) + len(given)) if wanted else None

    def parts(self, value: FieldValue) -> set[Hashable]:
        """Each part is right or wrong as a whole. Neither letter case nor punctuation counts."""
        return {tokens(text) for text in _texts(value)}


class _List(FieldType):
    is_list = True
    takes_every_match = True
    separator = ", "

    def read(self, page: Page, match: Node | str) -> list[str]:
        """A match that holds links or list items is the whole list. Plain text is parted at its commas."""
        items: list[Node | str] = []
        if isinstance(match, Element):
            items += match.select("a") or match.select("li")
        is_one_item = bool(items) or (isinstance(match, Element) and match.tag in ("a", "li"))
        texts = [text for item in items or [match] for text in _readings(page, item)[:1]]
        if not is_one_item:
            texts = [part for text in texts for part in KEYWORD_DELIMITERS.split(_LIST_CAPTION.sub("", text))]
        return [text.strip(" ,，、").lstrip("# ") for text in texts]

    def value(self, texts: Sequence[str]) -> FieldValue:
        return list(texts)

    def value_of_label(self, label: str, language: str) -> FieldValue:
        return [line.strip() for line in label.split("\n") if line.strip()]


class _Items(_List):
    """A user's list, such as a recipe's steps. Unlike keywords, an item may have commas and links in it."""

    separator = "; "

    def read(self, page: Page, match: Node | str) -> list[str]:
        return _readings(page, match)[:1]


class _Names(FieldType):
    takes_every_match = True

    def read(self, page: Page, match: Node | str) -> list[str]:
        return [AUTHOR_LABEL.sub("", text).strip(" ,") for text in super().read(page, match)]

    def parts(self, value: FieldValue) -> set[Hashable]:
        """Names are compared word by word, since pages join them in many ways."""
        return {word for text in _texts(value) for word in tokens(AUTHOR_LABEL.sub("", text)) if word != "and"}


class _Date(FieldType):
    def read(self, page: Page, match: Node | str) -> list[str]:
        readings = _readings(page, match)
        if isinstance(match, Element):
            # "Two days ago" often has its day in a `time` element inside it, or in a tooltip.
            stamps = [time.attr("datetime") or "" for time in match.select("time")]
            readings = [*stamps, *readings, match.attr("title") or ""]
        return [day for text in readings if (day := _day(text, page.snapshot.head.language))][:1]

    def value_of_label(self, label: str, language: str) -> FieldValue:
        return _day(label, language) or label or None

    def parts(self, value: FieldValue) -> set[Hashable]:
        """A text that names no day, such as "Yesterday", has no part to score."""
        return {day for text in _texts(value) if (day := _day(text, ""))}


TEXT, LIST, ITEMS, NAMES, DATE = FieldType(), _List(), _Items(), _Names(), _Date()


def _texts(value: FieldValue) -> list[str]:
    return [str(one) for one in (value if isinstance(value, list) else [value]) if one not in (None, "")]


def _day(text: str, language: str) -> str | None:
    day = read_date(text[:_LONGEST_DATE], language)
    return day.isoformat() if day else None


def _readings(page: Page, match: Node | str) -> list[str]:
    """Return what a match says: the value that it declares, as `meta` and `time` do, and then its text."""
    if isinstance(match, str):
        readings = [match]
    else:
        node = page.dom.node_of(match)
        readings = [match.attr(name) or "" for name in _VALUE_ATTRIBUTES] if isinstance(match, Element) else []
        readings.append(match.text if node is None else page.flow.line(page.snapshot.subtree(node)))
    return [" ".join(reading.split()) for reading in readings if reading.strip()]
