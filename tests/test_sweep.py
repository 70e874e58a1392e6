"""The curve of one setting, from the command line."""

import csv
import json
import os
import sys
from xml.etree import ElementTree

import pytest
from running import run


def test_each_row_is_what_evaluate_gives_for_that_value(call, captions):
    flags = "--no-render", "--method", "expansion"
    off, on = csv.DictReader(call("sweep", captions, "trim.captions", *flags)[1].splitlines())
    assert (off["trim.captions"], on["trim.captions"]) == ("false", "true")
    for row in (off, on):
        alone = call("evaluate", captions, *flags, "--json", "--set", f"trim.captions={row['trim.captions']}")
        assert float(row["body"]) == pytest.approx(json.loads(alone[1])["body"], abs=0.0006)


def test_csv_needs_no_qt(captions, tmp_path):
    (tmp_path / "PySide6.py").write_text("raise ImportError('no Qt here')")
    flags = "auto.min_score", "--no-render", "--values", "90%, 0.1", "-o", tmp_path / "curve.csv"
    done = run("sweep", captions, *flags, env={"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])})
    assert done.returncode == 0, done.stderr
    rows = (tmp_path / "curve.csv").read_text("utf-8-sig").splitlines()
    assert [row.split(",")[0] for row in rows] == ["auto.min_score", "0.1", "0.9"]


@pytest.mark.starts_browser
def test_an_svg_is_vectors_with_labelled_axes(call, captions, tmp_path):
    assert call("sweep", captions, "auto.min_score", "--no-render", "-o", tmp_path / "curve.svg")[0] == 0
    svg = ElementTree.parse(tmp_path / "curve.svg")
    texts = {one.text for one in svg.iterfind(".//{*}text")}
    assert {"body score", "F1", "precision", "recall", "0%", "100%"} <= texts
    assert any("auto.min_score" in text for text in texts)
    assert svg.find(".//{*}image") is None


@pytest.mark.starts_browser
@pytest.mark.parametrize(("ending", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")])
def test_a_drawing_replaces_only_an_earlier_one(call, captions, tmp_path, ending, start):
    path = tmp_path / f"curve.{ending}"
    command = "sweep", captions, "auto.min_score", "--no-render", "--values", "0.5", "-o", path
    assert [call(*command)[0] for _ in range(2)] == [0, 0]
    assert path.read_bytes().startswith(start)
    path.write_bytes(own := b"%PDF-1.4 my own paper\0")
    assert call(*command)[0] == 2
    assert path.read_bytes() == own


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("auto.min_scor", "did you mean auto.min_score"),
        ("trafilatura.fast", "add --method trafilatura"),
        ("vips.pdoc", "With no browser there are no blocks"),
        ("page.width", "cannot be swept"),
        ("auto.min_score --values 0.5,7", "from 0 to 1"),
        ("auto.min_score -o curve.jpg", "end its name in .csv, .png, .svg or .pdf"),
    ],
)
def test_wrong_usage_is_told(call, captions, words, message):
    status, _, errors = call("sweep", captions, "--no-render", *words.split())
    assert status == 2
    assert message in errors
