import pytest
from conftest import FORUM
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core import Rule, SettingsError, parse
from blocklens.core.page.page import Page
from blocklens.core.rules.proposals import ladder, try_selector
from blocklens.core.rules.rule import rule_kinds


def page_of(html):
    return Page(parse("page.html", html=html))


def rungs_at(page, text, kind, others=()):
    return ladder(page, page.flow.pieces.index(text), kind, others)


def thread(*numbers):
    post = '<li id="post-{0}" class="post bg{1}"><div class="css-1x7yz9 text">Post {0}</div><p class=sig>Bye</p></li>'
    posts = "".join(post.format(number, number % 2) for number in numbers)
    return page_of(f"<aside><div class=text>Rules</div></aside><ol class=posts>{posts}</ol>")


def test_the_ladder_climbs_from_the_element_and_one_post_stands_for_all():
    page = thread(4711, 4712, 4713)
    rungs = rungs_at(page, "Post 4712", "only")
    assert [rung.name for rung in rungs] == ["div.text", "li.post", "ol.posts", "body"]
    best, *rest = rungs[0].proposals
    assert best.selector == "li.post div.text"
    assert page.flow.text(best.matches.nodes) == "Post 4711\nPost 4712\nPost 4713"
    assert [len(one.matches.shown) for one in rest] == [1, 4]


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
    assert rungs_at(page_of(f"<div>Menu</div>{html}"), "Here", kind)[0].proposals[0].selector == selector


def test_the_sites_other_pages_decide_between_names():
    page, *others = (page_of(f'<div class="{name} words">Here</div>') for name in ("boats", "locks", "weirs"))
    assert rungs_at(page, "Here", "only")[0].proposals[0].selector == "div.boats"
    best = rungs_at(page, "Here", "only", others)[0].proposals[0]
    assert (best.selector, best.pages_matched, best.pages_checked) == ("div.words", 2, 2)


def test_a_typed_selector_gives_its_matches_or_an_error():
    tried = try_selector(thread(1, 2), " //p[@class='sig'] ", [thread(3), page_of("<p>Nothing")])
    assert (len(tried.matches.shown), tried.pages_matched, tried.pages_checked) == (2, 1, 2)
    with pytest.raises(SettingsError, match="not a valid CSS selector"):
        try_selector(thread(1), "p >")


ODD = page_of("""<o:p class='a:b 正文 "x" 1st' id='a b'>One<svg></svg></o:p><table><td><p>"Two"<b>It's
    here</b></table><x-y><template shadowrootmode=open><p role='a"b'>Three</p></template></x-y>""")


@given(page=st.sampled_from([ODD, Page(parse(FORUM))]), kind=st.sampled_from(rule_kinds()), data=st.data())
def test_every_proposal_is_a_valid_rule_that_matches_its_element(page, kind, data):
    for rung in ladder(page, data.draw(st.integers(0, len(page.snapshot) - 1)), kind):
        for proposal in rung.proposals:
            assert rung.node in try_selector(page, Rule("a.example", kind, proposal.selector).selector).matches.shown
