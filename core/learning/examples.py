"""One labelled page as the model learns from it."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.methods.auto.evidence import EVIDENCE
from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.headlines import find_candidates
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.methods.auto.scores import DESCRIPTION
from blocklens.core.page.alignment import Aligner
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry

# Where less of the true body than this is on the page, the labels would call the body's absence body.
_LEAST_FOUND = 0.4


@dataclass(frozen=True, eq=False)
class Example:
    corpus: str
    site: str
    description: Description | None
    """This is None for a page with no usable label for its body."""
    labels: Column
    """Each paragraph's label is the share of it that is body."""
    weights: Column
    """Each paragraph's weight is what its being wrong would cost the page."""
    headlines: Columns
    is_title: Column


@dataclass(frozen=True, eq=False)
class ExamplePair:
    """A page teaches each part of a model."""

    rendered: Example
    parsed: Example

    @property
    def site(self) -> str:
        return self.rendered.site

    @property
    def has_body(self) -> bool:
        return bool(self.rendered.description or self.parsed.description)


def make_example(entry: Entry, snapshot: Snapshot) -> Example:
    engine, truth = Engine(snapshot), entry.truth
    page = engine.page
    candidates, headlines = find_candidates(engine.result(EVIDENCE, Settings()))
    is_title = np.array([tokens(one.text) == tokens(truth.title or "") for one in candidates], dtype=bool)
    counts = np.array([len(tokens(page.flow.text(one.nodes))) for one in page.paragraphs])
    labels, true = label_paragraphs(page, truth.body or ""), len(tokens(truth.body or ""))
    usable = truth.body is not None and len(counts) > 0 and labels @ counts >= _LEAST_FOUND * true
    # The two added tokens keep headings and table cells from counting for nothing.
    weights = np.minimum((counts + 2) / max(true, 100), 0.3)
    description = engine.result(DESCRIPTION, Settings()) if usable else None
    return Example(str(entry.path.parent), entry.site(page.site), description, labels, weights, headlines, is_title)


def label_paragraphs(page: Page, body: str) -> Column:
    """Return the share of each paragraph's characters that the true body is aligned with."""
    (alignment,) = Aligner(page).align_texts([body])
    aligned = np.zeros(len(page.snapshot))
    for mark in alignment.marks:
        aligned[mark.node] += mark.stop - mark.start
    return np.array([aligned[one.nodes].sum() / page.flow.lengths[one.nodes].sum() for one in page.paragraphs])
