"""The model's scores for a page. They depend on the page and the model alone."""

from dataclasses import dataclass

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto import retired
from blocklens.core.methods.auto.evidence import EVIDENCE, Evidence
from blocklens.core.methods.auto.features import Description, describe
from blocklens.core.methods.auto.model import Model, load_model
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.page.page import Page
from blocklens.core.stage import Context, Stage

_SURE_SCORE = 0.9
DESCRIPTION = Stage("the description", lambda context: describe(context.result(EVIDENCE)), uses=[EVIDENCE])


@dataclass(frozen=True, eq=False)
class ScoredPage:
    model: Model
    description: Description
    columns: Columns
    scores: Column

    def sure_characters(self, page: Page, nodes: Nodes) -> int:
        """Return the length of those of the nodes that the model is sure are body."""
        texts = nodes[page.flow.lengths[nodes] > 0]
        return int(page.flow.lengths[texts][self.scores[page.paragraph_of(texts)] >= _SURE_SCORE].sum())


def model_in_use(context: Context) -> Model:
    return load_model(context.model).for_page(context.page.snapshot.rendered)


def evidence_for(model: Model) -> Stage[Evidence]:
    return retired.EVIDENCE_WITH_LAYOUT if model.needs_layout else EVIDENCE


def description_for(model: Model) -> Stage[Description]:
    if model.needs_layout:
        return retired.WITH_LAYOUT
    return retired.WITH_STYLES if model.reads("font_size") else DESCRIPTION


def _score(context: Context) -> ScoredPage:
    model = model_in_use(context)
    description = context.at_defaults(description_for(model))
    return ScoredPage(model, description, *model.score(description))


SCORES = Stage("the model", _score, reads_model=True)
