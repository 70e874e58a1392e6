"""The model's scores for a page. They depend on the page and the model alone."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.base.trace import Finding
from blocklens.core.methods import expansion, regions, sampling
from blocklens.core.methods.auto.evidence import EVIDENCE
from blocklens.core.methods.auto.features import Description, describe
from blocklens.core.methods.auto.model import Model, ModelPart, load_model
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.methods.auto.structure import Structure
from blocklens.core.methods.method import Method
from blocklens.core.stage import Context, Stage

_VOTERS = {"regions": regions.METHOD, "sampling": sampling.METHOD, "expansion": expansion.METHOD}


@dataclass(frozen=True, eq=False)
class ScoredPage:
    model: Model
    is_rendered: bool
    description: Description
    structure: Structure
    columns: Columns
    first: Column
    second: Column
    votes: list[Finding]
    """These are the other methods' own findings, which the window draws."""

    @property
    def part(self) -> ModelPart:
        return self.model.part(self.is_rendered)

    def paragraph_of(self, node: int) -> int:
        return int(np.searchsorted(self.description.outline.firsts, node, "right")) - 1


def _voters(context: Context) -> dict[str, Method]:
    """With no browser only `expansion` could vote, and the model does as well without it."""
    return _VOTERS if context.page.snapshot.rendered else {}


def _describe(context: Context) -> Description:
    # The model learned from each body as it is before the last stage takes the keywords out.
    stages = {name: method.stages_for("body")[-2] for name, method in _voters(context).items()}
    bodies = {name: context.at_defaults(stage).nodes for name, stage in stages.items()}
    return describe(context.result(EVIDENCE), bodies)


DESCRIPTION = Stage("the description", _describe, uses=[EVIDENCE])


def _score(context: Context) -> ScoredPage:
    model, description = load_model(context.model), context.result(DESCRIPTION)
    votes = [context.at_defaults(method.stages_for("body")[0]) for method in _voters(context).values()]
    is_rendered, structure = context.page.snapshot.rendered, Structure(context.page, description.outline)
    return ScoredPage(model, is_rendered, description, structure, *model.part(is_rendered).score(description), votes)


SCORES = Stage("the model", _score, uses=[DESCRIPTION], reads_model=True)
