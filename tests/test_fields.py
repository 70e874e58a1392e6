"""Every field is treated alike, and a new one takes only its declaration and its stage."""

import csv
import json

import numpy as np
import pytest
from conftest import PATIENCE
from driving import choose, click_text, node_with

from blocklens.core import Rule, Settings, extract, parse
from blocklens.core.base.trace import Finding, Span, Step, Verdict
from blocklens.core.evaluation.rule_learning import rules_for_site
from blocklens.core.evaluation.scoring import figures, goals, score
from blocklens.core.explain.account import give_account
from blocklens.core.explain.comparison import Change
from blocklens.core.explain.why import explain
from blocklens.core.export import FORMATS
from blocklens.core.fields import FIELDS, Field
from blocklens.core.fields.types import TEXT
from blocklens.core.page.parsing import parse_html
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.extraction import failure_record
from blocklens.core.review.summary import difference, summarise
from blocklens.core.stage import Stage
from blocklens.core.workspace.corpus import labels_of
from blocklens.core.workspace.entry import Entry, Truth
from blocklens.core.workspace.folder import Workspace, create_workspace
from blocklens.core.workspace.labelled_html import labelled_html
from blocklens.gui.layers.canvas import Canvas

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
    answer = explain(engine, account, node_with(engine.page.snapshot, shown)).answers[0]
    assert chapter.outcome == f"“{value}”"
    assert str(answer).startswith(f"The {name}: “{value}”.")
    assert answer.decider == f"Decided by the search for the {name}."


@pytest.mark.parametrize(
    ("kind", "selector", "line"),
    [
        ("author", ".desk", "the author becomes “Canal desk”"),
        ("date", ".day", "the date becomes “2025-05-04”"),
        ("keywords", ".desk", "the keywords become “Canal desk”"),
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


def find_section(context):
    flow, title = context.page.flow, context.answer("title").nodes
    above = [node for node in flow.texts if len(title) and node < title[0]]
    if not above:
        return Finding(steps=[Step("search", Verdict.NOTED, None, "no text stands above the title.")])
    nodes = np.array(above[-1:])
    step = Step("search", Verdict.TAKEN, Span("the line", nodes), "it stands just above the title.")
    return Finding(nodes, [step], texts=[flow.line(nodes)], origins=["above the title"])


@pytest.fixture
def section(monkeypatch):
    """This is the example in docs/code.md."""
    stage = Stage("the search for the section", find_section, role="section", reads=["title"])
    monkeypatch.setitem(FIELDS, "section", Field("section", TEXT, "#999933", "G", stage))


def test_a_new_field_is_in_the_record_and_takes_rules(section, engine):
    before, after = engine.run(PLAIN), engine.run(ruled("section", ".desk"))
    assert extract(parse("page.html", html=HTML)).record()["section"] == "Waterways"
    assert list(failure_record("page.html", "auto", "Damaged.")) == list(before.record())
    assert after.record()["origins"]["section"] == ["rule .desk"]
    assert Change(before, after).in_brief == "the section becomes “Canal desk”"
    assert difference(summarise(before), summarise(after)).gained == ["Section: Canal desk"]
    with_front_matter = engine.run(PLAIN.updated({"output.front_matter": True}))
    assert 'section: "Waterways"' in FORMATS["markdown"].page(with_front_matter)


def test_a_new_field_is_scored_exported_and_learnt(section, engine, tmp_path):
    entry = Entry("a", tmp_path / "a.html", labels_of({"section": "Canal desk"}))
    assert "section" in goals()
    assert figures([entry], {"a": score(entry.truth, engine.run(PLAIN).values)}) == {"pages": 1, "section": 0}
    assert 'data-label="section"' in labelled_html(HTML, engine.page, entry.labels)[0]
    (rule,) = rules_for_site([(entry, engine)], PLAIN)
    assert score(entry.truth, engine.run(PLAIN.with_rule(rule)).values).of("section") == 1


def test_the_window_shows_explains_mends_and_labels_a_new_field(section, open_folder, qtbot, tmp_path, monkeypatch):
    create_workspace(folder := tmp_path / "workspace")
    (folder / "pages" / "a.html").write_text(HTML)
    window = open_folder(folder)
    assert window.labels.fields["section"].text() == "Waterways"
    click_text(qtbot, window, "Canal desk")
    qtbot.keyClick(window.page_view.overlay, "g")
    assert Workspace(folder).entries["a"].labels.text("section").startswith("Canal desk")

    choose(window, "Label content")
    assert window.result.fields["section"].text() == "Waterways"
    frames = []
    monkeypatch.setattr(Canvas, "frame", lambda _, _box, colour, label="", **__: frames.append((colour.name(), label)))
    window.page_view.overlay.grab()
    assert ("#999933", "section") in frames

    click_text(qtbot, window, "Waterways")
    qtbot.waitUntil(lambda: "The section: it stands just above" in window.why.toPlainText(), timeout=PATIENCE)
    click_text(qtbot, window, "Canal desk")
    choose(window, "This is the section")
    qtbot.waitUntil(lambda: window.picker.trial is not None, timeout=PATIENCE)
    window.picker.add()
    qtbot.waitUntil(lambda: "the section becomes “Canal desk”" in window.result.summary.text(), timeout=PATIENCE)
