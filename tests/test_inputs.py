"""MHTML, SingleFile, lists of URLs, pasted HTML, and pages that scripts fill in."""

import base64
import json
import quopri

import pytest
from conftest import PATIENCE
from driving import body, choose, node_with, text
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from blocklens.browser import capture
from blocklens.core import PageError, Settings, extract, parse

pytestmark = pytest.mark.usefixtures("qapp")

STYLED = "<!DOCTYPE html><link rel=stylesheet href='{}'><p class=a>hidden<p>水闸 café"
HIDING = b".a { display: none }"
SENTENCE = "The lock keeper opens the gates at dawn, and writes each barge down. "


def records(out):
    return [json.loads(line) for line in out.splitlines()]


@pytest.mark.parametrize("line_end", [b"\r\n", b"\n", b"\r", b" \r\n"])
def test_mhtml_has_its_styles_and_makes_no_connection(tmp_path, server, line_end):
    html = STYLED.format(f"{server.url}/a.css") + f"<img src={server.url}/missing.png>"
    parts = [("text/html", "quoted-printable", "/page", quopri.encodestring(html.encode()))]
    parts += [("text/css", "base64", "/a.css", base64.b64encode(HIDING))]
    data = b'From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="cut"\n\n'
    for kind, encoding, path, content in parts:
        head = f"Content-Type: {kind}\nContent-Transfer-Encoding: {encoding}\nContent-Location: {server.url}{path}"
        data += f"--cut\n{head}\n\n".encode() + content + b"\n"
    (page := tmp_path / "页 #1%.MHT").write_bytes((data + b"--cut--\n").replace(b"\n", line_end))
    snapshot = capture(page)
    assert (text(snapshot), snapshot.url, server.connections) == ("水闸 café", f"{server.url}/page", 0)
    page.write_bytes(data[:-9])
    with pytest.raises(PageError, match="cut short"):
        capture(page)


def test_a_singlefile_page_has_its_styles_and_its_address(tmp_path):
    head = "<!DOCTYPE html> <html><!--\n Page saved with SingleFile \n url: https://example.org/a \n saved date: x\n-->"
    styled = STYLED.format(f"data:text/css;base64,{base64.b64encode(HIDING).decode()}")
    (tmp_path / "a.html").write_text(head + styled, "utf-8")
    snapshot = capture(tmp_path / "a.html")
    assert (text(snapshot), snapshot.url) == ("水闸 café", "https://example.org/a")


def test_two_pages_never_share_a_style_sheet_of_one_name(write_page):
    pages = [write_page("<p class=a>a<p class=b>b", "<link rel=stylesheet href=site.css>") for _ in "ab"]
    for page, name in zip(pages, "ab", strict=True):
        page.with_name("site.css").write_text(f".{name} {{ display: none }}")
    assert [text(capture(page)) for page in pages] == ["b", "a"]


def test_a_list_of_urls_as_notepad_saves_it(call, server, tmp_path):
    lines = ["# locks", f" {server.page('/a', f'<p>{SENTENCE * 4}')} ", "", f"{server.url}/gone", "locks"]
    (tmp_path / "urls.txt").write_bytes("\r\n".join(lines).encode("utf-16"))
    status, out, _ = call("extract", tmp_path / "urls.txt", "--user-agent", "Heron/1")
    good, gone, wrong = records(out)
    assert (status, good["body"], gone["body"]) == (1, (SENTENCE * 4).strip(), "")
    assert "status 404" in gone["error"]
    assert "Line 5 of" in wrong["error"]
    assert server.agents == {"Heron/1"}


def test_what_loads_on_scrolling_is_waited_for(server):
    server.routes["/more"] = 200, {}, b"the end"
    script = """new IntersectionObserver(async ([seen]) => seen.isIntersecting &&
        (late.textContent = await (await fetch('/more')).text())).observe(late)"""
    url = server.page("/", f"<p style='height:3000px'>{SENTENCE * 4}<p id=late>wait<script>{script}</script>")
    assert text(capture(url)).endswith("the end")


def test_the_viewport_is_a_setting(call, write_page, make_window, qtbot):
    page = write_page(
        "<p class=wide>wide<p>all", "<style>@media (max-width: 400px) { .wide { display: none } }</style>"
    )
    found = json.loads(call("segment", page, "--viewport", "phone")[1])
    assert found["segments"] == ["all"]
    window = make_window(page)
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Phone")
    assert text(window.loader.snapshot) == "all"


def test_pasted_html_opens_and_an_empty_clipboard_is_told(window, qtbot):
    QGuiApplication.clipboard().setText(f"<h1>水闸</h1><p>{SENTENCE * 4}")
    for name in ("Open from the clipboard", "Reload"):
        with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
            choose(window, name)
        assert body(window).startswith("The lock keeper")
    QGuiApplication.clipboard().clear()
    choose(window, "Open from the clipboard")
    assert "empty" in window.banner.label.text()


def test_a_user_logs_in_dismisses_a_dialog_and_measures_again(make_window, server, qtbot):
    button = "<button style='position:fixed;inset:0' {}>{}</button>"
    server.page("/in?", f"<p>{SENTENCE * 4}</p>" + button.format("onclick='this.remove()'", "Agree"))
    window = make_window(server.page("/", f"<form action=/in>{button.format('', 'Log in')}</form>"))
    choose(window, "Follow links")

    def click(words):
        view = window.page_view
        left, top, _, _ = window.loader.follower.boxes[node_with(window.loader.snapshot, words)] * view.zoom
        qtbot.mouseClick(view.web.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(round(left) + 3, round(top) + 3))

    qtbot.wait(500)
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        click("Log in")
    assert "The lock keeper" in body(window)
    assert text(window.loader.snapshot).endswith("Agree")
    qtbot.wait(500)
    click("Agree")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Measure again")
    assert "Agree" not in text(window.loader.snapshot)


@pytest.mark.parametrize("read", [capture, parse])
@pytest.mark.parametrize("html", [f"<p>{SENTENCE}café", f"<p>{SENTENCE}café".encode("utf-16")])
def test_html_in_memory_keeps_its_address_and_is_not_fetched(server, read, html):
    result = extract(read(server.url, html=html), "expansion")
    assert (result.source, result.url, result.body, server.connections) == (*[server.url] * 2, f"{SENTENCE}café", 0)


def test_arguments_in_the_wrong_place_are_named(article):
    with pytest.raises(PageError, match="pass it as `html`"):
        parse("<p>text")
    with pytest.raises(TypeError, match="then the settings"):
        extract(article, Settings())


def test_xhtml_may_close_any_tag_by_itself(tmp_path):
    (page := tmp_path / "a.XHTML").write_text('<html><head><script src="a.js"/></head><p>one<br/>two</p></html>')
    assert text(capture(page)) == "one\ntwo"


@pytest.mark.parametrize("read", [capture, parse])
@pytest.mark.parametrize(
    "head",
    [
        '<script src="a.js"/>',
        '<script src="a.js" /><script>$("<script/>")</script>',
        "<title/>",
        '<iframe src="a"/>',
        "<SCRIPT src=a.js />",
        '<video src="a"/>',
        "<select/>",
        "<template/>",
    ],
)
def test_html_that_an_xml_serialiser_wrote_is_read(read, head):
    snapshot = read("page", html=f'<html><head>{head}</head><body><div hidden="hidden"/><p>one<br/>two</p></body>')
    assert text(snapshot) == "one\ntwo"


def test_html_with_a_stray_slash_is_read_as_a_browser_reads_it():
    html = '<script src="a.js"/>code</script><svg><title/></svg><p>shown</p><div hidden="hidden"/>hidden'
    assert text(parse("page", html=html)) == "shown"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "cp1252"])
def test_a_url_that_declares_no_encoding(server, encoding):
    french = "La passerelle de l’écluse a été rouverte, après des réparations très coûteuses."
    sentence = (french if encoding == "cp1252" else "船闸上的人行桥经过十一个月的维修，于上周六重新开放。") * 9
    server.routes["/"] = 200, {"Content-Type": "text/html"}, f"<p>{sentence}".encode(encoding)
    assert text(capture(server.url)) == sentence


def test_a_picture_that_never_comes_does_not_cost_the_page(server):
    assert text(capture(server.page("/", f"<p>{SENTENCE}<img src=/slow>"), timeout=6)) == SENTENCE.strip()


def test_a_page_behind_a_password_says_so(server):
    server.routes["/"] = 401, {"WWW-Authenticate": 'Basic realm="x"', "Content-Type": "text/html"}, b"<p>No"
    with pytest.raises(PageError, match="401"):
        capture(server.url)


def test_text_that_cannot_be_decoded_gets_a_note():
    whole = f"<p>{'船闸上的人行桥经过十一个月的维修，于上周六重新开放。' * 9}".encode("gbk")
    sound, cut = (extract(parse("page", html=data + b"<p>end"), "expansion") for data in (whole, whole[:-1]))
    assert "船闸" in sound.body
    assert not sound.notes
    assert "could not be decoded" in cut.notes[0]
    assert "--encoding" in cut.notes[0]
    twice_encoded = parse("page", html="<p>" + "The cafÃ© by the lock opens at six, as it always has. " * 5)
    assert "--encoding" in extract(twice_encoded, "expansion").notes[0]


@pytest.mark.parametrize("script", ["<script src=a.js></script>", ""])
def test_an_empty_shell_is_not_blamed_on_its_style_sheets(measure, script):
    [note] = extract(measure("<div id=app></div>", f"<link rel=stylesheet href=a.css>{script}")).notes
    assert "empty shell" in note
