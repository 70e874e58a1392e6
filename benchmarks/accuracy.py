"""Score the four methods and three other extractors on folders of labelled pages, as a Markdown table.

    python benchmarks/accuracy.py CORPUS... --work FOLDER

`auto` is cross-validated over all the folders at once: each page is extracted by a model that was trained from
scratch without that page's site. The shipped model is never used. The peers need the `peers` extra.
"""

import argparse
import json
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from blocklens.browser.deferred import measure
from blocklens.core import BlocklensError, PageError, Settings, Snapshot
from blocklens.core.base.workers import WorkerPool
from blocklens.core.evaluation.scoring import Score, figures, score
from blocklens.core.inputs.loading import Loading
from blocklens.core.learning.examples import Example, make_example
from blocklens.core.learning.training import assign_folds, train
from blocklens.core.methods import METHODS, OWN_METHODS
from blocklens.core.pipeline.engine import Engine
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.folder import Workspace
from blocklens.core.workspace.snapshots import SnapshotCache

Record = dict[str, Any]
NOTHING: Record = {"title": "", "body": "", "keywords": [], "confidence": 0}
BAD = 0.7
OURS = {f"`{name}`": Settings(method=name) for name in OWN_METHODS} | {
    f"`{name}` as described": Settings({"as_described": True}, method=name)
    for name, method in OWN_METHODS.items()
    if method.is_patent
}
PEERS = {name: Settings(method=name) for name, method in METHODS.items() if method.is_outside}
DISTRIBUTIONS = {"readability": "readability-lxml"}


@dataclass(frozen=True)
class Work:
    """The folder that keeps snapshots between runs, and takes the models and each extractor's output."""

    folder: Path

    def snapshot(self, entry: Entry) -> Snapshot | None:
        try:
            return SnapshotCache(self.folder / "snapshots", measure).snapshot(entry.input, Loading())
        except BlocklensError as error:
            print(error)
            return None

    def example(self, entry: Entry) -> Example | None:
        snapshot = self.snapshot(entry)
        return make_example(entry, snapshot) if snapshot else None

    def model(self, fold: int) -> Path:
        return self.folder / f"without-fold-{fold}.model"

    def records(self, extractors: dict[str, Settings], page: tuple[Entry, int]) -> dict[str, Record]:
        """A page that an extractor fails on counts as empty."""
        entry, fold = page
        found = dict.fromkeys(extractors, NOTHING)
        if snapshot := self.snapshot(entry):
            engine = Engine(snapshot)
            for name, settings in extractors.items():
                try:
                    found[name] = engine.run(settings.with_model(self.model(fold))).checked().record()
                except PageError as error:
                    print(error)
        return {name: record | {"source": str(entry.path)} for name, record in found.items()}


def scored(entry: Entry, record: Record) -> Score:
    return score(entry.truth, record["title"], record["body"], record["keywords"])


def print_table(corpora: dict[str, list[Entry]], records: dict[Entry, dict[str, Record]]) -> None:
    print("| | extractor |", " | ".join(corpora), "|\n|---|---|" + "---|" * len(corpora))
    rows = {
        name: [figures(some, {one.id: scored(one, records[one][name]) for one in some}) for some in corpora.values()]
        for name in next(iter(records.values()))
    }
    for field in ("body", "title", "keywords"):
        for name, row in rows.items():
            # `sampling` and `expansion` report the title and keywords of `regions`.
            is_repeat = field != "body" and name in OURS and OURS[name].method in ("sampling", "expansion")
            if any(one.get(field) for one in row) and not is_repeat:
                label = f"{name} {version(DISTRIBUTIONS.get(name, name))}" if name in PEERS else name
                cells = (f"{one[field]:.3f}" if field in one else "" for one in row)
                print(f"| {field} | {label} |", " | ".join(cells), "|")


def print_confidence(records: dict[Entry, dict[str, Record]]) -> None:
    pairs = [(entry, found["`auto`"]) for entry, found in records.items() if entry.truth.body is not None]
    confidence, f1 = np.array([(found["confidence"], scored(entry, found).body) for entry, found in pairs]).T
    print(f"\n| confidence | pages | mean F1 | pages under {BAD} |\n|---|---|---|---|")
    for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01)):
        if len(some := f1[(low <= confidence) & (confidence < high)]):
            print(f"| {low:g} to {min(high, 1):g} | {len(some):,} | {some.mean():.2f} | {(some < BAD).mean():.0%} |")
    if (bad := f1 < BAD).any():
        doubted = confidence <= np.quantile(confidence, 0.2)
        print(f"\nThe least confident fifth holds {(bad & doubted).sum()} of the {bad.sum()} pages under {BAD}.")


def died(page: object) -> NoReturn:
    raise SystemExit(f"A worker died on {page!r:.200}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--work", type=Path, required=True, help="takes snapshots, models and each extractor's output")
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--keep-models", action="store_true", help="use those of the last run on the same corpora")
    arguments = parser.parse_args()
    work = Work(arguments.work)
    corpora = {
        folder.name: [one for one in Workspace(folder).entries.values() if one.truth] for folder in arguments.corpora
    }
    entries = [entry for some in corpora.values() for entry in some]
    with WorkerPool(arguments.jobs) as workers:
        examples = list(workers.map(work.example, entries, died))
        folds = assign_folds([one.site if one else "" for one in examples], arguments.folds)
        for fold in range(0 if arguments.keep_models else arguments.folds):
            others = [one for one, own in zip(examples, folds, strict=True) if one and own != fold]
            train(others, arguments.jobs).save(work.model(fold))
        job = partial(work.records, OURS if arguments.no_peers else OURS | PEERS)
        records = dict(zip(entries, workers.map(job, zip(entries, folds, strict=True), died), strict=True))
    for name in records[entries[0]]:
        (work.folder / f"{name}.jsonl").write_text("".join(json.dumps(one[name]) + "\n" for one in records.values()))
    print_table(corpora, records)
    print_confidence(records)


if __name__ == "__main__":
    main()
