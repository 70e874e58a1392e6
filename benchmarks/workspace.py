"""Time a workspace in the window: opening 1,000 pages, and rescoring 100 when a threshold moves.

    python benchmarks/workspace.py CORPUS

It takes the first pages of the corpus folder, and needs a display and the `peers` extra. The first run measures every
page into the user's cache, which takes some minutes.
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

from driving import new_window, print_times, until
from processes import megabytes

from blocklens.core import Settings
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.folder import Workspace
from blocklens.gui.shell.window import Window

THRESHOLDS = {"auto": "auto.min_score", "regions": "regions.min_density"}


def copied(entries: list[Entry], folder: Path) -> Path:
    (folder / "pages").mkdir(parents=True)
    for entry in entries:
        shutil.copy(entry.path, folder / "pages")
    (folder / "truth.jsonl").write_text("".join(json.dumps(entry.record) + "\n" for entry in entries))
    return folder


def time_opening(window: Window, folder: Path) -> float:
    """Until the table is filled and the first page is analysed."""
    window.session.close()
    start = time.perf_counter()
    window.session.open(folder)
    until(lambda: window.pages.model.rows and window.annotator.is_ready)
    return time.perf_counter() - start


def until_scored(window: Window) -> None:
    board, signals = window.scoreboard, list[None]()

    def is_scored() -> bool:
        # Asking goes through every page, so it is done only when there is news.
        has_news, signals[:] = bool(signals), []
        return has_news and board.is_current

    connection = board.changed.connect(lambda: signals.append(None))
    until(is_scored, 3600)
    board.disconnect(connection)


def time_move(window: Window, name: str) -> float:
    slider, start = window.settings.rows[name].slider, time.perf_counter()
    slider.setValue(slider.value() + 3)
    until_scored(window)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    entries = [entry for entry in Workspace(parser.parse_args().corpus).entries.values() if entry.truth]
    times, memory = {}, []
    with new_window() as window, tempfile.TemporaryDirectory() as scratch:
        for some, moves in ((entries[:100], 7), (entries[:1000], 1)):
            folder = copied(some, Path(scratch, str(moves)))
            times[f"{len(some):,} pages opened"] = [time_opening(window, folder) for _ in range(5)]
            for method, name in THRESHOLDS.items():
                window.inspection.replace(Settings(method=method))
                until_scored(window)
                times[f"{len(some):,} rescored for `{name}`"] = [time_move(window, name) for _ in range(moves)]
                memory.append(megabytes(os.getpid()))
    print_times("workspace", times)
    print(f"The window, its renderers and its workers took at most {max(memory):,.0f} MB.")


if __name__ == "__main__":
    main()
