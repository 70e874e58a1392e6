"""Floors under each method's accuracy on tests/pages. Raise a floor when a method gets better."""

import re

import pytest
import tomlkit
from conftest import DESCRIBED, PAGES

from blocklens.core import extract, parse
from blocklens.core.evaluation.scoring import score
from blocklens.core.workspace.entry import Truth


@pytest.mark.parametrize(
    ("method", "values", "floor"),
    [
        ("regions", {}, 0.995),
        ("sampling", {}, 0.995),
        ("expansion", {}, 0.995),
        ("regions", DESCRIBED, 0.88),
        ("sampling", DESCRIBED, 0.89),
        ("expansion", DESCRIBED, 0.9),
    ],
)
def test_the_mean_body_f1_holds_its_floor(captured, method, values, floor):
    assert mean_body_f1(lambda page: extract(captured(page), method, values)) >= floor


def test_auto_holds_its_floor_where_the_markup_tells_nothing():
    """tests/test_pages.py holds it to the exact bodies of the pages as they are."""
    assert mean_body_f1(lambda page: extract(parse(page, html=disguised(page.read_bytes())))) >= 0.89


def disguised(html):
    html = re.sub(rb"<(/?)(article|main|nav|aside|header|footer|section)\b", rb"<\1div", html)
    return re.sub(rb"""\s(class|id|role)=("[^"]*"|'[^']*'|[^\s>]+)""", b"", html)


def mean_body_f1(extract_from):
    scores = []
    for folder in sorted(PAGES.iterdir()):
        expected = tomlkit.parse((folder / "expected.toml").read_text("utf-8")).unwrap()
        scores.append(score(Truth({"body": expected["body"]}), extract_from(folder / "page.html").record()).body)
    return sum(scores) / len(scores)
