"""From what a page's truth says to a label and a weight for each paragraph. A weight of 0 means that it is unknown."""

from collections.abc import Sequence

import numpy as np

from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.outline import Column
from blocklens.core.page.alignment import Aligner
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.workspace.entry import Entry

PHRASE_WEIGHT = 0.06
# Where less of the true body than this is on the page, the labels would call the body's absence body.
_LEAST_FOUND = 0.4
# So many tokens of the body's own kind after its end are the rest of it, and no closing note.
_LONG_REST = 200
_SENTENCE = 80
_MOST_PLACES = 3


def has_phrases(entry: Entry) -> bool:
    """Some corpora give, in place of a body, a few phrases that it has and a few that it lacks."""
    return bool(entry.record.get("with"))


def labels_and_weights(entry: Entry, page: Page, description: Description) -> tuple[Column, Column]:
    """A paragraph's weight is what its being wrong would cost the page."""
    texts = [tokens(page.flow.text(one.nodes)) for one in page.paragraphs]
    if entry.truth.body is None:
        return _by_phrases(entry, ["".join(text) for text in texts], description)
    counts = np.array([len(text) for text in texts])
    labels, true = label_paragraphs(page, entry.truth.body), len(tokens(entry.truth.body))
    # The two added tokens keep headings and table cells from counting for nothing.
    weights = np.minimum((counts + 2) / max(true, 100), 0.3) * (labels @ counts >= _LEAST_FOUND * true)
    # Where a user has ended the body, it is meant to end there.
    if not entry.files:
        weights[_rest_of_cut_body(labels, counts, description.groups["kind"])] = 0
    return labels, weights


def label_paragraphs(page: Page, body: str) -> Column:
    """Return the share of each paragraph's characters that the true body is aligned with."""
    (alignment,) = Aligner(page).align_texts([body])
    aligned = np.zeros(len(page.snapshot))
    for mark in alignment.marks:
        aligned[mark.node] += mark.stop - mark.start
    return np.array([aligned[one.nodes].sum() / page.flow.lengths[one.nodes].sum() for one in page.paragraphs])


def _rest_of_cut_body(labels: Column, counts: Column, kinds: Column) -> slice:
    """A corpus may have only the opening of a long article. What follows it is then not known to be anything else."""
    in_body = np.flatnonzero(labels > 0.5)
    if not len(in_body):
        return slice(0)
    alike = np.flatnonzero(kinds == np.bincount(kinds, labels * counts).argmax())
    rest = alike[alike > in_body[-1]]
    is_cut = counts[rest].sum() > max(_LONG_REST, labels @ counts / 2)
    return slice(in_body[-1] + 1, rest[-1] + 1) if is_cut else slice(0)


def _by_phrases(entry: Entry, texts: Sequence[str], description: Description) -> tuple[Column, Column]:
    def places(name: str) -> list[list[int]]:
        phrases = (one for one in entry.record.get(name) or () if one not in (entry.record.get("in_comments") or ()))
        joined = filter(None, ("".join(tokens(phrase)) for phrase in phrases))
        return [[at for at, text in enumerate(texts) if phrase in text] for phrase in joined]

    labels, weights, kinds = np.zeros(len(texts)), np.zeros(len(texts)), description.groups["kind"]
    inside = [found[0] for found in places("with") if len(found) == 1]
    outside = [at for found in places("without") for at in found[:_MOST_PLACES]]
    labels[inside], labels[outside], weights[inside + outside] = 1, 0, PHRASE_WEIGHT
    if inside:
        # The sentences of the same kind between two phrases are body too.
        at = np.arange(len(texts))
        between = (min(inside) < at) & (at < max(inside)) & np.isin(kinds, kinds[inside]) & (weights == 0)
        between &= description.columns["length_prose"] > _SENTENCE
        labels[between], weights[between] = 1, PHRASE_WEIGHT / max(between.sum(), 3)
    return labels, weights
