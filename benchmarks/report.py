"""Time `blocklens report` on generated records, and give its peak memory, as a Markdown table.

    python benchmarks/report.py --work FOLDER [--pages N...] [--sites N]

The records are their own earlier output for --since. One page in ten is a suspect, and one in fifty a duplicate.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

WORDS = ["lock", "gate", "barge", "keeper", "water", "towpath", "weir", "morning", "opens", "waits", "under", "the"]
LINES_IN_A_BODY = 10


def write_records(path: Path, pages: int, sites: int) -> None:
    chance = random.Random(0)
    sentences = [" ".join(chance.choices(WORDS, k=20)) for _ in range(1000)]
    body = ""
    with path.open("w") as file:
        for number in range(pages):
            if number % 50 != 1:
                body = "\n".join(f"{number}: {one}" for one in chance.sample(sentences, LINES_IN_A_BODY))
            url = f"https://site{number // 2 % sites}.example/{number}"
            record = {"source": f"crawl.jsonl#{number + 1}", "url": url, "title": f"Lock {number}", "body": body}
            print(json.dumps(record | {"confidence": 0.9 if number % 10 else 0.5, "error": None}), file=file)


def row_for(work: Path, pages: int, sites: int) -> str:
    write_records(records := work / "records.jsonl", pages, sites)
    outputs = "-o", work / "report.html", "--csv", work / "report.csv", "--json"
    command = [sys.executable, "-m", "blocklens.main", "report", records, "--no-render", "--since", records, *outputs]
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The report failed.")
    seconds, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    return f"| {pages:,} | {sites:,} | {seconds:.0f} | {cpu:.0f} | {usage.ru_maxrss / 1024:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--pages", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--sites", type=int, default=1, help="One site for all the pages takes the most memory.")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    print("| pages | sites | seconds | CPU seconds | peak MB |\n|---|---|---|---|---|")
    for pages in arguments.pages:
        print(row_for(arguments.work, pages, arguments.sites), flush=True)


if __name__ == "__main__":
    main()
