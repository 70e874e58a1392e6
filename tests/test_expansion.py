"""Each step of `expansion`."""

import pytest
from conftest import ARTICLE, CHINESE, DESCRIBED, analyse, finding_of

from blocklens.core import extract, parse
from blocklens.core.base.trace import Verdict
from blocklens.core.page.parsing import parse_html

AFTER_TITLE = DESCRIBED | {"expansion.after_title": True}


def test_expansion_widens_until_the_title_and_counts_groups():
    html = """<title>Head</title><p>above</p><h1>Head</h1><section><div><p>one</p></div></section>
        bare<div>x</div><div><p>two</p></div><div>y</div><div>z</div><div><p>three</p></div>"""
    page = parse_html(html)
    result = analyse(page, "expansion", AFTER_TITLE | {"expansion.limit": 2})
    body = finding_of(result, "body")
    assert [page.tags[span.nodes[0]] for span in body.widening] == ["div", "section"]
    numbers = [step.source.number for step in body.steps if step.source.number]
    assert numbers == ["S4", "S51–53", "S56–59", "S61", "S62–64", "S-61", *["S-62"] * 6]
    assert [group.counter for group in body.groups] == [0, 1, 0, 1, 2, 0]
    assert result.body == "one\nbare\nx\ntwo"
    assert extract(page, "expansion", AFTER_TITLE | {"expansion.limit": 3}).body.endswith("z\nthree")
    assert extract(page, "expansion", DESCRIBED).body.startswith("above")


def test_with_no_title_the_steps_say_why_the_group_goes_on_widening():
    result = analyse(parse_html("<div><div><p>one</p></div></div><p>two</p>"), "expansion", DESCRIBED)
    steps = finding_of(result, "body").steps
    assert "No title was found" in next(step for step in steps if step.source.number == "S56–59").sentence
    assert Verdict.REFUSED not in [step.verdict for step in steps]


def test_expansion_with_no_target_is_empty():
    result = analyse(parse_html("<div>only text</div>"), "expansion", DESCRIBED)
    assert result.body == ""
    assert finding_of(result, "body").steps[-1].verdict == Verdict.REFUSED


@pytest.mark.parametrize("page", [ARTICLE, CHINESE])
def test_expansion_gives_the_same_without_a_browser(captured, page):
    rendered, parsed = extract(captured(page), "expansion"), extract(parse(page), "expansion")
    assert (parsed.title, parsed.body) == (rendered.title, rendered.body)


def test_a_br_is_a_target_and_widening_ends_at_the_last_one():
    page = parse_html("<div>before</div><section><div>one<br>two</div><div>three<br>four</div></section>after")
    assert extract(page, "expansion", DESCRIBED).body == "one\ntwo\nthree\nfour"


def test_a_target_beside_the_title_is_its_own_group():
    page = parse_html("<title>Head</title><div><h1>Head</h1><div>byline</div><p>one</p><p>two</p></div>")
    assert extract(page, "expansion", DESCRIBED | {"expansion.target_as_group": True}).body == "one\ntwo"
    assert extract(page, "expansion", DESCRIBED).body == "Head\nbyline\none\ntwo"


def test_as_described_a_picture_or_a_heading_counts_against_the_limit():
    html = "<title>Head</title><h1>Head</h1><div><p>one</p></div><img src=a.png><h2>part</h2><div><p>two</p></div>"
    values = DESCRIBED | {"expansion.limit": 2}
    assert extract(parse_html(html), "expansion", values).body == "one"
    assert extract(parse_html(html), "expansion", values | {"expansion.text_structure": True}).body == "one\npart\ntwo"
