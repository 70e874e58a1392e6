"""The model's scores for a page. They depend on the page and the model alone."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.base.trace import Finding
from blocklens.core.methods import expansion, regions, sampling
from blocklens.core.methods.auto.evidence import EVIDENCE
from blocklens.core.methods.auto.features import Description, describe
from blocklens.core.methods.auto.model import Model, load_model
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.methods.auto.structure import Structure
from blocklens.core.stage import Context, Stage

_VOTERS = {"regions": regions.METHOD, "sampling": sampling.METHOD, "expansion": expansion.METHOD}


@dataclass(frozen=True, eq=False)
class ScoredPage:
    model: Model
    description: Description
    structure: Structure
    columns: Columns
    first: Column
    second: Column
    votes: list[Finding]
    """These are the other methods' own findings, which the window draws."""

    def paragraph_of(self, node: int) -> int:
        return int(np.searchsorted(self.description.outline.firsts, node, "right")) - 1


def _describe(context: Context) -> Description:
    # The model learned from each body as it is before the last stage takes the keywords out.
    bodies = {name: context.at_defaults(method.stages_for("body")[-2]).nodes for name, method in _VOTERS.items()}
    return describe(context.result(EVIDENCE), bodies)


DESCRIPTION = Stage("the description", _describe, uses=[EVIDENCE])


def _score(context: Context) -> ScoredPage:
    model, description = load_model(context.model), context.result(DESCRIPTION)
    votes = [context.at_defaults(method.stages_for("body")[0]) for method in _VOTERS.values()]
    return ScoredPage(
        model, description, Structure(context.page, description.outline), *model.score(description), votes
    )


SCORES = Stage("the model", _score, uses=[DESCRIPTION], reads_model=True)
