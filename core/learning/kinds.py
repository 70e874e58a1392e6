"""Fit the classifier of a page's kind to folders of labelled pages. The same pages give the same file.

python -m blocklens.core.learning.kinds CORPUS... -o resources/kinds.model
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from blocklens.core.base.errors import OutputError
from blocklens.core.export.guard import check_output
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.kinds.clues import Clues, read_clues
from blocklens.core.kinds.guess import CONTENT_KINDS, FAILURE_KINDS, message_of
from blocklens.core.kinds.model import Classifier, KindModel, Numbers, hashes_of, places_in, word_value
from blocklens.core.learning.labelling import has_phrases
from blocklens.core.learning.written_pages import pages_from
from blocklens.core.page.page import Page
from blocklens.core.page.parsing import parse_html, parse_input
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.folder import Workspace

_OTHER_NAMES = {"documentation": "article", "forum": "thread", "collection": "listing", "service": "other"}
_STEPS = 8
_SMALLEST_WEIGHT = 0.05


@dataclass(frozen=True)
class Recipe:
    classes: tuple[str, ...]
    fewest_sites: int
    """A word must be on so many sites to be learned."""
    penalty: float
    """The squares of the weights cost so much."""
    step_value: float
    """Passing a measure's threshold counts as a word of this value."""


_CONTENT = Recipe(CONTENT_KINDS, fewest_sites=5, penalty=0.2, step_value=0.1)
_FAILURE = Recipe(("", *FAILURE_KINDS), fewest_sites=3, penalty=0.1, step_value=0.1)


class Sample(NamedTuple):
    site: str
    clues: Clues
    kind: str
    weight: float


@dataclass(frozen=True, eq=False)
class KindExample:
    site: str
    kind: str
    """This is empty for a page whose labels do not tell its kind."""
    clues: Clues
    message: Clues | None
    written: list[tuple[Clues, str]]
    """These are the messages and kinds of the pages that were made up in this one's frame."""


def true_kind(entry: Entry) -> str:
    """Where a corpus names no kinds, a page with posts is a thread, and any other labelled page is an article."""
    named = str(entry.record.get("kind"))
    if (kind := _OTHER_NAMES.get(named, named)) in CONTENT_KINDS:
        return kind
    if entry.record.get("posts"):
        return "thread"
    return "article" if entry.truth.texts or has_phrases(entry) or entry.record.get("fields") else ""


def make_kind_example(entry: Entry) -> KindExample:
    """The page is not given its address, since users' saved pages seldom have one."""
    page = Page(parse_input(Input(str(entry.path)), Loading(render=False)))
    written = [(message_of(Page(parse_html(html))), kind) for html, kind in pages_from(page, entry.id)]
    short = [(message, kind) for message, kind in written if message]
    return KindExample(entry.site(page.site), true_kind(entry), read_clues(page), message_of(page), short)


def train_kinds(examples: Sequence[KindExample]) -> KindModel:
    return KindModel(_fit(_content_samples(examples), _CONTENT), _fit(_failure_samples(examples), _FAILURE))


def _content_samples(examples: Sequence[KindExample]) -> list[Sample]:
    """A rare kind counts for more than a common one, but not in proportion.

    Each page comes again with its markup alone, as one with no address and in an unknown language would.
    """
    counts = Counter(one.kind for one in examples)
    samples = []
    for one in examples:
        if one.kind:
            weight = (len(examples) / counts[one.kind]) ** 0.7 / 2
            markup = {group: one.clues.words[group] for group in ("names", "repeated", "around", "declared", "meta")}
            samples.append(Sample(one.site, one.clues, one.kind, weight))
            samples.append(Sample(one.site, replace(one.clues, words=markup), one.kind, weight / 10))
    return samples


def _failure_samples(examples: Sequence[KindExample]) -> list[Sample]:
    """To lose a real page's body is worse than to miss an error page, so real pages count for more."""
    real = [Sample(one.site, one.message, "", 5) for one in examples if one.message]
    written = [Sample(one.site, clues, kind, 1 if kind else 4) for one in examples for clues, kind in one.written]
    return real + written


def _fit(samples: list[Sample], recipe: Recipe) -> Classifier:
    vocabulary, words = _word_columns(samples, recipe.fewest_sites)
    names = list(samples[0].clues.measures)
    values = np.array([[one.clues.measures[name] for name in names] for one in samples])
    steps = np.quantile(values, np.arange(1, _STEPS + 1) / (_STEPS + 1), axis=0).T
    # A count that is mostly 0 has that threshold many times over, and should have it once.
    steps = np.sort(np.where(np.diff(steps, prepend=-np.inf) > 0, steps, np.inf))
    passed = values[:, :, None] > steps
    columns = [words, passed.reshape(len(samples), -1) * recipe.step_value, np.ones((len(samples), 1))]
    truth = np.array([[one.kind == name for name in recipe.classes] for one in samples])
    weights = _regress(sparse.hstack(columns, "csr"), truth, np.array([one.weight for one in samples]), recipe.penalty)

    of_words, of_steps = weights[: len(vocabulary)], weights[len(vocabulary) : -1].reshape(*steps.shape, -1)
    of_measures = np.pad(of_steps * recipe.step_value, ((0, 0), (1, 0), (0, 0))).cumsum(axis=1)
    usual = np.einsum("ms,msk->mk", passed.mean(axis=0), of_steps * recipe.step_value)
    matters = np.abs(of_words).max(axis=1) >= _SMALLEST_WEIGHT
    return Classifier(
        vocabulary[matters],
        of_words[matters].round(2).astype(np.float16),
        np.array(names),
        steps,
        (of_measures - usual[:, None]).round(3),
        (weights[-1] + usual.sum(axis=0)).round(3),
    )


def _word_columns(samples: list[Sample], fewest_sites: int) -> tuple[np.ndarray, sparse.csr_array]:
    """Return the sorted hashes of the words that are common enough, and a column for each."""
    groups = [(row, np.sort(hashes_of(*group))) for row, one in enumerate(samples) for group in one.clues.words.items()]
    hashes, counts = np.concatenate([some for _, some in groups]), [len(some) for _, some in groups]
    rows, values = np.repeat([row for row, _ in groups], counts), np.repeat(list(map(word_value, counts)), counts)
    _, sites = np.unique([one.site for one in samples], return_inverse=True)
    known, site_counts = np.unique(np.unique(sites[rows] << 32 | hashes).astype(np.uint32), return_counts=True)
    vocabulary = known[site_counts >= fewest_sites]
    places, is_known = places_in(vocabulary, hashes)
    shape = len(samples), len(vocabulary)
    return vocabulary, sparse.csr_array((values[is_known], (rows[is_known], places[is_known])), shape)


def _regress(rows: sparse.csr_array, truth: np.ndarray, weights: Numbers, penalty: float) -> Numbers:
    """Return a logistic regression's weights, with a row for each column and a column for each class."""
    shape = rows.shape[1], truth.shape[1]

    def loss_and_slope(flat: Numbers) -> tuple[float, Numbers]:
        log_chances = special.log_softmax(rows @ flat.reshape(shape), axis=1)
        slope = rows.T @ ((np.exp(log_chances) - truth) * weights[:, None])
        return penalty / 2 * flat @ flat - weights @ log_chances[truth], slope.ravel() + penalty * flat

    options = {"maxiter": 80, "maxcor": 5}
    found = optimize.minimize(loss_and_slope, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(found.x.reshape(shape))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    try:
        check_output(arguments.output, "kinds")
    except OutputError as error:
        parser.error(str(error))
    entries = [entry for folder in sorted(arguments.corpora) for entry in Workspace(folder).entries.values()]
    train_kinds([make_kind_example(entry) for entry in entries]).save(arguments.output)


if __name__ == "__main__":
    main()
