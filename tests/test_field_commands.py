"""A user's fields from the command line, and from the spider in the docs."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import parsel
import pytest
from shop import GOODS, shop_page, values_of, write_crawl

from blocklens.core import Settings

DOCS = (Path(__file__).parents[1] / "docs" / "fields.md").read_text("utf-8")
PAGES = [shop_page(number) for number in range(len(GOODS))]
VALUES = [values_of(number) for number in range(len(GOODS))]
QUICK = "--no-render", "--method", "expansion"


def block_in_docs(language):
    return re.search(f"```{language}\n(.*?)```", DOCS, re.DOTALL)[1]


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "shop.toml").write_text(block_in_docs("toml"))
    return "--settings", tmp_path / "shop.toml", *QUICK


@pytest.fixture
def crawl(tmp_path):
    return write_crawl(tmp_path / "crawl.jsonl", PAGES)


def write_corpus(folder, truths, pages=PAGES):
    (folder / "pages").mkdir(parents=True)
    for number in range(len(truths)):
        (folder / "pages" / f"{number}.html").write_text(pages[number], "utf-8")
    lines = ({"id": n, "url": f"https://shop.example/goods/{n}", "fields": one} for n, one in enumerate(truths))
    (folder / "truth.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return folder


def test_the_spider_in_the_docs_gives_the_same_values(call, server, tmp_path):
    urls = [server.page(f"/goods/{number}", html) for number, html in enumerate(PAGES)]
    spider = block_in_docs("python")
    (tmp_path / "shop.py").write_text(spider.replace("https://shop.example/", urls[0]))
    (tmp_path / "shop.toml").write_text(block_in_docs("toml").replace("shop.example", "127.0.0.1"))
    command = [
        sys.executable,
        "-m",
        "scrapy",
        "runspider",
        "shop.py",
        "-o",
        "shop.jsonl",
        "-s",
        "TELNETCONSOLE_ENABLED=0",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    ours = records(call("extract", *urls, "--settings", tmp_path / "shop.toml")[1])
    assert len(list(filter(None, spider.splitlines()))) <= 10
    assert [one["fields"] for one in ours] == VALUES
    assert records((tmp_path / "shop.jsonl").read_text()) == [
        {"url": one["url"], "title": one["title"], **one["fields"]} for one in ours
    ]
    assert [parsel.Selector(html).css("a.next::attr(href)").get() for html in PAGES] == [
        one["next_page"] for one in VALUES
    ]


def test_workers_write_the_fields_and_keep_a_crawls_own(call, settings, tmp_path):
    crawl = write_crawl(tmp_path / "crawl.jsonl", PAGES, fields="theirs")
    written = records(call("extract", crawl, *settings, "--jobs", 2)[1])
    assert [one["fields"] for one in written] == VALUES
    assert written[0]["input_fields"] == "theirs"


def test_csv_has_a_column_for_each_field(call, settings, crawl, tmp_path):
    for _ in range(2):
        assert call("extract", crawl, *settings, "-o", tmp_path / "shop.csv")[0] == 0
    with (tmp_path / "shop.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second, _ = csv.DictReader(file)
    assert (first["title"], first["price"], first["next_page"]) == ("Tarred rope", "1299", "/goods/1")
    assert (second["price"], second["sizes"]) == ("24.9", "Small\nLarge")


def test_csv_makes_no_formula_and_has_a_row_for_a_failure(call, tmp_path):
    (page := tmp_path / "a.html").write_text("<p id=a>=1+1</p><p id=b>-5</p>")
    fields = {"url": {"rules": ["#a"]}, "depth": {"type": "number", "rules": ["#b"]}}
    Settings(fields=fields).save(tmp_path / "own.toml")
    flags = "--format", "csv", "--settings", tmp_path / "own.toml", *QUICK
    good, failed = csv.DictReader(io.StringIO(call("extract", page, tmp_path / "absent.html", *flags)[1]))
    assert (good["source"], good["fields.url"], good["depth"]) == (str(page), "'=1+1", "-5")
    assert failed["depth"] == ""
    assert "absent.html" in failed["error"]


def test_csv_is_not_resumed(call, crawl, tmp_path):
    (output := tmp_path / "shop.csv").write_text("earlier")
    status, _, errors = call("extract", crawl, *QUICK, "-o", output, "--resume")
    assert (status, output.read_text()) == (2, "earlier")
    assert "--resume needs JSON Lines" in errors


def test_a_batch_is_not_resumed_with_other_fields(call, crawl, tmp_path):
    Settings().with_field("price", "number").save(tmp_path / "own.toml")
    call("extract", crawl, *QUICK, "-o", tmp_path / "out.jsonl")
    flags = "--settings", tmp_path / "own.toml", "--resume"
    assert "the field price" in call("extract", crawl, *QUICK, "-o", tmp_path / "out.jsonl", *flags)[2]


@pytest.mark.parametrize("declares", [False, True])
def test_rules_from_one_page_of_a_corpus_give_the_other_pages_values(call, tmp_path, declares):
    pages = [shop_page(number, declares=declares) for number in range(len(GOODS))]
    corpus, learnt = write_corpus(tmp_path / "corpus", VALUES[:1], pages), tmp_path / "learnt.toml"
    assert call("rules", corpus, "-o", learnt, *QUICK)[0] == 0
    output = call("extract", write_crawl(tmp_path / "crawl.jsonl", pages), "--settings", learnt, *QUICK)[1]
    assert [one["fields"] for one in records(output)] == VALUES
    assert ("ld:Product.offers.price" in learnt.read_text()) == declares


def test_a_list_of_two_kinds_of_item_is_learnt(call, tmp_path):
    page = (
        "<h1>Knots</h1><h3>Why</h3><div class=steps><h3>Loop</h3><p>Make a loop.</p><h3>Pull</h3><p>Pull it.</p></div>"
    )
    steps = ["Loop", "Make a loop.", "Pull", "Pull it."]
    corpus = write_corpus(tmp_path / "corpus", [{"steps": steps}], [page])
    assert "steps goes from 0.000 to 1.000" in call("rules", corpus, "-o", tmp_path / "learnt.toml", *QUICK)[1]


def test_a_learnt_field_has_a_fallback_that_relies_on_other_names(call, tmp_path):
    corpus = write_corpus(tmp_path / "corpus", [{"price": 1299}], [shop_page(0, declares=True)])
    call("rules", corpus, "-o", tmp_path / "learnt.toml", *QUICK)
    output = call(
        "extract", write_crawl(tmp_path / "crawl.jsonl", PAGES), "--settings", tmp_path / "learnt.toml", *QUICK
    )[1]
    assert [one["fields"]["price"] for one in records(output)] == [1299, 24.9, 7.5]


def test_evaluate_scores_them_and_takes_one_as_its_goal(call, settings, tmp_path):
    corpus = write_corpus(tmp_path / "corpus", [VALUES[0], VALUES[1] | {"price": 3.125}])
    status, output, _ = call("evaluate", corpus, *settings, "--json", "--goal", "price", "--fail-under", 0.9)
    assert json.loads(output) == {"pages": 2, "price": 0.5, "sizes": 1, "next_page": 1}
    assert status == 1


def test_annotators_are_compared_on_them(call, tmp_path):
    first = write_corpus(tmp_path / "ann", VALUES[:2])
    second = write_corpus(tmp_path / "bo", [VALUES[0], VALUES[1] | {"price": 25}])
    found = json.loads(call("agreement", first, second, "--json", "--no-render")[1])
    assert (found["price"], found["sizes"]) == (0.5, 1)


def test_a_corpus_keeps_its_fields_through_an_export(call, tmp_path):
    truths = [VALUES[0] | {"price": 3.125}]
    call("export", write_corpus(tmp_path / "corpus", truths), "-o", tmp_path / "copy")
    assert [one["fields"] for one in records((tmp_path / "copy" / "truth.jsonl").read_text())] == truths


def test_a_rule_for_every_site_makes_suspects_only_on_a_site_where_it_matches(call, tmp_path):
    pages = {"shop.example/0": shop_page(0, declares=True), "shop.example/1": PAGES[1], "news.example/2": PAGES[2]}
    lines = (json.dumps({"url": f"https://{address}", "html": html}) for address, html in pages.items())
    (tmp_path / "crawl.jsonl").write_text("\n".join(lines))
    Settings(fields={"price": {"type": "number", "rules": ["ld:Product.offers.price"]}}).save(tmp_path / "own.toml")
    output = call("report", tmp_path / "crawl.jsonl", "--settings", tmp_path / "own.toml", *QUICK, "--json")[1]
    suspects = [one for site in json.loads(output)["sites"] for one in site["suspects"]]
    assert [one["url"] for one in suspects if "Rule unmatched" in str(one["reasons"])] == ["https://shop.example/1"]


def test_the_report_tells_of_a_rule_that_has_stopped_and_of_changed_values(call, settings, crawl, tmp_path):
    call("extract", crawl, *settings, "-o", tmp_path / "old.jsonl")
    redesigned = write_crawl(tmp_path / "new.jsonl", [html.replace('"sizes"', '"kinds"') for html in PAGES])
    status, output, _ = call("report", redesigned, *settings, "--since", tmp_path / "old.jsonl", "--json")
    (site,) = json.loads(output)["sites"]
    assert status == 1
    assert [rule["kind"] for rule in site["rules"] if rule["stopped"]] == ["sizes"]
    assert [change["fields"] for change in site["changes"]] == [["sizes"]] * 3
