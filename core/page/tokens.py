"""Text as it is scored. A token is a run of letters and digits, or one Chinese or Japanese character."""

import re
import unicodedata

RUN = 4
_SINGLE = "\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(f"[^\\W{_SINGLE}]+|[{_SINGLE}]")
_ACCENTS = "\u0300-\u036f\u3099\u309a"
WRITTEN_TOKEN = f"(?:[^\\W{_SINGLE}]+[{_ACCENTS}]*)+|[{_SINGLE}][{_ACCENTS}]*"
"""This pattern finds a token in text that is not `folded`, where an accent may be a character of its own."""


def tokens(text: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(folded(text)))


def folded(text: str) -> str:
    """Neither letter case counts, nor whether an accent is composed with its letter."""
    return unicodedata.normalize("NFC", text).casefold()


def runs(words: tuple[str, ...], length: int = RUN) -> list[tuple[str, ...]]:
    """List every run of so many tokens. A shorter text is one run."""
    if len(words) < length:
        return [words] if words else []
    return list(zip(*(words[i:] for i in range(length)), strict=False))
