"""What is accepted or labelled is the truth that is scored."""

import json
import unicodedata
from dataclasses import replace
from types import SimpleNamespace

import pytest
from conftest import PAGES, analyse
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core import parse
from blocklens.core.evaluation.scoring import score
from blocklens.core.fields import FIELDS
from blocklens.core.page.page import Page
from blocklens.core.workspace import adding, editing
from blocklens.core.workspace.adding import Frozen
from blocklens.core.workspace.entry import truth_of
from blocklens.core.workspace.labels import SOMEWHERE, Labels, Passage
from blocklens.core.workspace.places import Places

STORY = "<p>The keeper opens the gates at six, and writes down every barge that passes through the lock.</p>" * 4


def accepted(result):
    labels = replace(editing.proposed(Labels(), Places(result.page), result), status="accepted")
    return Labels.from_bytes(labels.to_bytes())


def shortfalls(result):
    found = score(truth_of(accepted(result)), result.values, language=result.page.snapshot.head.language)
    return {name: found.of(name) for name in FIELDS if found.of(name) not in (None, 1)}


@pytest.mark.parametrize("folder", sorted(PAGES.iterdir()), ids=lambda folder: folder.name)
def test_an_accepted_answer_scores_1(captured, folder):
    page = folder / "page.html"
    assert shortfalls(analyse(captured(page))) == {}
    assert shortfalls(analyse(parse(page))) == {}


words = st.sampled_from(["vim", "New York", "C++", "C#", "cafe\u0301", "潮汐", "a, b", "x<b>y</b>", "#tide", "—"])
items = st.sampled_from(["<a>{}</a>", "<a rel=tag href=/tag/a>{}</a>", "<span>{}</span>", "<li>{}</li>", "{}"])
gaps = st.sampled_from(["", " ", ", ", " | ", "<br>"])
lines = st.builds(lambda some, item, gap: gap.join(map(item.format, some)), st.lists(words, max_size=5), items, gaps)


@given(
    title=lines,
    text=lines,
    tags=lines,
    declared=st.lists(words, max_size=4),
    author=st.sampled_from(["", "By Ann Lee", "By <a>Ann Lee</a> and <a>Bo Berg</a>"]),
    date=st.sampled_from(["", "2 May 2025", "<time datetime=2025-05-02>Yesterday</time>", "2025年<b>5</b>月2日"]),
    method=st.sampled_from(["auto", "expansion", "trafilatura"]),
)
def test_an_accepted_answer_scores_1_on_any_page(title, text, tags, declared, author, date, method):
    html = (
        f"<html lang=en><meta name=keywords content='{','.join(declared)}'><article><h1>{title}</h1>"
        f"<p class=byline>{author} {date}</p>{STORY}<p>{text}</p>{STORY}<div class=tags>Tags: {tags}</div></article>"
    )
    assert shortfalls(analyse(parse("page.html", html=html), method)) == {}


@pytest.mark.parametrize(
    ("first", "second", "text", "keywords"),
    [
        ("a[1]/text()[1]", "a[2]/text()[1]", " York", ("New", "York")),
        ("span[1]/span[1]/text()[1]", "span[2]/span[1]/text()[1]", "York", ("New", "York")),
        ("a[1]/text()[1]", "text()[1]", " York", ("New", "York")),
        ("a[1]/span[1]/text()[1]", "a[1]/span[2]/text()[1]", " York", ("New York",)),
        ("text()[1]", "b[1]/text()[1]", " York", ("New York",)),
    ],
)
def test_stored_tags_with_no_line_end_between_them_are_read_apart(first, second, text, keywords):
    rows = [[f"/html/body/p[1]/{first}", 0, "\nNew"], [f"/html/body/p[1]/{second}", 0, text]]
    stored = json.dumps({"version": 2, "status": "accepted", "keywords": rows}).encode()
    assert truth_of(Labels.from_bytes(stored)).value(FIELDS["keywords"]) == list(keywords)


def test_tags_that_are_picked_together_stay_apart():
    places = Places(Page(parse("page.html", html="<p><a>vim</a> <a>New <b>York</b></a> <a>tides</a>")))
    labels = editing.assigned(Labels(), places, places.marks_of(places.page.flow.texts), "keywords")
    assert labels.text("keywords") == "vim\nNew York\ntides"


def test_an_author_and_a_date_that_the_page_shows_are_labelled_where_they_stand():
    html = f"<html lang=en><article><h1>Locks</h1><p class=byline>By Ann Lee, <time>2 May 2025</time></p>{STORY}"
    result = analyse(parse("page.html", html=html))
    placed = Places(result.page).place(accepted(result)).fields
    assert [len(placed[name].marks) for name in ("author", "date")] == [1, 1]
    assert accepted(result).text("author") == "Ann Lee"


@pytest.mark.parametrize(("on_page", "in_truth"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_accent_counts_the_same_composed_or_not(on_page, in_truth):
    shown, true = (unicodedata.normalize(form, "Écluse d’Orléans がっこう 한국") for form in (on_page, in_truth))
    labels = Labels("accepted").with_text("body", true).with_text("title", true).with_text("keywords", true)
    found = score(truth_of(labels), {"title": shown, "body": shown, "keywords": [shown]})
    assert (found.of("title"), found.body, found.of("keywords")) == (1, 1, 1)
    assert not Places(Page(parse("page.html", html=f"<p>{shown}"))).find((Passage(SOMEWHERE, 0, true),)).loose


def test_a_body_under_a_wrong_key_is_told(call, corpus):
    truth = corpus / "truth.jsonl"
    truth.write_bytes(truth.read_bytes().replace(b'"body"', b'"articleBody"'))
    messages = call("evaluate", corpus, "--fail-under", 0.5, "--no-render")[2]
    assert "does not read: 'articleBody'" in messages
    assert "No page has a label for its body, so the score for title is used." in messages


def test_adding_lists_the_folder_once_and_reads_each_page_once(workspace, monkeypatch):
    listed, hashed, pages_in, sha256 = [], [], adding.pages_in, adding.sha256
    monkeypatch.setattr(adding, "pages_in", lambda folder: listed.append(folder) or pages_in(folder))
    monkeypatch.setattr(adding, "sha256", lambda data: hashed.append(data) or sha256(data))
    frozen = [Frozen("Article.html", ".html", b"<p>%d" % (number % 30)) for number in range(31)]
    workers = SimpleNamespace(map=lambda job, pages, _died: map(job, pages))
    ids = [one.id for one in adding.add_pages(workspace.folder, frozen, lambda page: page, workers)]
    assert ids == [*(f"Article-{number}" for number in range(2, 32)), "Article-2"]
    assert len(listed) == 1
    assert len(hashed) <= 2 * len(frozen)


def test_a_page_that_another_program_adds_meanwhile_is_not_written_over(workspace):
    def pages():
        yield Frozen("a.html", ".html", b"<p>a")
        adding.store(workspace.folder, Frozen("b", ".mhtml", b"theirs"))
        yield Frozen("b.html", ".html", b"<p>ours")

    workers = SimpleNamespace(map=lambda job, pages, _died: map(job, pages))
    assert [one.id for one in adding.add_pages(workspace.folder, pages(), lambda page: page, workers)] == ["a", "b-2"]
