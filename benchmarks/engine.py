"""Time the engine from a snapshot, on a page of 1,000 nodes, as a Markdown table.

    python benchmarks/engine.py [FOLDER...]

With folders it takes their pages of 700 to 1,400 nodes, and scales each time to 1,000. With none it makes such a
page from the sample article. A node is a visible element or text.
"""

import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from pages import long_page

from blocklens.browser import capture
from blocklens.core import Settings, Snapshot, extract
from blocklens.core.inputs.folders import pages_in
from blocklens.core.methods import OWN_METHODS
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.engine import Engine
from blocklens.core.vips.weights import PDOC

REPEATS = 5
THRESHOLDS = (
    ("auto", "auto.min_score"),
    ("regions", "regions.min_density"),
    ("regions", "title.max_distance"),
    ("regions", "vips.pdoc"),
    ("regions", "vips.gap"),
    ("sampling", "sampling.min_probability"),
    ("expansion", "expansion.limit"),
)


def snapshots(folders: list[str]) -> Iterator[Snapshot]:
    for folder in folders:
        yield from (one for one in map(capture, pages_in(Path(folder))) if 700 <= len(one) <= 1400)
    if not folders:
        with tempfile.TemporaryDirectory() as scratch:
            yield capture(long_page(Path(scratch), 1))


def milliseconds(jobs: list[Callable[[], object]]) -> float:
    times = []
    for job in jobs:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def whole_tree(snapshot: Snapshot) -> object:
    return list(Engine(snapshot).tree(Settings()).shown(10))


def whole_run(snapshot: Snapshot, method: str) -> object:
    return extract(snapshot, method).record()


def recompute(engine: Engine, settings: Settings) -> object:
    return engine.run(settings).record(), engine.tree(settings).leaves(settings[PDOC])


def time_page(snapshot: Snapshot) -> dict[str, float]:
    # A copy of the snapshot has none of what the first one has worked out about itself.
    times = {"the full block tree": milliseconds([partial(whole_tree, replace(snapshot)) for _ in range(REPEATS)])}
    for method in OWN_METHODS:
        jobs: list[Callable[[], object]] = [partial(whole_run, replace(snapshot), method) for _ in range(REPEATS)]
        times[f"`{method}`, with nothing cached"] = milliseconds(jobs)
    for method, name in THRESHOLDS:
        engine, setting = Engine(snapshot), DECLARED[name]
        recompute(engine, Settings(method=method))
        values = [min(setting.default + step * setting.step, setting.high) for step in range(1, REPEATS + 1)]
        jobs = [partial(recompute, engine, Settings({name: value}, method=method)) for value in values]
        times[f"`{name}` changed, in `{method}`"] = milliseconds(jobs)
    return times


def main() -> None:
    times: dict[str, list[float]] = defaultdict(list)
    pages = list(snapshots(sys.argv[1:]))
    for snapshot in pages:
        for name, taken in time_page(snapshot).items():
            times[name].append(taken * 1000 / len(snapshot))
    print(f"| ms for 1,000 nodes, over {len(pages)} pages | median | 95th percentile |\n|---|---|---|")
    for name, values in times.items():
        print(f"| {name} | {np.median(values):.1f} | {np.percentile(values, 95):.1f} |")


if __name__ == "__main__":
    main()
