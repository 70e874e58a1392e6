"""Learning site rules from labels.

1. Every labelled page is scored under the present settings, which also tells its site.
2. For each site, `body_rules` and `field_rules` search some of its pages.
3. Every page is scored again, and a site's rules for a figure stay only if that figure has risen.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from urllib.parse import urlsplit

from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.base.wording import counted
from blocklens.core.evaluation import body_rules, field_rules, value_rules
from blocklens.core.evaluation.held_out import figure
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import ScoresByPage, score
from blocklens.core.fields import FIELDS, short_fields
from blocklens.core.inputs.loading import Loading
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.failures import guarded
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.rule import BODY_KINDS, Rule
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.field_types import with_labelled_fields
from blocklens.core.workspace.snapshots import SnapshotCache

_PAGES_SEARCHED = 12
# Folders for a language or a country may come first. A name that is long or has digits is one page's own, or a date.
_FIRST_FOLDER = re.compile(r"(/[a-z]{2}([-_][a-z]{2})?(?=/))*/[a-z_-]{1,30}/", re.IGNORECASE)
LabelledPage = tuple[Entry, Engine]


@dataclass(frozen=True)
class LearntRules:
    settings: Settings
    """These are the present settings with the new rules added."""
    rules: list[Rule]
    entries: list[Entry]
    before: ScoresByPage
    after: ScoresByPage
    errors: list[str]

    def sentences(self) -> list[str]:
        sites = {self.before[entry.id].site for entry in self.entries} - {""}
        changed = {rule.site for rule in self.rules}
        if self.rules:
            found = [
                f"Learnt {counted(len(self.rules), 'rule')} for {len(changed):,} of {counted(len(sites), 'site')}."
            ]
        elif not sites:
            found = ["No rule was learnt: a rule belongs to a site, and no page that could be read has an address."]
        else:
            found = [f"No rule helps on {counted(len(sites), 'site')}, so the present settings are kept."]
        for goal in self.settings.fields:
            old, new = (figure(goal, self.entries, scores) for scores in (self.before, self.after))
            if old != new:
                found.append(f"On the pages that the rules were learnt from, {goal} goes from {old:.3f} to {new:.3f}.")
        if unknown := sum(not one.site and not one.error for one in self.before.values()):
            found.append(f"No rule can cover {counted(unknown, 'page')} with no address; a corpus gives it as `url`.")
        return found


def learn_rules(
    scorer: Scorer, entries: Sequence[Entry], settings: Settings, progress: Progress = QUIET
) -> LearntRules:
    """Raises Cancelled once `progress` is told to stop."""
    entries = [entry for entry in entries if entry.truth]
    pages, settings = len(entries), with_labelled_fields(settings, entries)

    def progress_of(part: int) -> Progress:
        return Progress(lambda done, _: progress(part * pages + done, 3 * pages), progress.stop)

    before = scorer.scores(entries, settings, progress_of(0))
    errors = [one.error for one in before.values() if one.error]
    by_site: dict[str, list[Entry]] = {}
    for entry in entries:
        if before[entry.id].site and not before[entry.id].error:
            by_site.setdefault(before[entry.id].site, []).append(entry)

    job = partial(_search_site, scorer.cache, scorer.loading.under(settings), settings)
    samples = [_sample(own, before) for own in by_site.values()]
    outcomes = scorer.workers.map(job, samples, lambda some: f"The site of {some[0].path} crashed a worker process.")
    rules, done = list[Rule](), 0
    for own, outcome in zip(by_site.values(), outcomes, strict=True):
        if isinstance(outcome, str):
            errors.append(outcome)
        else:
            rules += outcome
        done += len(own)
        progress_of(1)(done, pages)

    def scores_with(new: list[Rule], progress: Progress) -> ScoresByPage:
        return scorer.scores(entries, settings.with_rules([*settings.rules, *new]), progress) if new else before

    after = scores_with(rules, progress_of(2))
    kept = [rule for rule in rules if _holds_up(rule, entries, before, after)]
    if kept != rules:
        after = scores_with(kept, progress.silent)
    return LearntRules(settings.with_rules([*settings.rules, *kept]), kept, entries, before, after, errors)


def rules_for_site(pages: Sequence[LabelledPage], settings: Settings) -> list[Rule]:
    """The pages are of one site. The title and the keywords come first, since their rules bear on the body."""
    site, rules = pages[0][1].page.site, list[Rule]()
    for field in short_fields(settings.fields):
        name = field.name
        labelled = [(entry, engine) for entry, engine in pages if entry.truth.has(name)]
        # A rule that is there already would win over a new one.
        if labelled and not any((rule.site, rule.kind, rule.path) == (site, name, "") for rule in settings.rules):
            results = [engine.run(settings) for _, engine in labelled]
            truths = [entry.truth.value(field, engine.page.snapshot.head.language) for entry, engine in labelled]
            if field.is_users:
                rules += [Rule(site, name, one) for one in value_rules.selectors_for(field, results, truths)]
            elif selector := field_rules.selector_for(field, results, truths):
                rules.append(Rule(site, name, selector))
    with_bodies = [(entry, engine) for entry, engine in pages if entry.truth.body]
    return rules + (_body_rules(with_bodies, settings.with_rules([*settings.rules, *rules])) if with_bodies else [])


def _body_rules(pages: Sequence[LabelledPage], settings: Settings) -> list[Rule]:
    results = [engine.run(settings) for _, engine in pages]
    site, path = results[0].page.site, _path_for(results)

    def rules_of(plan: Sequence[body_rules.Move]) -> list[Rule]:
        return [Rule(site, move.kind, move.selector, path) for move in plan]

    def f1_with(plan: Sequence[body_rules.Move]) -> float:
        tried = settings.with_rules([*settings.rules, *rules_of(plan)])
        return fmean(score(entry.truth, engine.run(tried).values).body or 0 for entry, engine in pages)

    plans = body_rules.plans_for(results, [entry.truth.body or "" for entry, _ in pages])
    return rules_of(body_rules.best_plan(plans, f1_with, len(pages)))


def _path_for(results: Sequence[Analysis]) -> str:
    """Pages that are all in one folder, such as /products/, say nothing of the site's other kinds of page.

    A forum is the exception, since its folders are boards whose threads share a template.
    """
    found = (_FIRST_FOLDER.match(urlsplit(result.page.address).path) for result in results)
    folders = {match[0] if match else "" for match in found}
    is_forum = any(result.discussion.is_thread for result in results)
    return folders.pop() if len(folders) == 1 and not is_forum else ""


def _sample(entries: list[Entry], scores: ScoresByPage) -> list[Entry]:
    """Takes pages evenly from the worst to the best."""
    ranked = sorted(entries, key=lambda entry: scores[entry.id].body or 0)
    count = min(len(ranked), _PAGES_SEARCHED)
    return [ranked[number * len(ranked) // count] for number in range(count)]


def _search_site(cache: SnapshotCache, loading: Loading, settings: Settings, entries: list[Entry]) -> list[Rule] | str:
    """A site that failed has a sentence in place of its rules."""

    def search() -> list[Rule] | str:
        pages = [(entry, Engine(cache.snapshot(entry.input, loading), timeout=loading.timeout)) for entry in entries]
        return rules_for_site(pages, settings.for_site(pages[0][1].page.site))

    return guarded(search, str, f"the site of {entries[0].path}", loading.timeout)


def _holds_up(rule: Rule, entries: Sequence[Entry], before: ScoresByPage, after: ScoresByPage) -> bool:
    """The search saw only some of the site's pages, and none of its subdomains'."""
    goal = "body" if rule.kind in BODY_KINDS else rule.kind
    covered = [entry.id for entry in entries if rule.covers_site(before[entry.id].site)]
    gain = sum((after[name].of(goal) or 0) - (before[name].of(goal) or 0) for name in covered)
    # A user's field has no other answer, so a text that is only nearly its label is still worth having.
    return gain > 0 or (gain == 0 and goal not in FIELDS)
