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
        ("auto", {}, 0.999),
        ("regions", {}, 1),
        ("sampling", {}, 1),
        ("expansion", {}, 1),
        ("regions", DESCRIBED, 1),
        ("sampling", DESCRIBED, 1),
        ("expansion", DESCRIBED, 1),
    ],
)
def test_the_mean_body_f1_holds_its_floor(captured, method, values, floor):
    scores = []
    for folder in sorted(PAGES.iterdir()):
        expected = tomlkit.parse((folder / "expected.toml").read_text("utf-8")).unwrap()
        result = extract(captured(folder / "page.html"), method, values)
        scores.append(score(Truth(body=expected["body"]), result.title, result.body, result.keywords).body)
    assert sum(scores) / len(scores) >= floor
