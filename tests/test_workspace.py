"""A workspace's files, and its labels' places on a page."""

import errno
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import lxml.html
import pytest
from conftest import ARTICLE, CHINESE, analyse
from driving import node_with
from hypothesis import given
from hypothesis import strategies as st

from blocklens.browser import capture
from blocklens.core import extract
from blocklens.core.base.errors import OutputError, WorkspaceError
from blocklens.core.fields import FIELDS
from blocklens.core.page.alignment import Mark
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.workspace import editing
from blocklens.core.workspace.folder import ChangedElsewhere, Workspace
from blocklens.core.workspace.labels import SOMEWHERE, Labels, Passage, joined
from blocklens.core.workspace.places import Placed, Places

ACCEPTED = Labels("accepted").with_text("body", "saved")


def answer(snapshot):
    result = analyse(snapshot)
    return replace(editing.proposed(Labels(), Places(result.page), result), status="accepted")


@pytest.fixture(scope="module")
def places(article):
    return Places(Page(article))


@pytest.mark.parametrize("page", [ARTICLE, CHINESE])
def test_the_engines_answer_as_labels_has_the_engines_text(captured, page):
    result, labels = extract(captured(page)), answer(captured(page))
    assert (labels.text("title"), labels.text("body")) == (result.title, result.body)
    assert labels.text("keywords").split("\n") == result.keywords


@given(st.lists(st.tuples(st.text(), st.integers(0, 99), st.text()), max_size=3), st.text())
def test_any_text_comes_back_from_a_label_file(rows, note):
    passages = tuple(map(Passage._make, rows))
    labels = Labels("accepted", {"body": passages, "date": ()}, (passages,), True, note)
    assert Labels.from_bytes(labels.to_bytes()) == labels


@given(
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 30), st.integers(1, 300), st.sampled_from([*FIELDS, None])))
)
def test_after_any_edits_no_text_has_two_roles_and_none_is_lost(places, edits):
    labels, flow = Labels(), places.page.flow
    for number, start, length, role in edits:
        node = flow.texts[number]
        pick = editing.trimmed(places, [Mark(node, start, min(start + length, len(flow.pieces[node])))])
        labels = editing.assigned(labels, places, pick, role)
    placed = Places(places.page).place(Labels.from_bytes(labels.to_bytes()))
    characters = [(one.node, i) for field in placed.fields.values() for one in field.marks for i in range(*one[1:])]
    assert len(characters) == len(set(characters))
    assert not placed.lost


def test_labels_survive_another_viewport_and_font(article, tmp_path):
    labels, page = answer(article), tmp_path / "page.html"
    page.write_text(ARTICLE.read_text("utf-8").replace("</head>", "<style>* {font: 23px monospace}</style>"), "utf-8")
    places = Places(Page(capture(page, settings={"page.width": 390})))
    placed = places.place(labels)
    assert not placed.lost
    assert joined(places.passages(placed.fields["body"])) == labels.text("body")


def test_a_label_that_is_not_found_is_reported_and_neither_moved_nor_dropped(measure):
    before = Places(Page(measure("<p>one</p><p class=a>same words</p><p>three</p><div>same words</div>")))
    labels = Labels().with_field("body", before.passages(Placed(tuple(before.marks_of(before.page.flow.texts[:2])))))
    after = Places(Page(measure("<p>one</p><p hidden>same words</p><p>three</p><div>same words</div>")))
    assert after.place(labels).lost == [("body", "same words")]
    labels = editing.assigned(labels, after, after.marks_of([node_with(after.page.snapshot, "three")]), "body")
    assert labels.text("body").split("\n") == ["one", "same words", "three"]
    assert editing.without_lost(labels, after).text("body") == "one\nthree"


def test_plain_text_is_located_where_its_longest_run_is(measure):
    opening = "The bridge has opened again today"
    page = Page(measure(f"<aside>{opening}</aside><p>Menu<p>{opening}, <b>after</b> a year.<p>Part two<p>Share"))
    placed = Places(page).find((Passage(SOMEWHERE, 0, f"{opening}, after a year.\nPart two\nNever shown"),))
    assert page.flow.text(placed.nodes) == f"{opening}, after a year.\nPart two"
    assert node_with(page.snapshot, opening) not in placed.nodes
    assert [one.passage.text.strip() for one in placed.loose] == ["Never shown"]


@pytest.mark.parametrize("status", ["draft", "skipped"])
def test_only_accepted_labels_are_truth(workspace, status):
    assert not workspace.save(workspace.entries["article"], replace(ACCEPTED, status=status)).truth
    assert workspace.save(workspace.entries["article"], ACCEPTED).truth.body == "saved"


def test_a_kill_at_any_moment_leaves_the_last_saved_labels_or_newer(workspace):
    code = """if True:
        import itertools, pathlib, sys
        from blocklens.core.workspace.folder import Workspace
        from blocklens.core.workspace.labels import Labels
        workspace = Workspace(pathlib.Path(sys.argv[1]))
        for number in itertools.count():
            workspace.save(workspace.entries["article"], Labels(note=str(number)).with_text("body", "x" * 500_000))
            print(number, flush=True)
    """
    for moment in range(4):
        with subprocess.Popen([sys.executable, "-c", code, workspace.folder], stdout=subprocess.PIPE) as writer:
            said = writer.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                writer.wait(random.Random(moment).uniform(0, 0.05))
            writer.kill()
            said += writer.stdout.read()
        again = Workspace(workspace.folder)
        assert not again.problems
        assert int(again.entries["article"].labels.note) >= int(said.split()[-1])
    assert again.save(again.entries["article"], ACCEPTED).truth


def test_a_full_disk_leaves_the_saved_labels_and_nothing_else(workspace, monkeypatch):
    entry = workspace.save(workspace.entries["article"], ACCEPTED)

    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OutputError, match=r"article\.json cannot be written: No space left"):
        workspace.save(entry, Labels())
    assert workspace.entries["article"].labels == Workspace(workspace.folder).entries["article"].labels == ACCEPTED
    assert not list(workspace.folder.glob("labels/*.tmp"))


def test_a_second_writer_never_writes_over_what_it_has_not_seen(workspace):
    other = Workspace(workspace.folder)
    workspace.save(workspace.entries["article"], ACCEPTED)
    with pytest.raises(ChangedElsewhere):
        other.save(other.entries["article"], Labels())
    assert other.entries["article"].labels == ACCEPTED
    other.save(other.entries["chinese"], ACCEPTED)
    assert [bool(one.truth) for one in Workspace(workspace.folder).entries.values()] == [True, True, False]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<<<<<<< HEAD", "is damaged"),
        (b"", "is damaged"),
        (b'{"version": 1, "status": "accepted", "body": ["a"]}', "is damaged"),
        (b'{"version": 4}', "has format version 4"),
    ],
)
def test_a_damaged_label_file_is_named_and_left_and_the_rest_open(workspace, content, message):
    workspace.save(workspace.entries["chinese"], ACCEPTED)
    (path := workspace.folder / "labels" / "article.json").write_bytes(content)
    again = Workspace(workspace.folder)
    assert len(again.problems) == 1
    assert f"article.json {message}" in again.problems[0]
    with pytest.raises(WorkspaceError):
        again.save(again.entries["article"], ACCEPTED)
    assert path.read_bytes() == content
    assert again.entries["chinese"].truth


def test_a_newer_workspace_is_refused(workspace):
    (workspace.folder / "workspace.json").write_text('{"version": 3}')
    with pytest.raises(WorkspaceError, match="format version 3, and this Blocklens reads up to 2"):
        Workspace(workspace.folder)


@pytest.mark.parametrize(
    ("line", "message"),
    [("{", "not one JSON"), ('{"id": "x"}', "no page for"), ('{"id": "empty-shell", "body": 3}', "body must be text")],
)
def test_a_wrong_line_of_truth_is_named_and_the_rest_count(corpus, line, message):
    (corpus / "truth.jsonl").write_text(f'{{"id": "hidden-text", "body": "a"}}\n{line}')
    workspace = Workspace(corpus)
    assert "line 2: " in workspace.problems[0]
    assert message in workspace.problems[0]
    assert workspace.entries["hidden-text"].truth.body == "a"


@pytest.mark.starts_browser
def test_a_corpus_is_scored_without_a_write_to_its_folder(call, corpus):
    before = sorted(corpus.rglob("*"))
    status, out, _ = call("evaluate", corpus, "--json", "--method", "regions")
    assert (status, json.loads(out)["pages"]) == (0, 12)
    assert sorted(corpus.rglob("*")) == before


def test_added_pages_open_offline_with_their_layout(call, server, tmp_path):
    picture = b"<svg xmlns='http://www.w3.org/2000/svg' width='90' height='130'/>"
    server.routes["/a.svg"] = 200, {"Content-Type": "image/svg+xml"}, picture
    server.routes["/a.css"] = 200, {"Content-Type": "text/css"}, b"p { margin: 0 0 0 333px }"
    script = "<script>document.body.insertAdjacentHTML('beforeend', '<p>by script</p>')</script>"
    url = server.page("/news/one", f"<link rel=stylesheet href=/a.css><body><img src=/a.svg>{script}")
    (tmp_path / "a_files").mkdir()
    (tmp_path / "a_files" / "a.css").write_text("p { margin: 0 0 0 222px }")
    (tmp_path / "a.html").write_text("<link rel=stylesheet href=a_files/a.css><p>saved")
    live = capture(url)
    status, _, error = call("add", tmp_path / "w", url, tmp_path / "a.html", ARTICLE, ARTICLE, "missing.html")
    assert status == 1
    assert "in the workspace already" in error
    assert len(error.splitlines()) == 2
    shutil.rmtree(tmp_path / "a_files")
    connections = server.connections
    frozen, saved, _ = (capture(one.path) for one in Workspace(tmp_path / "w").entries.values())
    assert frozen.boxes[node_with(frozen, "by script")].tolist() == live.boxes[node_with(live, "by script")].tolist()
    assert (frozen.url, server.connections) == (url, connections)
    assert saved.boxes[node_with(saved, "saved"), 0] == 8 + 222


def test_exports_hold_the_accepted_labels_only(call, workspace, article, tmp_path):
    labels = answer(article)
    workspace.save(workspace.entries["article"], labels)
    workspace.save(workspace.entries["chinese"], replace(ACCEPTED, status="draft"))
    for form in ("corpus", "zyte", "html"):
        assert call("export", workspace.folder, "--format", form, "-o", tmp_path / form) == (0, "", "")
    (entry,) = Workspace(tmp_path / "corpus").entries.values()
    for field in FIELDS.values():
        assert entry.truth.value(field) == workspace.entries["article"].truth.value(field)
    zyte = json.loads((tmp_path / "zyte" / "ground-truth.json").read_bytes())
    assert {name: one["articleBody"] for name, one in zyte.items()} == {"article": labels.text("body")}
    assert gzip.decompress((tmp_path / "zyte" / "html" / "article.html.gz").read_bytes()) == ARTICLE.read_bytes()
    marked = lxml.html.parse(tmp_path / "html" / "article.html").xpath("//*[@data-label='body']/text()")
    assert tokens(" ".join(marked)) == tokens(labels.text("body"))
    assert "is not empty" in call("export", workspace.folder, "-o", tmp_path / "zyte")[2]


@pytest.mark.starts_browser
def test_an_empty_title_is_exported_as_no_label(call, workspace, tmp_path):
    workspace.save(workspace.entries["article"], ACCEPTED.with_text("title", ""))
    call("export", workspace.folder, "-o", tmp_path / "out")
    assert "title" not in json.loads((tmp_path / "out" / "truth.jsonl").read_bytes())


def test_short_lines_that_lie_apart_on_the_page_are_each_located(measure):
    page = Page(measure("<p>Flour<p>Buy flour now<p>Warm water<p>Share<p>Mix it all and let it rest."))
    placed = Places(page).find((Passage(SOMEWHERE, 0, "Flour\nWarm water\nMix it all and let it rest."),))
    assert page.flow.text(placed.nodes) == "Flour\nWarm water\nMix it all and let it rest."
    assert not placed.loose


def test_markup_splits_no_word_and_a_sign_in_a_node_of_its_own_joins_none(measure):
    page = Page(measure("<p><b>W</b>alking boots in brown<p><i>$</i>30<p><b>print</b><i>(</i>price<i>)</i>"))
    placed = Places(page).find((Passage(SOMEWHERE, 0, "Walking boots in brown\n$30\nprint(price)"),))
    assert placed.nodes.tolist() == page.flow.texts
    assert not placed.loose


def test_typed_labels_need_no_white_space_or_lower_case():
    typed = {"version": 1, "status": "Accepted", "keywords": [["Given", 0, "locks"], ["somewhere", 0, "city council"]]}
    labels = Labels.from_bytes(json.dumps(typed | {"note": None, "blocks_accepted": "True"}).encode("utf-16"))
    assert (labels.status, labels.text("keywords")) == ("accepted", "locks\ncity council")
    assert labels.blocks_accepted
    assert labels.fields["keywords"][0].at == "given"


def test_a_corpus_as_people_save_it(corpus):
    record = {"ID": "hidden-text", "Body": "a", "measure": " Words"}
    (corpus / "labels").mkdir()
    (corpus / "labels" / "._hidden-text.json").write_bytes(b"\0")
    (corpus / "truth.jsonl").write_text(json.dumps(record))
    assert Workspace(corpus).entries["hidden-text"].truth.by_words
    assert not Workspace(corpus).problems
    (corpus / "truth.jsonl").write_text(json.dumps([record], indent=1))
    (problem,) = Workspace(corpus).problems
    assert "is a JSON array" in problem
