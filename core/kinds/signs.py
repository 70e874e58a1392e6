"""The clues that spoke most for a kind, in plain words."""

from collections.abc import Iterable, Iterator

from blocklens.core.base.wording import quoted
from blocklens.core.kinds.model import Evidence

_MOST_SIGNS, _MOST_WORDS = 2, 3
_WEAKEST_SIGN, _WEAKEST_WORD = 0.1, 0.04
_GROUPS = {
    "declared": "it declares itself as {}",
    "address": "its address has {}",
    "names": "its markup has names such as {}",
    "labels": "it shows words such as {}",
    "heading": "its heading has {}",
    "message": "its text has {}",
}
# Each is told only from the value at which it is true and worth telling.
_MEASURES = {
    "paragraphs": (3, "it has {:,.0f} long paragraphs"),
    "longest_text_share": (0.5, "one run of paragraphs has {:.0%} of its text"),
    "separate_texts": (8, "its text is in {:,.0f} separate parts"),
    "link_share": (0.3, "{:.0%} of its text is links"),
    "prices": (2, "it shows {:,.0f} prices"),
    "early_prices": (1, "a price stands near its top"),
    "items": (4, "it has {:,.0f} repeated items"),
    "linked_headings": (3, "{:,.0f} of its headings are links"),
    "posts": (2, "it has {:,.0f} posts"),
    "fields": (1, "it has a form to fill in"),
}


def signs_of(evidence: Evidence, kind: int) -> list[str]:
    """Return the strongest signs in the page's structure, and then in its words. `kind` is a class's number."""
    return [*_strongest(_in_structure(evidence, kind)), *_strongest(_in_words(evidence, kind))]


def _strongest(signs: Iterable[tuple[float, str]]) -> list[str]:
    return [clause for weight, clause in sorted(signs, reverse=True)[:_MOST_SIGNS] if weight >= _WEAKEST_SIGN]


def _in_structure(evidence: Evidence, kind: int) -> Iterator[tuple[float, str]]:
    for name, (least, clause) in _MEASURES.items():
        if name in evidence.of_measures and (value := evidence.clues.measures[name]) >= least:
            yield evidence.of_measures[name][kind], clause.format(value)


def _in_words(evidence: Evidence, kind: int) -> Iterator[tuple[float, str]]:
    for group, clause in _GROUPS.items():
        if group in evidence.of_words:
            weights, words = evidence.of_words[group][:, kind].tolist(), evidence.clues.words[group]
            strong = [pair for pair in zip(weights, words, strict=True) if pair[0] >= _WEAKEST_WORD]
            best = sorted([(weight, word) for weight, word in strong if _is_telling(word)], reverse=True)
            if best := best[:_MOST_WORDS]:
                yield sum(weight for weight, _ in best), clause.format(", ".join(quoted(word) for _, word in best))


def _is_telling(word: str) -> bool:
    """Stems, pairs and words such as "the" are clues too, but they would tell a reader nothing."""
    return word.isalnum() and (len(word.encode()) > 3 or word.isdecimal())
