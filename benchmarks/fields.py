"""Score the posts, comments, authors and dates of an output against a corpus, and time the search for them.

    blocklens extract CORPUS/pages -o OUTPUT.jsonl
    python benchmarks/fields.py CORPUS OUTPUT.jsonl

The held-out part is two fifths of the sites. Most of the rules were written without reading those pages.
htmldate comes with the `peers` extra.
"""

import argparse
import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

from htmldate import find_date as htmldate

from blocklens.core import Settings, parse
from blocklens.core.methods.regions.stages import TITLE
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.engine import Engine
from blocklens.core.signals.author import find_author
from blocklens.core.signals.date import find_date
from blocklens.core.signals.metadata import read_metadata
from blocklens.core.signals.posts import POSTS

Record = dict[str, Any]
Pair = tuple[Record, Record]
"""A pair is a page's truth and its output."""
SAME_POST = 0.8


def overlap(first: str, second: str) -> float:
    ours, theirs = Counter(tokens(first)), Counter(tokens(second))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def posts_f1(truth: Record, found: Record) -> float:
    unmatched = [post["text"] for post in found["posts"]]
    for text in truth["posts"]:
        if matches := [one for one in unmatched if overlap(text, one) >= SAME_POST]:
            unmatched.remove(matches[0])
    return 2 * (len(found["posts"]) - len(unmatched)) / (len(truth["posts"]) + len(found["posts"]))


def comments_f1(pairs: Sequence[Pair]) -> float:
    right = wrong = wanted = 0
    for truth, found in pairs:
        letters = "".join(token for comment in found["comments"] for token in tokens(comment["text"]))
        held = {phrase for phrase in [*truth["with"], *truth["in_comments"]] if "".join(tokens(phrase)) in letters}
        wanted += len(truth["in_comments"])
        right += len(held.intersection(truth["in_comments"]))
        wrong += len(held.difference(truth["in_comments"]))
    return 2 * right / (wanted + right + wrong)


def mean_of(measure: Callable[[Record, Record], float]) -> Callable[[Sequence[Pair]], float]:
    return lambda pairs: mean(measure(*pair) for pair in pairs)


MEASURES = {
    "posts": ("posts", mean_of(posts_f1)),
    "comments": ("in_comments", comments_f1),
    "author": ("author", mean_of(lambda truth, found: overlap(truth["author"], found["author"] or ""))),
    "date": ("date", mean_of(lambda truth, found: truth["date"][:10] == found["date"])),
    "htmldate": ("date", mean_of(lambda truth, found: truth["date"][:10] == found["htmldate"])),
}


def is_held_out(truth: Record) -> bool:
    return int(hashlib.md5(truth["site"].encode()).hexdigest(), 16) % 5 < 2


def time_page(found: Record) -> dict[str, float]:
    """Returns CPU seconds with no browser, once the title is known. It adds htmldate's answer."""
    snapshot, settings = parse(found["source"]), Settings(method="expansion")
    engine = Engine(snapshot)
    title = engine.result(TITLE, settings).nodes
    jobs: dict[str, Callable[[], object]] = {
        "posts and comments": lambda: engine.result(POSTS, settings),
        "author": lambda: find_author(engine.page, title),
        "date": lambda: find_date(engine.page, title),
        "metadata": lambda: read_metadata(engine.page),
        "htmldate": lambda: found.update(htmldate=htmldate(snapshot.markup.decode(), original_date=True)),
    }
    seconds = {}
    for name, job in jobs.items():
        start = time.process_time()
        job()
        seconds[name] = time.process_time() - start
    return seconds


def read_lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    records = {Path(record["source"]).name.partition(".")[0]: record for record in read_lines(arguments.output)}
    pairs = [(truth, records[truth["id"]]) for truth in read_lines(arguments.corpus / "truth.jsonl")]
    times = [time_page(found) for _, found in pairs]
    for name, (label, measure) in MEASURES.items():
        if labelled := [pair for pair in pairs if pair[0].get(label)]:
            held_out = [pair for pair in labelled if is_held_out(pair[0])]
            print(f"{name}: {measure(labelled):.3f} on {len(labelled)} pages, {measure(held_out):.3f} held out")
    for name in times[0]:
        spent = [1000 * page[name] for page in times]
        print(f"{name}: a median of {median(spent):.1f} ms, a mean of {mean(spent):.1f} ms")


if __name__ == "__main__":
    main()
