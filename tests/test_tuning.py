"""Scores, `evaluate`, `tune` and `train`, and settings for single sites."""

import csv
import json
from pathlib import Path

import pytest
from conftest import ARTICLE
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core import Settings, extract
from blocklens.core.evaluation.scoring import figures, score
from blocklens.core.pipeline.sites import edited
from blocklens.core.workspace.entry import Entry, Truth
from blocklens.core.workspace.labels import Labels

TEXTS = st.text("ab 中。", max_size=30)


def test_each_figure_of_one_page():
    truth = Truth({"title": "A title!", "body": "a b c d e 中文", "keywords": "x\nY z"}, ("a b c", "d e f"))
    found = score(truth, {"title": "a TITLE", "body": "a b c d e", "keywords": ["y-z"]}, ["a b c d e f"])
    assert (found.precision, found.recall, found.of("title")) == (1, 0.5, 1)
    assert [found.body, found.of("keywords"), found.segments, found.covered] == pytest.approx([2 / 3, 2 / 3, 2 / 3, 1])


def test_a_sets_figure_is_the_f1_of_mean_precision_and_mean_recall():
    entries = [Entry(name, Path(), Labels("accepted").with_text("body", "a b c d e")) for name in "xy"]
    scores = {
        "x": score(entries[0].truth, {"body": "a b c d"}),
        "y": score(entries[1].truth, {"body": "a b c d e f g"}),
    }
    assert figures(entries, scores) == {"pages": 2, "body": 0.75, "precision": 0.75, "recall": 0.75}


@given(TEXTS, TEXTS)
def test_precision_and_recall_swap_with_the_texts(one, other):
    forth, back = score(Truth({"body": one}), {"body": other}), score(Truth({"body": other}), {"body": one})
    assert (forth.body, forth.precision) == (back.body, back.recall)
    assert 0 <= forth.body <= 1
    assert score(Truth({"body": one}), {"body": one}).body == 1


@pytest.mark.starts_browser
def test_evaluate_fails_under_a_score_and_writes_inert_csv(call, captions, tmp_path):
    (captions / "pages" / "0.html").rename(captions / "pages" / "=1+1.html")
    truth = (captions / "truth.jsonl").read_text("utf-8")
    (captions / "truth.jsonl").write_text(truth.replace('"id": "0"', '"id": "=1+1"'), "utf-8")
    flags = ["--method", "regions", "--fail-under", "0.99", "--json"]
    status, out, error = call("evaluate", captions, *flags, "--csv", tmp_path / "a.csv")
    assert (status, json.loads(out)["pages"]) == (1, 30)
    assert "under 0.99" in error
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 30
    assert rows[-1]["id"] == "'=1+1"
    assert float(rows[-1]["recall"]) < 0.99
    assert call("evaluate", captions, *flags, "--set", "trim.captions=false")[0] == 0


@pytest.mark.starts_browser
def test_tune_finds_the_one_setting_that_matters_and_then_keeps_it(call, captions, tmp_path):
    flags = ["--trials", "2", "-o", tmp_path / "a.toml"]
    found = json.loads(call("tune", captions, "--method", "regions", "--json", *flags)[1])
    assert found["changes"] == Settings.load(tmp_path / "a.toml").changed() == {"trim.captions": False}
    held = found["held_out"]
    assert (held["pages"], found["tuned_on"]["pages"], held["after"], held["telling"]) == (10, 20, 1, True)
    lines = (captions / "truth.jsonl").read_text("utf-8").splitlines()
    (captions / "truth.jsonl").write_text("\n".join(lines[:3]), "utf-8")
    out = call("tune", captions, "--settings", tmp_path / "a.toml", *flags)[1]
    assert "present settings are kept" in out
    assert "too few pages" in out
    assert Settings.load(tmp_path / "a.toml").changed() == {"trim.captions": False}


@pytest.mark.starts_browser
def test_training_further_learns_what_the_labels_want(call, captions, captured, tmp_path):
    records = [json.loads(line) for line in (captions / "truth.jsonl").read_text("utf-8").splitlines()]
    lines = (json.dumps(one | {"body": "\n".join(one["body"].split("\n")[:2])}) for one in records)
    (captions / "truth.jsonl").write_text("\n".join(lines), "utf-8")
    status, out, _ = call("train", captions, "--further", "-o", tmp_path / "a.model")
    assert status == 0
    assert "30 held-out sites" in out
    assert "30 better, 0 worse" in out
    page = captured(captions / "pages" / "0.html")
    assert len(extract(page, settings=Settings(model=tmp_path / "a.model")).body) < len(extract(page).body)


@pytest.mark.starts_browser
def test_the_warning_counts_every_page_that_was_trained_on(call, captions, tmp_path):
    records = [json.loads(line) for line in (captions / "truth.jsonl").read_text("utf-8").splitlines()[:12]]
    for record in records[:3]:
        del record["site"]
    (captions / "truth.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")
    assert "on 12 pages" in call("train", captions, "--further", "-o", tmp_path / "a.model")[1]
    assert "12 of these pages are from sites" in call("evaluate", captions, "--model", tmp_path / "a.model")[2]


@pytest.mark.starts_browser
def test_extract_applies_a_sites_settings_by_host(call, write_page, tmp_path):
    (tmp_path / "a.toml").write_text('method = "regions"\n[sites."Example.org"]\nmethod = "expansion"')
    hosts = ["www.example.org", "news.example.org", "notexample.org"]
    pages = [write_page("<p>text", f"<link rel=canonical href=https://{host}/a>") for host in hosts]
    out = call("extract", *pages, "--settings", tmp_path / "a.toml")[1]
    assert [json.loads(line)["method"] for line in out.splitlines()] == ["expansion", "expansion", "regions"]
    assert (
        Settings.load(tmp_path / "a.toml").updated_everywhere(method="sampling").for_site("example.org").method
        == "sampling"
    )


@given(st.lists(st.tuples(st.sampled_from(["a.org", "b.a.org", "c.org"]), st.integers(5, 7), st.booleans())))
def test_an_edit_holds_on_its_site_and_comes_back_from_the_file(tmp_path_factory, edits):
    whole, path = Settings(), tmp_path_factory.getbasetemp() / "sites.toml"
    for site, value, for_site in edits:
        before = whole.for_site("d.org")
        whole = edited(whole, site, whole.for_site(site).updated({"vips.pdoc": value}), for_site=for_site)
        assert whole.for_site(site)["vips.pdoc"] == value
        assert not (for_site and whole.for_site("d.org") != before)
    whole.save(path)
    assert Settings.load(path) == whole


@pytest.mark.parametrize("command", ["evaluate", "tune", "train", "export"])
def test_a_folder_with_nothing_to_go_by_gets_one_line(call, workspace, tmp_path, command):
    output = [] if command == "evaluate" else ["-o", tmp_path / "out"]
    for folder, message in ((ARTICLE.parent, "is not a workspace"), (workspace.folder, "No page in")):
        status, out, error = call(command, folder, *output)
        assert (status, out, error.count("\n")) == (2, "", 1)
        assert message in error
