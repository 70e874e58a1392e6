"""Settings as the command that would use them."""

import os
import shlex
import subprocess

from blocklens.core.pipeline.settings import DECLARED, Settings


def command_line(command: str, source: str, settings: Settings, base: Settings) -> str:
    """`base` is what the command would use with no flag."""
    words = ["blocklens", command, source]
    words += ["--method", settings.method] if settings.method != base.method or not base.sites else []
    words += ["--model", settings.model] if settings.model and settings.model != base.model else []
    for name in DECLARED:
        words += ["--set", f"{name}={str(settings[name]).lower()}"] if settings[name] != base[name] else []
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
