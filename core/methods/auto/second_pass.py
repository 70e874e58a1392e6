"""Models of formats 1 and 2 score each paragraph again, from the first scores around it."""

import numpy as np

from blocklens.core.methods.auto.features import Description
from blocklens.core.methods.auto.outline import (
    Column,
    Columns,
    by_group,
    last_marked,
    ratio,
    running_sum,
    shifted,
    window,
)
from blocklens.core.methods.auto.predictor import HOPELESS, Predictor, log_odds

_WEIGHT = 0.8


def scores(first: Predictor, second: Predictor, columns: Columns) -> Column:
    found = columns["first"].copy()
    # A model of format 1 has no network, and its second pass scores every row.
    rows = np.flatnonzero(log_odds(found) > HOPELESS) if first.network else slice(None)
    found[rows] = second.predict(columns, rows)
    return found


def blend(first: Column, second: Column) -> Column:
    return _WEIGHT * second + (1 - _WEIGHT) * first


def columns(description: Description, scores: Column) -> Columns:
    outline, sizes = description.outline, description.outline.sizes
    mass = scores * sizes
    whole, at = mass.sum(), np.arange(len(scores))
    found: Columns = {
        "first_of_best": ratio(scores, scores.max()),
        "first_whole": np.full(len(at), whole),
    }
    for by in (-2, -1, 1, 2):
        found[f"first_at_{by}"] = shifted(scores, by)
    for start, stop in ((-12, 0), (-4, 0), (1, 5), (1, 13)):
        found[f"first_from_{start}_{stop}"] = ratio(window(mass, start, stop), window(sizes, start, stop))
    found["first_passed"] = ratio(running_sum(mass)[:-1], whole)
    found["first_to_come"] = 1 - ratio(running_sum(mass)[1:], whole)
    sure = scores > 0.7
    found["first_since"] = at - shifted(last_marked(sure), -1)
    found["first_until"] = (at - shifted(last_marked(sure[::-1]), -1))[::-1]
    # A paragraph's own score is left out of each mean, or a long one would only hear itself.
    for level, nodes in enumerate(outline.levels, 1):
        held = outline.sum_of_paragraphs(mass, nodes)
        found[f"first_container{level}"] = ratio(held - mass, outline.sum_of_paragraphs(sizes, nodes) - sizes)
        found[f"first_container{level}_share"] = ratio(held, whole)
    for name, groups in description.groups.items():
        held, others = by_group(groups, mass), by_group(groups, sizes) - sizes
        found[f"first_{name}"] = np.where(others > 0, ratio(held - mass, others), np.nan)
        found[f"first_{name}_share"] = ratio(held, whole)
    return found
