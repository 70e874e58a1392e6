"""The table of methods: its statistics and its formats."""

import csv
import io
import random
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from statistics import fmean, quantiles, stdev

import pytest
from markdown_it import MarkdownIt

from blocklens.core import Settings
from blocklens.core.evaluation import fine_tuning
from blocklens.core.evaluation.method_table import method_table
from blocklens.core.evaluation.scoring import Score
from blocklens.core.evaluation.table_formats import as_csv, as_latex, as_markdown
from blocklens.core.methods.auto.model import load_model, site_hash
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels

LABELS = Labels("accepted").with_text("body", "text").with_text("title", "title")
ODD_NAME = r"[a]_b&c%d$e#f{g}~h^i\j|k<l>*.py:run"


def sample(sizes, names=("regions", "expansion")):
    """Pages of one site score alike, and the second method is a little better than the first on each."""
    dice, entries, first, second = random.Random(1), [], {}, {}
    for site, size in enumerate(sizes):
        level = dice.uniform(0.4, 0.9)
        for page in range(size):
            name = f"{site}-{page}"
            entries.append(Entry(name, Path(name), LABELS, {"site": f"site{site}.example"}))
            precision, recall, gain = level + dice.uniform(0, 0.05), level - dice.uniform(0, 0.3), dice.uniform(0, 0.04)
            first[name] = Score(level, precision, recall, {"title": level})
            second[name] = Score(level, precision, recall + gain, {"title": level + gain})
    scores = dict(zip(names, (first, second), strict=True))
    return entries, scores, method_table(entries, {name: Settings(method=name) for name in names}, scores)


def test_intervals_agree_with_a_bootstrap_written_out_in_full():
    entries, scores, table = sample([1, 2, 9, 4] * 6)
    sites = [[one.id for one in entries if one.record["site"] == f"site{site}.example"] for site in range(24)]

    def f1(method, pages):
        precision = fmean(scores[method][page].precision for page in pages)
        recall = fmean(scores[method][page].recall for page in pages)
        return 2 * precision * recall / (precision + recall)

    dice = random.Random(7)
    draws = [[page for site in dice.choices(sites, k=len(sites)) for page in site] for _ in range(4000)]
    own = quantiles([f1("regions", pages) for pages in draws], n=40)
    paired = quantiles([f1("expansion", pages) - f1("regions", pages) for pages in draws], n=40)
    first, second = table.rows
    assert first.estimates["body"].value == pytest.approx(f1("regions", scores["regions"]))
    assert first.estimates["body"].interval == pytest.approx((own[0], own[-1]), abs=0.006)
    assert second.differences["body"].interval == pytest.approx((paired[0], paired[-1]), abs=0.0003)


def test_an_interval_is_as_wide_as_the_standard_error_over_sites_says():
    _, scores, table = sample([5] * 200)
    levels = [scores["regions"][f"{site}-0"].fields["title"] for site in range(200)]
    low, high = table.rows[0].estimates["title"].interval
    assert high - low == pytest.approx(2 * 1.96 * stdev(levels) / 200**0.5, rel=0.06)


def test_pairing_shows_a_difference_that_the_two_intervals_hide():
    first, second = sample([3] * 12)[2].rows
    assert second.estimates["title"].interval[0] < first.estimates["title"].interval[1]
    assert second.differences["title"].excludes_zero


def test_the_order_of_the_pages_does_not_alter_an_interval():
    entries, scores, table = sample([3] * 12)
    again = method_table(entries[::-1], {name: Settings(method=name) for name in scores}, scores)
    assert as_markdown(again, None) == as_markdown(table, None)


def test_many_pages_of_few_sites_get_no_interval():
    table = sample([30] * 4)[2]
    assert table.rows[0].estimates["body"].interval is None
    assert "too few sites for an interval on body, title; it takes 5" in as_markdown(table, None)
    assert "[" not in as_markdown(table, None)


def test_a_page_that_fails_under_one_method_stays_with_its_site():
    entries, scores, _ = sample([2] * 6)
    entries = [replace(one, record={}) for one in entries]
    scores["expansion"] = {name: replace(one, site=name[0]) for name, one in scores["expansion"].items()}
    assert method_table(entries, {name: Settings(method=name) for name in scores}, scores).sites == 6


def test_a_model_that_was_trained_on_the_sites_is_marked(monkeypatch):
    model = replace(load_model(None), sites=frozenset([site_hash("site0.example")]))
    monkeypatch.setattr(fine_tuning, "load_model", lambda _: model)
    table = sample([3] * 6, ("auto", "regions"))[2]
    assert [row.title for row in table.rows] == ["auto†", "regions"]
    assert "† The model was trained on 3 of these pages" in as_markdown(table, None)


def test_a_name_stays_text_in_markdown_and_csv():
    table = sample([1] * 6, ("regions", ODD_NAME))[2]
    html = MarkdownIt().enable("table").render(as_markdown(table, None))
    assert f"<td>{ODD_NAME.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')}</td>" in html
    rows = list(csv.DictReader(io.StringIO(as_csv(sample([1] * 6, ("regions", "=a.py:run"))[2], None))))
    assert rows[-1]["method"] == "'=a.py:run"


def test_latex_escapes_a_name_and_has_the_same_columns_in_each_row():
    text = as_latex(sample([1] * 6, ("regions", ODD_NAME))[2], None)
    assert r"{[}a{]}\_b\&c\%d\$e\#f\{g\}\textasciitilde{}h\textasciicircum{}i\textbackslash{}j" in text
    rows = [line for line in text.splitlines() if line.endswith(r"\\") and "multicolumn" not in line]
    assert {len(re.findall(r"(?<!\\)&", row)) for row in rows} == {2}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_with_no_package(tmp_path):
    table = as_latex(sample([1] * 6, ("regions", ODD_NAME))[2], None)
    (tmp_path / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout
