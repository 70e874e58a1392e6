"""Text as it is scored. A token is a run of letters and digits, or one Chinese or Japanese character."""

import re

RUN = 4
_SINGLE = "\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(f"[^\\W{_SINGLE}]+|[{_SINGLE}]")


def tokens(text: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(text.casefold()))


def runs(words: tuple[str, ...], length: int = RUN) -> list[tuple[str, ...]]:
    """List every run of so many tokens. A shorter text is one run."""
    if len(words) < length:
        return [words] if words else []
    return list(zip(*(words[i:] for i in range(length)), strict=False))
