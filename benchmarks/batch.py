"""Time `blocklens extract` against trafilatura on a folder of pages, or follow its memory over any inputs.

    python benchmarks/batch.py FOLDER
    python benchmarks/batch.py --memory INPUT...

Whole processes take turns, and each figure is the median. It needs the `peers` extra.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import trafilatura
from processes import BLOCKLENS, megabytes

from blocklens.browser import capture
from blocklens.core import Snapshot, extract, parse
from blocklens.core.inputs.reading import read_document
from blocklens.core.inputs.source import pages_in

ROUNDS = 3
# It finds the same fields as we do: title, body, keywords, author and date.
PEER_SCRIPT = """
import gzip, sys, trafilatura
for name in sys.argv[1:]:
    with (gzip.open if name.endswith(".gz") else open)(name, "rb") as file:
        print(trafilatura.extract(file.read(), include_comments=False, {}))
"""
WITH_METADATA = "with_metadata=True, output_format='json'"


def seconds_taken(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def print_table(title: str, jobs: dict[str, Callable[[], object]]) -> None:
    rounds = [[seconds_taken(job) for job in jobs.values()] for _ in range(ROUNDS)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    print(f"| {title} | seconds | against trafilatura | with metadata |\n|---|---|---|---|")
    for name, taken in zip(jobs, times, strict=True):
        print(f"| {name} | {taken:.2f} | {taken / times[0]:.2f} | {taken / times[1]:.2f} |")
    print()


def time_processes(pages: list[Path]) -> None:
    commands = {
        "trafilatura": [sys.executable, "-c", PEER_SCRIPT.format("")],
        "trafilatura with metadata": [sys.executable, "-c", PEER_SCRIPT.format(WITH_METADATA)],
        "`extract --jobs 2`": [*BLOCKLENS, "extract", "--jobs", "2"],
        "`extract --no-render`": [*BLOCKLENS, "extract", "--no-render"],
    }
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    print_table(
        f"whole process, {len(pages)} pages", {name: partial(run, [*one, *pages]) for name, one in commands.items()}
    )


def time_libraries(pages: list[Path]) -> None:
    def each(job: Callable[[Any], object], items: Sequence[object]) -> Callable[[], object]:
        return lambda: [job(item) for item in items]

    def from_snapshot(snapshot: Snapshot) -> object:
        # A copy has none of what the snapshot has worked out about itself.
        return extract(replace(snapshot)).record()

    texts = [read_document(str(page)).html for page in pages]
    peer = partial(trafilatura.extract, include_comments=False)
    jobs = {
        "trafilatura": each(peer, texts),
        "trafilatura with metadata": each(partial(peer, with_metadata=True, output_format="json"), texts),
        "`auto`, from snapshots": each(from_snapshot, list(map(capture, pages))),
        "`expansion`, from the files": each(lambda page: extract(parse(page), "expansion").record(), pages),
    }
    print_table("in a running process", jobs)


def follow_memory(inputs: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out.jsonl")
        start = time.perf_counter()
        samples = []
        with subprocess.Popen([*BLOCKLENS, "extract", *inputs, "--jobs", "2", "-o", out]) as batch:
            while batch.poll() is None:
                samples.append(megabytes(batch.pid) / 2)
                time.sleep(0.5)
        errors = [json.loads(line)["error"] for line in out.read_bytes().splitlines()]
    print(f"{len(errors):,} pages in {time.perf_counter() - start:.0f} s; {sum(map(bool, errors))} failed.")
    print("| MB for each of two jobs | median | peak |\n|---|---|---|")
    for quarter in range(4):
        some = samples[quarter * len(samples) // 4 : (quarter + 1) * len(samples) // 4]
        print(f"| quarter {quarter + 1} of the run | {median(some):.0f} | {max(some):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+", metavar="INPUT")
    parser.add_argument("--memory", action="store_true")
    arguments = parser.parse_args()
    if arguments.memory:
        follow_memory(arguments.inputs)
    else:
        pages = [page for folder in arguments.inputs for page in pages_in(Path(folder))]
        time_processes(pages)
        time_libraries(pages)


if __name__ == "__main__":
    main()
