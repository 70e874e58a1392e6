"""Numbers and quotations as they read in a sentence."""

import math
import re

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_LISTED = 10


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 or share == 0 else f"{share:.1%}"


def percent_beside(share: float, limit: float) -> str:
    """Write a share that is compared with a limit, so that rounding does not make the two look equal."""
    if percent(share) != percent(limit) or math.isclose(share, limit):
        return percent(share)
    return f"just {'under' if share < limit else 'over'} {percent(limit)}"


def shortened(text: str, limit: int) -> str:
    text = " ".join(text[: limit * 2].split())
    return f"{text[:limit]}…" if len(text) > limit else text


def quoted(text: str, limit: int = 50) -> str:
    return f"“{shortened(text, limit)}”"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def some_of(names: list[str]) -> str:
    shown = ", ".join(names[:_MOST_LISTED])
    return f"{shown} and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else shown


def signed(gained: int, lost: int) -> str:
    """Return such as "+120 −8". An amount of zero is left out."""
    return " ".join(f"{sign}{amount:,}" for sign, amount in (("+", gained), ("−", lost)) if amount)


def capitalised(sentence: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return sentence[:1].upper() + sentence[1:]


def without_surrogates(text: str) -> str:
    """JSON and JavaScript can spell half a surrogate pair, which no file can hold."""
    return _LONE_SURROGATE.sub("\ufffd", text)
