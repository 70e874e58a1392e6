"""What dateparser's tables say of a language: the names of its months, and the order of a date's figures."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

_MONTHS = "january february march april may june july august september october november december"
# The tables have these languages under other names, or under several.
_LOCALES = {
    "ar": ("ar", "ar-SY", "ar-MA", "ar-DZ"),
    "de": ("de", "de-AT"),
    "in": ("id",),
    "iw": ("he",),
    "no": ("nb", "nn"),
    "sr": ("sr", "sr-Latn"),
    "tl": ("fil", "tl"),
}
# The tables are ordered by how much of the web each language has.
_COMMON_LANGUAGES = 50


def month_in_language(word: str, language: str) -> int | None:
    """English is always tried too, since templates write dates in it whatever the page's language."""
    code = language.partition("-")[0]
    return _look_up(word, _names_in(code), _names_in("en"))


def month_in_any_language(word: str) -> int | None:
    """Many pages declare no language, or a wrong one."""
    return _look_up(word, _names_in_common_languages())


def date_order(language: str) -> str:
    """Return "DMY", "MDY" or "YMD". There is none for an unknown language, or for English with no country."""
    from dateparser.data.languages_info import language_locale_dict
    from dateparser.languages.loader import default_loader

    code, _, country = language.partition("-")
    code = _LOCALES.get(code, (code,))[0]
    if (regional := f"{code}-{country.upper()}") in language_locale_dict.get(code, ()):
        code = regional
    elif code not in language_locale_dict or (code == "en" and country != "us"):
        return ""
    return str(default_loader.get_locale(code).info["date_order"])


def _look_up(word: str, *tables: dict[str, int]) -> int | None:
    spellings = _spellings(word)
    return next((table[one] for table in tables for one in spellings if one in table), None)


def _spellings(word: str) -> tuple[str, str]:
    """Give the word in lower case, and also without its accents."""
    exact = unicodedata.normalize("NFKD", word.casefold()).replace(".", "").replace("॰", "")
    return exact, "".join(letter for letter in exact if unicodedata.category(letter) != "Mn")


@cache
def _names_in(code: str) -> dict[str, int]:
    if code in ("", "en"):
        names = enumerate(_MONTHS.split(), 1)
        return {"sept": 9} | {form: number for number, name in names for form in (name, name[:3])}
    # It is slow to import, and most pages give their date in figures or in English.
    from dateparser.data.languages_info import language_order
    from dateparser.languages.loader import default_loader

    if code not in _LOCALES and code not in language_order:
        return {}
    exact, unaccented = [], []
    for locale in _LOCALES.get(code, (code,)):
        table = default_loader.get_locale(locale).info
        for number, month in enumerate(_MONTHS.split(), 1):
            for name in table[month]:
                with_accents, without_accents = _spellings(name)
                exact.append((with_accents, number))
                unaccented.append((without_accents, number))
    return _unambiguous(unaccented) | _unambiguous(exact)


@cache
def _names_in_common_languages() -> dict[str, int]:
    from dateparser.data.languages_info import language_order

    uses = Counter(pair for code in language_order[:_COMMON_LANGUAGES] for pair in _names_in(code).items())
    # One language's abbreviation is an ordinary word in another, as `pro` and `set` are.
    return _unambiguous(pair for pair, languages in uses.items() if len(pair[0]) > 3 or languages > 3)


def _unambiguous(names: Iterable[tuple[str, int]]) -> dict[str, int]:
    months: dict[str, set[int]] = defaultdict(set)
    for name, number in names:
        months[name].add(number)
    return {name: numbers.pop() for name, numbers in months.items() if len(numbers) == 1}
