"""The program of the process in which an outside extractor runs.

It is run by its path and imports nothing of Blocklens, so it starts quickly. Requests and replies are lines of JSON.
The first request names the function, and each later one has a page.
"""

import faulthandler
import importlib
import importlib.util
import inspect
import io
import json
import logging
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

Message = dict[str, Any]
_WATCHDOG_DELAY = 2.0


class Refusal(Exception):
    """The message is for the user, and needs no traceback."""


class Printing(io.TextIOWrapper):
    """This standard output notes whether it was used."""

    was_used = False

    def write(self, text: str) -> int:
        self.was_used = True
        return super().write(text)


class Host:
    def __init__(self) -> None:
        self._printing = sys.stdout = Printing(sys.stdout.detach(), errors="replace", line_buffering=True)  # type: ignore[union-attr]

    def load(self, module: str, function: str, library: str, search_path: list[str], fields: list[str]) -> Message:
        sys.path[:] = search_path
        if library:
            # A library's warnings are not for the user, who did not write the call.
            warnings.simplefilter("ignore")
            logging.disable()
            importlib.import_module(library)
        found: Any = _import_file(Path(module)) if module.lower().endswith(".py") else _import_module(module)
        for name in function.split("."):
            found = getattr(found, name, None)
        if not callable(found):
            raise Refusal(f"{module} has no function {function!r}")
        self._function: Callable[..., object] = found
        self._fields = fields
        return {}

    def extract(self, html: str, url: str | None, options: Message) -> Message:
        self._printing.was_used = False
        arguments = (html, url) if _takes_address(self._function) else (html,)
        started = time.perf_counter()
        result = self._function(*arguments, **options)
        seconds = time.perf_counter() - started
        if result is None and self._printing.was_used:
            raise Refusal("printed to standard output and returned nothing; it has to return its result")
        if isinstance(result, str | None):
            return {"fields": {"body": result}, "seconds": seconds}
        if not isinstance(result, Mapping):
            raise Refusal(f"returned a value of type {type(result).__name__}, and not text, HTML or a mapping")
        given = {str(name).lower(): value for name, value in result.items()}
        fields = {name: value if name in self._fields else None for name, value in given.items()}
        return {"fields": fields, "seconds": seconds}


def _import_module(name: str) -> object:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise Refusal(f"no module {name!r} is in {Path.cwd()} or installed") from None


def _import_file(path: Path) -> object:
    """The file can import its neighbours, as it could if it were run."""
    specification = importlib.util.spec_from_file_location(path.stem, path.absolute())
    if not (path.is_file() and specification and specification.loader):
        raise Refusal(f"there is no file at {path}")
    sys.path.insert(0, str(path.absolute().parent))
    module = importlib.util.module_from_spec(specification)
    sys.modules.setdefault(path.stem, module)
    specification.loader.exec_module(module)
    return module


def _takes_address(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind_partial("html", "url")
    except (TypeError, ValueError):
        return False
    return True


def _as_json(value: object) -> object:
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    # A date becomes its text. Any other value becomes an object, which is then refused by its field's name.
    return str(value) if hasattr(value, "isoformat") else {}


def _describe(error: BaseException) -> Message:
    """The frames of this program and of Python's importing are of no interest to the extractor's author."""
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [one for one in frames if one.filename != __file__ and "importlib" not in one.filename]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    message = " ".join(str(error).split())[:300].rstrip(".")
    summary = f"{type(error).__name__}: {message}" if message else type(error).__name__
    lines = [*frames.format(), *traceback.format_exception_only(error)]
    return {"error": f"raised {summary}{place}", "traceback": "".join(lines)}


def _read_requests(pipe: BinaryIO, requests: "SimpleQueue[bytes]") -> None:
    """The pipe closes when Blocklens ends. This process then ends too, with any that the extractor has started."""
    for line in pipe:
        requests.put(line)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def main() -> None:
    # The pipes move out of the extractor's reach. What it prints goes to standard error, and it reads nothing.
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2 if sys.stderr else nowhere, 1)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_requests, args=(incoming, requests), daemon=True).start()
    host = Host()
    while True:
        request = json.loads(requests.get())
        # Code that is stuck in a C library would otherwise outlive a Blocklens that was killed.
        faulthandler.dump_traceback_later(request.pop("seconds") + _WATCHDOG_DELAY, file=nowhere, exit=True)
        try:
            reply = json.dumps(host.extract(**request) if "html" in request else host.load(**request), default=_as_json)
        except Refusal as refusal:
            reply = json.dumps({"error": str(refusal)})
        except BaseException as error:
            reply = json.dumps(_describe(error))
        faulthandler.cancel_dump_traceback_later()
        replies.write(reply.encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
