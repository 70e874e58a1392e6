"""Outside extractors and predictions on the command line."""

import gzip
import json
import re
from dataclasses import replace

import pytest
from conftest import ARTICLE
from running import run

from blocklens.core import Settings, SettingsError, parse
from blocklens.core.methods import stop_extractors
from blocklens.core.methods.outside.predictions import PredictionsFile
from blocklens.core.page.page import Page

MODULE = """
import os, re

def run(html, url):
    print("noise")
    if "crash" in html:
        os.kill(os.getpid(), 9)
    if "hang" in html:
        re.match("(a+)+b", "a" * 99)
    if "raise" in html:
        raise ValueError("no body\\nhere")
    return html
"""
TRUTH = {"one": "The gates open twice a day.", "two": "闸门每天开两次。", "my-page": "Barges wait at the wall."}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MODULE)
    (tmp_path / "set" / "pages").mkdir(parents=True)
    for name, text in TRUTH.items():
        (tmp_path / "set" / "pages" / f"{name}.html").write_text(f"<p>{text}</p>", "utf-8")
    truth = [{"id": name, "body": text, "url": f"https://canal.example/{name}"} for name, text in TRUTH.items()]
    write_lines(tmp_path / "set" / "truth.jsonl", truth)
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    stop_extractors()


def write_lines(path, records, encoding="utf-8", end="\n"):
    path.write_bytes("".join(json.dumps(one, ensure_ascii=False) + end for one in records).encode(encoding))
    return path


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_batch_goes_on_past_an_extractors_failures(folder, jobs):
    names = ["first", "crash", "raise", "hang", "last"]
    for name in names:
        (folder / f"{name}.html").write_text(f"<p>{name}</p>")
    flags = ["--method", "mine:run", "--no-render", "--timeout", "1.5", "--jobs", jobs]
    done = run("extract", *(f"{name}.html" for name in names), *flags)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert b"Traceback" not in done.stderr
    assert b"noise" in done.stderr
    assert [one["body"] for one in records] == ["first", "", "", "", "last"]
    assert {one["method"] for one in records} == {"mine:run"}
    causes = ["crashed", "ValueError: no body here (mine.py, line 11)", "timeout of 1.5 seconds"]
    assert all(cause in one["error"] for cause, one in zip(causes, records[1:], strict=False))


def test_a_module_that_is_not_found_stops_the_run_and_spares_the_output(call, folder):
    (folder / "out.jsonl").write_text("kept")
    status, _, errors = call("extract", ARTICLE, "--no-render", "--method", "absent:run", "-o", "out.jsonl")
    assert status == 2
    assert "no module 'absent'" in errors
    assert (folder / "out.jsonl").read_text() == "kept"


def test_a_workspace_never_loads_a_module(call, folder):
    (folder / "set" / "settings.toml").write_text('method = "trap:run"')
    (folder / "trap.py").write_text("open('sprung', 'w')")
    status, _, errors = call("evaluate", "set")
    assert status == 2
    assert "cannot choose the method 'trap:run'" in errors
    assert not (folder / "sprung").exists()


def test_tuning_a_function_writes_settings_that_open(call):
    status, output, errors = call("tune", "set", "--method", "mine:run", "-o", "tuned.toml")
    assert status == 0
    assert "body is 1.000" in output
    assert "no settings" in errors
    assert "was not saved" in errors
    assert Settings.load("tuned.toml") == Settings()


def test_a_librarys_options_are_tuned(call, captions):
    for page in (captions / "pages").iterdir():
        page.write_text(page.read_text().replace("<figcaption>", "<img alt='").replace("</figcaption>", "'>"))
    status, _, _ = call("tune", captions, "--method", "resiliparse", "--trials", "0", "-o", "tuned.toml")
    assert status == 0
    assert Settings.load("tuned.toml") == Settings({"resiliparse.alt_texts": True}, method="resiliparse")


def test_predictions_are_scored_by_their_own_text(call, folder):
    lines = [
        {"source": "C:\\saved\\one.HTML.gz", "body": "The gates open twice a day. None of this is on the page"},
        {"URL": "http://www.canal.example/two/#top", "body": TRUTH["two"]},
        {"source": "stray.html", "body": ""},
    ]
    write_lines(folder / "out.jsonl", lines, "utf-16", "\r\n\r\n")
    status, output, errors = call("evaluate", "set", "--predictions", "out.jsonl", "--json")
    assert (status, json.loads(output)) == (0, {"pages": 3, "body": 0.658, "precision": 0.65, "recall": 0.667})
    assert "1 unmatched line: stray.html (line 5)" in errors
    assert "1 page, scored as empty: my-page" in errors


def test_in_the_window_predictions_take_the_place_of_a_method(call):
    status, _, errors = call("open", "set", "--predictions", "out.jsonl", "--method", "auto")
    assert status == 2
    assert "cannot go with --method" in errors


@pytest.mark.parametrize(
    ("page", "sources", "line"),
    [
        ("set/pages/one.html", ["other/pages/one.html", "./set/pages/one.html", "one"], 2),
        ("set/pages/one.html", ["a/one.html", "b/pages/one.htm"], 2),
        ("set/pages/one.html", ["a/one.html", "b/one.html"], None),
        ("set/pages/one.html", ["one", "one"], 2),
        ("set/pages/my-page.html", ["saved/My Page.html"], 1),
        ("https://canal.example/one?p=1", ["https://canal.example/one?p=1", "https://canal.example/one?p=2"], 1),
        ("https://canal.example/one", ["one.html"], None),
        ("crawl.jsonl#2", ["crawl.jsonl#1", "/data/crawl.jsonl#2"], 2),
    ],
)
def test_a_page_gets_the_line_that_names_it_best(folder, page, sources, line):
    file = PredictionsFile(write_lines(folder / "out.jsonl", [{"source": one, "body": "x"} for one in sources]))
    output = file.output_for(Page(parse(page, html="<p>x")))
    assert (output.line if output else None) == line


def test_wrong_lines_are_named_and_the_rest_are_used(folder):
    text = (
        '{"source": "a", "body": "x"}\n{"source": \n{"body": "x"}\n{"url": "b", "words": "x"}\n{"url": "c", "body": 1}'
    )
    (folder / "out.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    problems = PredictionsFile(folder / "out.jsonl.gz").problems
    causes = ["2 of .* is not one JSON", "3: an object with `source`", "4: there is no `body`", "5: `body` must be"]
    assert all(re.search(f"ine {cause}", problem) for cause, problem in zip(causes, problems, strict=True))


def test_trafilaturas_own_json_is_read_as_predictions(folder):
    line = {"source": "https://canal.example/one", "id": None, "text": "Gates.", "tags": "locks;tides", "title": "One"}
    file = PredictionsFile(write_lines(folder / "out.json", [line]))
    output = file.output_for(Page(parse(line["source"], html="<p>x")))
    assert (output.body, output.title, output.keywords) == ("Gates.", "One", ["locks", "tides"])


def test_trafilaturas_json_with_no_metadata_gets_a_hint(call, folder):
    path = write_lines(folder / "out.json", [{"text": "Gates.", "comments": ""}])
    assert "--with-metadata" in call("evaluate", "set", "--predictions", path)[2]


@pytest.mark.starts_browser
def test_exported_truth_is_read_as_predictions(call, folder):
    assert call("export", "set", "-o", "exported")[0] == 0
    status, output, errors = call("evaluate", "set", "--predictions", "exported/truth.jsonl", "--json")
    assert (status, json.loads(output)["body"], errors) == (0, 1.0, "")


@pytest.mark.parametrize(("url", "line"), [("https://canal.example/7", 1), ("https://canal.example/8", 2)])
def test_an_id_names_a_page_unless_its_address_is_another(folder, url, line):
    lines = [{"id": 7, "url": url, "title": "No body"}, {"id": 9, "url": "https://canal.example/7", "body": "x"}]
    snapshot = replace(parse("7.html", html="<p>x"), url="https://canal.example/7")
    assert PredictionsFile(write_lines(folder / "out.jsonl", lines)).output_for(Page(snapshot)).line == line


@pytest.mark.parametrize(("text", "cause"), [("", "is empty"), ("[{}]", "item 1"), ("a,b", "Line 1")])
def test_a_file_with_nothing_to_use_is_refused(folder, text, cause):
    (folder / "out.jsonl").write_text(text)
    with pytest.raises(SettingsError, match=cause):
        PredictionsFile(folder / "out.jsonl")


def test_a_cluster_runs_the_code_as_it_is_for_each_command(call, folder):
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=1, local_directory=folder / "dask", **options) as cluster:
        for text in ("one", "two"):
            (folder / "mine.py").write_text(f"def run(html, url): return '{text}'")
            flags = ["--no-render", "--method", "mine:run", "--scheduler", cluster.scheduler_address]
            status, output, _ = call("extract", ARTICLE, *flags)
            assert (status, json.loads(output)["body"]) == (0, text)
