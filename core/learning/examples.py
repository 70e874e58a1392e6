"""One labelled page as the model learns from it."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.headlines import find_candidates
from blocklens.core.methods.auto.outline import Column, Columns, ratio
from blocklens.core.methods.auto.scores import describe_page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.page.tokens import RUN, runs, tokens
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
    """None for a page with no usable label for its body."""
    labels: Column
    """The share of each paragraph that is body."""
    weights: Column
    """What each paragraph's being wrong would cost the page."""
    headlines: Columns
    is_title: Column


def make_example(entry: Entry, snapshot: Snapshot) -> Example:
    engine, truth = Engine(snapshot), entry.truth
    context, page = engine.context(Settings()), engine.page
    candidates, headlines = find_candidates(context)
    is_title = np.array([tokens(one.text) == tokens(truth.title or "") for one in candidates], dtype=bool)
    paragraphs = [tokens(page.flow.text(one.nodes)) for one in page.paragraphs]
    counts = np.array([len(one) for one in paragraphs])
    labels, true = label_paragraphs(paragraphs, truth.body or ""), len(tokens(truth.body or ""))
    usable = truth.body is not None and len(paragraphs) > 0 and labels @ counts >= _LEAST_FOUND * true
    # The two added tokens keep headings and table cells from counting for nothing.
    weights = np.minimum((counts + 2) / max(true, 100), 0.3)
    description = describe_page(context) if usable else None
    site = entry.declared_site or page.site or entry.id
    return Example(str(entry.path.parent), site, description, labels, weights, headlines, is_title)


def label_paragraphs(paragraphs: list[tuple[str, ...]], body: str) -> Column:
    """The share of each paragraph's tokens that lie in a run of four that the true body has too.

    Long matches go first and use their runs up, so a teaser that repeats the opening is not body as well.
    """
    stream = tuple(token for paragraph in paragraphs for token in paragraph)
    left, found = Counter(runs(tokens(body))), runs(stream)
    matches = [list(group) for hit, group in groupby(range(len(found)), lambda i: found[i] in left) if hit]
    covered = np.zeros(len(stream))
    for match in sorted(matches, key=len, reverse=True):
        for i in match:
            if left[found[i]]:
                left[found[i]] -= 1
                covered[i : i + RUN] = 1
    counts = np.array([len(one) for one in paragraphs], dtype=np.intp)
    labels = ratio(np.bincount(np.repeat(np.arange(len(counts)), counts), covered, len(counts)), counts)
    # A short line between two others that are not body is in no run of four.
    lines, seen = set(map(tokens, body.split("\n"))), Counter(paragraphs)
    labels[[i for i, one in enumerate(paragraphs) if one and one in lines and seen[one] == 1]] = 1
    # A line with no token, such as a closing brace, goes with its neighbours.
    worded = np.flatnonzero(counts)
    if len(worded):
        labels = np.where(counts > 0, labels, np.floor(np.interp(np.arange(len(counts)), worded, labels[worded])))
    return labels
