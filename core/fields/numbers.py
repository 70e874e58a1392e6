"""Reading a number from a text such as "1.299,00 €". Babel knows each language's conventions."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

Number = int | float
# Cents that are raised or set apart come as 19^99, and French prices as 19€99.
_CENTS = re.compile(r"(?<=\d)(?:[.,]? ?\^|€)(?=\d\d(?!\d))")
_NUMBER = re.compile(
    r"(?P<sign>(?<![\w.,])[-−](?=\S)[^\w\s.,]?)?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,^]\d+)?|(?:(?<![\w.,])[.,])?\d+(?:[.,^]\d+)*)"
)
# With one of these after them, the digits are not the whole number.
_GOES_ON = re.compile(r"(?:[kKM]|bn|[eE][-+]?\d+)\b| ?(?:[万萬亿億千¼-¾⅐-⅞]|(?i:thousand|[mb]illion|mi[or]\b|mrd\b))")
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
# Decimal keeps 28 digits, and Babel fails on more.
_LONGEST_TEXT, _MOST_DIGITS = 300, 24


def read_number(text: str, language: str, *, is_declared: bool = False) -> Number | None:
    """Return the first number in the text. The language decides only what can be read in two ways, such as 1.299.

    A bare number that is declared for machines, in an attribute or in linked data, has a decimal point.
    """
    text = _CENTS.sub("^", " ".join(text[:_LONGEST_TEXT].split()).replace("٫", ".").replace("٬", ","))
    match = _NUMBER.search(text)
    if not match or _GOES_ON.match(text, match.end()) or len(match["digits"]) > _MOST_DIGITS:
        return None
    digits = re.sub(r"\d", lambda digit: str(int(digit[0])), re.sub("[ '’]", "", match["digits"]))
    whole, _, cents = digits.partition("^")
    if is_declared and _PLAIN.fullmatch(text):
        language = "en"
    elif cents or (not language and has_currency_sign(text)):
        # A price seldom has three decimals, so there the mark in 1.299 sets off the thousands.
        language = "de" if "." in whole else "en"
    number = _parsed(whole if whole[0].isdigit() else f"0{whole}", language)
    if number is None or (cents and len(cents) != 2):
        return None
    number = (number + Decimal(cents or 0) / 100) * (-1 if match["sign"] else 1)
    return int(number) if number == int(number) else float(number)


def has_currency_sign(text: str) -> bool:
    return any(unicodedata.category(letter) == "Sc" for letter in text)


def unambiguous(number: Number) -> str:
    """Write a number so that it reads the same in every language: 1.299 becomes 1.2990."""
    text = format(Decimal(str(number)), "f")
    return f"{text}0" if re.search(r"\.\d{3}$", text) else text


@lru_cache(maxsize=4096)
def _parsed(digits: str, language: str) -> Decimal | None:
    from babel.numbers import NumberFormatError, parse_decimal

    # Pages often write numbers in another way than their language does, so the common ways are tried after it.
    for way in ("de" if _has_decimal_comma(language) else "en", "en", "de", "en_IN"):
        with suppress(NumberFormatError):
            return parse_decimal(digits, way, strict=True)
    return None


def _has_decimal_comma(language: str) -> bool:
    """Babel is asked only this, since under French or Polish it would take the mark in 1.299 for a decimal point."""
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    own = language.strip().replace("_", "-")
    for name in (own, own.partition("-")[0]):
        with suppress(ValueError, UnknownLocaleError):
            return get_decimal_symbol(Locale.parse(name, sep="-")) == ","
    return False
