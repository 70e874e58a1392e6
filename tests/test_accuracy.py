"""Floors under each method's accuracy on tests/pages. Raise a floor when a method gets better."""

import pytest
import tomlkit
from conftest import DESCRIBED, PAGES

from blocklens.core import extract
from blocklens.core.evaluation.scoring import score
from blocklens.core.workspace.entry import Truth


@pytest.mark.parametrize(
    ("method", "values", "floor"),
    [
        ("auto", {}, 0.99),
        ("regions", {}, 0.995),
        ("sampling", {}, 0.995),
        ("expansion", {}, 0.995),
        ("regions", DESCRIBED, 0.88),
        ("sampling", DESCRIBED, 0.89),
        ("expansion", DESCRIBED, 0.9),
    ],
)
def test_the_mean_body_f1_holds_its_floor(captured, method, values, floor):
    scores = []
    for folder in sorted(PAGES.iterdir()):
        expected = tomlkit.parse((folder / "expected.toml").read_text("utf-8")).unwrap()
        result = extract(captured(folder / "page.html"), method, values)
        scores.append(score(Truth({"body": expected["body"]}), result.values).body)
    assert sum(scores) / len(scores) >= floor
