"""What Why says, the fixes that it offers, and that a message about a change is true."""

import re

import pytest
from conftest import ARTICLE, DESCRIBED, FORUM, PAGES, analyse
from driving import body, click_link, click_text, node_with

from blocklens.core import Settings, parse
from blocklens.core.base.trace import Verdict
from blocklens.core.base.wording import percent_beside
from blocklens.core.explain.account import give_account
from blocklens.core.explain.comparison import Change
from blocklens.core.explain.fixes import find_fixes
from blocklens.core.explain.previews import preview
from blocklens.core.explain.why import explain, has_node
from blocklens.core.methods import OWN_METHODS
from blocklens.core.methods.expansion.patent import Expansion
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.engine import Engine

STORY = "<p>" + "The keeper opens the lock gates at dawn, and the barges pass through one by one. " * 4 + "</p>"
HEAD = "<title>The lock opens</title>"


def story_with(tags):
    return f"<main style='width:700px;margin:auto'><h1>The lock opens</h1><article>{STORY * 4}</article>{tags}</main>"


def fixes_for(snapshot, words, role, settings):
    engine, node = Engine(snapshot), node_with(snapshot, words)
    result = engine.run(settings)
    answer = next(one for one in explain(give_account(engine, result), node).answers if one.role == role)
    return find_fixes(engine, result, answer, node)


def remark_on(snapshot, method="auto"):
    engine = Engine(snapshot)
    return explain(give_account(engine, engine.run(Settings(method=method))), None).remarks[-1]


def test_why_starts_with_a_line_for_the_title_the_body_and_the_keywords(make_window, qtbot):
    window = make_window(method="auto")
    lines = window.why.toPlainText().splitlines()
    assert [line.partition(":")[0] for line in lines] == ["▸ ■ Title", "▸ ■ Body", "▸ ■ Keywords", "▸ More"]
    click_link(qtbot, window.why, "More")
    assert "Author: “Science desk”" in window.why.toPlainText()
    assert "Page: looks like an article" in window.why.toPlainText()
    assert "3 comments, kept out of the body" in window.why.toPlainText()
    click_link(qtbot, window.why, "Body:")
    assert "Leave out captions: loses 80 characters" in window.why.toPlainText()


def test_a_click_gives_the_verdict_and_one_more_turns_it(window, qtbot):
    window.inspection.set("regions.min_density", 2)
    click_text(qtbot, window, "Steam did not need")
    why = window.why.toPlainText()
    assert why.startswith("□ Not body:")
    promised = re.search(r"Set “Text density needed” to \d+%\. (.+)", why)[1]
    click_link(qtbot, window.why, "Set “Text density needed”")
    assert window.inspection.scene.change.in_full == promised
    assert promised.startswith(f"Body becomes {len(body(window)):,} characters")
    assert window.why.toPlainText().startswith("■ Body:")


def test_the_details_of_a_click_fold_away(window, qtbot):
    from PySide6.QtGui import QGuiApplication

    click_text(qtbot, window, "Steam did not need")
    assert "DoC" not in window.why.toPlainText()
    click_link(qtbot, window.why, "More")
    assert all(fact in window.why.toPlainText() for fact in ("Decided by", "Not the title", "DoC", "18 px"))
    click_link(qtbot, window.why, "XPath")
    assert QGuiApplication.clipboard().text().startswith("/html/body/div[1]/main[1]/article[1]")


def test_auto_gives_at_most_three_plain_reasons(make_window, qtbot):
    window = make_window(method="auto")
    for words in ("Twice a day", "Ferry returns"):
        click_text(qtbot, window, words)
        _, *reasons = window.inspection.explanation.answers[0].sentence.split("\n")
        assert 1 <= len(reasons) <= 3
        assert all(one in window.why.toPlainText() for one in reasons)


def test_missing_keywords_have_a_fix_in_their_fold(window, qtbot):
    window.inspection.change(Settings({"keywords.min_items": 6, "keywords.short_lists": False}, method="regions"))
    click_link(qtbot, window.why, "Keywords: none found")
    click_link(qtbot, window.why, "Set “Fewest items in a list” to 4")
    assert len(window.inspection.scene.result.keywords) == 4


def test_a_title_that_a_fix_has_found_is_no_longer_called_missing(make_window, write_page, qtbot):
    page = write_page("<h2 align=center>Lock opens</h2><p>Text.", "<title>The lock is open again</title>")
    window = make_window(page)
    window.inspection.toggle_as_described()
    click_link(qtbot, window.why, "Title: none found")
    assert "Title becomes: Lock opens." in window.why.toPlainText()
    click_link(qtbot, window.why, f"Set “{DECLARED['title.max_distance'].title}”")
    assert "Title: “Lock opens”" in window.why.toPlainText()
    assert window.result.summary.text() == "Last change: title becomes: Lock opens"
    assert window.banner.isHidden()


@pytest.mark.parametrize("method", OWN_METHODS)
def test_every_fix_that_is_offered_works(article, method):
    engine = Engine(article, remembered=64)
    result, count = engine.run(Settings(method=method)), 0
    account = give_account(engine, result)
    for node in engine.page.flow.texts[::8]:
        for answer in explain(account, node).answers:
            for fix in find_fixes(engine, result, answer, node):
                fixed = engine.run(fix.settings)
                assert has_node(engine.page, answer.role, fixed.findings[answer.role], node) != answer.chosen
                assert fixed.body
                count += 1
    assert count


@pytest.mark.parametrize("method", ["regions", "sampling"])
def test_wrongly_taken_text_is_offered_a_threshold(article, method):
    fixes = fixes_for(
        article, "Ferry returns" if method == "sampling" else "mudlark", "body", Settings(DESCRIBED, method=method)
    )
    assert any(not setting.is_switch for fix in fixes for setting in fix.changed)


@pytest.mark.parametrize("method", OWN_METHODS)
def test_a_missed_tag_is_offered_a_threshold(measure, method):
    page = measure(story_with("<p><a class=tag href=/a>canals</a> <a class=tag href=/b>boats</a></p>"), HEAD)
    fix = fixes_for(page, "canals", "keywords", Settings(method=method))[0]
    assert str(fix) == "Set “Fewest items in a list” to 2"
    assert "Keywords become: canals, boats." in fix.effect


def test_a_tag_that_fails_two_tests_is_offered_both_changes(measure):
    page = measure(story_with("<p><a href=/a>canals</a> <a href=/b>boats</a></p>"), HEAD)
    (fix,) = fixes_for(page, "canals", "keywords", Settings(method="regions"))
    assert {setting.name for setting in fix.changed} == {"keywords.link_check", "keywords.min_items"}


def test_a_link_is_a_keyword_where_the_metadata_has_its_word():
    html = HEAD + "<meta name=keywords content='canals, boats'>" + story_with("<a href=/a>canals</a>")
    engine = Engine(parse("https://example.org/", html=html))
    answer = explain(give_account(engine, engine.run(Settings())), engine.page.flow.texts[-1]).answers[0]
    assert answer.heading == "One of the keywords"
    assert "meta keywords" in answer.sentence


def test_a_search_for_fixes_stops_once_it_is_stale(article):
    engine, node = Engine(article), node_with(article, "Correction: an earlier")
    result = engine.run(Settings())
    answer = explain(give_account(engine, result), node).answers[0]
    assert find_fixes(engine, result, answer, node, is_stale=lambda: True) == []


def test_a_preview_gives_the_nearest_value_that_changes_the_page(article):
    engine, setting = Engine(article), DECLARED["auto.min_score"]
    result = engine.run(Settings())
    below, _ = preview(engine, result, setting)
    assert engine.run(Settings({setting.name: below.value})).body != result.body
    assert engine.run(Settings({setting.name: below.value + setting.step})).body == result.body


def test_a_page_with_no_comments_says_only_that():
    remark = remark_on(parse("https://example.org/", html=HEAD + story_with("")))
    assert str(remark) == "Comments: none found"
    assert "They are" not in remark.working


def test_items_with_no_message_are_not_called_comments():
    message = f"<div>{f'<blockquote>{STORY}</blockquote>' * 3}</div>"
    items = (f"<div class=comment><b class=author>ann{n}</b> <time>2024-03-0{n}</time>{message}</div>" for n in "123")
    quotes = "".join(items)
    snapshot = parse("https://example.org/", html=HEAD + story_with(quotes))
    found = analyse(snapshot, values={"posts.skip_quotes": True}).discussion
    assert not found.posts
    assert [step.verdict for step in found.steps] == [Verdict.REFUSED]


def test_a_threads_posts_are_said_to_be_in_the_body():
    assert re.fullmatch(r"Posts: \d+ posts, in the body", str(remark_on(parse(FORUM))))


@pytest.mark.parametrize("page", [ARTICLE, FORUM, PAGES / "long-comments" / "page.html"])
def test_no_change_is_said_exactly_where_the_record_is_the_same(page):
    snapshot, ignored = parse(page), ("confidence", "origins", "notes", "note_codes")

    def shown(result):
        return {name: value for name, value in result.record().items() if name not in ignored}

    before = analyse(snapshot)
    for setting in before.settings.chosen_method.settings:
        for value in (setting.low, setting.high):
            after = analyse(snapshot, values={setting.name: value})
            assert bool(Change(before, after).in_brief) == (shown(before) != shown(after)), (setting.name, value)


def test_a_change_to_the_markdown_alone_is_told():
    snapshot = parse(ARTICLE)
    change = Change(analyse(snapshot), analyse(snapshot, values={"output.links": False}))
    assert change.in_full == "The exported result changes."


def test_a_search_for_fixes_passes_over_thresholds_that_change_nothing(monkeypatch):
    runs, run = [], Expansion.run
    monkeypatch.setattr(Expansion, "run", lambda self: runs.append(self) or run(self))
    page = parse("https://example.org/", html=f"{HEAD}<h1>The lock opens</h1>{STORY * 20}")
    fixes_for(page, "The keeper", "body", Settings({"page.render": False}, method="expansion"))
    assert len(runs) < 60


def test_a_fix_names_the_field_that_it_is_for(article):
    engine = Engine(article)
    answers = explain(give_account(engine, engine.run(Settings())), node_with(article, "Steam did not need")).answers
    assert [one.aim for one in answers[:2]] == ["To take it out of the body", "To put it in the title"]


@pytest.mark.parametrize(
    ("share", "written"), [(0.496, "just under 50%"), (0.503, "just over 50%"), (0.5, "50%"), (0.41, "41%")]
)
def test_a_share_is_not_rounded_to_its_limit(share, written):
    assert percent_beside(share, 0.5) == written
