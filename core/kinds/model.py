"""The two learned classifiers, and their file: numpy arrays in a zip archive. Words are known only by their hashes."""

import io
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from itertools import accumulate, pairwise, repeat, starmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.files import write_output
from blocklens.core.kinds.clues import Clues

Numbers = NDArray[np.float64]
Hashes = NDArray[np.uint32]


def hashes_of(group: str, words: Iterable[str]) -> Hashes:
    """A word has another hash in each group, since it means one thing in an address and another in a heading."""
    encoded = map(str.encode, words, repeat("utf-8"), repeat("replace"))
    return np.fromiter(map(zlib.crc32, encoded, repeat(zlib.crc32(group.encode()))), np.uint32)


def word_value(count: int) -> float:
    """Each word counts for less where its group has many."""
    return float((count + 5) ** -0.5)


def places_in(vocabulary: Hashes, hashes: Hashes) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Return where each hash is in the sorted vocabulary, and whether it is there at all."""
    places = np.searchsorted(vocabulary, hashes) % len(vocabulary)
    return places, vocabulary[places] == hashes


@dataclass(frozen=True, eq=False)
class Evidence:
    """This is what each of a page's clues adds to each class's log-odds."""

    clues: Clues
    of_words: dict[str, Numbers]
    """Each group has a row for each of its words."""
    of_measures: dict[str, Numbers]
    """A measure adds nothing on an average page."""
    log_odds: Numbers
    """This is the sum of it all, with the classifier's bias."""


@dataclass(frozen=True, eq=False)
class Classifier:
    """This is a logistic regression. The last axis of each array of weights has one entry for each class."""

    vocabulary: Hashes
    word_weights: NDArray[np.float16]
    measures: NDArray[np.str_]
    steps: Numbers
    """Each measure has a row of rising thresholds."""
    measure_weights: Numbers
    """A measure has a weight for each number of its thresholds that a page may pass."""
    bias: Numbers

    def weigh(self, clues: Clues) -> Evidence:
        names = self.measures.tolist()
        values = np.array([clues.measures[name] for name in names], dtype=np.float64)
        of_measures = self.measure_weights[np.arange(len(values)), (values[:, None] > self.steps).sum(axis=1)]
        counts = list(map(len, clues.words.values()))
        places, is_known = places_in(self.vocabulary, np.concatenate(list(starmap(hashes_of, clues.words.items()))))
        word_values = np.array(list(map(word_value, counts))).repeat(counts) * is_known
        of_words = self.word_weights.take(places, axis=0) * word_values[:, None]
        by_group = [of_words[start:stop] for start, stop in pairwise(accumulate(counts, initial=0))]
        return Evidence(
            clues,
            dict(zip(clues.words, by_group, strict=True)),
            dict(zip(names, of_measures, strict=True)),
            self.bias + of_words.sum(axis=0) + of_measures.sum(axis=0),
        )


@dataclass(frozen=True, eq=False)
class KindModel:
    content: Classifier
    """This tells apart the kinds of page that have content."""
    failure: Classifier
    """This tells a page with content from an error page and a wall."""

    def save(self, path: Path) -> None:
        arrays = {f"{part}.{name}": array for part, one in vars(self).items() for name, array in vars(one).items()}
        file = io.BytesIO()
        np.savez_compressed(file, **arrays)
        write_output(path, file.getvalue())


@cache
def load_kind_model(path: Path) -> KindModel:
    with np.load(path) as arrays:
        parts = ([arrays[f"{part.name}.{one.name}"] for one in fields(Classifier)] for part in fields(KindModel))
        return KindModel(*(Classifier(*part) for part in parts))
