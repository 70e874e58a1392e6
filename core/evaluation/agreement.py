"""How far the annotators of the same pages agree: by `evaluate`'s measures, and by Krippendorff's alpha."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import permutations
from statistics import fmean

import numpy as np

from blocklens.core.base.errors import PageError
from blocklens.core.base.progress import Progress
from blocklens.core.evaluation.alpha import nominal_alpha
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import Figures, Score, figures, score
from blocklens.core.fields import Fields
from blocklens.core.inputs.loading import Loading
from blocklens.core.page.page import Page
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.annotators import folder_of
from blocklens.core.workspace.consensus import BLOCKS, accepted_fields
from blocklens.core.workspace.entry import Entry, Truth
from blocklens.core.workspace.labels import SOMEWHERE, Passage, Passages, joined
from blocklens.core.workspace.places import Places
from blocklens.core.workspace.snapshots import SnapshotCache

Votes = list[tuple[bool, ...]]
"""For each paragraph of a page, this says whether each annotator has it in the body."""


@dataclass(frozen=True)
class PageAgreement:
    figures: Figures
    alpha: float | None = None

    @property
    def difference(self) -> float:
        """The body counts as much as the other fields together."""
        others = [value for name, value in self.figures.items() if name != "body"]
        return 1 - self.figures.get("body", 1) + 1 - fmean(others or [1])


@dataclass(frozen=True)
class Agreement:
    figures: Figures = field(default_factory=dict)
    """Each field has its mean over the pairs of annotators."""
    pages: Mapping[str, PageAgreement] = field(default_factory=dict)
    """These are the pages that two or more have labelled, by id. Those that differ most come first."""
    alpha: float | None = None
    paragraphs: int = 0
    errors: Sequence[str] = ()


def shared_pages(entries: Iterable[Entry]) -> list[Entry]:
    """Return the pages where some field has been accepted by two or more annotators."""

    def is_shared(entry: Entry) -> bool:
        names = [name for one in entry.annotated for name in accepted_fields(one)]
        return len(names) > len(set(names))

    return list(filter(is_shared, entries))


def measure_agreement(scorer: Scorer, entries: Iterable[Entry], settings: Settings, progress: Progress) -> Agreement:
    """Only the annotators' own labels count, so settling a page changes nothing here."""
    entries, fields = shared_pages(entries), settings.fields
    job = partial(_votes, scorer.cache, scorer.loading.under(settings))
    found = scorer.workers.map(job, entries, lambda one: f"{one.path} ended the process that read it.")
    units: Votes = []
    pages, errors = {}, []
    pairs: dict[tuple[str, str], dict[Entry, Score]] = defaultdict(dict)
    for entry, votes in zip(entries, found, strict=True):
        if isinstance(votes, str):
            errors.append(votes)
            votes = []
        units += votes
        scores = _pair_scores(entry, fields)
        for pair, scored in scores.items():
            pairs[pair] |= scored
        pages[entry.id] = PageAgreement(_mean_figures(scores.values(), fields), nominal_alpha(votes))
        progress(len(pages), len(entries))
    ranked = dict(sorted(pages.items(), key=lambda pair: -pair[1].difference))
    return Agreement(_mean_figures(pairs.values(), fields), ranked, nominal_alpha(units), len(units), errors)


def _pair_scores(entry: Entry, fields: Fields) -> dict[tuple[str, str], dict[Entry, Score]]:
    """Score each annotator against each other one, as `evaluate` would with the first one's labels as the truth."""
    # One person may spell their name in several ways, and is still one side of a pair.
    each = {folder_of(name): entry.of_annotator(name) for name in entry.annotators}
    return {
        (first, second): {each[first]: _score(each[first].truth, each[second].truth, fields)}
        for first, second in permutations(each, 2)
    }


def _score(truth: Truth, other: Truth, fields: Fields) -> Score:
    """A field that the other has not labelled is left out. One that they have left empty counts."""
    texts = {name: text for name, text in truth.texts.items() if name in other.texts}
    shared = replace(truth, texts=texts, segments=truth.segments if other.segments else None)
    values = {name: other.value(one) for name, one in fields.items()}
    return score(shared, values, other.segments or (), fields=fields)


def _mean_figures(pairs: Iterable[Mapping[Entry, Score]], fields: Fields) -> Figures:
    each = [_figures(scores) for scores in pairs]
    lists = {name: [one[name] for one in each if name in one] for name in (*fields, BLOCKS)}
    return {name: fmean(values) for name, values in lists.items() if values}


def _figures(scores: Mapping[Entry, Score]) -> Figures:
    found = figures(scores, {entry.id: one for entry, one in scores.items()})
    # Pages that both take to have no main content have neither a precision nor a recall.
    if "body" in found and all(one.body in (1, None) for one in scores.values()):
        found["body"] = 1
    return found


def _votes(cache: SnapshotCache, loading: Loading, entry: Entry) -> Votes | str:
    """A paragraph is in a body where half of its characters are. A page that cannot be read gives its error."""
    bodies = [one.fields["body"] for one in entry.annotated if "body" in accepted_fields(one)]
    if len(bodies) < 2:
        return []
    try:
        places = Places(Page(cache.snapshot(entry.input, loading)))
    except PageError as error:
        return str(error)
    return list(zip(*(_paragraphs_in(body, places) for body in bodies), strict=True))


def _paragraphs_in(body: Passages, places: Places) -> list[bool]:
    page, placed = places.page, places.find(body)
    if placed.loose:
        # The labels may come from another copy of the page, where the same text has other paths.
        by_text = places.find((Passage(SOMEWHERE, 0, joined(body)),))
        placed = max(placed, by_text, key=lambda one: len(one.marks))
    taken = np.zeros(len(page.snapshot))
    for mark in placed.marks:
        taken[mark.node] += mark.stop - mark.start
    return [bool(2 * taken[one.nodes].sum() >= page.flow.lengths[one.nodes].sum()) for one in page.paragraphs]
