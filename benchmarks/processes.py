"""Starting Blocklens, and weighing it."""

import sys
from contextlib import suppress

import psutil

BLOCKLENS = [sys.executable, "-m", "blocklens.main"]


def megabytes(pid: int) -> float:
    """Weigh a process and all that it has started. On Linux, memory that they share is counted once."""
    total = 0
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def processor_seconds(pid: int) -> dict[int, float]:
    """Give the time that a process, and each that it has started, has had on a processor so far."""
    used = {}
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with suppress(psutil.Error):
                times = process.cpu_times()
                used[process.pid] = times.user + times.system
    return used
