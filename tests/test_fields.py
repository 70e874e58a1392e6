"""Every built-in field is treated alike."""

import csv
import json

import pytest
from driving import node_with

from blocklens.core import Rule, Settings
from blocklens.core.evaluation.scoring import score
from blocklens.core.explain.account import give_account
from blocklens.core.explain.comparison import Change
from blocklens.core.explain.why import explain
from blocklens.core.page.parsing import parse_html
from blocklens.core.pipeline.engine import Engine
from blocklens.core.workspace.entry import Truth

STORY = "<p>The keeper opens the gates at six, and writes down every barge that passes through the lock.</p>" * 5
HTML = (
    "<html lang=en><link rel=canonical href=https://canal.example/locks><title>Old locks</title><article>"
    "<div>Waterways</div><h1>Old locks</h1><p class=byline>By <b>Ann Lee</b>, <i>2 May 2025</i></p>"
    f"{STORY}</article><footer><span class=desk>Canal desk</span> <span class=day>4 May 2025</span></footer>"
)
PLAIN = Settings(method="expansion")


def ruled(kind, selector):
    return PLAIN.with_rule(Rule("canal.example", kind, selector))


@pytest.fixture
def engine():
    return Engine(parse_html(HTML))


@pytest.mark.parametrize(
    ("name", "shown", "value"), [("author", "Ann Lee", "Ann Lee"), ("date", "2 May", "2025-05-02")]
)
def test_the_author_and_the_date_have_a_trace(engine, name, shown, value):
    account = give_account(engine, engine.run(PLAIN))
    (chapter,) = account.chapters_for(name)
    answer = explain(account, node_with(engine.page.snapshot, shown)).answers[0]
    assert chapter.outcome == f"“{value}”"
    assert str(answer).startswith(f"The {name}: “{value}”.")
    assert answer.decider == f"Decided by the search for the {name}."


@pytest.mark.parametrize(
    ("kind", "selector", "line"),
    [
        ("author", ".desk", "author becomes: Canal desk"),
        ("date", ".day", "date becomes: 2025-05-04"),
        ("keywords", ".desk", "keywords become: Canal desk"),
    ],
)
def test_a_change_to_any_field_is_told(engine, kind, selector, line):
    assert Change(engine.run(PLAIN), engine.run(ruled(kind, selector))).in_brief == line


def test_a_threshold_of_the_body_does_not_seek_the_author_again(engine):
    settings = ruled("drop", ".desk")
    first, second = engine.run(settings), engine.run(settings.updated({"expansion.limit": 3}))
    assert first.findings["author"] is second.findings["author"]


@pytest.mark.parametrize(
    ("name", "label", "found", "figure"),
    [
        ("author", "By Ann Lee and Bo Berg", "ann lee; Bo Berg", 1),
        ("author", "Ann Lee, Bo Berg", "Ann Lee", 2 / 3),
        ("author", "Ann Lee", None, 0),
        ("date", "Posted on 2 May 2025", "2025-05-02", 1),
        ("date", "02/05/2025", "2025-05-02", 1),
        ("date", "2025-05-02T23:10:00-05:00", "2025-05-02", 1),
        ("date", "2 May 2025", "2025-05-03", 0),
        ("date", "Yesterday", "2025-05-02", None),
    ],
)
def test_an_author_is_scored_by_words_and_a_date_by_its_day(name, label, found, figure):
    assert score(Truth({name: label}), {name: found}, language="en-GB").of(name) == pytest.approx(figure)


def test_evaluate_scores_the_author_and_the_date(call, tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "a.html").write_text(HTML)
    (tmp_path / "truth.jsonl").write_text(json.dumps({"id": "a", "author": ["Ann Lee"], "date": "3 May 2025"}))
    flags = "--no-render", "--json", "--goal", "date", "--fail-under", 0.5, "--csv", tmp_path / "scores.csv"
    status, output, _ = call("evaluate", tmp_path, *flags)
    (row,) = csv.DictReader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines())
    assert json.loads(output) == {"pages": 1, "author": 1, "date": 0}
    assert status == 1
    assert (row["author"], row["date"]) == ("1.0000", "0.0000")
