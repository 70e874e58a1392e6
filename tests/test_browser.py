import gzip
import socket

import pytest
from conftest import ARTICLE, CHINESE
from driving import text

from blocklens.browser import capture, headless
from blocklens.core import PageError, Snapshot, extract
from blocklens.core.inputs.document import Document
from blocklens.core.inputs.mhtml import write_mhtml

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_page_is_measured_at_the_set_viewport(measure):
    snapshot = measure("<div style='margin:30px 0 0 20px;width:50vw;height:50vh;background:#123456'>a</div>")
    box = snapshot.tags.index("div")
    assert snapshot.boxes[box].tolist() == [20, 30, 703, 414]
    assert snapshot.style_of[box].background == 0x123456


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
def test_another_encoding_under_a_stale_declaration_reads_the_same(captured, tmp_path, encoding):
    page = tmp_path / "page.html.gz"
    page.write_bytes(gzip.compress(CHINESE.read_text("utf-8").replace("\n", "\r\n").encode(encoding)))
    assert text(capture(page)) == text(captured(CHINESE))


@pytest.mark.parametrize(
    ("encoding", "sentence"),
    [
        ("big5", "船閘上的人行橋經過十一個月的維修，於上週六重新開放。第一批過橋的是一群去上游泳課的小學生。"),
        (
            "euc_kr",
            "수문 위의 보행교가 열한 달 동안의 수리를 마치고 토요일에 다시 열렸다. 처음 건넌 사람은 학생들이었다.",
        ),
        ("cp1251", "Пешеходный мост над шлюзом снова открылся в субботу после одиннадцати месяцев ремонта."),
        ("shift_jis", "水門の歩道橋は十一か月の修理を終えて、土曜日に再び開通しました。最初に渡ったのは小学生でした。"),
    ],
)
def test_an_undeclared_encoding_after_a_long_ascii_head(tmp_path, encoding, sentence):
    page = tmp_path / "page.html"
    page.write_bytes(f"<style>{'p { margin: 0 }' * 2000}</style>{f'<p>{sentence}' * 3}".encode(encoding))
    assert text(capture(page)).splitlines() == [sentence] * 3


def test_utf_8_with_one_character_outside_ascii(measure):
    assert text(measure("<p>10\xa0km")) == "10 km"


def test_a_body_pinned_under_a_dialog_is_measured_to_its_end(measure):
    assert text(measure("<p style='height:2000px'>a</p><p>b</p>", "<style>body { position: fixed }</style>")) == "a\nb"


def test_a_renderer_left_stuck_does_not_cost_the_next_page(write_page):
    page = write_page("<p>next")
    for _ in range(2):
        capture(page)
        for tab in headless._idle:
            tab.page.runJavaScript("for (;;);", 1)
        assert text(capture(page, timeout=2)) == "next"


def test_a_page_past_two_megabytes_loads(measure):
    assert text(measure(f"<!--{'x' * 3_000_000}--><p>end")) == "end"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.html", None, "There is no file"),
        ("empty.html", b"", "is empty"),
        ("picture.html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not an HTML page"),
        ("notes.txt", b"a <b> c", "not an HTML page"),
        ("cut.html.gz", gzip.compress(b"<p>hello" * 99)[:20], "cut short"),
    ],
)
def test_a_file_that_is_no_page_is_named(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(PageError, match=message) as raised:
        capture(tmp_path / name)
    assert name in str(raised.value)


def test_a_url_loads_as_in_a_browser(server):
    server.routes["/old"] = 302, {"Location": "/new"}, b""
    server.routes["/app.js"] = 200, {}, b"alert(1); setTimeout(() => document.body.append('filled in'), 20)"
    server.page("/new", "<body><script src=/app.js></script>")
    snapshot = capture(f"{server.url}/old")
    assert (text(snapshot), snapshot.url) == ("filled in", f"{server.url}/new")


@pytest.mark.parametrize(
    ("path", "message"),
    [("/gone", "HTTP status 404"), ("/data", "not an HTML page"), ("/zip", "not an HTML page"), ("/slow", "2 seconds")],
)
def test_a_url_that_gives_no_page_is_explained(server, path, message):
    server.routes["/data"] = 200, {"Content-Type": "application/json"}, b"{}"
    server.routes["/zip"] = 200, {"Content-Type": "application/zip"}, b"PK\3\4"
    with pytest.raises(PageError, match=message):
        capture(server.url + path, timeout=2 if path == "/slow" else 20)


def test_an_unreachable_url_is_explained():
    with socket.socket() as bound, pytest.raises(PageError, match="connection refused"):
        bound.bind(("127.0.0.1", 0))
        capture(f"http://127.0.0.1:{bound.getsockname()[1]}/")


def test_a_stored_snapshot_gives_the_same_result(article, tmp_path):
    article.save(tmp_path / "page.gz")
    assert extract(Snapshot.load(tmp_path / "page.gz")).record() == extract(article).record()
    with pytest.raises(PageError, match="not a readable Blocklens snapshot"):
        Snapshot.load(ARTICLE)


def test_a_reused_tab_keeps_its_viewport_from_host_to_host(qapp, tmp_path):
    for number, host in enumerate(["one", "one", "two", "two", "one"]):
        document = Document("", "<p style='margin:0 0 0 50vw'>Halfway", base=f"https://{host}.example/")
        (tmp_path / f"{number}.mhtml").write_bytes(write_mhtml(document, {}))
        snapshot = capture(tmp_path / f"{number}.mhtml")
        assert snapshot.boxes[-1, 0] == 8 + 1366 / 2


def test_a_page_that_finishes_only_when_painted_loads_in_a_reused_tab(measure):
    measure("<p>First")
    assert "Second" in measure("<object data=film.swf width=99 height=99></object><embed src=film.swf><p>Second").texts
