"""`evaluate` with several methods."""

import csv
import json
import re
from importlib.metadata import version

import pytest
from conftest import ARTICLE

from blocklens.core import Settings


@pytest.fixture
def evaluate(call, captions):
    return lambda *flags: call("evaluate", captions, "--no-render", *flags)


def test_each_of_several_methods_scores_as_it_does_alone(evaluate):
    alone = {
        "expansion,as_described": ["--method", "expansion", "--as-described"],
        "expansion,trim.captions=off": ["--method", "expansion", "--set", "trim.captions=off"],
        "resiliparse": ["--method", "resiliparse"],
    }
    found = json.loads(evaluate("--json", *(f"--method={name}" for name in alone))[1])
    assert (found["pages"], found["sites"], found["version"]) == (30, 30, version("blocklens"))
    assert {name: one["body"] for name, one in found["methods"].items()} == {
        name: json.loads(evaluate("--json", *flags)[1])["body"] for name, flags in alone.items()
    }
    assert found["methods"]["expansion,trim.captions=off"]["settings"] == {"trim.captions": False, "page.render": False}
    assert found["methods"]["resiliparse"]["library_version"] == version("resiliparse")


def test_one_method_prints_its_line_and_several_print_the_table(evaluate):
    assert re.fullmatch(r"pages 30  body [\d.]+  precision [\d.]+  recall [\d.]+\n", evaluate()[1])
    table = evaluate("--method", "expansion", "--method", "expansion,trim.captions=false", "--goal", "body")[1]
    assert re.search(r"\| method +\| body +\| precision +\| recall +\|", table)
    assert re.search(r"\| expansion \(trim.captions=false\) +\| \+0.0\d\d\* \[\+0.0\d\d, \+0.0\d\d\]", table)
    assert "default settings except trim.captions=false" in table


def test_all_is_every_method_that_can_run(evaluate):
    status, text, errors = evaluate("--method", "all", "--json")
    assert status == 0, errors
    names = list(json.loads(text)["methods"])
    assert names[:3] == ["auto", "expansion", "expansion,as_described"]
    assert "resiliparse" in names


def test_a_method_may_have_a_settings_file_of_its_own_and_meet_predictions(evaluate, captions, tmp_path):
    Settings({"trim.captions": False}).save(tuned := tmp_path / "tuned.toml")
    flags = "--method", f"expansion,settings={tuned}", "--predictions", captions / "truth.jsonl", "--json"
    own, stored = json.loads(evaluate(*flags)[1])["methods"].values()
    assert own["settings"]["trim.captions"] is False
    assert stored["body"] == 1


def test_the_worst_pages_the_floor_and_the_pages_scores_are_for_each_method(evaluate, tmp_path):
    methods = "--method", "expansion,trim.captions=false", "--method", "expansion"
    status, text, errors = evaluate(*methods, "--json", "--worst", 2, "--fail-under", 1, "--csv", tmp_path / "p.csv")
    assert status == 1
    assert "\nexpansion: body is 0.9" in f"\n{errors}"
    assert [len(one["worst"]) for one in json.loads(text)["methods"].values()] == [2, 2]
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text("utf-8-sig").splitlines()))
    assert [row["method"] for row in rows] == [methods[1]] * 30 + [methods[3]] * 30


@pytest.mark.parametrize(("ending", "start"), [("md", "Scores"), ("csv", "method,"), ("tex", "%"), ("json", "{")])
def test_the_name_chooses_the_format_and_a_table_replaces_an_earlier_one(evaluate, tmp_path, ending, start):
    path = tmp_path / f"table.{ending}"
    assert [evaluate("-o", path)[:2] for _ in range(2)] == [(0, "")] * 2
    assert path.read_text("utf-8-sig").startswith(start)


def test_a_table_never_replaces_a_paper(evaluate, tmp_path):
    (paper := tmp_path / "paper.tex").write_text(r"\documentclass{article}")
    assert evaluate("-o", paper)[0] == 2
    assert paper.read_text() == r"\documentclass{article}"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o t.pdf", "end its name in .md, .csv, .tex or .json"),
        ("-o t.csv --format latex", "end its name in .tex"),
        ("-o t.csv --csv t.csv", "two files"),
        ("--json --format csv", "cannot go with"),
        ("--format xml", "choose from markdown"),
        ("--method auto,expansion", "--method auto --method expansion"),
        ("--method auto,auto.min_score", "needs a value"),
        ("--method auto,nonsense=1", "no setting 'nonsense'"),
        ("--model a --model b", "takes one --model"),
    ],
)
def test_wrong_usage_is_told(evaluate, flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, errors = evaluate(*flags.split())
    assert status == 2
    assert message in errors


@pytest.mark.parametrize("command", ["open", "extract", "picture", "report", "tune", "rules", "sweep"])
def test_no_other_command_drops_a_second_method(call, command):
    status, _, errors = call(command, ARTICLE, "--method", "auto", "--method=regions")
    assert status == 2
    assert f"`{command}` takes one --method" in errors
