"""Score rules that are made on one page of a site against the labels, as a Markdown table.

    python benchmarks/rules.py CORPUS... --work FOLDER [--turns N] [--proposals | --fields] [--no-render]

Rules are learnt from the first page's labels. With more turns, the second page is learnt from too, and so on.
With --proposals, a simulated user points at what is wrong on each page, and accepts the first selector unseen.
With --fields, the rules are for the fields under `fields` in the corpus, and each half of the sites has a row.
The method is `expansion`, since the model of `auto` may have been trained on the pages.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from blocklens.browser.deferred import measure
from blocklens.core import PageError, Rule, Settings
from blocklens.core.evaluation.held_out import figure
from blocklens.core.evaluation.rule_learning import LabelledPage, rules_for_site
from blocklens.core.evaluation.scoring import Score, score
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import site_of
from blocklens.core.page.alignment import Aligner
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine
from blocklens.core.rules.intent import Pointing
from blocklens.core.rules.proposals import propose, rung_meant
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.field_types import with_labelled_fields
from blocklens.core.workspace.folder import Workspace
from blocklens.core.workspace.snapshots import SnapshotCache

MARKED = 0.05
NOTICED = 0.01
FAR_FROM_RIGHT = 0.9
SHORTEST_FAULT = 20
NO_RULES = Settings(method="expansion")
Sites = Iterator[list[LabelledPage]]


class Trial(NamedTuple):
    rule: Rule
    gain: float
    """This is the change of body F1 on the page where the rule was made."""
    gains_elsewhere: list[float]


def sites_in(corpus: Path, cache: SnapshotCache, loading: Loading) -> Sites:
    """Gives the pages of each host that has several."""
    by_site: dict[str, list[Entry]] = {}
    for entry in Workspace(corpus).entries.values():
        if (entry.truth.body or entry.record.get("fields")) and (site := site_of(entry.record.get("url") or "")):
            by_site.setdefault(site, []).append(entry)
    for _, entries in sorted(by_site.items()):
        pages = []
        for entry in entries if len(entries) > 1 else ():
            try:
                pages.append((entry, Engine(cache.snapshot(entry.input, loading))))
            except PageError as error:
                print(error)
        if len(pages) > 1:
            yield pages


def learning_row(sites: Sites, turns: int) -> str:
    scored: list[Entry] = []
    before: dict[str, Score] = {}
    after: dict[str, Score] = {}
    for pages in sites:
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
    return f"{len(scored)} | {old:.3f} | {new:.3f} | {better} | {worse}"


def fields_rows(sites: Sites, turns: int) -> Iterator[str]:
    """The sites are dealt to two halves in the order of their names."""
    halves: list[dict[str, list[float]]] = [{}, {}]
    for number, pages in enumerate(sites):
        declared = with_labelled_fields(NO_RULES, [entry for entry, _ in pages])
        for teacher in pages[:turns]:
            settings = declared.with_rules(rules_for_site([teacher], declared))
            for entry, engine in (page for page in pages if page is not teacher):
                values = engine.run(settings).values
                for name, true in entry.record["fields"].items():
                    halves[number % 2].setdefault(name, []).append(items_f1(true, values[name]))
    for half, figures in zip(("first", "second"), halves, strict=True):
        each = ", ".join(f"{name} {fmean(values):.3f}" for name, values in sorted(figures.items()))
        yield f"{half} | {each} | {fmean(map(fmean, figures.values())):.3f}"


def items_f1(true: object, found: object) -> float:
    """An item is right where its words have an F1 of 0.8 with a true item that no other has matched."""
    wanted, left = (
        [Counter(tokens(str(one))) for one in (value if isinstance(value, list) else [value]) if one]
        for value in (true, found)
    )
    count, right = len(wanted) + len(left), 0
    for item in wanted:
        if match := next((one for one in left if 2 * (one & item).total() >= 0.8 * (one + item).total()), None):
            left.remove(match)
            right += 1
    return 2 * right / count


def faults_of(entry: Entry, result: Analysis) -> Iterator[tuple[str, int]]:
    """Give each kind of rule that the page calls for, and the longest text in question, to point at."""
    page, lengths = result.page, result.page.flow.lengths
    (alignment,) = Aligner(page).align_texts([entry.truth.body or ""])
    true = np.unique([mark.node for mark in alignment.marks]).astype(np.intp)
    body = result.findings["body"].nodes
    sought = {"drop": np.setdiff1d(body, true), "keep": np.setdiff1d(true, body)}
    if body_f1(entry, result) < FAR_FROM_RIGHT:
        sought["only"] = true
    for kind, nodes in sought.items():
        if len(nodes) and lengths[nodes].max() >= SHORTEST_FAULT:
            yield kind, int(nodes[lengths[nodes].argmax()])


def first_proposal(result: Analysis, node: int, kind: str, others: list[Page]) -> str:
    pointing = Pointing(result.page, node, kind, result.findings["body"].nodes, result.discussion)
    return next(iter(propose(replace(pointing, node=rung_meant(pointing)), others)))


def body_f1(entry: Entry, result: Analysis) -> float:
    return score(entry.truth, result.values).body or 0


def trials(pages: list[LabelledPage]) -> Iterator[Trial]:
    before = {entry.id: body_f1(entry, engine.run(NO_RULES)) for entry, engine in pages}
    for entry, engine in pages:
        result, others = engine.run(NO_RULES), [other.page for _, other in pages if other is not engine]
        for kind, node in faults_of(entry, result) if engine.page.site else ():
            rule = Rule(engine.page.site, kind, first_proposal(result, node, kind, others))
            gains = {one.id: body_f1(one, its.run(NO_RULES.with_rule(rule))) - before[one.id] for one, its in pages}
            yield Trial(rule, gains.pop(entry.id), list(gains.values()))


def proposals_row(sites: Sites) -> str:
    found = [trial for pages in sites for trial in trials(pages)]
    cells = [str(len(found))]
    for gains in [one.gain for one in found], [gain for one in found for gain in one.gains_elsewhere]:
        better, worse = sum(gain >= NOTICED for gain in gains), sum(gain <= -NOTICED for gain in gains)
        cells += [f"{fmean(gains):+.3f}", str(better), str(worse)]
    return " | ".join([*cells, str(sum("nth-of-type" in one.rule.selector for one in found))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--work", type=Path, required=True, help="Keeps the snapshots between runs.")
    parser.add_argument("--turns", type=int, default=1)
    parser.add_argument("--proposals", action="store_true")
    parser.add_argument("--fields", action="store_true")
    parser.add_argument("--no-render", action="store_true")
    arguments = parser.parse_args()
    cache, loading = SnapshotCache(arguments.work / "snapshots", measure), Loading(render=not arguments.no_render)
    if arguments.fields:
        heading = "set | half of the sites | fields | mean"
    elif arguments.proposals:
        heading = "set | rules | gain on the page | better | worse | gain on other pages | better | worse | by position"
    else:
        heading = f"set | pages scored | no rules | learnt rules | better by {MARKED} | worse by {MARKED}"
    print(f"| {heading} |\n{'|---' * len(heading.split('|'))}|")
    for corpus in arguments.corpora:
        sites = sites_in(corpus, cache, loading)
        if arguments.fields:
            rows = list(fields_rows(sites, arguments.turns))
        else:
            rows = [proposals_row(sites) if arguments.proposals else learning_row(sites, arguments.turns)]
        for row in rows:
            print(f"| `{corpus.name}` | {row} |", flush=True)


if __name__ == "__main__":
    main()
