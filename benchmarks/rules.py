"""Learn rules from one page of each site, and score them on the site's other pages, as a Markdown table.

    python benchmarks/rules.py CORPUS... --work FOLDER [--turns N]

With more turns, the second page of each site is learnt from too, and so on. Each turn starts with no rules.
The method is `expansion`, since the model of `auto` may have been trained on the pages.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from blocklens.browser.deferred import measure
from blocklens.core import PageError, Settings
from blocklens.core.evaluation.held_out import figure
from blocklens.core.evaluation.rule_learning import LabelledPage, rules_for_site
from blocklens.core.evaluation.scoring import Score, score
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import site_of
from blocklens.core.pipeline.engine import Engine
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.folder import Workspace
from blocklens.core.workspace.snapshots import SnapshotCache

MARKED = 0.05
NO_RULES = Settings(method="expansion")


def sites_in(corpus: Path, cache: SnapshotCache) -> Iterator[list[LabelledPage]]:
    """Gives the pages of each host that has several."""
    by_site: dict[str, list[Entry]] = {}
    for entry in Workspace(corpus).entries.values():
        if entry.truth.body and (site := site_of(entry.record.get("url") or "")):
            by_site.setdefault(site, []).append(entry)
    for entries in by_site.values():
        pages = []
        for entry in entries if len(entries) > 1 else ():
            try:
                pages.append((entry, Engine(cache.snapshot(entry.input, Loading()))))
            except PageError as error:
                print(error)
        if len(pages) > 1:
            yield pages


def row_for(corpus: Path, cache: SnapshotCache, turns: int) -> str:
    scored: list[Entry] = []
    before: dict[str, Score] = {}
    after: dict[str, Score] = {}
    for pages in sites_in(corpus, cache):
        for teacher in pages[:turns]:
            settings = Settings(method=NO_RULES.method, rules=rules_for_site([teacher], NO_RULES))
            for entry, engine in (page for page in pages if page is not teacher):
                name = f"{entry.id} after {teacher[0].id}"
                scored.append(replace(entry, id=name))
                before[name] = score(entry.truth, engine.run(NO_RULES).values)
                after[name] = score(entry.truth, engine.run(settings).values)
    gains = [(after[name].body or 0) - (before[name].body or 0) for name in before]
    better, worse = sum(gain >= MARKED for gain in gains), sum(gain <= -MARKED for gain in gains)
    old, new = figure("body", scored, before), figure("body", scored, after)
    return f"| `{corpus.name}` | {len(scored)} | {old:.3f} | {new:.3f} | {better} | {worse} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--work", type=Path, required=True, help="Keeps the snapshots between runs.")
    parser.add_argument("--turns", type=int, default=1)
    arguments = parser.parse_args()
    cache = SnapshotCache(arguments.work / "snapshots", measure)
    print(f"| set | pages scored | no rules | learnt rules | better by {MARKED} | worse by {MARKED} |")
    print("|---" * 6 + "|")
    for corpus in arguments.corpora:
        print(row_for(corpus, cache, arguments.turns), flush=True)


if __name__ == "__main__":
    main()
