"""The keyword search of `auto`, which needs no browser. The order of the paragraphs stands in for their positions."""

import math
from collections.abc import Iterator

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.trace import Step
from blocklens.core.methods.regions.keyword_additions import (
    BY_DISTANCE,
    REACH_ABOVE,
    REACH_BELOW,
    SHORT_LISTS,
    KeywordSearchWithAdditions,
)
from blocklens.core.methods.regions.keywords import Keywords

# Each paragraph is taken to be one line of so many CSS pixels.
_LINE = 24


class KeywordSearchByOrder(KeywordSearchWithAdditions):
    def zones(self) -> Iterator[tuple[str, Nodes]]:
        paragraphs, number_of = self.long_paragraphs(), self.page.flow.paragraphs
        if not paragraphs:
            return
        texts = np.setdiff1d(self.page.flow.texts, self.title, assume_unique=True)
        texts = texts[~np.isin(texts, self._beside_text(paragraphs[0].nodes[0]))]
        numbers = np.array(number_of)[texts]
        first, last = number_of[paragraphs[0].nodes[0]], number_of[paragraphs[-1].nodes[0]]
        lines_above = self.settings[REACH_ABOVE] // _LINE
        title = number_of[self.title[0]] if len(self.title) else first - lines_above
        bottom = number_of[self.body[-1]] + self.settings[REACH_BELOW] // _LINE
        yield "between the title and the body", texts[(title <= numbers) & (numbers < first)]
        yield "below the body", texts[(last < numbers) & (numbers <= bottom)]
        if self.settings[BY_DISTANCE]:
            yield "above the title", texts[(title - lines_above <= numbers) & (numbers < title)]
            if self.settings[SHORT_LISTS]:
                yield "among the body's paragraphs, as tags", self.tags_inside(paragraphs)

    def _beside_text(self, first: int) -> Nodes:
        """Returns the nodes that a layout would put in another column than the body's first paragraph."""
        snapshot = self.page.snapshot
        named = [node for node, names in enumerate(self.page.names) if "sidebar" in names or "cloud" in names]
        return np.concatenate([no_nodes(), *(snapshot.subtree(one) for one in named if not snapshot.holds(one, first))])

    def gap_tolerance(self) -> float:
        return math.inf

    def without_list(self, miss: Step | None) -> Keywords:
        return Keywords(steps=self.steps, nearest_miss=miss)
