"""Crawls in JSON Lines, `--url`, and listing pages without reading them."""

import gzip
import io
import json
import random
import shutil

import pytest
from archives import COMPRESSORS, record
from conftest import ARTICLE
from hypothesis import given
from hypothesis import strategies as st
from running import run

from blocklens.core import PageError, parse
from blocklens.core.inputs import lines
from blocklens.core.inputs.listing import list_inputs, list_pages

STORY = "The keeper of the café by the lock writes down each barge that passes, and the hour at which it came. " * 3


def page(number):
    return f"<html><meta charset=gbk><title>Lock {number}</title><h1>Lock {number}</h1><p>{STORY}</p></html>"


def line(number, **fields):
    return json.dumps({"url": f"https://example.com/{number}", "html": page(number)} | fields, ensure_ascii=False)


def write(path, *rows):
    data = "".join(f"{row}\n" for row in rows).encode()
    path.write_bytes(gzip.compress(data) if path.suffix.lower() == ".gz" else data)
    return path


def records(output):
    return [json.loads(one) for one in output.splitlines()]


@pytest.fixture
def crawl(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "3fa9").write_bytes(page(2).encode("gbk"))
    by_path = json.dumps({"URL": "https://other.example/2", "path": "pages\\3fa9", "status": "404"})
    first = line(1, id=7, title="Theirs", input_title="Older", source="spider", status=200)
    return write(tmp_path / "Crawl.JSONL.GZ", first, "", by_path, '{"url": "https://exa', line(5, id="e"))


@pytest.mark.parametrize("flags", [[], ["--no-render"]])
@pytest.mark.starts_browser
def test_records_keep_the_order_the_fields_and_the_sites_settings(call, crawl, tmp_path, flags):
    (tmp_path / "s.toml").write_text('[sites."other.example"]\nexpansion.limit = 5\nmethod = "expansion"\n')
    status, out, error = call("extract", crawl, "--settings", tmp_path / "s.toml", *flags)
    first, by_path, bad, last = found = records(out)
    assert [one["source"] for one in found] == [f"{crawl}#{number}" for number in (1, 3, 4, 5)]
    assert (first["url"], first["body"], first["notes"], first["id"]) == ("https://example.com/1", STORY.strip(), [], 7)
    names = ("title", "input_input_title", "input_title", "input_source")
    assert [first[name] for name in names] == ["Lock 1", "Theirs", "Older", "spider"]
    assert (by_path["method"], by_path["body"]) == ("expansion", STORY.strip())
    assert "404" in by_path["notes"][0]
    assert not {"html", "path", "URL"} & {*first, *by_path}
    assert last["id"] == "e"
    assert status == 1
    assert bad["error"].startswith("Line 4 of")
    assert error == f"{bad['error']}\n"
    assert records(call("extract", last["source"], "--settings", tmp_path / "s.toml", *flags)[1]) == [last]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1, 2]", "not one JSON object"),
        ("[" * 100_000, "not one JSON object"),
        ('{"url": "https://example.com/", "status": 503, "html": null}', "no html and no path, and its status is 503"),
        ('{"url": "example.com", "html": "<p>Text"}', "not an http(s) address"),
        ('{"html": 5}', "html that is not text"),
        ('{"html": "No markup"}', "not an HTML page"),
        ('{"path": "gone.html"}', "There is no file at"),
        ('{"path": "a\\u0000"}', "not a valid file name"),
        ('{"source": "a.html", "body": ""}', "is a result"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_the_rest_go_on(call, tmp_path, text, cause):
    status, out, _ = call("extract", "--no-render", write(tmp_path / "c.jsonl", line(1), text, line(3)))
    before, bad, after = records(out)
    assert (status, before["title"], after["title"]) == (1, "Lock 1", "Lock 3")
    assert cause in bad["error"]
    assert "ine 2 of" in bad["error"]


def test_a_failed_line_keeps_its_fields_and_is_retried_once_mended(call, tmp_path):
    crawl, out = write(tmp_path / "c.jsonl", line(1, html="", id="a"), line(2)), tmp_path / "out.jsonl"
    call("extract", "--no-render", crawl, "-o", out)
    failed = records(out.read_text("utf-8"))[0]
    assert (failed["id"], failed["url"]) == ("a", "https://example.com/1")
    write(crawl, line(1), line(2), line(3))
    assert call("extract", "--no-render", crawl, "-o", out, "--retry-failed") == (0, "", "")
    assert [one["title"] for one in records(out.read_text("utf-8"))] == ["Lock 1", "Lock 2", "Lock 3"]
    assert "one of the inputs" in call("extract", f"{crawl}#1", "-o", crawl)[2]


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.lists(st.booleans(), max_size=8),
    st.sampled_from([None, 50, 10**6]),
    st.randoms(),
)
def test_any_line_of_any_file_is_read_again_by_its_source(tmp_path_factory, encoding, end, blanks, member, chance):
    rows = [
        " " if is_blank else line(n).replace("<meta charset=gbk>", "") for n, is_blank in enumerate([0, *blanks], 1)
    ]
    data = end.join(rows).encode(encoding)
    path = tmp_path_factory.mktemp("crawl") / ("c.jsonl.gz" if member else "c.jsonl")
    path.write_bytes(
        b"".join(gzip.compress(data[i : i + member]) for i in range(0, len(data), member)) if member else data
    )
    numbers = [number for number, row in enumerate(rows, 1) if row.strip()]
    for number in chance.sample(numbers, len(numbers)):
        snapshot = parse(f"{path}#{number}")
        assert snapshot.url == f"https://example.com/{number}"
        assert STORY in snapshot.texts
    assert [one.source for one in list_inputs([str(path)])] == [f"{path}#{number}" for number in numbers]
    with pytest.raises(PageError, match="no page on line"):
        parse(f"{path}#{len(rows) + 1}")


def test_a_gzipped_crawl_is_not_unpacked_from_its_start_for_each_page(tmp_path, monkeypatch):
    chance = random.Random(1)
    crawl = write(tmp_path / "c.jsonl.gz", *(line(n, pad=chance.randbytes(99).hex()) for n in range(1, 201)))
    parse(f"{crawl}#200")
    monkeypatch.delattr(lines, "opened")
    assert [parse(f"{crawl}#{number}").head.title for number in (190, 120)] == ["Lock 190", "Lock 120"]


def test_a_cut_crawl_and_a_line_past_the_limit_cost_only_themselves(tmp_path, monkeypatch):
    crawl = write(tmp_path / "c.jsonl.gz", *(line(n, pad=random.Random(n).randbytes(20_000).hex()) for n in range(3)))
    crawl.write_bytes(crawl.read_bytes()[:-2000])
    assert ["cut short" in one.error for one in list_inputs([str(crawl)])] == [False, False, True]
    for module in ("lines", "crawl"):
        monkeypatch.setattr(f"blocklens.core.inputs.{module}.MOST_BYTES", 1000)
    long = write(tmp_path / "long.jsonl", line(1, pad="x" * 5000), line(2))
    assert [one.line.number for one in list_inputs([str(long)])] == [1, 2]
    assert parse(f"{long}#2").head.title == "Lock 2"
    with pytest.raises(PageError, match="limit"):
        parse(f"{long}#1")


def test_a_crawl_on_standard_input_goes_to_workers():
    ended = run("extract", "-", "--no-render", "--jobs", "2", input=f"{line(1)}\n{line(2)}\n".encode())
    assert [(one["source"], one["title"]) for one in records(ended.stdout)] == [("-#1", "Lock 1"), ("-#2", "Lock 2")]


def test_a_crawl_under_another_name_is_not_taken_for_a_page(tmp_path):
    [misnamed] = list_inputs([str(write(tmp_path / "crawl.txt", line(1)))])
    assert "*.jsonl" in misnamed.error


@pytest.mark.parametrize("text", [line(1), f"[{line(1)}]"], ids=["lines", "array"])
def test_standard_input_may_be_compressed(monkeypatch, text):
    piped = io.BufferedReader(io.BytesIO(gzip.compress(text.encode())))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(piped))
    assert [(one.source, one.read().url) for one in list_inputs(["-"])] == [("-#1", "https://example.com/1")]


@pytest.mark.parametrize("ending", [*COMPRESSORS, ""])
@pytest.mark.parametrize("form", ["{}\n{}\n", "[\n{},\n{}\n]", "[{}][{}]"], ids=["lines", "array", "appended"])
def test_a_crawl_may_be_compressed_and_may_be_an_array(tmp_path, ending, form):
    path = tmp_path / f"c.json{ending.upper()}"
    path.write_bytes(COMPRESSORS.get(ending, bytes)(form.format(line(1), line(2, price=1.5)).encode()))
    first, second = list_inputs([str(path)])
    assert (first.source, second.line.passed_on()["price"]) == (f"{path}#1", 1.5)
    assert [parse(f"{path}#{number}").head.title for number in (2, 1)] == ["Lock 2", "Lock 1"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_array_that_is_cut_short_keeps_the_pages_before(tmp_path, encoding):
    (path := tmp_path / "c.json").write_text(f"[\n{line(1)},\n5,\n{line(3)[:50]}", encoding)
    good, wrong, cut = list_pages(str(path))
    assert STORY in good.read().html
    assert wrong.error.startswith("Item 2 of")
    assert "after item 2" in cut.error


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_damaged_compressed_data_is_named(tmp_path, ending):
    packed = COMPRESSORS[ending](line(1).encode())
    (path := tmp_path / f"c.jsonl{ending}").write_bytes(packed[:12] + b"\xff" * 30 + packed[42:])
    [page] = list_inputs([str(path)])
    assert page.error.startswith((f"{path} cannot be read: it is damaged.", f"{path} is cut short"))


@pytest.mark.parametrize("field", ["content", "Body", "raw_html"])
def test_the_page_may_be_under_another_name(call, tmp_path, field):
    fields = {"source": "spider", "content": "A summary."} | {field: page(1)}
    [found] = records(call("extract", "--no-render", write(tmp_path / "c.jsonl", json.dumps(fields)))[1])
    assert found["body"] == STORY.strip()
    assert "<html>" not in json.dumps(found)


def test_a_folder_gives_its_crawls_and_the_pages_that_they_do_not_name(tmp_path):
    crawl = write(tmp_path / "part-1.jsonl", line(1), '{"path": "named.html"}')
    stray = shutil.copy(ARTICLE, tmp_path)
    shutil.copy(ARTICLE, tmp_path / "named.html")
    write(tmp_path / "out.jsonl", '{"source": "a.html", "method": "auto", "body": "<p> opens one.", "error": null}')
    write(tmp_path / "truth.jsonl", '{"id": "a", "body": "<p> opens one."}')
    write(tmp_path / "routes.json", '[{"path": "/about"}]')
    write(tmp_path / "being-written.jsonl")
    told = []
    assert [one.source for one in list_inputs([str(tmp_path)], tell=told.append)] == [f"{crawl}#1", f"{crawl}#2", stray]
    assert not told


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("e.jsonl", '{"page_source": "<p>Text"}', "'page_source'"),
        ("e.json", '[{"page_source": "<p>Text"}]', "'page_source'"),
        ("e.jsonl", '{"text": "Plain"}', "no html and no path"),
        ("e.jsonl", '{"path": "gone.html"}', "no file at"),
    ],
)
def test_a_crawl_that_a_folder_skips_is_named(call, tmp_path, name, text, cause):
    shutil.copy(ARTICLE, tmp_path)
    skipped = write(tmp_path / name, text)
    [message] = call("extract", "--no-render", tmp_path)[2].splitlines()
    assert message.startswith(f"Skipped {skipped}")
    assert cause in message


def test_pages_under_an_unknown_field_get_one_message_and_a_record_each(call, tmp_path):
    rows = (json.dumps({"teaser": "<b>New</b>", "Page_Source": page(number)}) for number in range(3))
    _, out, error = call("extract", "--no-render", write(tmp_path / "c.jsonl", *rows))
    [message] = error.splitlines()
    assert "'Page_Source', which is not read; rename that field to html" in message
    assert [one["error"] for one in records(out)] == [message] * 3


def test_segment_picture_and_add_take_a_crawl(call, tmp_path):
    crawl = write(tmp_path / "c.jsonl", line(1, id="first"))
    [blocks] = records(call("segment", crawl)[1])
    assert (blocks["id"], blocks["url"], blocks["segments"][0][:6]) == ("first", "https://example.com/1", "Lock 1")
    assert call("picture", f"{crawl}#1", "-o", tmp_path / "p.png")[0] == 0
    assert call("add", tmp_path / "w", crawl)[0] == 0
    assert parse(tmp_path / "w" / "pages" / "first.mhtml").url == "https://example.com/1"


def test_url_gives_one_saved_page_its_address(call, tmp_path):
    url = "https://example.com/locks"
    (tmp_path / "s.toml").write_text('[sites."example.com"]\nmethod = "regions"\n')
    [found] = records(call("extract", ARTICLE, "--url", url, "--settings", tmp_path / "s.toml")[1])
    assert (found["url"], found["method"]) == (url, "regions")
    assert records(call("extract", ARTICLE, "--url", url, "--no-render")[1])[0]["url"] == url
    assert call("add", tmp_path / "w", ARTICLE, "--url", url)[0] == 0
    assert parse(tmp_path / "w" / "pages" / "article.mhtml").url == url
    for wrong in ([ARTICLE, ARTICLE, "--url", url], [tmp_path, "--url", url], [ARTICLE, "--url", "example.com"]):
        status, _, error = call("extract", *wrong)
        assert status == 2
        assert error.startswith("--url")


def test_listing_gives_addresses_and_holds_no_page(crawl, tmp_path):
    listed = list(list_pages(str(crawl)))
    assert [one.address for one in listed] == [
        "https://example.com/1",
        "https://other.example/2",
        "",
        "https://example.com/5",
    ]
    assert "Line 4" in listed[2].error
    assert not any(one.line or one.data for one in listed)
    (folder := tmp_path / "saved").mkdir()
    (folder / "a.html").write_text('<link href="https://a.example/?x=1&amp;y=2" rel="canonical"><p>A')
    (folder / "b.html.gz").write_bytes(gzip.compress(b"<!-- saved from url=(0018)https://b.example/ --><p>B"))
    (folder / "c.warc").write_bytes(record("https://c.example/", b"<p>C"))
    (folder / "d.html").write_text("<p>D")
    addresses = ["https://a.example/?x=1&y=2", "https://b.example/", "https://c.example/", ""]
    assert [one.address for one in list_pages(str(folder))] == addresses
    assert [one.read().html[-1] for one in list_pages(str(folder))] == list("ABCD")


def test_results_list_as_the_pages_that_they_came_from(call, crawl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("kept.html", "gone.html"):
        shutil.copy(ARTICLE, name)
    call("extract", "--no-render", f"{crawl.name}#5", "kept.html", "gone.html", "-o", "pages/out.jsonl")
    (tmp_path / "gone.html").unlink()
    monkeypatch.chdir(tmp_path.parent)
    crawled, kept, gone = list_pages(str(tmp_path / "pages" / "out.jsonl"))
    assert (crawled.source, crawled.address) == (f"{crawl}#5", "https://example.com/5")
    assert "Lock 5" in crawled.read().html
    assert kept.source == str(tmp_path / "kept.html")
    assert "no file at gone.html" in gone.error
