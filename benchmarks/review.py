"""Time the review of a crawl in the window: listing 10,000 pages, and working 1,000 out again after a change.

    python benchmarks/review.py CORPUS

It writes a crawl that repeats the corpus's pages, each with its HTML on its line. It needs a display, some gigabytes of
disk and the `peers` extra. Reading the 1,000 pages for the first time takes some minutes.
"""

import argparse
import json
import os
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from driving import new_window, pause, until
from processes import megabytes

from blocklens.core import Rule
from blocklens.core.inputs.reading import read_document
from blocklens.core.workspace.folder import Workspace
from blocklens.gui.shell.window import Window


def write_crawl(corpus: Path, path: Path, count: int) -> Path:
    entries = islice(Workspace(corpus).entries.values(), 1000)
    pages = [(entry.declared_site, json.dumps(read_document(str(entry.path)).html)) for entry in entries]
    with path.open("w", encoding="utf-8") as file:
        for number, (site, html) in enumerate(islice(cycle(pages), count)):
            file.write(f'{{"url": {json.dumps(f"https://{site}/{number}")}, "html": {html}}}\n')
    return path


def until_read(window: Window) -> float:
    review = window.review
    return until(lambda: review.is_listed and not review.unread and not review.is_busy, 3600)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    corpus, seconds, memory = parser.parse_args().corpus, {}, []
    with tempfile.TemporaryDirectory() as scratch, new_window() as window:
        review, inspection = window.review, window.inspection
        large, small = (write_crawl(corpus, Path(scratch, f"{count}.jsonl"), count) for count in (10_000, 1000))
        start = time.perf_counter()
        window.loader.open(str(large))
        seconds["10,000 pages: the first rows"] = until(lambda: window.crawl.model.rows)
        until(lambda: review.is_listed, 600)
        seconds["10,000 pages: all listed"] = time.perf_counter() - start
        for _ in range(6):
            pause(10)
            memory.append(megabytes(os.getpid()))
        window.loader.open(str(small))
        seconds["1,000 pages: read for the first time"] = until_read(window)
        memory.append(megabytes(os.getpid()))
        inspection.set("auto.min_score", 0.6)
        seconds["1,000 pages: a threshold moved"] = until_read(window)
        review.keep()
        inspection.replace(inspection.all_settings.with_rule(Rule(inspection.site, "drop", "h2")))
        seconds["1,000 pages: a rule added"] = until_read(window)
        window.loader.open(str(small))
        seconds["1,000 pages: opened again"] = until_read(window)
    print("| review | seconds |\n|---|---|")
    print("\n".join(f"| {name} | {value:.1f} |" for name, value in seconds.items()))
    print(f"\nThe window, its renderers and its workers took at most {max(memory):,.0f} MB.")


if __name__ == "__main__":
    main()
