"""Measure how much of each library's output is located on the page, and how fast, as a Markdown table.

    python benchmarks/locating.py FOLDER...

A folder has pages, or their snapshots as `.snap` files. A word of the output counts as shown as many times as the page
shows it anywhere, so a common word of a hidden passage counts against us. Times are CPU time.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blocklens.browser import capture
from blocklens.core import Snapshot, extract
from blocklens.core.inputs.folders import pages_in
from blocklens.core.methods import METHODS
from blocklens.core.methods.outside.location import locate
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens

LIBRARIES = [name for name, method in METHODS.items() if method.is_outside]
TARGET_MS = 50


class Measure(NamedTuple):
    shown: int
    located: int
    drawn: int
    drawn_rightly: int
    milliseconds: float
    nodes: int


def snapshots(folder: Path) -> Iterator[Snapshot]:
    stored = sorted(folder.glob("*.snap"))
    return map(Snapshot.load, stored) if stored else map(capture, pages_in(folder))


def measure(snapshot: Snapshot, text: str) -> Measure:
    page = Page(snapshot)
    started = time.process_time()
    location = locate(page, text)
    milliseconds = 1000 * (time.process_time() - started)
    output, drawn = Counter(tokens(text)), Counter(tokens(page.flow.text(location.nodes)))
    shown = output & Counter(tokens(page.flow.text(page.flow.texts)))
    unlocated = Counter(word for passage in location.unlocated for word in tokens(passage))
    located = shown & drawn & (output - unlocated)
    return Measure(shown.total(), located.total(), drawn.total(), (drawn & output).total(), milliseconds, len(snapshot))


def main() -> None:
    print(f"| pages | extractor | located | drawn rightly | ms for 1,000 nodes | pages past {TARGET_MS} ms |")
    print("|---" * 6 + "|")
    for folder in map(Path, sys.argv[1:]):
        pages = [[measure(one, extract(one, name).body) for name in LIBRARIES] for one in snapshots(folder)]
        for name, measures in zip(LIBRARIES, zip(*pages, strict=True), strict=True):
            total = Measure(*np.sum(measures, axis=0))
            # A smaller page is allowed as long as one of 1,000 nodes.
            slow = sum(one.milliseconds > TARGET_MS * max(one.nodes / 1000, 1) for one in measures)
            shares = f"{total.located / total.shown:.2%} | {total.drawn_rightly / total.drawn:.2%}"
            speed = f"{1000 * total.milliseconds / total.nodes:.0f} | {slow} of {len(measures)}"
            print(f"| {folder} | {name} | {shares} | {speed} |")


if __name__ == "__main__":
    main()
