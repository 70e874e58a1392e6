"""Settings as the command that would use them."""

import os
import shlex
import subprocess

from blocklens.core.inputs.loading import RENDER
from blocklens.core.pipeline.declared import AS_DESCRIBED, DECLARED
from blocklens.core.pipeline.settings import Settings


def command_line(
    command: str, source: str, settings: Settings, base: Settings, *, url: str = "", encoding: str = ""
) -> str:
    """`base` is what the command would use with no flag. `url` and `encoding` are those given to a saved page."""
    words = ["blocklens", command, source]
    words += ["--url", url] if url else []
    words += ["--encoding", encoding] if encoding else []
    if settings.rules != base.rules:
        # No flag gives a rule, so the settings have to be saved under this name.
        words += ["--settings", "settings.toml"]
    if settings.method != base.method or not base.sites:
        words += ["--method", settings.method]
    if base[RENDER] and not settings[RENDER]:
        words.append("--no-render")
        base = base.updated({RENDER.name: False})
    if settings.model and settings.model != base.model:
        words += ["--model", settings.model]
    if settings[AS_DESCRIBED] != base[AS_DESCRIBED]:
        words += ["--as-described"] if settings[AS_DESCRIBED] else ["--set", f"{AS_DESCRIBED.name}=false"]
    so_far = base.updated({AS_DESCRIBED.name: settings[AS_DESCRIBED]}, method=settings.method)
    for name in DECLARED:
        if settings[name] != so_far[name]:
            words += ["--set", f"{name}={str(settings[name]).lower()}"]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
