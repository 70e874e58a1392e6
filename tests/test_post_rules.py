"""Rules mend a thread's posts, and their authors and dates."""

from dataclasses import replace

import pytest

from blocklens.core import Settings
from blocklens.core.explain.account import give_account
from blocklens.core.explain.comparison import Change
from blocklens.core.explain.why import explain
from blocklens.core.page.parsing import parse_html
from blocklens.core.pipeline.engine import Engine
from blocklens.core.rules.intent import Pointing
from blocklens.core.rules.proposals import propose_for_field, rung_meant

POSTS = [
    {"text": "Which tar suits hemp?\nMine cracks.", "author": "Ann", "date": "2025-05-02"},
    {"text": "Pine tar, warmed.", "author": "Bo", "date": "2025-05-03"},
    {"text": "Thanks, it holds.", "author": "Cy", "date": "2025-05-04"},
]
CREDIT = "<div><span class=k>{author}</span> <i class=w title={date}>lately</i></div>"
MESSAGE = "<div class=said><p>{text}</p></div>"
LAYOUTS = {
    "inside": f"<section>{CREDIT}{MESSAGE}</section>",
    "before": CREDIT + MESSAGE,
    "after": MESSAGE + CREDIT,
    "nested": f"<section>{CREDIT}{MESSAGE}",
}
RULES = {"posts": [".said"], "post_author": [".k"], "post_date": [".w::attr(title)"]}


def thread(layout="inside"):
    posts = "".join(LAYOUTS[layout].format(**post).replace("\n", "</p><p>") for post in POSTS)
    return Engine(parse_html(f"<link rel=canonical href=https://a.example/t><h1>Tar</h1><main>{posts}</main>"))


def ruled(**rules):
    return Settings(method="expansion", sites={"a.example": {"rules": rules}})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_post_gets_its_own_author_and_date(layout):
    assert thread(layout).run(ruled(**RULES)).record()["posts"] == POSTS


def test_the_pages_author_is_that_of_the_first_post():
    assert thread().run(ruled(**RULES)).author == "Ann"


def test_a_post_with_no_match_takes_no_other_posts():
    result = thread().run(ruled(**RULES | {"post_date": ["//section[position() != 2]//i/@title"]}))
    assert [post["date"] for post in result.record()["posts"]] == ["2025-05-02", None, "2025-05-04"]


def test_a_drop_takes_text_out_of_the_posts():
    result = thread().run(ruled(**RULES, drop=["p + p"]))
    assert result.record()["posts"][0]["text"] == "Which tar suits hemp?"


def test_a_rule_that_finds_nothing_is_noted_and_the_next_one_serves():
    result = thread().run(ruled(posts=[".gone", ".said"]))
    assert list(result.rule_matches.values()) == [False, True]
    assert "rule-unmatched" in result.record()["note_codes"]
    assert len(result.discussion.posts) == 3


def test_the_change_and_the_reason_are_told():
    engine = thread()
    before, after = engine.run(ruled(**RULES | {"post_date": []})), engine.run(ruled(**RULES))
    node = engine.page.flow.pieces.index("Pine tar, warmed.")
    assert "the date of 3 posts changes" in Change(before, after).in_brief
    assert "the rule post_date" in str(explain(give_account(engine, after), node).remarks[0])


@pytest.mark.parametrize(("kind", "text"), [("posts", "Mine cracks."), ("post_author", "Bo")])
def test_pointing_at_one_proposes_them_all(kind, text):
    result = thread().run(ruled())
    page = result.page
    pointing = Pointing(page, page.flow.pieces.index(text), kind, result.findings["body"].nodes, result.discussion)
    assert len(next(iter(propose_for_field(replace(pointing, node=rung_meant(pointing))).values()))) == 3
