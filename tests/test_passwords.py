"""A password in an address serves the request, and goes nowhere else."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from archives import record
from conftest import PATIENCE
from driving import choose
from PySide6.QtGui import QGuiApplication

from blocklens.core import parse
from blocklens.core.inputs.passwords import login_in, without_login

LOGIN = "keeper:sesame%40"
STORY = "The keeper writes down each barge that passes the lock, and the hour at which it came. " * 3
PAGE = f"<html><title>Locks</title><link rel=stylesheet href=a.css><p>{STORY}<a href=/next>Read on</a>.</p></html>"


class Guard(BaseHTTPRequestHandler):
    def do_GET(self):
        is_known = self.headers["Authorization"] == f"Basic {base64.b64encode(b'keeper:sesame@').decode()}"
        self.send_response(200 if is_known else 401)
        self.send_header("WWW-Authenticate", 'Basic realm="locks"')
        self.send_header("Content-Type", "text/css" if self.path.endswith(".css") else "text/html")
        self.end_headers()
        self.wfile.write(PAGE.encode() if is_known else b"<p>Who?")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Guard) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def all_written(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    pages = [parse(path).markup.decode() for path in files if path.suffix == ".mhtml"]
    return "\n".join([*pages, *(f"{path}\n{path.read_text('latin-1')}" for path in files)])


@pytest.mark.parametrize("login", ["name:word", "token", "name:w@rd", "name:w/o#r?d", "me@mail.example:word", ":word"])
def test_a_login_is_found_however_it_is_written(login):
    address = f"HTTPS://{login}@host.example:8000/a@b?c=d@e"
    assert (login_in(address), without_login(address)) == (login, "HTTPS://host.example:8000/a@b?c=d@e")


@pytest.mark.parametrize("text", ["http://host:80/@me", "http://[::1]/@me", "http://host?to=a:b@c", "a:b@c.html"])
def test_other_text_is_left_as_it_is(text):
    assert without_login(text) == text


def test_a_fetched_page_keeps_no_password(call, host, tmp_path):
    (urls := tmp_path / "urls.txt").write_text(f"http://{LOGIN}@{host}/\nhttp://keeper:sesame-wrong@{host}/")
    (written := tmp_path / "written").mkdir()
    said = call("extract", urls, "--markdown", "--front-matter", "-o", written / "out.jsonl")
    said += call("add", written / "workspace", f"http://{LOGIN}@{host}/")
    good, refused = map(json.loads, (written / "out.jsonl").read_text("utf-8").splitlines())
    assert f"(http://{host}/next)" in good["markdown"]
    assert "401" in refused["error"]
    assert len(list(written.rglob("*.mhtml"))) == 1
    assert "sesame" not in f"{said} {all_written(written)}"


@pytest.mark.parametrize("name", ["page.html", "saved.html", "crawl.jsonl", "archive.warc"])
def test_a_saved_page_keeps_no_password(call, tmp_path, name):
    url = f"https://{LOGIN}@locks.example/a"
    converted = PAGE.replace("/next", f"https://{LOGIN}@locks.example/next")
    contents = {
        "page.html": PAGE.encode(),
        "saved.html": f"<!-- saved from url=(0040){url} -->{converted}".encode(),
        "crawl.jsonl": json.dumps({"url": url, "id": url, "redirects": [url], "html": converted}).encode(),
        "archive.warc": record(url, converted.encode()),
    }
    (tmp_path / name).write_bytes(contents[name])
    (written := tmp_path / "written").mkdir()
    inputs = [tmp_path / name, *(["--url", url] if name == "page.html" else [])]
    said = call("extract", *inputs, "--no-render", "--markdown", "--front-matter", "-o", written / "out.jsonl")
    said += call("add", written / "workspace", *inputs)
    assert "(https://locks.example/next)" in all_written(written)
    assert "sesame" not in f"{said} {all_written(written)}"


def test_the_window_shows_and_remembers_no_password(window, qtbot, host):
    window.address.setText(f"{LOGIN}@{host}/")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.address.returnPressed.emit()
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Reload")
    window.commands.copy_command_line()
    address = f"http://{host}/"
    assert (window.address.text(), window.preferences.recent[0]) == (address, address)
    assert window.windowTitle() == f"{address} – Blocklens"
    assert f"extract {address} " in QGuiApplication.clipboard().text()
