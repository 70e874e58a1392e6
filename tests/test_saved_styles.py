"""A saved or frozen page keeps the styles and fonts that it had on the web."""

import time
from pathlib import Path

import pytest
from archives import record
from driving import node_with, text

from blocklens.browser import capture
from blocklens.browser.deferred import freeze
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading

pytestmark = pytest.mark.usefixtures("qapp")

HIDING = b".a { display: none }"
BODY = "<p class=a>hidden<p>shown"
LINK = "<link rel=stylesheet href=https://cdn.invalid/integrity/a.css {}>"
# Text in this font is several times as wide as in any that might stand in for it.
WIDE_FONT = "@font-face {{ font-family: wide; src: url({}); size-adjust: 800% }} p {{ font-family: wide }}"


@pytest.fixture(scope="module")
def font():
    fonts = [path for path in Path("/usr/share/fonts").rglob("*.ttf") if "Sans" in path.name]
    if not fonts:
        pytest.skip("This needs a TrueType font of the system's.")
    return min(fonts, key=lambda path: (path.stat().st_size < 10**5, path.stat().st_size)).read_bytes()


def width_of(snapshot, words):
    left, _, right, _ = snapshot.boxes[node_with(snapshot, words)]
    return right - left


def archive(folder, page, parts):
    records = [record("https://site.invalid/", f"<!DOCTYPE html>{page}".encode()), *(record(*part) for part in parts)]
    (folder / "a.warc").write_bytes(b"".join(records))
    return folder / "a.warc"


@pytest.mark.parametrize(
    "head",
    [
        LINK.format("CrossOrigin"),
        LINK.format(f"integrity='sha256-{'A' * 43}=' crossorigin=\"use-credentials\""),
        "<meta content=\"default-src 'self'\" http-equiv=Content-Security-Policy>" + LINK.format(""),
    ],
    ids=["crossorigin", "integrity", "policy"],
)
def test_an_archived_style_sheet_applies(tmp_path, head):
    path = archive(tmp_path, head + BODY, [("https://cdn.invalid/integrity/a.css", HIDING, "text/css")])
    assert text(capture(path)) == "shown"


@pytest.mark.parametrize("address", ["https://fonts.invalid:8443/a.ttf?v=1", "'//fonts.invalid/a.ttf?v=1'"])
@pytest.mark.parametrize("place", ["page", "sheet"])
def test_an_archived_font_from_another_host_applies_and_stays_when_frozen(tmp_path, font, address, place):
    rules = WIDE_FONT.format(address)
    head = f"<style>{rules}</style>" if place == "page" else LINK.format("")
    sheet = ("https://cdn.invalid/integrity/a.css", rules.encode(), "text/css")
    path = archive(
        tmp_path, f"{head}<p>shown</p><pre>{rules}", [sheet, ("https://fonts.invalid/a.ttf?v=1", font, "font/ttf")]
    )
    for snapshot in (capture(path), capture("frozen", html=freeze(Input(str(path)), Loading()).data)):
        assert width_of(snapshot, "shown") > 200
        assert rules in text(snapshot)


@pytest.mark.parametrize("name", ["load.php", "css", "style.js", "site.xml", "index.html"])
def test_a_saved_style_sheet_applies_under_any_name(write_page, name):
    page = write_page(BODY, f"<link rel=stylesheet href=page_files/{name} integrity=sha256-{'A' * 43}=>")
    page.with_name("page_files").mkdir()
    (page.parent / "page_files" / name).write_bytes(HIDING)
    assert text(capture(page)) == text(capture("frozen", html=freeze(Input(str(page)), Loading()).data)) == "shown"


def test_a_font_that_comes_late_is_waited_for(write_page, server, font, monkeypatch):
    class SlowRoutes(dict):
        def get(self, *arguments):
            time.sleep(0.3)
            return 200, {"Access-Control-Allow-Origin": "*"}, font

    monkeypatch.setattr(server, "routes", SlowRoutes())
    page = write_page("<p>shown", f"<style>{WIDE_FONT.format(f'{server.url}/a.ttf')}</style>")
    assert width_of(capture(page, settings={"page.remote": True}), "shown") > 200


def test_a_frozen_url_keeps_its_cascade_and_its_fonts(server, font):
    other_host = server.url.replace("127.0.0.1", "localhost")
    server.routes["/a.css"] = 200, {"Content-Type": "text/css"}, b".a { display: block } .b { display: none }"
    server.routes["/late.css"] = 200, {"Content-Type": "text/css"}, b".c { display: none }"
    server.routes["/a.ttf"] = 200, {"Content-Type": "font/ttf", "Access-Control-Allow-Origin": "*"}, font
    script = """const sheet = new CSSStyleSheet();
        sheet.replaceSync('.d { display: none }');
        document.adoptedStyleSheets = [sheet];
        document.querySelector('style').sheet.insertRule('.e { display: none }');"""
    styles = f".a {{ display: none }} .b, .c {{ display: block }} {WIDE_FONT.format(f'{other_host}/a.ttf')}"
    head = f"<link rel=stylesheet href=/a.css><style>{styles}</style><link rel=stylesheet href=/late.css>"
    body = "".join(f"<p class={name}>{name * 5}</p>" for name in "abcde") + f"<div>{'word ' * 50}</div>"
    frozen = freeze(Input(server.page("/", f"<!DOCTYPE html>{head}{body}<script>{script}</script>")), Loading())
    requests, snapshot = len(server.paths), capture("frozen", html=frozen.data)
    assert (text(snapshot).splitlines()[:-1], frozen.warning, len(server.paths)) == (["bbbbb"], "", requests)
    assert width_of(snapshot, "bbbbb") > 200
    assert not snapshot.has_scripts
