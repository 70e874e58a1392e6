"""A site changes, and its rules stop matching."""

import json

import pytest
from stories import crawl_of, site_page

from blocklens.core import Rule, Settings, parse
from blocklens.core.pipeline.engine import Engine
from blocklens.core.review.summary import Summary, summarise
from blocklens.core.review.suspects import suspect
from blocklens.core.rules.counts import RuleCounts

SITE = "locks.example"
ONLY = Rule(SITE, "only", ".story")


def summaries(pages, *rules):
    settings = Settings(rules=rules)
    return [summarise(Engine(parse(page["url"], html=page["html"])).run(settings)) for page in pages]


def reasons(pages, *rules):
    found = summaries(pages, *rules)
    by_page = suspect(found, RuleCounts(one.rules for one in found))
    return [[one.reason.partition(":")[0] for one in suspicions] for suspicions in by_page]


def pages_with(*classes, site=SITE):
    return [site_page(site, number, name) for number, name in enumerate(classes)]


@pytest.fixture
def extract(call, tmp_path):
    def run(pages, *flags):
        Settings(rules=[ONLY]).save(tmp_path / "rules.toml")
        crawl = crawl_of(tmp_path / "crawl.jsonl", pages)
        return call("extract", crawl, "--no-render", "--settings", tmp_path / "rules.toml", *flags)

    return run


def test_a_rule_is_counted_on_the_pages_that_it_covers():
    elsewhere = Rule(SITE, "drop", "p", "/weirs/")
    pages = [*pages_with("story", "text"), *pages_with("story", site=f"old.{SITE}"), *pages_with("story", site="b.org")]
    assert RuleCounts(one.rules for one in summaries(pages, ONLY, elsewhere)).all() == [(ONLY, 3, 2, 1)]


@pytest.mark.parametrize("kind", ["only", "drop", "author"])
def test_a_rule_that_has_stopped_matching_makes_its_pages_suspects(kind):
    assert reasons(pages_with("text", "text", "text"), Rule(SITE, kind, ".story")) == [["Rule stopped matching"]] * 3


def test_a_page_that_an_only_rule_misses_is_a_suspect_unless_another_serves_it():
    pages = pages_with("story", "story", "text")
    assert reasons(pages, ONLY) == [[], [], ["Rule unmatched"]]
    assert reasons(pages, ONLY, Rule(SITE, "only", ".text")) == [[], [], []]


@pytest.mark.parametrize(("kind", "stopped"), [("only", []), ("title", []), ("drop", [".story"])])
def test_a_rule_has_not_stopped_where_another_gives_its_field(kind, stopped):
    found = summaries(pages_with("text", "text", "text"), Rule(SITE, kind, ".story"), Rule(SITE, kind, ".text"))
    assert [count.rule.selector for count in RuleCounts(one.rules for one in found).stopped()] == stopped


def test_only_the_pages_that_no_rule_serves_are_suspects_of_a_stopped_one():
    pages = pages_with("text", "other", "other", "other")
    found = reasons(pages, ONLY, Rule(SITE, "only", ".text"))
    assert ["Rule stopped matching" in one for one in found] == [False, True, True, True]


def test_a_drop_rule_need_not_match_on_every_page():
    assert reasons(pages_with("story", "text"), Rule(SITE, "drop", ".share")) == [[], []]


def test_an_only_rule_that_takes_the_wrong_text_does_not_hide_the_page():
    assert reasons(pages_with("story"), Rule(SITE, "only", "nav")) == [["Rule leaves out much"]]


def test_the_models_doubt_about_a_body_that_a_rule_replaced_is_no_suspicion():
    links = "".join(f"<li><a href=/{number}>The timetable of lock {number}</a>" for number in range(12))
    page = {"url": f"https://{SITE}/", "html": f"<title>Locks</title><nav><ul class=story>{links}</ul></nav><p>Open."}
    assert reasons([page]) != [[]]
    assert reasons([page], ONLY) == [[]]


def redesigned(number, name, of_plea):
    words = f"Our other stories about lock {number} tell of the barges, the keeper and the gates in winter. "
    return site_page(SITE, number, name, f"<p class={of_plea}>{words * 2}</p>")


@pytest.mark.parametrize("changed", [1, 2, 5])
@pytest.mark.parametrize("name", ["story", "text"])
def test_just_the_redesigned_pages_are_suspects_of_a_drop_rule(changed, name):
    pages = [redesigned(number, *((name, "ask") if number < changed else ("story", "plea"))) for number in range(6)]
    found = reasons(pages, Rule(SITE, "drop", ".plea"))
    assert [one[:1] for one in found] == [["Rule unmatched"]] * changed + [[]] * (6 - changed)


def test_a_new_layout_is_a_suspect_of_a_drop_rule_where_its_words_are_new_too():
    pages = [redesigned(0, "story", "plea"), redesigned(1, "story", "plea"), site_page(SITE, 2, "text")]
    assert reasons(pages, Rule(SITE, "drop", ".plea")) == [[], [], ["Rule unmatched"]]


def test_a_summary_keeps_its_rules_in_json():
    (summary,) = summaries(pages_with("story"), ONLY)
    assert Summary.from_json(json.loads(json.dumps(summary.to_json()))) == summary


@pytest.mark.parametrize("flags", [(), ("--format", "text"), ("--jobs", "2")])
def test_extract_ends_with_a_line_about_a_rule_that_has_stopped_matching(extract, flags):
    status, _, messages = extract(pages_with("text", "text", "text"), *flags)
    assert status == 0
    assert messages == f"The rule only “.story” for {SITE} has stopped matching: it gives nothing on its 3 pages.\n"


@pytest.mark.parametrize("classes", [("text", "text"), ("text", "text", "text", "story")])
def test_extract_is_silent_about_a_rule_with_few_pages_or_one_match(extract, classes):
    assert extract(pages_with(*classes))[2] == ""


@pytest.mark.parametrize(("first", "has_stopped"), [("story", False), ("text", True)])
def test_a_resumed_batch_counts_the_records_that_it_keeps(extract, tmp_path, first, has_stopped):
    pages, output = pages_with(first, "text", "text", "text"), tmp_path / "out.jsonl"
    extract(pages[:1], "-o", output)
    messages = extract(pages, "-o", output, "--resume")[2]
    assert ("nothing on its 4 pages" in messages) if has_stopped else not messages
