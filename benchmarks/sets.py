"""Time a set of pages in the window: the first reading, rescoring when a threshold moves, and the memory it takes.

    python benchmarks/sets.py CORPUS [crawl | scores | patent | memory ...] [--pages 1000] [--distinct 1000]

Each time runs until the list has every page's new result. The sets repeat the corpus's first pages, and each copy is
worked out on its own. It needs a display, some gigabytes of disk and the `peers` extra. `patent` first renders each
distinct page, and `memory` reads ten times as many pages, so each takes some minutes.
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from driving import new_window, until
from processes import megabytes, processor_seconds

from blocklens.core import Rule, Settings
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.folder import Workspace
from blocklens.gui.shell.window import Window


def write_crawl(entries: list[Entry], count: int, folder: Path) -> str:
    """One page at a time is held, since this process is weighed afterwards."""
    with (path := folder / "crawl.jsonl").open("w", encoding="utf-8") as file:
        for number, entry in enumerate(islice(cycle(entries), count)):
            line = {"url": f"https://{entry.declared_site}/{number}", "html": entry.input.read().html}
            file.write(json.dumps(line) + "\n")
    return str(path)


def write_corpus(entries: list[Entry], count: int, folder: Path, settings: Settings) -> str:
    (folder / "pages").mkdir()
    with (folder / "truth.jsonl").open("w", encoding="utf-8") as file:
        for number, entry in enumerate(islice(cycle(entries), count)):
            shutil.copy(entry.path, folder / "pages" / f"{number}{''.join(entry.path.suffixes)}")
            file.write(json.dumps({**entry.record, "id": str(number)}) + "\n")
    settings.save(folder / "settings.toml")
    return str(folder)


def report(window: Window, name: str, act: Callable[[], object]) -> None:
    """Print how long the list takes to follow, and the memory of the window, its renderers and its workers."""
    review, start, used = window.review, time.perf_counter(), processor_seconds(os.getpid())
    act()
    until(lambda: review.is_listed and review.is_current and not review.overview.unread, 3600)
    seconds = time.perf_counter() - start
    on_processor = sum(now - used.get(pid, 0) for pid, now in processor_seconds(os.getpid()).items())
    until(lambda: not (review.is_busy or window.inspection.is_busy or window.loader.busy))
    print(f"| {name} | {seconds:.2f} | {on_processor:.2f} | {megabytes(os.getpid()):,.0f} |", flush=True)


def move(window: Window, name: str, *values: float) -> None:
    for value in values:
        step = f"`{name}` from {window.inspection.settings[name]} to {value}"
        report(window, step, partial(window.inspection.set, name, value))


def time_crawl(window: Window, entries: list[Entry], count: int, folder: Path) -> None:
    crawl, inspection = write_crawl(entries, count, folder), window.inspection
    report(window, f"a crawl of {count:,} pages read for the first time", partial(window.loader.open, crawl))
    move(window, "auto.min_score", 0.53, 0.6)
    ruled = inspection.all_settings.with_rule(Rule(inspection.site, "drop", "h2"))
    report(window, "a rule added", partial(inspection.replace, ruled))


def time_scores(window: Window, entries: list[Entry], count: int, folder: Path) -> None:
    corpus = write_corpus(entries, count, folder, Settings({"page.render": False}))
    report(window, f"{count:,} labelled pages scored for the first time", partial(window.loader.open, corpus))
    move(window, "auto.min_score", 0.51, 0.54, 0.6, 0.7, 0.3)
    move(window, "auto.in_posts", 0.35)
    move(window, "auto.prefer_shown_title", 0.1)


def time_patent(window: Window, entries: list[Entry], count: int, folder: Path) -> None:
    corpus = write_corpus(entries, count, folder, Settings(method="regions"))
    report(window, f"{count:,} labelled pages scored with `regions`", partial(window.loader.open, corpus))
    present = window.inspection.settings["regions.min_density"]
    move(window, "regions.min_density", round(present * 1.2, 2), round(present * 0.5, 2))


def time_large_crawl(window: Window, entries: list[Entry], count: int, folder: Path) -> None:
    time_crawl(window, entries, 10 * count, folder)


PARTS = {"crawl": time_crawl, "scores": time_scores, "patent": time_patent, "memory": time_large_crawl}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("parts", nargs="*", default=list(PARTS), help="by default all")
    parser.add_argument("--pages", type=int, default=1000, help="the size of a set")
    parser.add_argument("--distinct", type=int, default=1000, help="how many of the corpus's pages to use")
    arguments = parser.parse_args()
    entries = [entry for entry in Workspace(arguments.corpus).entries.values() if entry.truth][: arguments.distinct]
    print("| | seconds | processor seconds | MB |\n|---|---|---|---|")
    for part in arguments.parts:
        with tempfile.TemporaryDirectory() as scratch, new_window() as window:
            PARTS[part](window, entries, arguments.pages, Path(scratch))


if __name__ == "__main__":
    main()
