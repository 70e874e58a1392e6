"""The window never throws. pytest-qt fails a test on an exception in a slot, and on a warning from Qt."""

import re
import shutil

import pytest
from conftest import ARTICLE, PAGES
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox
from random_user import RandomUser

from blocklens.core.workspace.folder import Workspace, create_workspace
from blocklens.gui.widgets.dialogs import NewFolderDialog
from blocklens.gui.workspace import finishing

SENTENCE = "The keeper opens the lower gates at six, and the first barge is through by ten past. "
ODD_PAGES = {
    "no-text": "<!DOCTYPE html><body>",
    "only-a-picture": "<img width=300 height=200>",
    "no-body": "<title>Sign in</title><h1>Sign in</h1><nav><a href=#a>Home</a> <a href=#b>Help</a></nav>",
    "no-title": f"<link rel=canonical href=https://locks.example/a><p>{SENTENCE * 4}<p>{SENTENCE * 3}",
    "one-word": "word",
    "hidden": f"<p hidden>{SENTENCE}</p><p style='font-size:0'>{SENTENCE}</p><p style='position:fixed'>…",
}
# An exception that nobody expected in a job is caught, and shown with its name in brackets.
UNEXPECTED = re.compile(r"\(\w+\(.*\)\)")


@pytest.fixture
def folder(tmp_path):
    create_workspace(folder := tmp_path / "odd")
    for name, html in ODD_PAGES.items():
        (folder / "pages" / f"{name}.html").write_text(html, "utf-8")
    shutil.copy(ARTICLE, folder / "pages")
    shutil.copy(PAGES / "empty-shell" / "page.html", folder / "pages" / "shell.html")
    return folder


@pytest.fixture
def use_at_random(make_window, qtbot, monkeypatch):
    monkeypatch.setattr(finishing, "_GLANCE_SECONDS", 0)
    for name in ("getOpenFileName", "getOpenFileNames", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: ("", ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")
    monkeypatch.setattr(NewFolderDialog, "ask", lambda *_: None)
    for name in ("getMultiLineText", "getText"):
        monkeypatch.setattr(QInputDialog, name, lambda *_, **__: ("", False))
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Discard)
    monkeypatch.setattr(QMessageBox, "about", lambda *_: None)

    def use(folder, seed, steps, render=True):
        window, failures = make_window(None, "auto", inline=False), []
        window.inspection.failed.connect(failures.append)
        pages = sorted((folder / "pages").iterdir())
        user = RandomUser(qtbot, window, seed, [*pages, folder, folder, folder / "pages", folder / "missing.html"])
        if seed % 2:
            window.loader.open(str(folder))
        window.inspection.set("page.render", render)
        for _ in range(steps):
            print(user.act())
            failures += [score.error for score in window.review.overview.scores.values()]
            failures += [one.reason for row in window.review.overview.rows for one in row.suspicions]
            assert not list(filter(UNEXPECTED.search, failures))
            failures.clear()
        user.wait()
        assert not Workspace(folder).problems

    return use


@pytest.mark.parametrize("seed", range(2))
def test_random_use_raises_nothing(use_at_random, folder, seed):
    use_at_random(folder, seed, 120)


def test_random_use_with_no_browser_raises_nothing(use_at_random, folder):
    use_at_random(folder, 3, 120, render=False)
