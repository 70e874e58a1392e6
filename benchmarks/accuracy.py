"""Score the four methods and three other extractors on folders of labelled pages, as a Markdown table.

    python benchmarks/accuracy.py CORPUS... --work FOLDER

`auto` is cross-validated over all the folders at once: each page is extracted by a model that was trained from
scratch without that page's site. The shipped model is never used. The peers need the `peers` extra.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from blocklens.browser import capture
from blocklens.cli.pool import mapped
from blocklens.core import BlocklensError, Settings, Snapshot
from blocklens.core.engine import Engine
from blocklens.core.learning.corpus import Truth, read_corpus
from blocklens.core.learning.examples import Example, make_example
from blocklens.core.learning.scoring import body_f1, figures
from blocklens.core.learning.training import assign_folds, train
from blocklens.core.methods import METHODS
from blocklens.core.source import read_page

Record = dict[str, Any]
NOTHING: Record = {"title": "", "body": "", "keywords": [], "confidence": 0}
BAD = 0.7


def by_trafilatura(html: str) -> Record:
    import trafilatura

    found = trafilatura.extract_metadata(html)
    keywords = [word.strip() for tags in found.tags or () for word in tags.split(",")]
    body = trafilatura.extract(html, include_comments=False)
    return {"title": found.title or "", "body": body or "", "keywords": keywords}


def by_readability(html: str) -> Record:
    from readability import Document
    from resiliparse.extract.html2text import extract_plain_text

    document = Document(html)
    body = extract_plain_text(document.summary(), alt_texts=False, list_bullets=False)
    return {"title": document.short_title(), "body": body, "keywords": []}


def by_resiliparse(html: str) -> Record:
    from resiliparse.extract.html2text import extract_plain_text

    return NOTHING | {"body": extract_plain_text(html, main_content=True, alt_texts=False, list_bullets=False)}


PEERS: dict[str, Callable[[str], Record]] = {
    "trafilatura": by_trafilatura,
    "readability-lxml": by_readability,
    "resiliparse": by_resiliparse,
}


@dataclass(frozen=True)
class Work:
    """The folder that keeps snapshots between runs, and takes the models and each extractor's output."""

    folder: Path

    def snapshot(self, truth: Truth) -> Snapshot | None:
        path = self.folder / Path(truth.corpus).name / f"{truth.id}.gz"
        try:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                capture(truth.path).save(path)
            return Snapshot.load(path)
        except BlocklensError as error:
            print(error)
            return None

    def example(self, truth: Truth) -> Example | None:
        snapshot = self.snapshot(truth)
        return make_example(truth, snapshot) if snapshot else None

    def model(self, fold: int) -> Path:
        return self.folder / f"without-fold-{fold}.model"

    def records(self, peers: list[str], page: tuple[Truth, int]) -> dict[str, Record]:
        """A page that an extractor fails on counts as empty."""
        truth, fold = page
        found = dict.fromkeys([*METHODS, *peers], NOTHING)
        if snapshot := self.snapshot(truth):
            engine = Engine(snapshot)
            found |= {name: engine.run(Settings(method=name, model=self.model(fold))).record() for name in METHODS}
        for name in peers:
            try:
                found[name] = PEERS[name](read_page(str(truth.path)))
            except ImportError:
                raise
            except Exception as error:
                print(f"{name} failed on {truth.path}: {error!r}")
        return {name: record | {"source": str(truth.path)} for name, record in found.items()}


def print_table(truths: list[Truth], records: list[dict[str, Record]]) -> None:
    corpora = list(dict.fromkeys(truth.corpus for truth in truths))
    print("| | extractor |", " | ".join(Path(corpus).name for corpus in corpora), "|")
    print("|---|---|" + "---|" * len(corpora))
    pairs = list(zip(truths, records, strict=True))
    scores = {
        name: [figures([(truth, found[name]) for truth, found in pairs if truth.corpus == one]) for one in corpora]
        for name in records[0]
    }
    for field in ("body", "title", "keywords"):
        for name, row in scores.items():
            # `sampling` and `expansion` report the title and keywords of `regions`.
            if any(one.get(field) for one in row) and (field == "body" or name not in ("sampling", "expansion")):
                label = f"{name} {version(name)}" if name in PEERS else f"`{name}`"
                print(
                    f"| {field} | {label} |",
                    " | ".join(f"{one[field]:.3f}" if field in one else "" for one in row),
                    "|",
                )


def print_confidence(truths: list[Truth], records: list[dict[str, Record]]) -> None:
    pairs = [(one["auto"], truth) for truth, one in zip(truths, records, strict=True) if truth.body is not None]
    confidence, f1 = np.array([(found["confidence"], body_f1(truth, found["body"])) for found, truth in pairs]).T
    print(f"\n| confidence | pages | mean F1 | pages under {BAD} |\n|---|---|---|---|")
    for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01)):
        if len(some := f1[(low <= confidence) & (confidence < high)]):
            print(f"| {low:g} to {min(high, 1):g} | {len(some):,} | {some.mean():.2f} | {(some < BAD).mean():.0%} |")
    if (bad := f1 < BAD).any():
        doubted = confidence <= np.quantile(confidence, 0.2)
        print(f"\nThe least confident fifth holds {(bad & doubted).sum()} of the {bad.sum()} pages under {BAD}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--work", type=Path, required=True, help="delete it after a change to how pages are measured")
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--keep-models", action="store_true", help="use those of the last run on the same corpora")
    arguments = parser.parse_args()
    work = Work(arguments.work)
    truths = [truth for folder in arguments.corpora for truth in read_corpus(folder)]
    folds = assign_folds([truth.site for truth in truths], arguments.folds)
    if not arguments.keep_models:
        examples = list(mapped(work.example, truths, arguments.jobs))
        for fold in range(arguments.folds):
            others = [one for one, own in zip(examples, folds, strict=True) if one and own != fold]
            train(others, arguments.jobs).save(work.model(fold))
    job = partial(work.records, [] if arguments.no_peers else list(PEERS))
    records = list(mapped(job, list(zip(truths, folds, strict=True)), arguments.jobs))
    for name in records[0]:
        (work.folder / f"{name}.jsonl").write_text("".join(json.dumps(one[name]) + "\n" for one in records))
    print_table(truths, records)
    print_confidence(truths, records)


if __name__ == "__main__":
    main()
