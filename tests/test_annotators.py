"""Several annotators in one workspace: whose labels are whose, what the truth is, and merging their work in git."""

import json
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from conftest import ARTICLE
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core.workspace.adding import Frozen, store
from blocklens.core.workspace.annotators import folder_of
from blocklens.core.workspace.folder import Workspace
from blocklens.core.workspace.labels import GIVEN, Labels, Passage


def accepted(**texts):
    labels = Labels("accepted", from_engine=False)
    for name, text in texts.items():
        labels = labels.with_text(name, text)
    return labels


def label(folder, annotator, labels, page="article"):
    workspace = Workspace(folder, annotator)
    workspace.save(workspace.entries[page], labels)


def settle(folder, settler, labels, page="article"):
    workspace = Workspace(folder, settler)
    workspace.save_settlement(workspace.entries[page], workspace.entries[page].settlement(labels, settler))


def entry(folder, annotator="", page="article"):
    return Workspace(folder, annotator).entries[page]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(workspace):
    return workspace.folder


@pytest.fixture
def disputed(folder):
    label(folder, "Ann", accepted(title="Locks", body="one two"))
    label(folder, "Bob", accepted(title="LOCKS!", body="one two three"))
    return folder


@given(st.text(min_size=1).filter(str.split))
def test_any_name_gives_a_safe_folder(name):
    folder = folder_of(name)
    assert re.fullmatch(r"\w[\w-]{0,47}", folder)
    assert folder_of(folder.upper()) == folder


def test_case_and_spacing_do_not_tell_annotators_apart_and_signs_do():
    assert folder_of(" ANN   Lée") == folder_of("ann le\u0301e") == "ann-lée"
    names = ["a/b", "a\\b", "a.b", "a b", "..", ".", "王小明", "王小", "NUL", "x" * 300, "x" * 301]
    assert len(set(map(folder_of, names))) == len(names)
    assert folder_of("NUL") != "nul"


@pytest.mark.parametrize("name", ["Ann Lee", "王小明", "../lab/2", "con"])
def test_a_second_person_neither_sees_nor_overwrites_the_first(folder, name):
    label(folder, "Ann", accepted(body="hers"))
    before = contents(folder)
    assert entry(folder, name).labels == Labels()
    label(folder, name, accepted(body="theirs"))
    assert contents(folder).items() >= before.items()
    assert set(entry(folder).annotators) == {"Ann", name}
    assert entry(folder, name.upper()).labels.text("body") == "theirs"


def test_the_only_accepted_labels_are_the_truth_for_everyone(folder):
    label(folder, "Ann", accepted(body="hers"))
    label(folder, "Bob", replace(accepted(body="his draft"), status="draft"))
    label(folder, "Cy", replace(accepted(body="skipped"), status="skipped"))
    assert {entry(folder, name).truth.body for name in ("", "Ann", "Bob", "Cy", "Di")} == {"hers"}


def test_a_field_in_dispute_has_no_truth_and_the_others_do(disputed):
    assert entry(disputed).disputed == ("body",)
    assert entry(disputed).truth.texts == {"title": "Locks"}


@pytest.mark.parametrize(
    ("name", "first", "second", "agrees"),
    [
        ("date", "2 May 2025", "2025-05-02", True),
        ("date", "Yesterday", "Today", False),
        ("keywords", "a\nb", "B\na", True),
        ("author", "By Ann Lee", "Ann Lee", True),
        ("author", "", "Ann Lee", False),
        ("author", "Ann Lee", "", False),
        ("body", "", "text", False),
        ("price", "-5", "5", False),
    ],
)
def test_labels_agree_where_evaluate_would_find_no_fault(folder, name, first, second, agrees):
    label(folder, "Ann", accepted(**{name: first}))
    label(folder, "Bob", accepted(**{name: second}))
    assert entry(folder).disputed == (() if agrees else (name,))


def test_one_person_may_label_the_blocks_and_another_the_content(folder):
    label(folder, "Ann", accepted(body="hers"))
    label(folder, "Bob", Labels(blocks=((Passage(GIVEN, 0, "a block"),),), blocks_accepted=True))
    assert (entry(folder).truth.body, entry(folder).truth.segments) == ("hers", ("a block",))


def test_a_settlement_is_the_truth_and_alters_nobodys_labels(disputed):
    before = contents(disputed)
    settle(disputed, "Ann", accepted(title="Locks", body="one two three"))
    assert entry(disputed, "Ann").truth.body == "one two three"
    assert not entry(disputed).disputed
    assert contents(disputed).items() >= before.items()


@pytest.mark.parametrize(
    ("annotator", "labels", "fields"),
    [
        ("Ann", replace(accepted(title="Locks", body="one two"), note="Only a note."), ()),
        ("Ann", accepted(title="Locks", body="one two three"), ()),
        ("Ann", accepted(title="Locks", body="one"), ("body",)),
        ("Ann", accepted(title="Weirs", body="one two"), ("title",)),
        ("Ann", replace(accepted(body="one"), status="draft"), ()),
        ("Di", accepted(title="Locks", body="one two"), ("body",)),
    ],
)
def test_a_later_label_that_differs_from_the_settlement_reopens_that_field(disputed, annotator, labels, fields):
    settle(disputed, "Cy", accepted(title="Locks", body="one two three"))
    label(disputed, annotator, labels)
    assert entry(disputed).disputed == fields


def test_whoever_settles_last_has_the_last_word(disputed):
    for settler, body in (("Ann", "one two"), ("Bob", "one two three"), ("Ann", "one two")):
        settle(disputed, settler, accepted(body=body))
        assert entry(disputed).truth.body == body


def test_labels_of_an_earlier_version_stay_in_their_file_as_their_signers(folder):
    (folder / "labels").mkdir()
    old = {"version": 2, "status": "accepted", "by": "Ann", "body": [["given", 0, "hers"]]}
    (folder / "labels" / "article.json").write_text(json.dumps(old))
    label(folder, "Bob", accepted(body="his"))
    assert entry(folder, "ann").labels.text("body") == "hers"
    label(folder, "Ann", accepted(body="hers again"))
    assert "hers again" in (folder / "labels" / "article.json").read_text()
    assert not Workspace(folder).problems


def test_unsigned_labels_are_carried_on_with_and_never_written(folder):
    label(folder, "", replace(accepted(body="old"), from_engine=None))
    before = contents(folder)
    label(folder, "Ann", entry(folder, "Ann").labels.with_text("body", "mended"))
    assert entry(folder).truth.body == "mended"
    assert contents(folder).items() >= before.items()


def test_blind_labels_stand_beside_a_corpus_and_do_not_start_from_it(corpus):
    Workspace(corpus).set_blind(True)
    assert entry(corpus, "Ann", "hidden-text").labels == Labels()
    label(corpus, "Ann", accepted(body="hers"), "hidden-text")
    assert entry(corpus, page="hidden-text").annotators == ["Ann", "unsigned"]
    label(corpus, "Ann", Labels(), "hidden-text")
    assert entry(corpus, page="hidden-text").truth.body


def test_another_persons_damaged_file_is_named_and_stops_nobody_else(disputed):
    (disputed / "labels" / "bob" / "article.json").write_text("<<<<<<<")
    (problem,) = Workspace(disputed, "Ann").problems
    assert "article.json is damaged" in problem
    label(disputed, "Ann", accepted(body="still hers"))
    assert entry(disputed, "Bob").status == "damaged"


def test_a_copied_folder_of_labels_belongs_to_the_name_it_is_given(disputed):
    shutil.copytree(disputed / "labels" / "ann", disputed / "labels" / "Cy Young")
    assert entry(disputed, "cy young").labels.text("body") == "one two"
    assert entry(disputed).annotators == ["Ann", "Bob", "Cy Young"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_two_peoples_work_on_the_same_pages_merges_in_git(folder, tmp_path):
    def git(place, *words):
        settings = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *settings, *words], cwd=place, check=True, capture_output=True, text=True).stdout

    def commit(place):
        git(place, "add", "--all")
        git(place, "commit", "-m", "Label")

    (folder / "workspace.json").write_text('{"version": 1}\n')
    git(folder, "init")
    commit(folder)
    git(tmp_path, "clone", str(folder), "clone")
    places = {"Ann Lee": folder, "王/小明": tmp_path / "clone"}
    for name, place in places.items():
        Workspace(place).set_blind(True)
        same = store(place, Frozen("news.html", ".html", ARTICLE.read_bytes() + b" ")).id
        own = store(place, Frozen("index.html", ".html", f"<p>Added by {name}".encode())).id
        for page in ("article", same, own):
            label(place, name, accepted(body=f"as {name} has it"), page)
        commit(place)

    def exchange():
        git(folder, "pull", "--no-rebase", "--no-edit", str(tmp_path / "clone"))
        git(tmp_path / "clone", "pull", "--no-rebase", "--no-edit")
        return Workspace(tmp_path / "clone")

    merged = exchange()
    assert not merged.problems
    assert merged.is_blind
    assert sorted(len(one.annotators) for one in merged.entries.values()) == [0, 0, 1, 1, 2, 2]
    for name, place in places.items():
        settle(place, name, accepted(body="what both settle on"))
        settle(place, name, accepted(body=f"{name} was right"), same)
        commit(place)
    merged = exchange()
    assert merged.entries["article"].truth.body == "what both settle on"
    assert merged.entries[same].disputed == ("body",)


def test_a_page_that_is_there_already_is_not_added_again_under_git(folder):
    (folder / ".git").mkdir()
    assert store(folder, Frozen("alone.html", ".html", b"alone")).id == "alone"
    Workspace(folder).set_blind(True)
    assert store(folder, Frozen("article.html", ".html", ARTICLE.read_bytes())).id == "article"
    assert store(folder, Frozen("a.html", ".html", b"a")).id == store(folder, Frozen("a.html", ".html", b"a")).id
