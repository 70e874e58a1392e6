"""WARC archives: how they are packed, odd and cut records, and opening one in the window."""

import gzip
import json
import random
import struct
import threading
import zipfile
import zlib
from itertools import pairwise

import brotli
import pytest
import zstandard
from archives import COMPRESSORS, raw_record, record
from conftest import PATIENCE
from driving import choose, text
from hypothesis import given
from hypothesis import strategies as st

from blocklens.browser import capture
from blocklens.core import PageError, extract, parse
from blocklens.core.base.limits import MOST_BYTES
from blocklens.core.inputs import archive, records
from blocklens.core.inputs.listing import list_inputs

pytestmark = pytest.mark.usefixtures("qapp")

URL = "http://site.invalid/a"
PAGE = b"<!DOCTYPE html><p>The gates open at six."
STYLED = "<!DOCTYPE html><link rel=stylesheet href='{}'><p class=a>hidden<p>水闸 café"
NOISE = random.Random(0).randbytes(40_000).hex().encode()


def chunked(data):
    return b"".join(b"%X;a=b\r\n%s\r\n" % (len(part), part) for part in (data[:9], data[9:], b""))


def texts_in(path):
    return [page.error or text(parse(page.source)) for page in list_inputs([str(path)])]


@pytest.fixture
def crawl(server):
    page = gzip.compress(STYLED.format("../old.css").encode())
    return [
        record(f"{server.url}/news/one", page, headers="Content-Encoding: gzip\r\n"),
        record(f"{server.url}/gone", b"<p>Not found", status="404 Not Found"),
        record(f"{server.url}/two", STYLED.format("http://cdn.invalid/site.css?v=1").encode()),
        record(f"{server.url}/old.css", b"", status="301 Moved", headers="Location: //cdn.invalid/site.css?v=1\r\n"),
        record("http://cdn.invalid/site.css?v=1", b".a { display: none }", "text/css"),
    ]


@pytest.mark.parametrize("packing", ["none", "each record", "the whole"])
def test_a_warc_gives_its_pages_with_styles_from_the_archive(call, crawl, server, tmp_path, packing):
    parts = [gzip.compress(one) if packing == "each record" else one for one in crawl]
    path = tmp_path / ("a #1.warc" if packing == "none" else "a #1.WARC.GZ")
    path.write_bytes(gzip.compress(b"".join(parts)) if packing == "the whole" else b"".join(parts))
    status, out, _ = call("extract", path, "--no-render")
    results = [json.loads(line) for line in out.splitlines()]
    assert (status, [one["url"] for one in results]) == (0, [f"{server.url}/news/one", f"{server.url}/two"])
    assert [one["source"] for one in results] == [f"{path}#0", f"{path}#{len(parts[0] + parts[1])}"]
    assert [text(capture(one["source"])) for one in results] == ["水闸 café"] * 2
    assert server.connections == 0


@given(st.sets(st.one_of(st.integers(1, 5).map(float), st.floats(0.01, 5.99))), st.sampled_from([b"", b"\0" * 9]))
def test_gzip_members_may_end_anywhere(tmp_path_factory, cuts, padding):
    """A cut is counted in records, so a whole number falls between two."""
    pages = [record(URL, b"<p>page %d" % number) for number in range(6)]
    data, edges = b"".join(pages), sorted({0, *(round(cut * len(pages[0])) for cut in {*cuts, 6})})
    path = tmp_path_factory.mktemp("members") / "a.warc.gz"
    path.write_bytes(b"".join(gzip.compress(data[a:b]) for a, b in pairwise(edges)) + padding)
    assert texts_in(path) == [f"page {number}" for number in range(6)]


@pytest.mark.parametrize("order", [list, reversed])
def test_an_archive_gzipped_as_a_whole_is_not_unpacked_again_for_each_page(tmp_path, monkeypatch, order):
    data = b"".join(record(URL, b"<p>%d<!--%s-->" % (number, NOISE[:9000])) for number in range(200))
    (path := tmp_path / "a.warc.gz").write_bytes(gzip.compress(data, 1))
    read, sizes = archive._gzip_members, []

    def counted(*arguments):
        for block in read(*arguments):
            sizes.append(len(block))
            yield block

    monkeypatch.setattr(archive, "_gzip_members", counted)
    sources = [page.source for page in list_inputs([str(path)])]
    assert [text(parse(source)) for source in order(sources)] == [str(number) for number in order(range(200))]
    assert sum(sizes) < 3 * len(data)


ODD_RECORDS = {
    "line feeds": raw_record(URL, b"HTTP/1.1 200 OK\nContent-Type: text/html\n\n" + PAGE),
    "long header": record(URL, PAGE, headers=f"Set-Cookie: {'a' * 99_000}\r\n"),
    "header with no colon": record(URL, PAGE, headers="nonsense\r\n"),
    "HTTP/2": raw_record(URL, b"HTTP/2 200\r\ncontent-type: TEXT/HTML;Charset=UTF-8\r\n\r\n" + PAGE),
    "100 first": raw_record(
        URL, b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + PAGE
    ),
    "no type": raw_record(URL, b"HTTP/1.1 200 OK\r\n\r\n" + PAGE),
    "no type, and an XML declaration": raw_record(URL, b"HTTP/1.1 200 OK\r\n\r\n<?xml version='1.0'?>" + PAGE),
    "unknown type": record(URL, PAGE, "application/octet-stream"),
    "no kind of record": record(URL, PAGE).replace(b"WARC-Type", b"X"),
    "after a mark and blank lines": b"\xef\xbb\xbf\r\n\r\n" + record(URL, PAGE),
    "gzip with no header": record(URL, gzip.compress(PAGE)),
    "two types": record(URL, PAGE, "text/html, text/html"),
    "no HTTP header": raw_record(URL, PAGE),
    "resource": raw_record("file:///a b.html", PAGE, "resource", "Content-Type: text/html\r\n"),
    "no address": record(URL, PAGE).replace(b"WARC-Target-URI", b"X"),
    "address in brackets": record(f"<{URL} b>", PAGE),
    "length a little short": record(URL, PAGE + b"  ")[:-4] + b"</p>\r\n\r\n",
    "chunked": record(URL, chunked(PAGE), headers="Transfer-Encoding: Chunked\r\n"),
    **{
        f"chunks {name}": record(URL, content, headers="Transfer-Encoding: chunked\r\n")
        for name, content in [
            ("and a trailer", chunked(PAGE)[:-2] + b"Expires: never\r\n\r\n"),
            ("with no blank line after", chunked(PAGE)[:-2]),
            ("with line feeds", chunked(PAGE).replace(b"\r", b"")),
            ("with no last one", b"%x\r\n%s" % (len(PAGE), PAGE)),
        ]
    },
    "chunks joined": record(URL, PAGE, headers="Transfer-Encoding: chunked\r\n"),
    "gzip in transfer": record(URL, chunked(gzip.compress(PAGE)), headers="Transfer-Encoding: gzip, chunked\r\n"),
    **{
        f"{coding} as {name}": record(URL, content, headers=f"Content-Encoding: {coding}\r\n")
        for coding, name, content in [
            ("gzip", "plain", PAGE),
            ("br", "plain", PAGE),
            ("deflate", "plain", PAGE),
            ("zstd", "plain", PAGE),
            ("UTF-8", "plain", PAGE),
            ("X-GZIP", "said", gzip.compress(PAGE)),
            ("gzip", "padded", gzip.compress(PAGE) + b"\r\n"),
            ("gzip, gzip", "said", gzip.compress(gzip.compress(PAGE))),
            ("gzip, gzip", "gzipped once", gzip.compress(PAGE)),
            ("gzip, UTF-8", "gzipped", gzip.compress(PAGE)),
            ("UTF-8", "gzipped", gzip.compress(PAGE)),
            ("gzip", "with a wrong checksum", gzip.compress(PAGE)[:-8] + bytes(8)),
            ("br", "padded", brotli.compress(PAGE) + b"\r\n"),
            ("zstd", "padded", zstandard.compress(PAGE) + b"\r\n"),
            ("deflate", "said", zlib.compress(PAGE)),
            ("deflate", "bare", zlib.compress(PAGE)[2:-4]),
            ("br", "said", brotli.compress(PAGE)),
            ("zstd", "said", zstandard.compress(PAGE)),
        ]
    },
}


@pytest.mark.parametrize("name", ODD_RECORDS)
def test_an_odd_record_gives_its_page_and_so_does_the_next(tmp_path, capsys, name):
    others = [raw_record(URL, b"GET /a HTTP/1.1\r\n\r\n", "request"), record(URL, b"<p>next")]
    (path := tmp_path / "a.warc").write_bytes(b"".join([ODD_RECORDS[name], *others]))
    assert (texts_in(path), capsys.readouterr().err) == (["The gates open at six.", "next"], "")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("coding", ["identity", "gzip"])
def test_a_page_that_the_files_end_cuts_short_is_read_and_marked(tmp_path, pack, coding):
    page = PAGE + b"<p>" + NOISE
    last = record(URL, gzip.compress(page) if coding == "gzip" else page, headers=f"Content-Encoding: {coding}\r\n")
    (path := tmp_path / "a.warc").write_bytes(pack(record(URL, PAGE)) + pack(last)[:-2000])
    whole, cut = (parse(page.source) for page in list_inputs([str(path)]))
    assert (whole.is_cut_short, cut.is_cut_short) == (False, True)
    assert text(cut).startswith("The gates")
    assert not extract(whole, "expansion").notes
    assert "cut short" in extract(cut, "expansion").notes[0]


def test_a_page_that_is_longer_than_its_record_says_is_marked(tmp_path):
    (path := tmp_path / "a.warc").write_bytes(record(URL, PAGE).replace(b"six", b"half past six"))
    assert parse(path).is_cut_short


def with_header(record, header):
    return record.replace(b"WARC-Target-URI", header.encode() + b"\r\nWARC-Target-URI")


PARTS = {
    "range": (record(URL, PAGE, status="206 Partial", headers="Content-Range: bytes 0-39/900\r\n"), True),
    "range of all": (record(URL, PAGE, status="206 Partial", headers="Content-Range: bytes 0-39/40\r\n"), False),
    "short body": (record(URL, PAGE, headers="Content-Length: 900\r\n"), True),
    "whole body": (record(URL, PAGE, headers=f"Content-Length: {len(PAGE)}\r\n"), False),
    "stored unpacked": (record(URL, PAGE, headers="Content-Length: 20\r\nContent-Encoding: gzip\r\n"), False),
    "lost chunks": (record(URL, chunked(PAGE)[:-20], headers="Transfer-Encoding: chunked\r\n"), True),
    "all chunks": (record(URL, chunked(PAGE), headers="Transfer-Encoding: chunked\r\n"), False),
    "segment": (with_header(record(URL, PAGE), "WARC-Segment-Number: 1"), True),
}


@pytest.mark.parametrize("name", PARTS)
def test_a_part_of_a_page_does_not_pass_for_the_whole(tmp_path, name):
    data, is_part = PARTS[name]
    (path := tmp_path / "a.warc").write_bytes(data)
    assert parse(path).is_cut_short == is_part


@pytest.mark.parametrize("content", [b"%PDF-1.4 <p> endobj", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR<p>"])
def test_what_is_wrongly_served_as_html_is_an_error(tmp_path, content):
    (path := tmp_path / "a.warc").write_bytes(record(URL, content))
    with pytest.raises(PageError, match="not an HTML page"):
        parse(path)


def test_a_live_pdf_that_is_served_as_html_is_an_error(server):
    with pytest.raises(PageError, match="not an HTML page"):
        capture(server.page("/", "%PDF-1.4 <p> endobj"))


def test_revisits_are_followed_and_what_is_passed_over_is_counted(tmp_path):
    def revisit(url, digest, kind="text/html"):
        block = f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\n\r\n".encode()
        return with_header(raw_record(url, block, "revisit"), f"WARC-Payload-Digest: {digest}")

    parts = [
        revisit(f"{URL}/again", "page"),
        with_header(record(URL, STYLED.format("/new.css").encode()), "WARC-Payload-Digest: page"),
        with_header(record(f"{URL}.css", b".a { display: none }", "text/css"), "WARC-Payload-Digest: sheet"),
        revisit("http://site.invalid/new.css", "sheet", "text/css"),
        revisit(URL, "an older page"),
        record(URL, PAGE, status="404 Not Found"),
        raw_record(URL, b"GET /a HTTP/1.1\r\n\r\n", "request"),
    ]
    (path := tmp_path / "a.warc").write_bytes(b"".join(parts))
    told = []
    again, first = list_inputs([str(path)], tell=told.append)
    assert (again.read().url, again.read().html) == (f"{URL}/again", first.read().html)
    assert text(capture(again.source)) == "水闸 café"
    reasons = "2 not HTML, 1 revisiting a page that is not in this file, 1 with a redirect or an error"
    assert told == [f"{path} has 4 records with no page to read: {reasons}."]


def write_wacz(path, records):
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("pages/pages.jsonl", "{}")
        package.writestr("archive/1.warc.gz", b"".join(map(gzip.compress, records[:2])))
        package.writestr("archive/2.warc", b"".join(records[2:]), zipfile.ZIP_DEFLATED)


def write_with_dictionary(path, records):
    dictionary = zstandard.train_dictionary(1000, [record(f"{URL}/{number}", PAGE) for number in range(99)])
    start = struct.pack("<II", 0x184D2A5D, len(dictionary)) + dictionary.as_bytes()
    path.write_bytes(start + b"".join(map(zstandard.ZstdCompressor(dict_data=dictionary).compress, records)))


@pytest.mark.parametrize("name", ["a.warc.bz2", "a.warc.xz", "a.warc.zst", "dictionary.warc.zst", "a.WACZ"])
def test_other_containers_give_the_same_pages_and_styles(crawl, tmp_path, name):
    path = tmp_path / name
    if write := {"a.WACZ": write_wacz, "dictionary.warc.zst": write_with_dictionary}.get(name):
        write(path, crawl)
    else:
        path.write_bytes(b"".join(map(COMPRESSORS[path.suffix], crawl)))
    sources = [page.source for page in list_inputs([str(path)])]
    assert sources == [f"{path}#0", f"{path}#{len(crawl[0] + crawl[1])}"]
    assert [text(capture(source)) for source in reversed(sources)] == ["水闸 café"] * 2


@pytest.mark.parametrize("name", ["a.wacz", "a.warc.zst"])
def test_a_container_that_is_none_is_named(tmp_path, name):
    (path := tmp_path / name).write_bytes(PAGE)
    assert "damaged" in texts_in(path)[0]


def test_a_page_that_its_crawler_cut_short_is_marked(tmp_path):
    (path := tmp_path / "a.warc").write_bytes(
        record(URL, PAGE).replace(b"WARC-Type", b"WARC-Truncated: length\r\nWARC-Type")
    )
    assert capture(path).is_cut_short


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kept", [12, 60, 1000])
def test_a_file_that_ends_inside_another_record_says_so_after_its_pages(tmp_path, pack, kept):
    (path := tmp_path / "a.warc").write_bytes(pack(record(URL, PAGE)) + pack(record(URL, NOISE, "image/png"))[:kept])
    page, error = texts_in(path)
    assert page == "The gates open at six."
    assert "cut short" in error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no HTML page"),
        (PAGE, "not a WARC"),
        (gzip.compress(PAGE), "not a WARC"),
        (b"\x1f\x8b\x08" + NOISE, "damaged"),
    ],
    ids=["empty", "page", "packed page", "damaged"],
)
def test_a_file_that_is_no_archive_is_named(tmp_path, content, message):
    (path := tmp_path / "a.warc.gz").write_bytes(content)
    with pytest.raises(PageError, match=message):
        parse(path)


def test_a_record_that_unpacks_past_the_limit_is_refused(tmp_path):
    packed = brotli.compress(b"<p>" + b" " * MOST_BYTES, quality=1)
    (path := tmp_path / "a.warc").write_bytes(record(URL, packed, headers="Content-Encoding: br\r\n"))
    with pytest.raises(PageError, match="limit of 64 MB"):
        parse(path)


def test_a_record_opens_in_the_window(make_window, crawl, server, tmp_path):
    (tmp_path / "a.warc").write_bytes(b"".join(crawl))
    window = make_window(f"{tmp_path / 'a.warc'}#{len(crawl[0] + crawl[1])}")
    assert (text(window.loader.snapshot), window.loader.snapshot.url) == ("水闸 café", f"{server.url}/two")


def test_the_window_shows_how_far_indexing_has_come_and_can_stop_it(window, qtbot, tmp_path, monkeypatch):
    (path := tmp_path / "a.warc").write_bytes(record(URL, PAGE) + record(URL, NOISE, "image/png") * 40)
    shown, go_on, seen = window.loader.source, threading.Event(), []

    def held_halfway(address):
        seen.append(address)
        if len(seen) == 20:
            go_on.wait(PATIENCE / 1000)
        return address

    monkeypatch.setattr(records, "address_key", held_halfway)
    window.loader.open(f"{path}#0")
    qtbot.waitUntil(lambda: window.address.progress > 40, timeout=PATIENCE)
    choose(window, "Stop")
    go_on.set()
    assert (window.loader.busy, window.address.progress, window.loader.source) == (False, None, shown)
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.loader.open(f"{path}#0")
    assert text(window.loader.snapshot) == "The gates open at six."
    assert len(seen) < 41 + 25
    with qtbot.waitSignal(window.inspection.failed, timeout=PATIENCE):
        window.loader.open(str(tmp_path / "missing.warc"))
    assert not window.loader.busy
    assert "no file" in window.banner.label.text()


@pytest.fixture
def with_an_error(tmp_path):
    path = tmp_path / "a.warc"
    path.write_bytes(record("http://a.invalid/", b"<p>Text") + record("http://a.invalid/b", b"", status="404 Gone"))
    return path


@pytest.mark.starts_browser
@pytest.mark.parametrize("command", [["extract"], ["add", "workspace"]])
def test_a_command_counts_the_records_that_it_passes_over(call, with_an_error, monkeypatch, command):
    monkeypatch.chdir(with_an_error.parent)
    status, _, said = call(*command, with_an_error)
    assert status == 0
    assert "1 record with no page" in said


def test_the_window_counts_the_records_that_it_passes_over(make_window, qtbot, with_an_error):
    window = make_window(None)
    label = window.pages.notes
    window.loader.open(str(with_an_error))
    qtbot.waitUntil(lambda: label.isVisible() and "1 record with no page" in label.text(), timeout=PATIENCE)


def test_a_page_that_fails_has_its_address_in_its_record(call, tmp_path):
    (path := tmp_path / "a.warc").write_bytes(record(URL.replace("//", "//ada:secret@"), b"%PDF-1.7\n\0\0"))
    failed = json.loads(call("extract", path, "--no-render")[1])
    assert failed["error"]
    assert failed["url"] == URL
