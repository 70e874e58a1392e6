"""Blocklens as a process of its own, with no display and an ASCII locale."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent


def _process(arguments, env):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("QT", "DISPLAY", "WAYLAND"))}
    command = [sys.executable, ROOT / "main.py", *arguments]
    return {"args": command, "env": kept | {"PYTHONIOENCODING": "ascii"} | (env or {})}


def run(*arguments, env=None, **options):
    return subprocess.run(**_process(arguments, env), capture_output=True, timeout=120, **options)


def start(*arguments, env=None):
    # A shell's background job ignores Ctrl-C, and the child would inherit that. A handler is not inherited.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen(**_process(arguments, env), stderr=subprocess.PIPE, start_new_session=True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
