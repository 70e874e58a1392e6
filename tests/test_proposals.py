"""Proposing a selector for what the user points at, and previewing its rule."""

from dataclasses import replace

import pytest
from conftest import FORUM
from hypothesis import given
from hypothesis import strategies as st
from stories import site_page

from blocklens.core import Rule, Settings, parse
from blocklens.core.explain.rule_preview import preview_rule
from blocklens.core.page.dom import parse_document
from blocklens.core.page.page import Page
from blocklens.core.pipeline.engine import Engine
from blocklens.core.rules.intent import Pointing
from blocklens.core.rules.proposals import ladder, propose, rung_meant, short_name
from blocklens.core.rules.rule import rule_kinds
from blocklens.core.rules.selector import find_matches
from blocklens.core.rules.survival import risks_of_change
from blocklens.core.signals.posts import POSTS, Discussion


def page_of(html):
    return Page(parse("page.html", html=html))


def proposals_at(page, text, kind, others=()):
    """The present body is all of the page's text but for a sidebar's."""
    body = [node for node in page.flow.texts if not page.dom.element_of(node).closest("aside")]
    discussion = Engine(page).result(POSTS, Settings())
    pointing = Pointing(page, page.flow.pieces.index(text), kind, body, discussion)
    return propose(replace(pointing, node=rung_meant(pointing)), others)


def best_at(*arguments):
    return next(iter(proposals_at(*arguments)))


def taken_at(page, text, kind):
    return page.flow.text(find_matches(page, best_at(page, text, kind)).nodes).splitlines()


def thread(*numbers):
    post = '<li id="post-{0}" class="post bg{1}"><div class="css-1x7yz9 text">Post {0}</div><p class=sig>Bye</p></li>'
    posts = "".join(post.format(number, number % 2) for number in numbers)
    return page_of(f"<aside><div class=text><b>Rules</b></div></aside><ol class=posts>{posts}</ol>")


def test_the_ladder_climbs_from_the_element():
    page = thread(4711, 4712)
    rungs = ladder(page, page.flow.pieces.index("Post 4712"), "only")
    assert [short_name(page, rung) for rung in rungs] == ["div.text", "li.post", "ol.posts", "body"]


def test_one_post_stands_for_all():
    page = thread(4711, 4712, 4713)
    assert taken_at(page, "Post 4712", "only") == ["Post 4711", "Post 4712", "Post 4713"]
    assert [len(one.shown) for one in proposals_at(page, "Post 4712", "only").values()] == [3, 1, 4]


@pytest.mark.parametrize(
    ("html", "kind", "selector"),
    [
        ('<div id=post-991 class="post-991 tag-boats mt-4 entry">Here</div>', "only", "div.entry"),
        ('<div class="sc-bdVaJa kXyZqp" itemprop=articleBody>Here</div>', "only", 'div[itemprop="articleBody"]'),
        ('<div class="Story_body__x7Yz1">Here</div>', "only", 'div[class*="Story_body__"]'),
        ('<div class="BodyWrapper-csjEHZ">Here</div>', "only", 'div[class*="BodyWrapper-"]'),
        ("<div id=message_17>Here</div><div id=message_18>Too</div>", "only", 'div[id^="message_"]'),
        ("<header><h1>Site</h1></header><article><h1>Here</h1></article>", "title", "article h1"),
        ("<div class=share>Here</div><main><div class=share>Too</div></main>", "drop", "div.share"),
        ("<main><p>One</p><p>Here</p></main>", "drop", '//p[starts-with(normalize-space(), "Here")]'),
        ("<p class=by><a href=/tag/a>Here</a><a href=/tag/b>b</a><a href=/>c</a>", "keywords", 'a[href*="/tag/"]'),
    ],
)
def test_the_best_proposal_is_a_steady_one(html, kind, selector):
    assert best_at(page_of(f"<div>Menu</div>{html}"), "Here", kind) == selector


def test_the_sites_other_pages_decide_between_names():
    page, *others = (page_of(f'<div class="{name} words">Here</div>') for name in ("boats", "locks", "weirs"))
    assert best_at(page, "Here", "only") == "div.boats"
    assert best_at(page, "Here", "only", others) == "div.words"


@pytest.mark.parametrize("name", ["", "row--shipping"])
def test_dropping_a_line_about_shipping_leaves_the_specifications(name):
    rows = [("", "Brass"), (name, "Ships in two days"), ("", "Forty grams")]
    html = "".join(f"<div class='row {own}'><div class=value>{text}</div></div>" for own, text in rows)
    assert taken_at(page_of(f"<div class=specs>{html}</div>"), "Ships in two days", "drop") == ["Ships in two days"]


def test_dropping_a_line_takes_its_repeats_and_no_other_line_of_its_class():
    lines = "3 people like this", "The gates open at six.", "12 people like this"
    page = page_of("".join(f"<div><p class=line>{line}</p></div>" for line in lines))
    assert "The gates open at six." not in taken_at(page, "3 people like this", "drop")
    page = page_of("".join(f"<div><p class=line>{line}</p></div>" for line in lines[::2]))
    assert len(taken_at(page, "3 people like this", "drop")) == 2


def test_dropping_a_loose_line_leaves_the_rest_of_its_element():
    page = page_of("<div class=message>The gates open at six.<br>Sent from my barge</div>")
    assert taken_at(page, "Sent from my barge", "drop") == ["Sent from my barge"]


def test_dropping_one_writers_motto_takes_that_of_every_post():
    post = (
        "<div class=post><a class=author href=/users/{0}>Keeper{0}</a> <time datetime=2025-05-0{1}>{1} May 2025</time>"
        "<div class=message>Lock {0} lets six barges through each hour, and its keeper writes them all down.</div>"
        "<div class=motto>{2}</div></div>"
    )
    mottoes = ["Slow and steady", "Mind the cill", "Never hurry water"]
    page = page_of("".join(post.format("ABC"[at], at + 1, motto) for at, motto in enumerate(mottoes)))
    assert taken_at(page, "Mind the cill", "drop") == mottoes


def test_pointing_into_one_section_means_the_whole_body():
    sections = "".join(f"<div class={name}><p>About {name}.</p></div>" for name in ("locks", "weirs", "boats"))
    assert best_at(page_of(f"<div><div class=story>{sections}</div></div>"), "About weirs.", "only") == "div.story"


@pytest.mark.parametrize("kind", ["title", "author", "drop"])
def test_the_first_post_is_known_by_its_class_and_not_by_its_position(kind):
    post = (
        "<div class='blockpost rowodd {}'><div class=box><div class=inbox><div class=left><div class=who><p>{}"
        + "</div>" * 5
    )
    page = page_of(f"<div></div><div>{post.format('firstpost', 'Ann')}{post.format('', 'Bob')}</div>")
    best = best_at(page, "Ann", kind)
    assert ".firstpost" in best
    assert "nth" not in best


def test_a_selector_is_ranked_by_the_changes_that_it_survives():
    element = parse_document("<div class=a><div></div><div><p class=b>Here").select_one("p")
    ranked = ["p.b", "div > p", "div.a > div > p", "div.a > div:nth-of-type(2) > p"]
    risks = risks_of_change(element, [*ranked, "div.a p"])
    assert risks["p.b"] == risks["div.a p"] == 0
    assert min(risks[one] for one in ranked[1:]) > 0
    assert max(risks, key=risks.get) == ranked[-1]


def engine_of(number, ending=""):
    line = site_page("a.example", number, ending=ending)
    return Engine(parse(line["url"], html=line["html"]))


def test_the_preview_has_every_line_that_goes_on_each_page():
    pleas = ["Please send the harbour office a small donation today.", "Our keepers thank you for every gift."]
    here, other = (engine_of(at, f"<p class=plea>{plea}</p>") for at, plea in enumerate(pleas))
    preview = preview_rule(
        Rule("a.example", "drop", ".plea"), Settings(method="expansion"), here, [other, engine_of(2)]
    )
    assert [page.lines for page in (preview.here, *preview.others)] == [[("−", pleas[0])], [("−", pleas[1])], []]
    assert preview.sentence.startswith("1 match here, and on 1 of 2 other pages tried.")
    assert not preview.warning


@pytest.mark.parametrize("method", ["auto", "expansion"])
def test_the_preview_warns_of_losing_much_that_the_model_is_sure_of(method):
    rule = Rule("a.example", "drop", "p:nth-child(odd)")
    warning = preview_rule(rule, Settings(method=method), engine_of(0), [engine_of(1)]).warning
    assert warning == "On this page and 1 other page, this removes 50% of the text that the model is sure is body."


ODD = page_of("""<o:p class='a:b 正文 "x" 1st' id='a b'>One<svg></svg></o:p><table><td><p>"Two"<b>It's
    here</b><br>Loose words</table><x-y><template shadowrootmode=open><p role='a"b'>Three</p></template></x-y>
    <a"b c"d=e><a"b>Four</a"b></a"b><svg><foreignObject><p>Five</p></foreignObject></svg>""")


@given(page=st.sampled_from([ODD, Page(parse(FORUM))]), kind=st.sampled_from(rule_kinds()), data=st.data())
def test_every_proposal_is_a_valid_rule_that_matches_its_element(page, kind, data):
    node = data.draw(st.integers(1, len(page.snapshot) - 1))
    pointing = Pointing(page, node, kind, page.flow.texts, Discussion())
    assert rung_meant(pointing) in ladder(page, node, kind)
    for rung in ladder(page, node, kind):
        for selector in propose(replace(pointing, node=rung)):
            assert rung in find_matches(page, Rule("a.example", kind, selector).selector).shown
