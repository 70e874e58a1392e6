"""Finding every element of the same kind as one that the user points at."""

import pytest

from blocklens.core.page.page import Page
from blocklens.core.page.parsing import parse_html
from blocklens.core.signals.repeats import all_like

THREAD = "".join(
    f"<div class='post {parity} bg{number}' id=p{number}><div>name{number}</div><div>day{number}</div>"
    f"<div class=message>{f'<p>text{number}</p>' * number}</div><div class=signature>motto{number}</div>"
    f"<a class='button share'>share{number}</a> <a class='button reply'>reply{number}</a></div>"
    for number, parity in ((1, "odd"), (2, "even"), (3, "odd"))
)
TABLE = "<table id=prices><tr><td>tea<td>two<tr><td>bun<td>three</table><table><tr><td>other<td>cells</table>"


@pytest.mark.parametrize(
    ("text", "alike"),
    [
        ("motto2", "motto1 motto2 motto3"),
        ("share1", "share1 share2 share3"),
        ("day3", "day1 day2 day3"),
        ("text1", "text1 text2 text2 text3 text3 text3"),
        ("three", "two three"),
        ("Heading", "Heading"),
    ],
)
def test_all_like_this(text, alike):
    page = Page(parse_html(f"<h1>Heading</h1>{THREAD}<div>footer</div>{TABLE}"))
    assert page.flow.line(all_like(page, page.flow.pieces.index(text))) == alike


def test_the_root_is_like_itself_alone():
    page = Page(parse_html(THREAD))
    assert all_like(page, 0).tolist() == list(range(len(page.snapshot)))
