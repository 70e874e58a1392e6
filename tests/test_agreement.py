"""The annotators' agreement, their differences, and what the commands make of several annotators' labels."""

import json
from dataclasses import replace

import pytest
from test_annotators import accepted, entry, label, settle

from blocklens.core import Settings, parse
from blocklens.core.evaluation.alpha import nominal_alpha
from blocklens.core.page.page import Page
from blocklens.core.workspace.differences import Differences
from blocklens.core.workspace.folder import Workspace, create_workspace
from blocklens.core.workspace.labels import SOMEWHERE
from blocklens.core.workspace.places import Placed, Places

LINES = [f"Lock {name} lets six barges through, says keeper number {number}." for number, name in enumerate("ABCDEFGH")]
HTML = "<h1>Locks</h1>" + "".join(f"<p>{line}</p>" for line in LINES) + "<p>Home"


def alpha_of(*observers):
    return nominal_alpha(zip(*([None if one == "." else one for one in row] for row in observers), strict=True))


def test_alpha_gives_the_published_values():
    """These are the examples A, B and C of Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011)."""
    assert round(alpha_of("0100000010", "1110010000"), 3) == 0.095
    assert round(alpha_of("aabbdcccedda", "babbbccceddd"), 3) == 0.692
    assert round(alpha_of("123321412...", "1233224125.3", ".3332342251.", "12332441251."), 3) == 0.743


def test_alpha_is_undefined_where_nothing_varies():
    assert alpha_of("000", "00.") is None
    assert alpha_of("01", "..") is None


@pytest.fixture
def places():
    return Places(Page(parse("page.html", html=HTML)))


@pytest.fixture
def folder(tmp_path, places):
    """Ann and Bob agree on the page `same`, nearly agree on `near`, and differ most on `wide`."""
    create_workspace(folder := tmp_path / "study")
    Settings({"page.render": False}).save(folder / "settings.toml")
    bodies = {"same": ("1234", "1234"), "near": ("1234", "12345"), "wide": ("1245", "4578")}
    for page, both in bodies.items():
        (folder / "pages" / f"{page}.html").write_text(HTML)
        for name, numbers in zip(("Ann", "Bob"), both, strict=True):
            nodes = [node for number in numbers for node in places.page.paragraphs[int(number)].nodes]
            title = "Weirs" if (name, page) == ("Bob", "wide") else "Locks"
            body = places.passages(Placed(tuple(places.marks_of(nodes))))
            label(folder, name, accepted(title=title).with_field("body", body), page)
    return folder


def report(call, *arguments):
    return json.loads(call(*arguments, "--json")[1])


def test_agreement_gives_each_field_and_alpha_with_the_widest_difference_first(call, folder):
    found = report(call, "agreement", folder)
    assert (found["pages"], found["paragraphs"], found["disputed"], found["title"]) == (3, 30, 2, 0.667)
    ann, bob = "0111100000" * 2 + "0110110000", "0111100000" + "0111110000" + "0000110110"
    assert found["alpha"] == round(alpha_of(ann, bob), 3)
    assert list(found["worst"]) == ["wide", "near"]
    assert call("agreement", folder)[1].startswith("wide  title 0.000  body ")


def test_a_name_in_another_letter_case_changes_no_figure(call, folder):
    before = report(call, "agreement", folder)
    label(folder, "ANN", entry(folder, "Ann", "wide").labels, "wide")
    assert report(call, "agreement", folder) | {"annotators": None} == before | {"annotators": None}


@pytest.mark.parametrize(
    ("type_name", "anns", "bobs", "disputed"),
    [
        ("number", "4.5", "4.50", ()),
        ("number", "$1,200", "1200", ()),
        ("number", "4.5", "-4.5", ("extra",)),
        ("number", "On request", "4", ("extra",)),
        ("date", "2 May 2025", "2025-05-02", ()),
        ("list", "salt\nflour", "flour\nsalt", ()),
        ("text", "4.5", "4.50", ("extra",)),
    ],
)
def test_labels_of_a_users_field_agree_by_its_type(folder, places, type_name, anns, bobs, disputed):
    Settings().with_field("extra", type_name).save(folder / "settings.toml")
    label(folder, "Ann", accepted(extra=anns), "same")
    label(folder, "Bob", accepted(extra=bobs), "same")
    page = entry(folder, page="same")
    assert page.disputed == disputed
    assert tuple(one.field for one in Differences(page, places).found) == disputed


def test_agreement_on_the_body_is_what_evaluate_gives_one_annotator_against_the_other(call, folder, tmp_path):
    entries = Workspace(folder, "Bob").entries.values()
    lines = [json.dumps({"id": one.id, "body": one.labels.text("body")}) for one in entries]
    (tmp_path / "bob.jsonl").write_text("\n".join(lines))
    scored = report(call, "evaluate", folder, "--annotator", "ann", "--predictions", tmp_path / "bob.jsonl")
    assert report(call, "agreement", folder)["body"] == scored["body"] < 1


def test_settling_changes_the_truth_and_not_the_agreement(call, folder):
    before = report(call, "agreement", folder)
    assert "2 pages are still in dispute" in call("evaluate", folder)[2]
    settle(folder, "Cy", entry(folder, "Ann", "wide").labels, "wide")
    assert report(call, "evaluate", folder)["disputed"] == 1
    assert report(call, "agreement", folder) == before | {"disputed": 1}


def test_an_export_of_every_annotator_gives_folders_with_the_same_agreement(call, folder, tmp_path):
    assert call("export", folder, "--every-annotator", "-o", tmp_path / "out")[0] == 0
    truth = {one.id: one.truth.body for one in Workspace(tmp_path / "out").entries.values()}
    assert truth == {"near": None, "same": "\n".join(LINES[:4])}
    own = sorted((tmp_path / "out" / "annotators").iterdir())
    line = json.loads((own[1] / "truth.jsonl").read_text().splitlines()[0])
    assert (line["annotator"], line["from_engine"]) == ("Bob", False)
    apart, together = report(call, "agreement", *own, "--no-render"), report(call, "agreement", folder)
    assert [apart[name] for name in ("title", "body", "alpha")] == [together[one] for one in ("title", "body", "alpha")]


def test_an_export_can_be_of_one_annotator(call, folder, tmp_path):
    call("export", folder, "--annotator", " BOB", "-o", tmp_path / "out")
    assert Workspace(tmp_path / "out").entries["wide"].truth.title == "Weirs"


def test_an_unknown_annotator_and_a_lone_one_are_refused_with_the_reason(call, folder, corpus):
    status, _, error = call("evaluate", folder, "--annotator", "Anne")
    assert status == 2
    assert "Ann, Bob" in error
    assert "no agreement to measure" in call("agreement", corpus)[2]


def test_a_field_that_one_has_not_labelled_is_left_out_and_one_left_empty_counts(call, folder):
    label(folder, "Cy", accepted(title=""), "same")
    found = report(call, "agreement", folder)
    assert found["worst"]["same"] == {"title": 0.5, "body": 1, "alpha": 1}


def test_differences_are_runs_of_paragraphs_and_each_takes_a_side(folder, places):
    differences = Differences(entry(folder, page="wide"), places)
    title, start, end = differences.found
    assert (title.field, start.paragraphs, end.paragraphs) == ("title", (2, 3), (8, 9))
    assert [one.text for one in differences.versions(start).values()] == ["\n".join(LINES[:2]), ""]
    settled = differences.labels({title: 1, start: 0, end: 1})
    assert settled.text("title") == "Weirs"
    assert settled.text("body").split("\n") == [LINES[number] for number in (0, 1, 3, 4, 6, 7)]


def test_text_that_is_not_on_the_page_is_a_difference_too(folder, places):
    lost = accepted().with_text("body", f"{LINES[0]}\nWords that this page has never had", SOMEWHERE)
    label(folder, "Ann", lost, "same")
    label(folder, "Bob", replace(lost, fields={}).with_text("body", "\n".join(LINES[:2]), SOMEWHERE), "same")
    differences = Differences(entry(folder, page="same"), places)
    second, off_the_page = differences.found
    assert differences.labels({second: 0, off_the_page: 1}).text("body") == LINES[0]
    assert "never had" in differences.labels({second: 1, off_the_page: 0}).text("body")
