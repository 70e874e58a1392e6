import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import ARTICLE, CHINESE
from PySide6.QtGui import QImage
from running import ROOT, run

from blocklens.core import extract


def test_extract_is_silent_and_agrees_with_the_api(captured):
    done = run("extract", CHINESE)
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads(done.stdout) == extract(captured(CHINESE)).record()


def test_a_failed_page_costs_only_itself_and_order_is_kept(tmp_path):
    (tmp_path / "a_files").mkdir()
    for name in ("a.html", "B.HTM", "a_files/frame.html"):
        shutil.copy(ARTICLE, tmp_path / name)
    done = run("extract", "missing.html", tmp_path, "-", "--jobs", "2", input=CHINESE.read_bytes())
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [Path(record["source"]).name for record in records] == ["missing.html", "B.HTM", "a.html", "-"]
    assert [bool(record["body"]) for record in records] == [False, True, True, True]
    assert records[0].keys() == records[1].keys()
    assert (done.returncode, done.stderr.decode().splitlines()) == (1, [records[0]["error"]])


def test_no_render_loads_no_qt():
    code = "import sys, atexit; atexit.register(lambda: print('PySide6' in sys.modules)); import blocklens.cli.app as a"
    command = [sys.executable, "-c", f"{code}; a.main()", "extract", ARTICLE, "--no-render"]
    record, has_qt = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert (json.loads(record)["method"], has_qt) == ("auto", b"False")


def test_segment_writes_the_tree_down_to_pdoc(call):
    coarse, fine = (json.loads(call("segment", ARTICLE, "--set", f"vips.pdoc={pdoc}")[1]) for pdoc in (3, 9))
    assert len(coarse["segments"]) < len(fine["segments"])
    header = coarse["blocks"]["children"][0]
    assert (header["name"], header["rect"][:3], header["children"]) == ("VB1", [0, 0, 1366], [])


def test_set_overrides_the_file_and_method_overrides_both(call, tmp_path):
    (tmp_path / "a.toml").write_text("method = 'regions'\nsampling.min_probability = 0.9\ntrim.captions = false")
    flags = ["--settings", tmp_path / "a.toml", "--method", "sampling", "--format", "text", "-o", tmp_path / "out.txt"]
    assert call("extract", ARTICLE, *flags, "--set", "sampling.min_probability=1%") == (0, "", "")
    assert "The pond at high water" in (tmp_path / "out.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "vips.pdoc=99"], "from 1 to 10"),
        (["--set", "pdoc=3"], "did you mean vips.pdoc"),
        (["--set", "vips.pdoc"], "NAME=VALUE"),
        (["--method", "magic"], "no method"),
        (["--format", "pdf"], "no format"),
        (["--no-render", "--method", "regions"], "regions needs a rendered page"),
        (["--settings", "missing.toml"], "no settings file"),
        (["--colour"], "--colour"),
        (["-o", "missing/out.jsonl"], "cannot be written"),
    ],
)
def test_wrong_usage_gets_one_line(call, flags, message):
    status, out, error = call("extract", ARTICLE, *flags)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


def test_a_mistyped_command_is_not_taken_for_a_page(call):
    assert call("extrct", ARTICLE)[::2] == (2, "There is no command or file 'extrct'; did you mean `extract`?\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="No device here plays a full disk.")
@pytest.mark.parametrize("command", ["evaluate", "extract"])
def test_a_full_disk_gets_one_sentence(command, tmp_path):
    (tmp_path / "pages").mkdir()
    shutil.copy(ARTICLE, tmp_path / "pages" / "a.html")
    (tmp_path / "truth.jsonl").write_text('{"id": "a", "body": "The pond"}')
    flags = ["--json", "--method", "expansion"] if command == "evaluate" else ["--no-render"]
    with Path("/dev/full").open("wb") as full:
        arguments = [sys.executable, ROOT / "main.py", command, tmp_path, *flags]
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "Standard output cannot be written: No space left on device.\n")


def test_patterns_are_expanded_on_windows(call, monkeypatch):
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    status, out, _ = call("extract", ARTICLE.with_name("*.html"), "--no-render")
    assert (status, len(out.splitlines())) == (0, len(list(ARTICLE.parent.glob("*.html"))))


def test_an_input_is_never_overwritten(call, tmp_path):
    page = Path(shutil.copy(ARTICLE, tmp_path))
    assert call("extract", tmp_path, "--format", "html", "-o", page)[0] == 2
    assert page.read_bytes() == ARTICLE.read_bytes()


def test_picture_is_the_whole_page_with_each_bar_once(write_page, tmp_path):
    bands = "".join(f"<div style='height:100vh;background:{colour}'>x</div>" for colour in ("#f00", "#0f0", "#00f"))
    bar = "<div style='position:{};top:0;margin-left:{}px;width:99px;height:40px;background:#000'>bar</div>"
    page = write_page(bar.format("fixed", 200) + bar.format("sticky", 400) + bands)
    done = run("picture", page, "-o", tmp_path / "out.png", "--layers", "groups")
    assert (done.returncode, done.stderr.count(b"nothing to draw")) == (0, 1)
    image = QImage(tmp_path / "out.png")
    assert image.width() == 1366
    assert image.height() >= 40 + 3 * 768
    assert [image.pixelColor(900, y).name() for y in (806, 810, 1574, 1578, 2340)] == [
        "#ff0000",
        "#00ff00",
        "#00ff00",
        "#0000ff",
        "#0000ff",
    ]
    assert [image.pixelColor(x, y).name() == "#000000" for y in (30, 798) for x in (280, 480)] == [1, 1, 0, 0]


def test_a_picture_of_a_list_of_urls_is_of_its_first_page(call, server, tmp_path):
    urls = [server.page(f"/{name}", f"<h1>{name}</h1>") for name in ("one", "two")]
    (tmp_path / "urls.txt").write_text("\n".join(urls))
    status, _, error = call("picture", tmp_path / "urls.txt", "-o", tmp_path / "a.png")
    assert (status, server.paths) == (0, ["/one"])
    assert error.endswith(f"of the first: {urls[0]}\n")
