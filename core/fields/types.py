"""The types of field: how each is read from the page or from a label, and how it is scored."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Sequence

from turbohtml import Element, Node

from blocklens.core.fields.numbers import read_number, unambiguous
from blocklens.core.page.dom import Declared
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.signals.declared_keywords import KEYWORD_DELIMITERS
from blocklens.core.signals.month_names import date_order
from blocklens.core.signals.names import LABEL as AUTHOR_LABEL
from blocklens.core.signals.written_date import read_date

FieldValue = str | list[str] | int | float | None
"""This is a field as a record has it."""
_VALUE_ATTRIBUTES = ("content", "datetime")
_LIST_CAPTION = re.compile(r"^[^,，、;；|:：]{1,20}(?::\s|：)\s*")
# Two texts that touch, of which the second is two digits, are a price and its cents.
_BEFORE_CENTS = re.compile(r"(?<=\d)\s*\0(?=\d\d(?:\0|\s*[^\w\s.,]|$))")
_LONGEST_DATE = 200
_SHORT_YEAR = re.compile(r"(?<![\w./])(\d\d?([./])\d\d?\2)([0-3]\d)(?!\w|[./]\d)")


class FieldType:
    """A field of this type is one text, such as a title. The other types override what differs for them."""

    is_list = False
    takes_every_match = False
    """Otherwise a rule takes the first match that gives a text."""
    separator = "; "
    must_be = ""
    """This names what a text has to be, for a type that cannot read every text."""

    def read(self, page: Page, match: Node | str) -> list[str]:
        """Return the texts that one match of a rule gives."""
        return _readings(page, match)[:1]

    def read_lone(self, page: Page, match: Node | str) -> list[str]:
        """Return the texts of a rule's only match."""
        return self.read(page, match)

    def label_of(self, text: str) -> str:
        """Return a label that reads as this text of a result."""
        return text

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
        """A match is one item, unless it is itself a list."""
        items: list[Node | str] = []
        if isinstance(match, Element) and match.tag in ("ul", "ol"):
            items += (one for one in match.children if isinstance(one, Element))
        return [text for item in items or [match] for text in _readings(page, item)[:1]]

    def read_lone(self, page: Page, match: Node | str) -> list[str]:
        """An element that is the only match holds the whole list, with an item on each line."""
        node = page.dom.node_of(match) if isinstance(match, Element) and match.tag not in ("ul", "ol", "li") else None
        lines = [] if node is None else page.flow.text(page.snapshot.subtree(node)).split("\n")
        items = [" ".join(line.split()) for line in lines if line.strip()]
        return items if len(items) > 1 else self.read(page, match)

    def parts(self, value: FieldValue) -> set[Hashable]:
        """An item may be there twice."""
        counts = Counter(map(tokens, _texts(value)))
        return {(item, number) for item, count in counts.items() for number in range(count)}


class _Number(FieldType):
    must_be = "a number"

    def read(self, page: Page, match: Node | str) -> list[str]:
        language, is_declared = page.snapshot.head.language, isinstance(match, Declared)
        readings = _readings(page, match)
        if isinstance(match, Element) and match.attr("content"):
            is_declared = True
        elif isinstance(match, Element) and (node := page.dom.node_of(match)) is not None:
            texts = "\0".join(filter(None, page.flow.pieces[node : page.snapshot.ends[node]]))
            if _BEFORE_CENTS.search(texts):
                readings = [_BEFORE_CENTS.sub("^", texts).replace("\0", "")]
        numbers = (read_number(text, language, is_declared=is_declared) for text in readings)
        return [str(number) for number in numbers if number is not None][:1]

    def value(self, texts: Sequence[str]) -> FieldValue:
        number: int | float | None = json.loads(texts[0]) if texts else None
        return number

    def label_of(self, text: str) -> str:
        return unambiguous(json.loads(text))

    def value_of_label(self, label: str, language: str) -> FieldValue:
        number = read_number(label, language)
        return label or None if number is None else number

    def parts(self, value: FieldValue) -> set[Hashable]:
        """A text that is no number, such as "On request", has no part to score."""
        return {value} if isinstance(value, int | float) else set()


class _Names(FieldType):
    takes_every_match = True

    def read(self, page: Page, match: Node | str) -> list[str]:
        return [AUTHOR_LABEL.sub("", text).strip(" ,") for text in super().read(page, match)]

    def parts(self, value: FieldValue) -> set[Hashable]:
        """Names are compared word by word, since pages join them in many ways."""
        return {word for text in _texts(value) for word in tokens(AUTHOR_LABEL.sub("", text)) if word != "and"}


class _Date(FieldType):
    must_be = "a date"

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


TEXT, LIST, ITEMS, NUMBER, NAMES, DATE = FieldType(), _List(), _Items(), _Number(), _Names(), _Date()


def _texts(value: FieldValue) -> list[str]:
    return [str(one) for one in (value if isinstance(value, list) else [value]) if one not in (None, "")]


def _day(text: str, language: str) -> str | None:
    """Elsewhere on a page 3.4.25 may be a version number, but a rule or a label says that this text is a date."""
    text = text[:_LONGEST_DATE]
    day = read_date(text, language)
    if not day and date_order(language.lower().replace("_", "-")) in ("DMY", "MDY"):
        day = read_date(_SHORT_YEAR.sub(r"\g<1>20\3", text), language)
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
