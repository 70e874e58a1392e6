"""`capture`, called from where Chromium cannot run."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ARTICLE

from blocklens.browser import capture
from blocklens.core import SettingsError

FORKING = """
import os, signal, sys
from blocklens.browser import capture
capture(sys.argv[1])
if child := os.fork():
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), bool(capture(sys.argv[1])))
else:
    signal.alarm(30)
    try:
        capture(sys.argv[1])
    except RuntimeError as error:
        print(error)
"""


def test_another_thread_is_refused_after_the_main_one_has_loaded_a_page(qapp):
    capture(ARTICLE)
    with ThreadPoolExecutor(1) as threads, pytest.raises(RuntimeError, match="main thread"):
        threads.submit(capture, ARTICLE).result()
    assert len(capture(ARTICLE)) > 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Only POSIX systems fork.")
@pytest.mark.starts_browser
def test_a_forked_child_is_told_to_spawn_and_can_exit():
    done = subprocess.run([sys.executable, "-c", FORKING, ARTICLE], capture_output=True, text=True, timeout=90)
    message, endings = done.stdout.splitlines()
    assert "`spawn`" in message
    assert (endings, done.returncode) == ("0 True", 0)


@pytest.mark.starts_browser
def test_an_application_without_widgets_is_refused():
    code = "from PySide6.QtCore import *; a = QCoreApplication(); from blocklens.browser import *; capture('a.html')"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=90)
    assert done.returncode == 1
    assert "needs a QApplication" in done.stderr


@pytest.mark.parametrize("timeout", [0, -1, float("inf"), float("nan")])
def test_an_impossible_timeout_is_refused(timeout):
    with pytest.raises(SettingsError, match="timeout"):
        capture(ARTICLE, timeout=timeout)
