"""One labelled page as the model learns from it."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.learning.labelling import has_phrases, labels_and_weights
from blocklens.core.methods.auto.evidence import EVIDENCE
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.headlines import find_candidates
from blocklens.core.methods.auto.model import Model
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.methods.auto.scores import DESCRIPTION, description_for
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry, fingerprint


@dataclass(frozen=True, eq=False)
class Example:
    corpus: str
    site: str
    description: Description | None
    """This is None for a page with no usable label for its body."""
    labels: Column
    """Each paragraph's label is the share of it that is body."""
    weights: Column
    """Each paragraph's weight is what its being wrong would cost the page, or 0 if its label is not known."""
    tokens: Column
    """Each paragraph has so many."""
    true_tokens: int | None
    """The true body has so many. This is None where the truth has no whole body."""
    headlines: Columns
    is_title: Column
    known_by: frozenset[str]
    """A model records these: the site as the corpus names it, the host that the page gives, and its fingerprint."""


def make_example(entry: Entry, snapshot: Snapshot, model: Model | None = None) -> Example:
    """With a model that is to be trained further, the example has the columns which that model reads."""
    engine, truth = Engine(snapshot), entry.truth
    page = engine.page
    candidates, headlines = find_candidates(engine.result(EVIDENCE, Settings()))
    is_title = np.array([tokens(one.text) == tokens(truth.title or "") for one in candidates], dtype=bool)
    description, labels, weights = None, np.zeros(0), np.zeros(0)
    if page.paragraphs and (truth.body is not None or has_phrases(entry)):
        described = engine.result(description_for(model) if model else DESCRIPTION, Settings())
        labels, weights = labels_and_weights(entry, page, described)
        description = described if weights.any() else None
    known_by = frozenset({entry.declared_site, page.site, fingerprint(entry.input)} - {""})
    corpus, site = str(entry.path.parent), entry.site(page.site)
    counts = np.array([len(tokens(page.flow.text(one.nodes))) for one in page.paragraphs])
    true_count = None if truth.body is None else len(tokens(truth.body))
    return Example(corpus, site, description, labels, weights, counts, true_count, headlines, is_title, known_by)
