"""Training a model further: one more small forest, which learns where the model is wrong on some pages.

The model's own forests stay as they are, so a few dozen pages cannot undo what it learned from many.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from blocklens.core.learning.examples import Example
from blocklens.core.learning.training import fit, page_weights, sites_of
from blocklens.core.methods.auto.model import Model
from blocklens.core.methods.auto.outline import matrix
from blocklens.core.methods.auto.predictor import log_odds

_FOREST = {"rounds": 80, "num_leaves": 8, "min_data_in_leaf": 20, "lambda_l2": 20, "learning_rate": 0.08}


def corrected(model: Model, examples: Sequence[Example]) -> Model:
    """Every example has a body."""
    scored = [model.score(one.description) for one in examples if one.description]
    names = list(scored[0][0])
    forest = fit(
        np.concatenate([matrix(columns, names) for columns, _ in scored]),
        np.concatenate([one.labels for one in examples]),
        np.concatenate([weight * one.weights for one, weight in zip(examples, page_weights(examples), strict=True)]),
        names,
        _FOREST,
        start=np.concatenate([log_odds(scores) for _, scores in scored]),
    )
    sites = model.sites | sites_of(examples)
    return replace(model, corrections=(*model.corrections, forest), sites=sites, for_rendered=None)
