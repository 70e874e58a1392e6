"""How near results are to the truth. A token is a run of letters and digits, or one Chinese or Japanese character."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from blocklens.core.learning.corpus import Truth

RUN = 4
_SINGLE = "\u3040-\u30ff\u3400-\u9fff"
_TOKENS = re.compile(f"[^\\W{_SINGLE}]+|[{_SINGLE}]")
_Bag = Counter[tuple[str, ...]]


def tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKENS.findall(text.casefold()))


def runs(words: tuple[str, ...], length: int = RUN) -> list[tuple[str, ...]]:
    """Every run of so many tokens. A shorter text is one run."""
    return [words[i : i + length] for i in range(len(words) - length + 1)] or [words] * bool(words)


def body_f1(truth: Truth, body: str) -> float:
    return _f1(*_bodies(truth, body))


def figures(results: Sequence[tuple[Truth, Mapping[str, Any]]]) -> dict[str, float]:
    """For one corpus: `body`, `title` and `keywords`, each where some page is labelled with it."""
    found: dict[str, float] = {}
    bags = [_bodies(truth, record["body"]) for truth, record in results if truth.body is not None]
    if bags and all(truth.by_words for truth, _ in results):
        found["body"] = fmean(_f1(*pair) for pair in bags)
    elif bags:
        precision = fmean([(true & got).total() / got.total() for true, got in bags if got] or [0])
        recall = fmean([(true & got).total() / true.total() for true, got in bags if true] or [0])
        found["body"] = 2 * precision * recall / (precision + recall or 1)
    if titles := [tokens(truth.title) == tokens(record["title"]) for truth, record in results if truth.title]:
        found["title"] = fmean(titles)
    if lists := [_f1(_set(truth.keywords), _set(record["keywords"])) for truth, record in results if truth.keywords]:
        found["keywords"] = fmean(lists)
    return found


def _bodies(truth: Truth, body: str) -> tuple[_Bag, _Bag]:
    length = 1 if truth.by_words else RUN
    return Counter(runs(tokens(truth.body or ""), length)), Counter(runs(tokens(body), length))


def _set(keywords: Iterable[str]) -> _Bag:
    return Counter(set(map(tokens, keywords)))


def _f1(true: _Bag, got: _Bag) -> float:
    return 2 * (true & got).total() / (true.total() + got.total()) if true or got else 1.0
