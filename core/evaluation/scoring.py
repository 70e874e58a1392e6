"""How near results are to the truth. docs/figures.md defines each figure."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.trace import Role
from blocklens.core.fields import FIELDS, Fields, short_fields
from blocklens.core.fields.types import FieldValue
from blocklens.core.page.tokens import RUN, runs, tokens
from blocklens.core.workspace.entry import Entry, Truth

Figures = dict[str, float]
_MULTIPLIER = 1_099_511_628_211
_OWN_FIGURES = ("body", "precision", "recall", "segments", "covered", "confidence")


@dataclass(frozen=True)
class Score:
    """These are one page's figures. A figure is None where it has no label, or would divide by zero."""

    body: float | None = None
    precision: float | None = None
    recall: float | None = None
    fields: Mapping[Role, float | None] = field(default_factory=dict)
    """This has the figure for each field but the body."""
    segments: float | None = None
    covered: float | None = None
    confidence: float | None = None
    site: str = ""
    """This is the host that the page itself gives."""
    fingerprint: str = ""
    error: str = ""
    line: int | None = None
    """Where predictions are scored, the page's own is on this line of their file."""

    def of(self, figure: str) -> float | None:
        value: float | None = getattr(self, figure) if figure in _OWN_FIGURES else self.fields.get(figure)
        return value


ScoresByPage = Mapping[str, Score]


def goals(fields: Iterable[Role] = ()) -> list[str]:
    """A user can go by any of these figures. By default it is the first that has labels."""
    return list(dict.fromkeys(["body", "title", "keywords", "segments", *FIELDS, *fields]))


def labelled_goals(entries: Iterable[Entry], fields: Fields, *, has_blocks: bool = True) -> list[str]:
    """With no browser there are no blocks to score."""
    truths = [entry.truth for entry in entries]
    possible = [goal for goal in goals(fields) if has_blocks or goal != "segments"]
    return [goal for goal in possible if any(one.has(goal) for one in truths)]


def scored_fields(scores: Iterable[Score]) -> list[Role]:
    """Name each field but the body: the built-in ones, and the user's that these scores were made with."""
    return list(
        dict.fromkeys([*(one.name for one in short_fields()), *(name for one in scores for name in one.fields)])
    )


def lowest_first(scores: ScoresByPage, wanted: Sequence[str]) -> list[tuple[float, str]]:
    """List each page's lowest figure among those wanted, with the page's name."""
    known = {name: [value for value in map(one.of, wanted) if value is not None] for name, one in scores.items()}
    return sorted((min(values), name) for name, values in known.items() if values)


def shortfalls(found: Figures, scores: ScoresByPage, wanted: Sequence[str], least: float) -> list[str]:
    """Return a sentence for each figure that is too low. A figure counts as printed, but is never rounded up to 1."""
    sentences = []
    for goal in wanted:
        value = found.get(goal, 0)
        shown = min(round(value, 3), 0.999) if value < 1 else 1
        ranked = lowest_first(scores, [goal])
        # A label such as the date "Yesterday" has nothing to score.
        if shown < least and (ranked or len(wanted) == 1):
            worst = f" The worst page is {ranked[0][1]}." if ranked else ""
            sentences.append(f"{goal} is {shown}, which is under {least}.{worst}")
    return sentences


def score(
    truth: Truth,
    result: Mapping[Role, FieldValue],
    segments: Sequence[str] = (),
    language: str = "",
    fields: Fields = FIELDS,
) -> Score:
    """`result` has every field's value by name. It is empty for a page that failed."""
    body = str(result.get("body") or "")
    f1, precision, recall = (None, None, None) if truth.body is None else _body(truth.body, body, truth.by_words)
    bcubed, covered = _segments(truth.segments, segments) if truth.segments else (None, None)
    of_fields = {
        one.name: one.type.agreement(truth.value(one, language), result.get(one.name)) for one in short_fields(fields)
    }
    return Score(f1, precision, recall, of_fields, bcubed, covered)


def figures(entries: Iterable[Entry], scores: ScoresByPage) -> Figures:
    """Sum up the entries that have a truth and a score. A figure that no page is labelled for is left out."""
    pairs = [(entry, scores[entry.id]) for entry in entries if entry.id in scores and entry.truth]
    names = ["body", "precision", "recall", *scored_fields(scores.values())]
    lists = {name: [one.of(name) for _, one in pairs] for name in names}
    lists["shown"] = [one.of("keywords") for entry, one in pairs if entry.record.get("keywords_shown")]
    lists |= {name: [one.of(name) for _, one in pairs] for name in ("segments", "covered")}
    for kind in sorted({entry.record.get("kind") or "" for entry, _ in pairs} - {""}):
        lists[f"body:{kind}"] = [one.body for entry, one in pairs if entry.record.get("kind") == kind]
    known = {name: [value for value in values if value is not None] for name, values in lists.items()}
    found = {name: fmean(values) for name, values in known.items() if values}
    if "body" in found:
        precision, recall = found.get("precision", 0.0), found.get("recall", 0.0)
        if not all(entry.by_words for entry, _ in pairs):
            found["body"] = 2 * precision * recall / (precision + recall or 1)
        found = {"body": found["body"], "precision": precision, "recall": recall} | found
    return {"pages": len(pairs)} | found


def site_of_entry(entry: Entry, scores: ScoresByPage) -> str:
    return entry.site(scores[entry.id].site if entry.id in scores else "")


def _body(true: str, found: str, by_words: bool) -> tuple[float, float | None, float | None]:
    length = 1 if by_words else RUN
    (ours, our_counts), (theirs, their_counts) = _true_bag(true, length), _bag(found, length)
    _, left, right = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
    common = int(np.minimum(our_counts[left], their_counts[right]).sum())
    wanted, given = int(our_counts.sum()), int(their_counts.sum())
    f1 = 2 * common / (wanted + given) if wanted + given else 1.0
    return f1, common / given if given else None, common / wanted if wanted else None


def _bag(text: str, length: int) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """Count the runs by their 64-bit hashes, so that a thousand pages' truths take a few megabytes."""
    words = np.frombuffer(b"".join(map(_token_hashes, text.split("\n"))), np.int64)
    # A shorter text is one run.
    count = max(len(words) - length + 1, 1) if len(words) else 0
    hashes = np.zeros(count, np.int64)
    for start in range(min(length, len(words))):
        hashes = hashes * _MULTIPLIER + words[start : start + count]
    return np.unique(hashes, return_counts=True)


@lru_cache(maxsize=2**16)
def _token_hashes(line: str) -> bytes:
    """A body has most of its lines again after a threshold has moved, and its labels have them too."""
    return array("q", map(hash, tokens(line))).tobytes()


_true_bag = lru_cache(maxsize=4096)(_bag)


def _segments(true: Sequence[str], found: Sequence[str]) -> tuple[float, float]:
    """Return BCubed F1 over the pairs of tokens that each side has once, and their share of the truth's pairs."""
    ours, theirs = _owners(true), _owners(found)
    cells = Counter((owner, theirs[pair]) for pair, owner in ours.items() if pair in theirs)
    if not cells:
        return 0.0, 0.0
    means = []
    for side in (0, 1):
        sizes: Counter[int] = Counter()
        for cell, count in cells.items():
            sizes[cell[side]] += count
        means.append(sum(count**2 / sizes[cell[side]] for cell, count in cells.items()) / cells.total())
    return 2 * means[0] * means[1] / sum(means), cells.total() / len(ours)


def _owners(segments: Sequence[str]) -> dict[tuple[str, ...], int]:
    owners: dict[tuple[str, ...], int] = {}
    for i, segment in enumerate(segments):
        for pair in runs(tokens(segment), 2):
            owners[pair] = -1 if pair in owners else i
    return {pair: owner for pair, owner in owners.items() if owner >= 0}
