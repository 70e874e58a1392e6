"""The forest must score as LightGBM does."""

from pathlib import Path

import lightgbm
import numpy as np
import pytest

from blocklens import resources
from blocklens.core.methods.auto.forest import read_forest
from blocklens.core.methods.auto.model import load_model

COLUMNS = 5
STORED_MODELS = sorted((Path(__file__).parent / "stored").glob("*/*.model"))


def trained(leaves, rows=600):
    """The first two columns have missing values, and for one of them that alone tells the label."""
    random = np.random.default_rng(0)
    values = random.standard_normal((rows, COLUMNS)).astype(np.float32)
    labels = values[:, 1] + values[:, 2] * values[:, 3]
    values[:, :2][random.random((rows, 2)) < 0.3] = np.nan
    options = {"num_leaves": leaves, "min_data_in_leaf": 2, "verbose": -1, "num_threads": 1}
    return lightgbm.train(options, lightgbm.Dataset(values, labels + np.isnan(values[:, 0])), 8).model_to_string()


def hard_rows(text, columns):
    """Each value is missing, zero, or one of its column's thresholds to the last bit of single precision."""
    random = np.random.default_rng(1)
    choices = [[np.nan, 0.0, 1.0] for _ in range(columns)]
    lines = [line.partition("=") for line in text.splitlines()]
    features, thresholds = (
        " ".join(value for name, _, value in lines if name == key).split() for key in ("split_feature", "threshold")
    )
    for feature, threshold in zip(features, thresholds, strict=True):
        # LightGBM takes anything within 1e-35 of zero for zero.
        if 1e-30 < abs(float(threshold)) < 1e30:
            choices[int(feature)].append(float(threshold))
    rows = np.array([random.choice(one, 300) for one in choices], dtype=np.float32).T
    return np.where(random.random(rows.shape) < 0.1, np.nan, rows)


def assert_scores_as_lightgbm(text, columns):
    rows = hard_rows(text, columns)
    expected = lightgbm.Booster(model_str=text).predict(rows, raw_score=True, num_threads=1)
    assert read_forest(text, columns).log_odds(rows) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("path", [resources.MODEL, *STORED_MODELS], ids=lambda path: path.parent.name)
def test_every_forest_of_a_model_scores_as_in_lightgbm(path):
    model = load_model(path)
    for part in filter(None, [model, model.for_rendered]):
        for predictor in filter(None, [part.first, part.second, part.title, *part.corrections]):
            assert_scores_as_lightgbm(predictor.forest.text, len(predictor.names))


@pytest.mark.parametrize(("leaves", "rows"), [(2, 600), (200, 600), (2, 3)], ids=["stumps", "deep", "one leaf"])
def test_trees_of_any_size_score_as_in_lightgbm(leaves, rows):
    assert_scores_as_lightgbm(trained(leaves, rows), COLUMNS)


def test_no_rows_have_no_scores():
    assert read_forest(trained(4), COLUMNS).log_odds(np.zeros((0, COLUMNS), np.float32)).shape == (0,)


TREE = {
    "num_leaves": "3",
    "split_feature": "0 1",
    "threshold": "0.5 1.5",
    "decision_type": "2 10",
    "left_child": "1 -1",
    "right_child": "-2 -3",
    "leaf_value": "10 20 30",
}


def text_of(tree):
    return "".join(f"\n{key}={value}" for key, value in tree.items())


def test_a_tree_by_hand():
    rows = np.array([[0, 0], [1, 0], [0, 2], [np.nan, np.nan]], np.float32)
    assert read_forest(text_of(TREE), 2).log_odds(rows).tolist() == [10, 20, 30, 10]


@pytest.mark.parametrize(
    "damage",
    [
        {"num_leaves": ""},
        {"split_feature": "0 2"},
        {"threshold": "0.5"},
        {"decision_type": "1 10"},
        {"left_child": "1 0"},
        {"right_child": "-2 -4"},
        {"leaf_value": "10 20"},
    ],
    ids=str,
)
def test_a_damaged_tree_is_refused(damage):
    with pytest.raises((ValueError, LookupError)):
        read_forest(text_of(TREE | damage), 2)
