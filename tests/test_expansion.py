"""Each step of `expansion`."""

import pytest
from conftest import ARTICLE, CHINESE, UNTRIMMED

from blocklens.core import extract, parse
from blocklens.core.base.trace import Verdict
from blocklens.core.page.parsing import parse_html

AS_PUBLISHED = {"expansion.running_text_only": False, "expansion.text_structure": False}


def test_expansion_widens_until_the_title_and_counts_groups():
    html = """<title>Head</title><p>above</p><h1>Head</h1><section><div><p>one</p></div></section>
        bare<div>x</div><div><p>two</p></div><div>y</div><div>z</div><div><p>three</p></div>"""
    page = parse_html(html)
    result = extract(page, "expansion", AS_PUBLISHED | {"expansion.limit": 2})
    figure = result.findings["body"].figure
    assert [span.name for span in figure.widening] == ["G1 <div>", "G1 <section>"]
    assert [group.counter for group in figure.groups] == [0, 1, 0, 1, 2, 0]
    assert result.body == "one\nbare\nx\ntwo"
    assert extract(page, "expansion", AS_PUBLISHED | {"expansion.limit": 3}).body.endswith("z\nthree")
    everything = AS_PUBLISHED | UNTRIMMED | {"expansion.after_title": False}
    assert extract(page, "expansion", everything).body.startswith("above")


def test_expansion_with_no_target_is_empty():
    result = extract(parse_html("<div>only text</div>"), "expansion", AS_PUBLISHED)
    assert result.body == "" and result.findings["body"].steps[-1].verdict == Verdict.REFUSED


@pytest.mark.parametrize("page", [ARTICLE, CHINESE])
def test_expansion_gives_the_same_without_a_browser(captured, page):
    rendered, parsed = extract(captured(page), "expansion"), extract(parse(page), "expansion")
    assert (parsed.title, parsed.body) == (rendered.title, rendered.body)


def test_a_br_is_a_target_and_widening_ends_at_the_last_one():
    page = parse_html("<div>before</div><section><div>one<br>two</div><div>three<br>four</div></section>after")
    assert extract(page, "expansion", AS_PUBLISHED).body == "one\ntwo\nthree\nfour"


def test_a_target_beside_the_title_is_its_own_group():
    page = parse_html("<title>Head</title><div><h1>Head</h1><div>byline</div><p>one</p><p>two</p></div>")
    assert extract(page, "expansion", AS_PUBLISHED).body == "one\ntwo"
    assert extract(page, "expansion", AS_PUBLISHED | {"expansion.target_as_group": False}).body.startswith("byline")
