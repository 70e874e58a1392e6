"""Training a model further: one more small forest, which learns where the model is wrong on some pages.

The model's own forests stay as they are, so a few dozen pages cannot undo what it learned from many.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from blocklens.core.learning.examples import Example, ExamplePair
from blocklens.core.learning.training import fit, page_weights
from blocklens.core.methods.auto.model import Model, ModelPart, load_model, site_hash
from blocklens.core.methods.auto.outline import matrix
from blocklens.core.methods.auto.predictor import log_odds

_FOREST = {"rounds": 80, "num_leaves": 8, "min_data_in_leaf": 20, "lambda_l2": 20, "learning_rate": 0.08}


def corrected(model: Model, pairs: Sequence[ExamplePair]) -> Model:
    """A model that has no part for markup gets the shipped model's, to build on."""
    shipped = None if model.markup else load_model(None)
    seen = (site_hash(name) for pair in pairs for name in pair.parsed.known_by)
    return Model(
        _corrected_part(model.rendered, [pair.rendered for pair in pairs]),
        _corrected_part((shipped or model).part(is_rendered=False), [pair.parsed for pair in pairs]),
        model.sites.union(shipped.sites if shipped else (), seen),
    )


def _corrected_part(part: ModelPart, examples: Sequence[Example]) -> ModelPart:
    examples = [one for one in examples if one.description]
    if not examples:
        return part
    scored = [part.score(one.description) for one in examples if one.description]
    names = list(scored[0][0])
    forest = fit(
        np.concatenate([matrix(columns, names) for columns, _, _ in scored]),
        np.concatenate([one.labels for one in examples]),
        np.concatenate([weight * one.weights for one, weight in zip(examples, page_weights(examples), strict=True)]),
        names,
        _FOREST,
        start=np.concatenate([log_odds(second) for _, _, second in scored]),
    )
    return replace(part, corrections=(*part.corrections, forest))
