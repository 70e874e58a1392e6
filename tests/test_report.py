"""The report on a crawl, from the command line and from the window."""

import csv
import json

import pytest
from conftest import PATIENCE
from driving import choose
from stories import crawl_of, site_page

from blocklens.core import Rule, Settings
from blocklens.core.page.dom import parse_document
from blocklens.core.review import suspects
from blocklens.core.review.summary import Summary

RULES = [Rule(site, "only", ".story") for site in ("same.example", "redesigned.example")]
RULE_KEYS = "site", "kind", "selector", "path", "matched"
HOSTILE = "=1+1 <script>alert(1)</script> <img src=x onerror=alert(1)>"


def pages_of(site, name="story"):
    return [site_page(site, number, name) for number in range(3)]


@pytest.fixture
def crawl(tmp_path):
    return crawl_of(tmp_path / "crawl.jsonl", [*pages_of("same.example"), *pages_of("redesigned.example", "text")])


@pytest.fixture
def rules(tmp_path):
    Settings(rules=RULES).save(tmp_path / "rules.toml")
    return tmp_path / "rules.toml"


@pytest.fixture
def report(call):
    return lambda *arguments: call("report", "--no-render", *arguments)


def sites_in(output):
    return {site["site"]: site for site in json.loads(output)["sites"]}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_redesigned_site_comes_first_and_fails_the_report(report, crawl, rules, jobs):
    status, output, messages = report(crawl, "--settings", rules, "--json", "--jobs", jobs)
    redesigned, same = json.loads(output)["sites"]
    assert status == 1
    assert "redesigned.example has stopped matching" in messages
    assert [(rule["selector"], rule["covered"], rule["matched"]) for rule in redesigned["rules"]] == [(".story", 3, 0)]
    assert [page["source"] for page in redesigned["suspects"]] == [f"{crawl}#{line}" for line in (4, 5, 6)]
    assert redesigned["suspects"][0]["reasons"] == ["Rule stopped matching: only “.story” matches 0 of 3 pages"]
    assert (same["site"], same["pages"], same["suspects"], same["rules"][0]["matched"]) == ("same.example", 3, [], 3)


@pytest.mark.parametrize(("kind", "pages", "status"), [("date", 3, 1), ("only", 2, 0), ("drop", 3, 0), ("keep", 3, 0)])
def test_only_a_rule_that_gives_a_field_on_three_pages_fails_it(report, tmp_path, rules, kind, pages, status):
    Settings(rules=[Rule("a.example", kind, ".gone")]).save(rules)
    crawl = crawl_of(tmp_path / "crawl.jsonl", pages_of("a.example")[:pages])
    assert report(crawl, "--settings", rules)[0] == status


def test_a_rule_is_judged_over_all_the_subdomains_that_it_covers(report, tmp_path, rules):
    crawl = crawl_of(tmp_path / "crawl.jsonl", [*pages_of("same.example"), *pages_of("old.same.example", "text")])
    status, output, _ = report(crawl, "--settings", rules, "--json")
    assert status == 0
    assert len(sites_in(output)["old.same.example"]["suspects"]) == 3


def test_plain_output_has_a_line_for_each_site_with_a_finding(report, crawl, rules):
    first, last = report(crawl, "--settings", rules)[1].splitlines()
    assert first.startswith("redesigned.example, 3 pages: 3 suspects. Rule stopped matching")
    assert last == "3 of 6 pages suspect, on 2 sites."


def test_a_failed_page_is_a_suspect_of_its_site_and_copies_are_listed(report, tmp_path):
    lines = [*pages_of("a.example"), site_page("a.example", 0), {"url": "https://a.example/gone", "status": 404}]
    crawl = crawl_of(tmp_path / "crawl.jsonl", lines)
    status, output, _ = report(crawl, "--json")
    site = sites_in(output)["a.example"]
    assert status == 0
    assert [page["url"] for page in site["suspects"]] == ["https://a.example/gone"]
    assert [(page["source"], page["copies"]) for page in site["duplicates"]] == [(f"{crawl}#1", [f"{crawl}#4"])]


def test_since_finds_pages_by_address_and_names_each_field_that_changed(report, call, tmp_path):
    lines, old = pages_of("a.example"), tmp_path / "old.jsonl"
    call("extract", "--no-render", crawl_of(tmp_path / "old-crawl.jsonl", lines), "-o", old)
    lines[1]["html"] = "<meta name=author content='Ann Reed'>" + lines[1]["html"]
    crawl = crawl_of(tmp_path / "crawl.jsonl", [site_page("a.example", 9), lines[1], lines[0]])
    output = report(crawl, "--since", old, "--json")[1]
    (change,) = sites_in(output)["a.example"]["changes"]
    assert json.loads(output)["since"] == {"changed": 1, "unchanged": 1, "new": 1, "gone": 1}
    assert (change["url"], change["fields"], change["gained"]) == (lines[1]["url"], ["author"], ["Author: Ann Reed"])


def test_records_are_judged_as_they_stand_unless_there_are_settings_to_try(report, call, crawl, rules, tmp_path):
    plain, ruled = tmp_path / "plain.jsonl", tmp_path / "ruled.jsonl"
    call("extract", "--no-render", crawl, "-o", plain)
    call("extract", "--no-render", crawl, "--settings", rules, "-o", ruled)
    assert report(plain, "--settings", rules)[0] == 1
    crawl.unlink()
    assert report(plain) == (0, "0 of 6 pages suspect, on 2 sites.\n", "")
    assert report(ruled, "--settings", rules)[0] == 1


def test_records_give_the_same_report_with_no_settings(report, call, crawl, rules, tmp_path):
    ruled = tmp_path / "ruled.jsonl"
    call("extract", "--no-render", crawl, "--settings", rules, "-o", ruled)
    assert report(ruled)[0] == 1
    assert report(ruled, "--json") == report(crawl, "--settings", rules, "--json")


def test_an_old_rule_beside_a_new_one_does_not_fail_a_report_on_records(report, call, crawl, rules, tmp_path):
    Settings(rules=[*RULES, Rule("redesigned.example", "only", ".text")]).save(rules)
    call("extract", "--no-render", crawl, "--settings", rules, "-o", tmp_path / "ruled.jsonl")
    assert report(tmp_path / "ruled.jsonl") == (0, "0 of 6 pages suspect, on 2 sites.\n", "")


@pytest.mark.parametrize("listed", [7, "rules", [{"site": "a.example"}], [dict.fromkeys(RULE_KEYS, "[")]])
def test_a_records_damaged_list_of_rules_counts_for_nothing(report, tmp_path, listed):
    record = {"source": "a.html", "method": "auto", "body": "Locks.", "error": None, "rule_matches": listed}
    assert report(crawl_of(tmp_path / "out.jsonl", [record]))[0] == 0


def test_garbled_text_is_a_suspect_in_a_crawl_and_in_its_records(report, call, tmp_path):
    crawl = crawl_of(tmp_path / "crawl.jsonl", [site_page("a.example", 0, ending="<p>The cafÃ© isnâ€™t open today.")])
    call("extract", "--no-render", crawl, "-o", tmp_path / "out.jsonl")
    assert "1 suspect. Garbled" in report(crawl)[1]
    assert "1 suspect. Garbled" in report(tmp_path / "out.jsonl")[1]


def test_a_pages_text_stays_text(report, tmp_path):
    record = {
        "source": HOSTILE,
        "url": "javascript://a.example/%0Aalert(1)",
        "title": HOSTILE,
        "body": "",
        "error": None,
    }
    html, table = tmp_path / "report.html", tmp_path / "report.csv"
    report(crawl_of(tmp_path / "out.jsonl", [record]), "-o", html, "--csv", table)
    document = parse_document(html.read_text("utf-8"))
    assert HOSTILE in document.select_one("body").text
    assert not document.select("script, img, [href]:not([href^='#'])")
    assert [(row["finding"], row["title"]) for row in rows_of(table)] == [("suspect", f"'{HOSTILE}")]


def test_a_long_title_with_few_spaces_is_shortened_and_not_lost(report, tmp_path):
    page = {"source": "a.html", "title": "2024 " + "潮汐" * 100, "body": "One body.", "error": None}
    report(crawl_of(tmp_path / "out.jsonl", [page, page]), "-o", tmp_path / "report.html")
    assert "2024 " + "潮汐" * 50 in (tmp_path / "report.html").read_text("utf-8")


def test_a_pages_control_characters_do_not_reach_the_terminal(report, tmp_path):
    records = [{"source": "a", "body": "", "error": "Bad \x1b[2J page"}, {"source": "b", "body": "Text", "error": None}]
    assert "Failed: Bad [2J page" in report(crawl_of(tmp_path / "out.jsonl", records))[1]


def test_a_report_replaces_an_earlier_one(report, tmp_path):
    crawl = crawl_of(tmp_path / "crawl.jsonl", [*pages_of("a.example"), {"url": "https://a.example/gone"}])
    outputs = "-o", tmp_path / "report.html", "--csv", tmp_path / "report.csv"
    assert [report(crawl, *outputs)[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("flag", "name", "content"),
    [("-o", "page.html", "<p>A saved page."), ("--csv", "urls.csv", "url\nhttps://a.example/\n"), ("-o", "x.pdf", "")],
)
def test_a_report_replaces_nothing_else(report, crawl, tmp_path, flag, name, content):
    (tmp_path / name).write_text(content)
    assert report(crawl, flag, tmp_path / name)[0] == 2
    assert (tmp_path / name).read_text() == content


def test_wrong_inputs_get_a_sentence_and_no_report(report, crawl, tmp_path):
    output, broken = tmp_path / "report.html", crawl_of(tmp_path / "broken.jsonl", [{"id": 1}])
    assert report(crawl, tmp_path / "missing.jsonl", "-o", output)[0] == 2
    assert report(crawl, "--since", tmp_path / "missing.jsonl", "-o", output)[0] == 2
    assert "is not a record" in report(crawl, "--since", crawl, "-o", output)[2]
    assert report(broken, "-o", output)[0] == 1
    assert not output.exists()


def test_a_repeated_line_is_found_on_a_site_with_more_lines_than_are_counted(monkeypatch):
    monkeypatch.setattr(suspects, "_MOST_LINES_COUNTED", 20)
    plea = "Please send the harbour office a donation."
    pages = [Summary(body=f"Lock {number} is open.\n{plea if number >= 50 else ''}") for number in range(100)]
    assert suspects.SiteNorm(pages).repeated(pages[-1]).line == plea


def test_the_window_counts_matches_and_exports_what_the_command_writes(
    make_window, qtbot, monkeypatch, report, crawl, rules, tmp_path
):
    from PySide6.QtWidgets import QFileDialog

    window, exported = make_window(crawl, "auto"), tmp_path / "window.csv"
    window.inspection.replace(Settings({"page.render": False}, rules=RULES))
    window.review.keep()
    qtbot.waitUntil(lambda: window.review.is_current and not window.review.is_busy, timeout=PATIENCE)
    window.docks.bring_up(next(panel for panel in window.docks.in_order() if panel.name == "RULES"))
    sites = [window.rules.list.topLevelItem(number) for number in range(2)]
    counts = {site.text(0): site.child(0).text(1) for site in sites}
    assert counts == {"same.example": "3 of 3 pages", "redesigned.example": "0 of 3 pages"}

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(exported), ""))
    choose(window, "As CSV")
    qtbot.waitUntil(exported.exists, timeout=PATIENCE)
    report(crawl, "--settings", rules, "--csv", tmp_path / "command.csv")
    assert rows_of(exported) == rows_of(tmp_path / "command.csv")
    listed = [(row.page.source, one.reason) for row in window.review.overview.rows for one in row.suspicions]
    assert [(row["source"], row["detail"]) for row in rows_of(exported) if row["finding"] == "suspect"] == listed
