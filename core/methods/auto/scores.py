"""The model's scores for a page. They depend on the page and the model alone."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.methods import expansion, sampling
from blocklens.core.methods.auto.features import Description, describe
from blocklens.core.methods.auto.model import Model
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.methods.method import Context
from blocklens.core.methods.regions import body as regions


@dataclass(frozen=True, eq=False)
class ScoredPage:
    model: Model
    description: Description
    columns: Columns
    first: Column
    second: Column

    def paragraph_of(self, node: int) -> int:
        return int(np.searchsorted(self.description.outline.firsts, node, "right")) - 1


def describe_page(context: Context) -> Description:
    """The model learned from the other methods at their default settings, so it is always shown those."""
    context = context.at_defaults()
    methods = regions.METHOD, sampling.METHOD, expansion.METHOD
    return describe(context, {method.name: context.body_by(method).nodes for method in methods})


def score_page(context: Context, model: Model) -> ScoredPage:
    def compute() -> ScoredPage:
        description = describe_page(context)
        return ScoredPage(model, description, *model.score(description))

    return context.remember("scores", model, compute)
