"""Score the four methods and three other extractors on folders of labelled pages, as a Markdown table.

    python benchmarks/accuracy.py CORPUS... --work FOLDER

`auto` is cross-validated over all the folders at once: each page is extracted by a model that was trained from
scratch without that page's site. So is the kind of page. The shipped models are never used, and no page is given its
address. Without --browser, only what needs no browser is scored. The peers need the `peers` extra. With --model, the
same examples also train a model on all the sites.
"""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from blocklens import resources
from blocklens.browser.deferred import measure
from blocklens.core import PageError, Settings, Snapshot
from blocklens.core.base.workers import WorkerPool
from blocklens.core.evaluation.scoring import Figures, Score, figures, score
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import RENDER, Loading
from blocklens.core.learning.examples import Example, make_example
from blocklens.core.learning.kinds import KindExample, make_kind_example, train_kinds, true_kind
from blocklens.core.learning.labelling import has_phrases
from blocklens.core.learning.training import assign_folds, train
from blocklens.core.methods import METHODS, OWN_METHODS
from blocklens.core.page.tokens import tokens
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
NO_BROWSER = {f"`{name}`, no browser": Settings({"page.render": False}, method=name) for name in ("auto", "expansion")}
PEERS = {name: Settings({"page.render": False}, method=name) for name, method in METHODS.items() if method.is_outside}
DISTRIBUTIONS = {"readability": "readability-lxml"}


@dataclass(frozen=True)
class Work:
    """The folder that keeps snapshots between runs, and takes the models and each extractor's output."""

    folder: Path

    def snapshot(self, entry: Entry, render: bool) -> Snapshot:
        return SnapshotCache(self.folder / "snapshots", measure).snapshot(
            Input(str(entry.path)), Loading(render=render)
        )

    def example(self, page: tuple[Entry, int]) -> Example | None:
        """The body's model learns how far to trust the kind of page, so it must see the mistakes made on new sites."""
        entry, fold = page
        resources.KINDS_MODEL = self.kinds_model(fold)
        try:
            return make_example(entry, self.snapshot(entry, render=False))
        except PageError as error:
            print(error)
            return None

    @property
    def folds(self) -> Path:
        return self.folder / "folds.json"

    def model(self, fold: int) -> Path:
        return self.folder / f"without-fold-{fold}.model"

    def kinds_model(self, fold: int) -> Path:
        return self.folder / f"kinds-without-fold-{fold}.model"

    def kind_example(self, entry: Entry) -> KindExample | None:
        with suppress(PageError):
            return make_kind_example(entry)
        return None

    def records(self, extractors: dict[str, Settings], page: tuple[Entry, int]) -> dict[str, Record]:
        """A page that an extractor fails on counts as empty."""
        entry, fold = page
        resources.KINDS_MODEL = self.kinds_model(fold)
        found = dict.fromkeys(extractors, NOTHING)
        engine = cache(lambda render: Engine(self.snapshot(entry, render)))
        for name, settings in extractors.items():
            try:
                found[name] = engine(settings[RENDER]).run(settings.with_model(self.model(fold))).checked().record()
            except PageError as error:
                print(error)
        return {name: record | {"source": str(entry.path)} for name, record in found.items()}


def scored(entry: Entry, record: Record) -> Score:
    return score(entry.truth, record)


def phrase_f1(entries: list[Entry], bodies: list[str]) -> float:
    """This is F1 over all the phrases that the bodies must have and must lack."""
    wanted, junk = [], 0
    for entry, body in zip(entries, bodies, strict=True):
        text = "".join(tokens(body))
        have, lack = (["".join(tokens(one)) for one in entry.record.get(name) or ()] for name in ("with", "without"))
        wanted += [phrase in text for phrase in have]
        junk += sum(phrase in text for phrase in lack if phrase)
    return 2 * sum(wanted) / (len(wanted) + sum(wanted) + junk)


def figures_of(entries: list[Entry], records: list[Record]) -> Figures:
    found = figures(entries, {one.id: scored(one, record) for one, record in zip(entries, records, strict=True)})
    if "body" not in found and any(map(has_phrases, entries)):
        found["body"] = phrase_f1(entries, [record["body"] for record in records])
    return found


def print_table(corpora: dict[str, list[Entry]], records: dict[Entry, dict[str, Record]]) -> None:
    print("| | extractor |", " | ".join(corpora), "|\n|---|---|" + "---|" * len(corpora))
    rows = {
        name: [figures_of(some, [records[one][name] for one in some]) for some in corpora.values()]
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


def print_bodies_by_kind(records: dict[Entry, dict[str, Record]]) -> None:
    by_kind = defaultdict[tuple[str, str], list[float]](list)
    for entry, found in records.items():
        if entry.record.get("kind") and entry.truth.body is not None:
            f1 = scored(entry, found["`auto`, no browser"]).body
            by_kind[entry.path.parent.parent.name, entry.record["kind"]].append(f1)
    print("\nThe mean F1 of the body, by the kind that a corpus gives the page:")
    for (corpus, kind), values in sorted(by_kind.items()):
        print(f"- {corpus}, {kind}: {np.mean(values):.3f} on {len(values):,} pages")


def print_confidence(records: dict[Entry, dict[str, Record]]) -> None:
    pairs = [(entry, found["`auto`, no browser"]) for entry, found in records.items() if entry.truth.body is not None]
    confidence, f1 = np.array([(found["confidence"], scored(entry, found).body) for entry, found in pairs]).T
    print(f"\n| confidence | pages | mean F1 | pages under {BAD} |\n|---|---|---|---|")
    for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01)):
        if len(some := f1[(low <= confidence) & (confidence < high)]):
            print(f"| {low:g} to {min(high, 1):g} | {len(some):,} | {some.mean():.2f} | {(some < BAD).mean():.0%} |")
    if (bad := f1 < BAD).any():
        sure = confidence >= 0.9
        print(f"\n{sure.mean():.1%} of all pages have 0.9 or more, and {sure[bad].mean():.1%} of those under {BAD}.")
        doubted = confidence <= np.quantile(confidence, 0.2)
        print(f"The least confident fifth holds {(bad & doubted).sum()} of the {bad.sum()} pages under {BAD}.")


def print_kinds(corpora: dict[str, list[Entry]], records: dict[Entry, dict[str, Record]]) -> None:
    found = {entry: some["`auto`, no browser"] for entry, some in records.items()}
    shares = [np.mean([found[one].get("page_kind") == true_kind(one) for one in some]) for some in corpora.values()]
    print("\n| |", " | ".join(corpora), "|\n|---|" + "---|" * len(corpora))
    print("| `page_kind` is right |", " | ".join(f"{share:.3f}" for share in shares), "|\n")
    for code in ("error-page", "wall", "paywalled", "continues", "declared-body", "in-script-data"):
        noted = [entry.id for entry, record in found.items() if code in record.get("note_codes", ())]
        print(f"- `{code}`: {len(noted)} of {len(found):,} pages", *noted[:10])


def print_agreement(corpora: dict[str, list[Entry]], records: dict[Entry, dict[str, Record]]) -> None:
    print("\nPages on which `auto` gives the same body with a browser and without:")
    for name, some in corpora.items():
        same = sum(records[one]["`auto`"]["body"] == records[one]["`auto`, no browser"]["body"] for one in some)
        print(f"- {name}: {same:,} of {len(some):,}")


def died(page: object) -> NoReturn:
    raise SystemExit(f"A worker died on {page!r:.200}.")


def train_models(work: Work, examples: list[Example | None], arguments: argparse.Namespace) -> None:
    folds = json.loads(work.folds.read_text())

    def train_without(fold: int | None) -> None:
        others = [one for one, own in zip(examples, folds, strict=True) if one and own != fold]
        train(others).save(arguments.model if fold is None else work.model(fold))

    with ThreadPoolExecutor(arguments.jobs) as threads:
        list(threads.map(train_without, [*([None] if arguments.model else []), *range(arguments.folds)]))


def train_kind_models(work: Work, examples: list[KindExample | None], count: int) -> None:
    folds = assign_folds([one.site if one else "" for one in examples], count)
    work.folds.write_text(json.dumps(folds))
    for fold in sorted(set(folds)):
        others = [one for one, own in zip(examples, folds, strict=True) if one and own != fold]
        train_kinds(others).save(work.kinds_model(fold))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--work", type=Path, required=True, help="takes snapshots, models and each extractor's output")
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--browser", action="store_true", help="also render the pages, and score those")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--keep-models", action="store_true", help="use those of the last run on the same corpora")
    parser.add_argument("--keep-kinds", action="store_true", help="keep only the classifiers of the kind of page")
    parser.add_argument("--only-auto", action="store_true")
    parser.add_argument("--model", type=Path, help="takes a model that is trained on all the sites")
    arguments = parser.parse_args()
    work = Work(arguments.work)
    work.folder.mkdir(parents=True, exist_ok=True)
    corpora = {
        folder.name: [one for one in Workspace(folder).entries.values() if one.truth or has_phrases(one)]
        for folder in sorted(arguments.corpora)
    }
    entries = [entry for some in corpora.values() for entry in some]
    corpora = {folder.name: corpora[folder.name] for folder in arguments.corpora}
    extractors = (OURS if arguments.browser else {}) | NO_BROWSER | ({} if arguments.no_peers else PEERS)
    if arguments.only_auto:
        extractors = {name: settings for name, settings in extractors.items() if settings.method == "auto"}
    with WorkerPool(arguments.jobs) as workers:
        if not (arguments.keep_models or arguments.keep_kinds):
            train_kind_models(work, list(workers.map(work.kind_example, entries, died)), arguments.folds)
        pages = list(zip(entries, json.loads(work.folds.read_text()), strict=True))
        if not arguments.keep_models:
            train_models(work, list(workers.map(work.example, pages, died)), arguments)
        job = partial(work.records, extractors)
        records = dict(zip(entries, workers.map(job, pages, died), strict=True))
    for name in records[entries[0]]:
        (work.folder / f"{name}.jsonl").write_text("".join(json.dumps(one[name]) + "\n" for one in records.values()))
    print_table(corpora, records)
    print_bodies_by_kind(records)
    print_confidence(records)
    print_kinds(corpora, records)
    if arguments.browser:
        print_agreement(corpora, records)


if __name__ == "__main__":
    main()
