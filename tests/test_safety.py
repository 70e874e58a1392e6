"""What a page cannot do, and what a fault costs. Every address is that of the tests' own server."""

import gzip
import os
import signal

import pytest
from conftest import ARTICLE, PATIENCE
from driving import body, choose, text
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from running import run

from blocklens.browser import capture, headless
from blocklens.browser.libraries import advice
from blocklens.core import PageError, extract, parse
from blocklens.core.base.errors import SetupError
from blocklens.core.base.limits import MOST_BYTES, MOST_NODES
from blocklens.core.methods.auto import predictor

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_saved_page_runs_no_script(measure):
    assert text(measure("<p>saved</p><script>document.write('written')</script>")) == "saved"


def test_a_saved_page_makes_no_connection(measure, server, qtbot):
    url = server.url
    head = f"""<link rel=stylesheet href={url}/a><link rel=preconnect href={url}><link rel=prefetch href={url}/b>
        <style>@import '{url}/c'; p {{ background: url({url}/d) }}</style>
        <meta http-equiv=refresh content='0;{url}/e'>"""
    body = f"""<p>stays</p><img src={url}/f><iframe src={url}/g></iframe><video src={url}/h></video>
        <iframe srcdoc="<link rel=preconnect href={url}>"></iframe><object data={url}/i></object>"""
    assert text(measure(body, head)) == "stays"
    qtbot.wait(300)
    assert server.connections == 0


def test_a_saved_page_uses_its_own_folder_and_no_other(tmp_path):
    folder = tmp_path / "saved" / "页 #1%_files"
    folder.mkdir(parents=True)
    (folder / "site.css").write_text(".inner { display: none }")
    (tmp_path / "outside.css").write_text(".outer { display: none }")
    links = [
        "%E9%A1%B5 %231%25_files/site.css",
        "../outside.css",
        "..%2Foutside.css",
        (tmp_path / "outside.css").as_uri(),
    ]
    page = folder.parent / "页 #1%.HTML"
    head = "".join(f'<link rel=stylesheet href="{link}">' for link in links)
    page.write_text(f"<!DOCTYPE html>{head}<p class=inner>inner<p class=outer>outer", "utf-8")
    assert text(capture(page)) == "outer"


def test_scripts_alone_fetch_nothing(write_page, server, qtbot):
    url, host = server.url, server.url.removeprefix("http://")
    script = f"""document.write('ran'); fetch('{url}/a'); new WebSocket('ws://{host}'); new EventSource('{url}/b');
        navigator.sendBeacon('{url}/c'); new Worker(URL.createObjectURL(new Blob(["fetch('{url}/d')"])));"""
    assert text(capture(write_page(f"<script>{script}</script>"), settings={"page.scripts": True})) == "ran"
    qtbot.wait(300)
    assert server.connections == 0


def test_remote_resources_are_a_switch_of_their_own(write_page, server):
    server.routes["/a.css"] = 200, {"Content-Type": "text/css"}, b".a { display: none }"
    page = write_page(
        "<p class=a>a<p>b<script>document.write('c')</script>", f"<link rel=stylesheet href={server.url}/a.css>"
    )
    assert [text(capture(page, settings={"page.remote": remote})) for remote in (False, True)] == ["a\nb", "b"]


def test_a_live_page_gets_no_window_dialog_download_permission_or_way_out(make_window, server, qtbot):
    server.routes["/file"] = 200, {"Content-Type": "application/zip"}, b"PK\3\4"
    script = """const say = (what) => document.body.append(` ${what}`);
        alert(1); say(confirm(1)); say(prompt(1)); say(open('/other')); print();
        navigator.geolocation.getCurrentPosition(() => say('located'), () => say('refused'));
        onload = () => Object.assign(document.createElement('a'), {href: '/file', download: 'a.zip'}).click();
        function leave() { document.querySelector('a').click(); document.forms[0].submit(); location = '/other'; }"""
    server.page("/other", "<p>elsewhere")
    url = server.page("/", f"<p>{'stays ' * 40}<a href=/other></a><form action=/other></form><script>{script}</script>")
    window = make_window(url)
    page, downloads = window.loader.tab.page, []
    assert text(window.loader.snapshot).endswith("false null null refused")
    page.profile().downloadRequested.connect(downloads.append)
    with qtbot.assertNotEmitted(window.loader.started, wait=500):
        page.runJavaScript("onload()")
        qtbot.waitUntil(lambda: bool(downloads), timeout=PATIENCE)
        with qtbot.waitCallback(timeout=PATIENCE) as has_tried:
            page.runJavaScript("leave()", 0, has_tried)
    assert page.url().toString() == url
    assert "/other" not in server.paths
    assert all(one.state() != one.DownloadState.DownloadInProgress for one in downloads)
    shown = [one for one in QApplication.topLevelWidgets() if one.isVisible() and one.windowHandle()]
    assert [one for one in shown if one.windowHandle().isVisible()] == [window]


@pytest.mark.parametrize("path", ["/file", "/moved", "/file#part"])
def test_an_address_that_is_itself_a_download_is_named(qapp, server, path):
    server.routes["/file"] = 200, {"Content-Type": "application/zip"}, b"PK\3\4"
    server.routes["/moved"] = 302, {"Location": "/file"}, b""
    with pytest.raises(PageError, match="is a download"):
        capture(server.url + path)


def test_nothing_from_a_page_stays_on_disk(server, tmp_path):
    script = "document.cookie = 'a=b; max-age=999'; localStorage.a = 'b'; indexedDB.open('a'); caches.open('a')"
    url = server.page("/", f"<p>{'text ' * 60}<script>{script}</script>")
    home = {name: str(tmp_path) for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "TMPDIR")}
    assert run("extract", url, env=home).returncode == 0
    # Fontconfig and NSS keep files of their own, which say nothing of any page.
    left = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not [path for path in left if not {"fontconfig", "nssdb"} & set(path.parts)]


def test_a_crash_or_a_hang_costs_one_page(write_page, server):
    with pytest.raises(PageError, match="did not finish loading in 1 seconds"):
        capture(write_page("<p>a<script>for (;;);</script>"), settings={"page.scripts": True}, timeout=1)
    tab = headless.new_tab(server.url, headless.Loading())
    kill = QTimer(interval=50)
    kill.timeout.connect(lambda: "/slow" in server.paths and (os.kill(tab.page.renderProcessPid(), 9), kill.stop()))
    kill.start()
    with pytest.raises(PageError, match="The browser crashed"):
        headless.load_and_wait(tab, headless.Input(server.page("/", "<script src=/slow></script>")))
    tab.close()
    assert text(capture(write_page("<p>next"))) == "next"


def test_the_window_tells_of_a_crash_and_reloads(window, qtbot):
    with qtbot.waitSignal(window.inspection.failed, timeout=PATIENCE):
        os.kill(window.loader.tab.page.renderProcessPid(), signal.SIGTERM)
    assert "crashed" in window.banner.label.text()
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Reload")
    assert "Twice a day" in body(window)


@pytest.mark.parametrize("read", [capture, parse])
def test_a_page_past_a_limit_is_refused(tmp_path, read):
    (tmp_path / "large.html.gz").write_bytes(gzip.compress(b"<p>" + b" " * MOST_BYTES, 1))
    (tmp_path / "many.html").write_text("<p>a" * (MOST_NODES + 1))
    for name, message in (("large.html.gz", "limit of 64 MB"), ("many.html", "limit of 200,000 nodes")):
        with pytest.raises(PageError, match=message):
            read(tmp_path / name)


@pytest.mark.parametrize("method", ["auto", "regions", "sampling", "expansion"])
def test_deep_nesting_within_the_limit_is_extracted(captured, tmp_path_factory, method):
    page = tmp_path_factory.getbasetemp() / "deep.html"
    page.write_text("<div style='padding-left:1px'>A line of running text, and a clause after it." * 900)
    assert "running text" in extract(captured(page), method).record()["body"]


def test_nesting_past_the_limit_is_refused(write_page):
    script = "let e = document.body; for (let i = 0; i < 1100; i++) e = e.appendChild(document.createElement('span'))"
    with pytest.raises(PageError, match="nested deeper"):
        capture(write_page(f"<p>{'a ' * 200}<script>{script}</script>"), settings={"page.scripts": True})
    for tag in ("<div>", "<div/>"):
        with pytest.raises(PageError, match="open tags"):
            capture(write_page(tag * 100_000))
    assert text(capture(write_page(f"<p>A map<svg>{'<g/>' * 21_000}</svg>"))) == "A map"


@pytest.mark.parametrize(
    ("library", "package"), [("libnss3.so", "libnss3"), ("libEGL.so.1", "libegl1"), ("libdbus-1.so.3", "libdbus-1-3")]
)
def test_a_missing_library_names_its_package(library, package):
    assert advice(f"{library}: cannot open shared object file: No such file").endswith(f"install {package}.")


def test_a_missing_openmp_is_named(monkeypatch):
    def fail(name):
        raise OSError("libgomp.so.1: cannot open shared object file")

    monkeypatch.setattr(predictor, "import_module", fail)
    with pytest.raises(SetupError, match="LightGBM cannot load OpenMP: "):
        predictor.import_lightgbm()


def test_the_window_without_a_display_says_what_to_install():
    done = run(ARTICLE)
    assert done.returncode == 2
    assert done.stderr.startswith(b"There is no display")
    assert b"xvfb" in done.stderr
