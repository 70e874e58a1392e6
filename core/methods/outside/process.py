"""The process in which one outside function runs. It stays for the next page, and is replaced if it dies.

This is a plain subprocess. A worker of `multiprocessing` may not be started from another worker, and would run the
main script of a program that uses Blocklens again.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from blocklens.core.methods.outside.output import FIELDS, Extractor, Failure
from blocklens.core.page.page import Page

_HOST = Path(__file__).with_name("host.py")
_SECONDS_TO_END = 1.0
_SECONDS_TO_LOAD = 300.0


class ProcessExtractor(Extractor):
    """This extractor is a function in another process. Any thread may call."""

    def __init__(self, module: str, function: str, library: str = "") -> None:
        """`module` is a module's name or a Python file's path. The `library`, if any, is imported first."""
        self._function = {"module": module, "function": function, "library": library, "fields": FIELDS}
        self._lock = threading.Lock()
        self._child: _Child | None = None

    def call(self, page: Page, options: Mapping[str, object], timeout: float) -> tuple[dict[str, object], float]:
        """Returns the function's fields and the seconds that it took, or raises Failure."""
        request = {"html": page.dom.html, "url": page.snapshot.url or None, "options": options}
        with self._lock:
            started = time.monotonic()
            if self._child is None or not self._child.is_alive:
                self._child = _Child(self._function | {"search_path": self._search_path()}, timeout)
            self._child.wait_until_loaded(timeout)
            reply = self._child.ask(request, timeout, started)
        if "error" in reply:
            raise Failure(reply["error"], reply.get("traceback", ""))
        return reply["fields"], reply["seconds"]

    def forget(self) -> None:
        """A call that is waiting fails at once."""
        if child := self._child:
            child.kill()

    def _search_path(self) -> list[str]:
        # An empty entry stands for the current folder, where only the user's own choice may look.
        folders = [str(folder) for folder in sys.path if folder]
        return folders if self._function["library"] else [str(Path.cwd()), *folders]


class _Child:
    """Loading goes on past a page's timeout. Otherwise code that is slow to import would start anew for every page."""

    def __init__(self, function: Mapping[str, object], timeout: float) -> None:
        # With -B no bytecode is written, which could hide an edit that is made within the same second.
        self._process = subprocess.Popen(
            [sys.executable, "-B", _HOST], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._owner = os.getpid()
        self._was_killed = False
        weakref.finalize(self, _release, self._process, self._owner)
        self._failure: Failure | None = None
        self._loaded = threading.Event()
        threading.Thread(target=self._load, args=(function, max(timeout, _SECONDS_TO_LOAD)), daemon=True).start()

    @property
    def is_alive(self) -> bool:
        """A fork of Blocklens may not use its parent's child."""
        return self._owner == os.getpid() and not self._was_killed and self._process.poll() is None

    def wait_until_loaded(self, timeout: float) -> None:
        if not self._loaded.wait(timeout):
            raise Failure(f"was still being imported at the timeout of {timeout:g} seconds")
        if self._failure:
            self.kill()
            raise self._failure

    def ask(self, request: Mapping[str, object], timeout: float, started: float) -> dict[str, Any]:
        seconds = max(timeout - (time.monotonic() - started), 0)
        timer = threading.Timer(seconds, self.kill)
        timer.daemon = True
        try:
            timer.start()
            line = self._exchange(json.dumps({**request, "seconds": seconds}).encode() + b"\n")
        except BaseException:
            # The page's own alarm, or Ctrl-C. The late reply must not be taken for the next page's.
            self.kill()
            raise
        finally:
            timer.cancel()
        if line.endswith(b"\n"):
            return dict(json.loads(line))
        if time.monotonic() - started >= timeout:
            raise Failure(f"was not done within the timeout of {timeout:g} seconds")
        raise Failure("was stopped" if self._was_killed else f"crashed ({self._ending()})")

    def kill(self) -> None:
        self._was_killed = True
        _kill(self._process, self._owner)

    def _load(self, function: Mapping[str, object], timeout: float) -> None:
        try:
            reply = self.ask(function, timeout, time.monotonic())
            if "error" in reply:
                cause = f"it {reply['error']}" if "traceback" in reply else reply["error"]
                self._failure = Failure(f"cannot be loaded: {cause}", reply.get("traceback", ""), is_setup=True)
        except Failure as failure:
            self._failure = failure
        finally:
            self._loaded.set()

    def _exchange(self, request: bytes) -> bytes:
        assert self._process.stdin
        assert self._process.stdout
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            return self._process.stdout.readline()
        except OSError:
            return b""

    def _ending(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_END)
        self.kill()
        status = self._process.wait()
        return (signal.strsignal(-status) or f"signal {-status}").lower() if status < 0 else f"exit status {status}"


def _kill(process: "subprocess.Popen[bytes]", owner: int) -> None:
    """The processes that the extractor has started end with it."""
    if owner == os.getpid() and process.poll() is None:
        with suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)


def _release(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if owner == os.getpid():
        with suppress(OSError), process:
            _kill(process, owner)
