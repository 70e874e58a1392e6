"""Reading a day from a line of text, in figures or in words."""

import re
from collections.abc import Callable
from datetime import date

from blocklens.core.signals.month_names import date_order, month_in_any_language, month_in_language

CLOCK = (
    r"it is (?:currently|now)|(?:time|date) now|current (?:time|date)|today is|today['’]s date|page generated"
    r"|aktuelle zeit|es ist jetzt|heute ist|nous sommes le|il est actuellement|hoy es|fecha actual|oggi è|hoje é"
    r"|текущее время|сейчас|今天是|现在时间|当前时间"
)
"""This pattern is for the words before the time at which the page was served."""
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_DIRECTION_MARKS = re.compile("[\u200b\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")
# Each form of a day has one of these, and most texts are spared the search for all the forms.
_SIGN_OF_YEAR = re.compile(r"\d\d(?:\d\d|\.\d\d\.\d\d)")
_BUDDHIST_ERA = 543

_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d|25[3-9]\d)(?!\d)"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?!\d)"
_MONTH = r"(?P<month>\d\d?)(?!\d)"
_ORDINAL = r"(?:\.?[º°ª]|\.|st|nd|rd|th|er|ος|η|-?го|:[ae])?"
# `\w` leaves out the vowel signs of Indian scripts and of Thai.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u0900-\u0e7f\u1000-\u109f\u1780-\u17d3])"
_WORD = rf"{_LETTER}+(?:\.{_LETTER}+)?"
_TIME = r"\d\d?:\d\d(?::\d\d)?\s+(?:[A-Z]{1,5}\s+|[+-]\d{4}\s+)?"


def may_have_date(text: str) -> bool:
    """This is much quicker than reading the text."""
    return _SIGN_OF_YEAR.search(text if text.isascii() else _DIRECTION_MARKS.sub("", text)) is not None


def read_date(text: str, language: str) -> date | None:
    """The first day in the text counts, so that a time after it is never read as a part of another."""
    if not may_have_date(text):
        return None
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), _DIRECTION_MARKS.sub("", text))
    language = language.strip().lower().replace("_", "-")
    # Most days are declared, and start in the first form.
    if (usual := _FORMS[0][0].match(text)) and (found := _in_figures(usual, language)):
        return found
    matches = [(match, read) for form, read in _FORMS for match in form.finditer(text)]
    read_until = 0
    for match, read in sorted(matches, key=lambda pair: pair[0].start()):
        if match.start() >= read_until and (found := read(match, language)):
            return found
        if read is _year_last:
            read_until = max(read_until, match.end())
    return None


def _day(year: str, month: int | None, day: int, language: str) -> date | None:
    number = int(year) + 2000 if len(year) == 2 else int(year)
    if number > 2500 and language.startswith("th"):
        number -= _BUDDHIST_ERA
    try:
        return date(number, month, day) if month and number < 2100 else None
    except ValueError:
        return None


def _in_figures(match: re.Match[str], language: str) -> date | None:
    return _day(match["year"], int(match["month"]), int(match["day"]), language)


def _year_last(match: re.Match[str], language: str) -> date | None:
    """01/02/2024 is two different days. Dots, or a language that has its own order for them, say which."""
    first, second = int(match["day"]), int(match["month"])
    is_ambiguous = first != second and max(first, second) <= 12 and match["mark"] != "."
    if is_ambiguous and date_order(language) not in ("DMY", "MDY"):
        return None
    if second > 12 or (is_ambiguous and date_order(language) == "MDY"):
        return _day(match["year"], first, second, language)
    return _day(match["year"], second, first, language)


def _short_year(match: re.Match[str], language: str) -> date | None:
    """05.03.24 is the year first in East Asia, and in English it is as likely a version number."""
    if language[:2] in ("", "en") or int(match["year"]) > 40 or date_order(language) != "DMY":
        return None
    return _in_figures(match, language)


def _day_before_name(match: re.Match[str], language: str) -> date | None:
    name = match["name"]
    # Hebrew joins "in" to the month's name, and Catalan joins "of".
    bare = re.sub("^(?:ב|d['’])", "", name)
    month = month_in_language(name, language) or month_in_language(bare, language) or month_in_any_language(bare)
    # Thai months' names say which era the year is in, whatever the page declares.
    is_thai = "\u0e00" <= name[0] <= "\u0e7f"
    return _day(match["year"], month, int(match["day"]), "th" if is_thai else language)


def _name_before_day(match: re.Match[str], language: str) -> date | None:
    name = match["name"]
    month = month_in_language(name, language)
    # In Latin letters this order is also that of a name with a number, as in "Mars 2, 1971".
    if month is None and ((language in ("", "en") and not name.isascii()) or (not language and len(name) > 4)):
        month = month_in_any_language(name)
    return _day(match["year"], month, int(match["day"]), language)


_Reader = Callable[[re.Match[str], str], date | None]
_PATTERNS: list[tuple[str, _Reader]] = [
    # 2024-03-05 and 2024. 3. 5.
    (rf"{_YEAR}\s*(?P<mark>[-/.])\s*{_MONTH}\s*(?P=mark)\s*{_DAY}", _in_figures),
    # 2024/03-05, as Chinese news sites have it in their addresses.
    (rf"{_YEAR}[-/]{_MONTH}[-/]{_DAY}", _in_figures),
    (rf"{_YEAR}\s*[年년]\s*{_MONTH}\s*[-/.月월]\s*{_DAY}", _in_figures),
    # 20240305 and 20240305T1030, where that is the whole value.
    (r"^\s*(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:T[\d:]+\S*|\d{4}|\d{6})?\s*$", _in_figures),
    # 05/03/2024 and 5. 3. 2024
    (rf"(?<!\d[.:]){_DAY}(?P<mark>[./-]) ?{_MONTH}(?P=mark) ?{_YEAR}", _year_last),
    (r"(?<![\w.:])(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)(?!\w|\.\d)", _short_year),
    (rf"{_DAY}\s+(?i:tháng)\s+{_MONTH},?\s+(?:năm\s+)?{_YEAR}", _in_figures),
    # 5. März 2024, 5 de marzo de 2024 and 05-Mar-2024. Some Arabic months have two words.
    (
        rf"(?<!\d[:.]){_DAY}{_ORDINAL}[\s/-]*(?i:de\s+|of\s+)?(?P<name>(?:d['’])?{_WORD}(?: ال{_WORD})?)"
        rf"[.,،\s/-]*(?i:del?\s+|พ\.ศ\.\s*)?{_YEAR}",
        _day_before_name,
    ),
    # March 5th, 2024 and Mar 5 10:30:00 UTC 2024
    (rf"(?<!{_LETTER})(?P<name>{_WORD})[.,]?[\s-]*{_DAY}{_ORDINAL}[,،\s-]+(?:{_TIME})?{_YEAR}", _name_before_day),
    # 2024. március 5. and 2024 m. kovo 5 d.
    (rf"{_YEAR}(?:\.| m\.)?[\s/-]+(?P<name>{_WORD})\.?[\s/-]+{_DAY}(?![:.]\d|,? \d{{4}})", _day_before_name),
    # 2024. gada 5. marts and 2024 жылғы 5 наурыз
    (rf"{_YEAR}\.?\s+(?:gada|жылғы|ж\.)\s+{_DAY}\.?\s+(?P<name>{_WORD})", _day_before_name),
]
_FORMS = [(re.compile(pattern), read) for pattern, read in _PATTERNS]
