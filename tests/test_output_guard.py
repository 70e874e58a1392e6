"""What an output may replace, and what its name may say."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import ARTICLE
from driving import choose
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog
from running import ROOT, run, start, wait_until

from blocklens.core.base.errors import OutputError
from blocklens.core.export import FORMATS
from blocklens.core.export.guard import check_output

FAST = ("--no-render", "--method", "expansion")
PAGE = "<p>The lock keeper opens the gates at dawn, and writes each barge down in his book.</p>"
CRAWL = json.dumps({"source": "spider", "error": None, "url": "https://canal.example/", "html": PAGE}) + "\n"
USERS_FILES = {
    "crawl.jsonl": CRAWL.encode(),
    "damaged-first-line.jsonl": b"oops\n" + CRAWL.encode(),
    "utf-16.jsonl": CRAWL.encode("utf-16"),
    "array.json": f"[\n{CRAWL}]".encode(),
    "crawl": CRAWL.encode(),
    "packed": gzip.compress(CRAWL.encode()),
    "archive": b"WARC/1.1\r\nWARC-Type: warcinfo\r\n",
    "page.html": b"Words before any tag",
    "about": PAGE.encode(),
    "urls.txt": b"url\nhttps://canal.example/a\n\nhttps://canal.example/b\n",
    "notes.txt": b"Ring the keeper\nBuy rope\n",
    "diary.txt": b"Monday\n\nThe gates stuck.\n\nTuesday\n\nThey did not.\n",
    "notes.md": b"# Monday\n\nThe gates stuck.\n",
    "tolls.csv": b"barge,toll\nHeron,12\n",
    "notes": b"Ring the keeper\n",
    "mine.conf": b"# Mine\n[vips]\npdoc = 8\n",
    "mine.toml": b"# Nothing yet\n",
    "truth.jsonl": b'{"source": "a.html", "error": null, "body": "Corrected by hand"}\n',
    "labels.json": b'{\n "version": 2,\n "status": "accepted"\n}\n',
}


@pytest.mark.parametrize("name", USERS_FILES)
def test_a_file_that_is_no_output_is_never_replaced(call, tmp_path, name):
    (path := tmp_path / name).write_bytes(USERS_FILES[name])
    assert call("extract", ARTICLE, *FAST, "-o", path)[0] == 2
    assert path.read_bytes() == USERS_FILES[name]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["evaluate", "-o"], "notes.md"),
        (["evaluate", "--format", "markdown", "-o"], "notes.md"),
        (["evaluate", "-o"], "notes.txt"),
        (["evaluate", "-o"], "tolls.csv"),
        (["evaluate", "--csv"], "tolls.csv"),
        (["evaluate", "--csv"], "notes"),
        (["report", "--csv"], "tolls.csv"),
        (["sweep", "mend.tables", "-o"], "tolls.csv"),
    ],
)
def test_a_table_replaces_no_notes_or_tables_of_the_users(call, corpus, tmp_path, arguments, name):
    (path := tmp_path / name).write_bytes(USERS_FILES[name])
    assert f"{path} holds" in call(arguments[0], corpus, "--no-render", *arguments[1:], path)[2]
    assert path.read_bytes() == USERS_FILES[name]


@pytest.mark.parametrize(
    "arguments",
    [
        ["evaluate", "-o", "out.md"],
        ["evaluate", "-o", "out.csv"],
        ["evaluate", "--csv", "out.csv"],
        ["sweep", "mend.tables", "-o", "out.csv"],
        ["sweep", "mend.tables", "-o", "out.png"],
    ],
)
def test_an_earlier_table_or_curve_is_replaced(call, corpus, tmp_path, arguments):
    command, *words, name = arguments
    call(command, corpus, "--no-render", *words, path := tmp_path / name)
    os.utime(path, (0, 0))
    call(command, corpus, "--no-render", *words, path)
    assert path.stat().st_mtime


def test_a_users_own_png_is_not_replaced(call, tmp_path):
    QImage(2, 2, QImage.Format.Format_RGB32).save(str(path := tmp_path / "photo.png"))
    assert "Blocklens did not make" in call("picture", ARTICLE, "-o", path)[2]


def test_only_the_kinds_own_model_is_replaced_by_its_trainer():
    check_output(ROOT / "resources" / "kinds.model", "kinds")
    with pytest.raises(OutputError):
        check_output(ROOT / "resources" / "auto.model", "kinds")


@pytest.mark.parametrize("method", ["mine.py:find", "mine:find"])
def test_a_users_extractor_is_not_replaced(call, tmp_path, monkeypatch, method):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def find(html):\n    return 'Words'\n")
    flags = "--no-render", "--method", method, "--format", "text"
    assert "one of the inputs" in call("extract", ARTICLE, *flags, "-o", "mine.py")[2]


def test_predictions_are_not_replaced_by_what_is_made_from_them(call, tmp_path):
    call("extract", ARTICLE, *FAST, "-o", out := tmp_path / "out.jsonl")
    assert "one of the inputs" in call("extract", ARTICLE, "--method", f"predictions in {out}", "-o", out)[2]


def test_a_list_of_urls_with_remarks_is_not_replaced_even_by_text(call, tmp_path):
    (path := tmp_path / "list.txt").write_text("To read\nhttps://canal.example/a\nLater\nhttps://canal.example/b\n")
    assert "holds a list of URLs" in call("extract", ARTICLE, *FAST, "--format", "text", "-o", path)[2]


@pytest.mark.parametrize("pages", [[ARTICLE], [ARTICLE, ARTICLE]])
def test_earlier_text_is_replaced_with_no_flag(call, tmp_path, pages):
    call("extract", *pages, *FAST, "-o", tmp_path / "out.txt")
    assert call("extract", ARTICLE, *FAST, "-o", tmp_path / "out.txt") == (0, "", "")


def test_a_json_file_takes_one_page_and_refuses_more(call, tmp_path):
    call("extract", ARTICLE, *FAST, "-o", out := tmp_path / "x.json")
    assert "end its name in .jsonl" in call("extract", ARTICLE, ARTICLE, *FAST, "-o", out)[2]
    assert json.loads(out.read_bytes())["source"] == str(ARTICLE)


@pytest.mark.skipif(os.name == "nt", reason="Links need a privilege.")
def test_the_resume_file_goes_beside_the_file_and_not_beside_a_link(call, tmp_path):
    (tmp_path / "links").mkdir()
    (out := tmp_path / "out.jsonl").touch()
    (link := tmp_path / "links" / "stdout").symlink_to(out)
    call("extract", ARTICLE, *FAST, "-o", link)
    assert list(link.parent.iterdir()) == [link]
    assert call("extract", ARTICLE, *FAST, "-o", out, "--resume") == (0, "", "")


@pytest.mark.parametrize("command", ["segment", "picture", "evaluate", "tune", "rules", "train"])
def test_every_command_asks_before_it_works(call, corpus, tmp_path, command):
    (path := tmp_path / "crawl").write_text(CRAWL)
    source = ARTICLE if command in ("segment", "picture") else corpus
    assert "holds a crawl" in call(command, source, "--csv" if command == "evaluate" else "-o", path)[2]
    assert path.read_text() == CRAWL


@pytest.mark.parametrize("action", ["JSON", "Clean HTML", "Picture with overlay", "Save settings as"])
def test_every_dialog_asks_too(window, tmp_path, monkeypatch, action):
    (path := tmp_path / "crawl.jsonl").write_text(CRAWL)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    choose(window, action)
    assert "holds a crawl" in window.banner.label.text()
    assert path.read_text() == CRAWL


def test_the_windows_own_html_may_be_replaced(window, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.html"), ""))
    choose(window, "Clean HTML")
    os.utime(tmp_path / "a.html", (0, 0))
    choose(window, "Clean HTML")
    assert (tmp_path / "a.html").stat().st_mtime


@pytest.mark.parametrize("form", FORMATS)
def test_earlier_output_is_replaced(call, tmp_path, form):
    (page := tmp_path / "a.html").write_text(PAGE)
    flags = (*FAST, "--format", form, "-o", tmp_path / "out")
    call("extract", ARTICLE, *flags)
    assert call("extract", page, *flags) == (0, "", "")
    assert "tide mill" not in (tmp_path / "out").read_text("utf-8")


def test_a_page_that_a_crawl_names_is_not_replaced(call, tmp_path):
    (page := tmp_path / "a.html").write_text(PAGE)
    (tmp_path / "in.jsonl").write_text('{"path": "a.html"}')
    assert "holds a page" in call("extract", tmp_path / "in.jsonl", *FAST, "-o", page)[2]


def test_standard_input_is_not_replaced(tmp_path):
    (path := tmp_path / "words").write_text("A page with no tags")
    with path.open() as stream:
        assert b"one of the inputs" in run("extract", "-", *FAST, "-o", path, stdin=stream).stderr


def test_results_are_not_appended_to_an_input(tmp_path):
    (path := tmp_path / "a.html").write_text(PAGE)
    with path.open("a") as stream:
        subprocess.run([sys.executable, ROOT / "main.py", "extract", path, *FAST], stdout=stream, timeout=60)
    assert path.read_text() == PAGE


@pytest.mark.parametrize("name", ["empty", "missing.html", "empty.jsonl", "no-pages.jsonl"])
def test_results_are_not_given_up_for_errors_alone(call, tmp_path, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "no-pages.jsonl").write_text('{"text": "one"}\n{"text": "two"}\n')
    call("extract", ARTICLE, *FAST, "-o", out := tmp_path / "out.jsonl")
    results = out.read_bytes()
    assert call("extract", tmp_path / name, *FAST, "-o", out)[0] == 1
    assert out.read_bytes() == results


def test_errors_before_the_first_success_are_written_in_their_places(call, tmp_path):
    call("extract", ARTICLE, *FAST, "-o", out := tmp_path / "out.jsonl")
    sources = [str(tmp_path / "missing.html"), str(ARTICLE), str(tmp_path / "gone.html")]
    call("extract", *sources, *FAST, "-o", out)
    assert [json.loads(line)["source"] for line in out.read_bytes().splitlines()] == sources


@pytest.mark.parametrize(
    "arguments",
    [
        ["extract", "-o", "x.parquet"],
        ["extract", "--format", "html", "-o", "x.CSV"],
        ["extract", "-o", "x.jsonl.gz"],
        ["extract", "--format", "html", "-o", "x.jsonl"],
        ["segment", "-o", "x.md"],
        ["picture", "-o", "x.jpg"],
    ],
)
def test_a_name_that_says_another_format_is_refused(call, tmp_path, arguments):
    *words, name = arguments
    assert "end its name in" in call(*words, tmp_path / name, ARTICLE)[2]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "form"), [("x.MD", "markdown"), ("x.txt", "text"), ("x.html", "html"), ("x", "jsonl")]
)
def test_the_name_chooses_the_format(call, tmp_path, name, form):
    call("extract", ARTICLE, *FAST, "-o", tmp_path / name)
    assert (tmp_path / name).read_text("utf-8") == call("extract", ARTICLE, *FAST, "--format", form)[1]


def test_a_second_batch_on_one_output_is_refused(call, server, tmp_path):
    arguments = ["extract", ARTICLE, server.page("/slow", PAGE), "-o", out := tmp_path / "out.jsonl"]
    with start(*arguments) as first:
        wait_until(lambda: "/slow" in server.paths)
        second = call(*arguments)
        server.closing.set()
        assert first.wait(60) == 0
    assert second == (2, "", f"{out} is being written by another batch.\n")
    assert len(out.read_bytes().splitlines()) == 2
    assert not list(tmp_path.glob("*.lock"))


@pytest.mark.parametrize("form", ["corpus", "zyte", "html"])
def test_an_export_that_ran_out_of_room_can_be_made_again(call, corpus, tmp_path, form):
    resource = pytest.importorskip("resource")
    (corpus / "settings.toml").write_text("method = 'expansion'\npage.render = false")
    arguments = ["export", corpus, "--format", form, "-o", tmp_path / "out"]
    failed = run(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    assert b"File too large" in failed.stderr
    assert call(*arguments) == (0, "", "")
    assert not list((tmp_path / "out").glob(".*"))


def test_an_export_that_was_killed_can_be_made_again(call, corpus, tmp_path):
    (corpus / "settings.toml").write_text("method = 'expansion'\npage.render = false")
    shutil.copytree(corpus, tmp_path / "out" / ".blocklens-unfinished-1")
    call("export", corpus, "-o", tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["pages", "truth.jsonl"]
