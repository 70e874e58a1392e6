"""Time `blocklens extract` against trafilatura on a folder of pages, or follow its memory over any inputs.

    python benchmarks/batch.py FOLDER [--rounds N] [--no-render]
    python benchmarks/batch.py --memory INPUT... [--no-render]

Whole processes take turns, and each figure is the median. It needs the `peers` extra.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from processes import BLOCKLENS, megabytes, processor_seconds

from blocklens.core.inputs.folders import pages_in

# It finds the same fields as we do: title, body, keywords, author and date.
PEER_SCRIPT = """
import gzip, sys, trafilatura
for name in sys.argv[1:]:
    with (gzip.open if name.endswith(".gz") else open)(name, "rb") as file:
        print(trafilatura.extract(file.read(), include_comments=False, with_metadata=True, output_format="json"))
"""
PEER = "trafilatura with metadata"
NO_RENDER = ["--no-render"]
RENDERED = ["--jobs", "2"]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
SECONDS_BETWEEN_SAMPLES = 0.5


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    """The time since each process's last sample is missing from this."""
    megabytes: list[float]
    """These are samples, at even steps."""


def watch(command: list[str]) -> Run:
    start, samples, used = time.perf_counter(), [], dict[int, float]()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | ONE_THREAD) as process:
        while process.poll() is None:
            samples.append(megabytes(process.pid))
            used |= processor_seconds(process.pid)
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_BETWEEN_SAMPLES)
    # Blocklens ends with 1 where some page failed.
    if process.returncode not in ((0, 1) if "extract" in command else (0,)):
        raise SystemExit(f"A process ended with the status {process.returncode}.")
    return Run(time.perf_counter() - start, sum(used.values()), samples)


def compare(pages: list[str], rounds: int, renders: bool) -> None:
    commands = {PEER: [sys.executable, "-c", PEER_SCRIPT]}
    for flags in [NO_RENDER, [*NO_RENDER, "--method", "expansion"], *([RENDERED] if renders else [])]:
        commands[f"`extract {' '.join(flags)}`"] = [*BLOCKLENS, "extract", *flags]
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(watch([*command, *pages]))
    peer_seconds = median(run.seconds for run in runs[PEER])
    print(f"| {len(pages):,} pages | seconds | against trafilatura | CPU seconds | peak MB |\n|---|---|---|---|---|")
    for name, own in runs.items():
        seconds, used = median(run.seconds for run in own), median(run.processor_seconds for run in own)
        peak = median(max(run.megabytes) for run in own)
        print(f"| {name} | {seconds:.1f} | {seconds / peer_seconds:.2f} | {used:.1f} | {peak:.0f} |")


def follow_memory(inputs: list[str], flags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out.jsonl")
        run = watch([*BLOCKLENS, "extract", *inputs, *flags, "-o", str(out)])
        errors = [json.loads(line)["error"] for line in out.read_bytes().splitlines()]
    print(f"{len(errors):,} pages in {run.seconds:.0f} s; {sum(map(bool, errors))} failed.")
    print(f"| MB of `extract {' '.join(flags)}` | median | peak |\n|---|---|---|")
    samples = run.megabytes
    for quarter in range(4):
        if some := samples[quarter * len(samples) // 4 : (quarter + 1) * len(samples) // 4]:
            print(f"| quarter {quarter + 1} of the run | {median(some):.0f} | {max(some):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+", metavar="INPUT")
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--no-render", action="store_true", help="start no browser")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.memory:
        follow_memory(arguments.inputs, NO_RENDER if arguments.no_render else RENDERED)
    else:
        pages = [str(page) for folder in arguments.inputs for page in pages_in(Path(folder))]
        compare(pages, arguments.rounds, renders=not arguments.no_render)


if __name__ == "__main__":
    main()
