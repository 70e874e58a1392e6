import json
import os
import shutil
import sys
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import tomlkit
from hypothesis import settings

from blocklens import resources
from blocklens.browser import capture
from blocklens.cli.app import main
from blocklens.core import Settings
from blocklens.core.pipeline.engine import Engine
from blocklens.core.workspace.folder import Workspace, create_workspace

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")

ARTICLE = resources.SAMPLES["English article"]
CHINESE = resources.SAMPLES["Chinese news"]
FORUM = resources.SAMPLES["Forum thread"]
PAGES = Path(__file__).parent / "pages"
PATIENCE = 60_000
DESCRIBED = {"as_described": True}


def pytest_configure(config):
    config.pluginmanager.import_plugin("with_qt" if config.pluginmanager.has_plugin("pytest-qt") else "without_qt")


def pytest_make_parametrize_id(val, argname):
    """Gzipped bytes hold the time of day, and every process of a parallel run must give a test the same name."""
    return argname if isinstance(val, bytes) else None


def analyse(snapshot, method=None, values=None):
    """This is `extract` with all that the engine worked out on the way."""
    return Engine(snapshot).run(Settings(values, method=method))


def finding_of(result, role):
    """Returns what a role's first stage found, before any clean-up."""
    return next(finding for stage, finding in result.by_stage.items() if stage.role == role)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Snapshots of a corpus folder go to the user's cache, which tests must leave alone."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def corpus(tmp_path):
    """Each of tests/pages as a site of its own, with the truth saved as on Windows."""
    folder, lines = tmp_path / "corpus", []
    (folder / "pages").mkdir(parents=True)
    for page in sorted(PAGES.iterdir())[:12]:
        shutil.copy(page / "page.html", folder / "pages" / f"{page.name}.html")
        expected = tomlkit.parse((page / "expected.toml").read_text("utf-8")).unwrap()
        lines.append(json.dumps({"id": page.name, "title": expected["title"], "body": expected["body"]}))
    (folder / "truth.jsonl").write_bytes("\r\n\r\n".join(lines).encode("utf-8-sig"))
    return folder


@pytest.fixture
def captions(tmp_path):
    """A corpus of 30 sites whose truth, unlike the default settings, counts a caption as body."""
    folder, lines = tmp_path / "captions", []
    (folder / "pages").mkdir(parents=True)
    for number in range(30):
        texts = [
            f"Lock {number} lets {i} barges through each hour, and the keeper writes them down. " * 4 for i in range(4)
        ]
        caption = "The gates at low water, seen from the towpath" + " again" * (number % 5)
        story = "".join(f"<p>{text}</p>" for text in texts)
        figure = f"<figure><img width=300 height=90><figcaption>{caption}</figcaption></figure>"
        html = f"<title>Lock {number}</title><nav><a href=/>Home</a></nav><article><h1>Lock {number}</h1>{story}"
        (folder / "pages" / f"{number}.html").write_text(html.replace("</p><p>", f"</p>{figure}<p>", 1))
        body = "\n".join([texts[0], caption, *texts[1:]])
        lines.append(json.dumps({"id": str(number), "site": f"site{number}.example", "body": body}))
    (folder / "truth.jsonl").write_text("\n".join(lines))
    return folder


@pytest.fixture
def workspace(tmp_path):
    create_workspace(tmp_path / "workspace")
    for name, page in {"article": ARTICLE, "chinese": CHINESE, "forum": FORUM}.items():
        shutil.copy(page, tmp_path / "workspace" / "pages" / f"{name}.html")
    return Workspace(tmp_path / "workspace")


@pytest.fixture(scope="session")
def captured(qapp):
    return cache(capture)


@pytest.fixture(scope="session")
def article(captured):
    return captured(ARTICLE)


@pytest.fixture(scope="session")
def write_page(tmp_path_factory):
    def write(body, head=""):
        path = tmp_path_factory.mktemp("page") / "page.html"
        path.write_text(f"<!DOCTYPE html><html><head>{head}</head><body style='margin:0'>{body}</body></html>", "utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def measure(qapp, write_page):
    return lambda body, head="": capture(write_page(body, head))


@pytest.fixture
def call(qapp, monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["blocklens", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return call


class Server(ThreadingHTTPServer):
    """Serves `routes`, of path to (status, headers, body), and counts every connection. /slow waits for `closing`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.connections, self.closing = {}, 0, threading.Event()
        self.paths, self.agents = [], set()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def handle_error(self, request, address):
        """A browser that has given up on /slow is no error."""

    def page(self, path, html):
        self.routes[path] = 200, {"Content-Type": "text/html; charset=utf-8"}, html.encode()
        return self.url + path


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.server.agents.add(self.headers["User-Agent"])
        if self.path == "/slow":
            self.server.closing.wait()
        status, headers, body = self.server.routes.get(self.path, (404, {"Content-Type": "text/html"}, b"<p>Gone"))
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield running
        running.closing.set()
        running.shutdown()
