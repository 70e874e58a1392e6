"""How a result came about, in chapters: a patent's own answer first, then what each of our additions made of it.

The additions to a stage are switched on one after another, and the stage is run each time. So a chapter's gains and
losses are measured, and the last run is the one that gave the result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.setting import Setting, Value
from blocklens.core.base.trace import Finding, Role, Step, Verdict
from blocklens.core.base.wording import capitalised, counted, quoted, shortened
from blocklens.core.explain.comparison import NO_CHANGE, becomes
from blocklens.core.fields import Field
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import PICTURES
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.stages import Ruled
from blocklens.core.signals.posts import POSTS, Discussion
from blocklens.core.stage import Stage


class Kind(Enum):
    ANSWER = auto()
    SIGNAL = auto()
    ADDITION = auto()
    CLEAN_UP = auto()
    RULE = auto()


@dataclass(frozen=True, eq=False)
class Chapter:
    kind: Kind
    stage: Stage[Finding]
    title: str
    introduction: str
    finding: Finding
    """This is what the stage gave in the run that the chapter tells of."""
    details: Sequence[Step]
    outcome: str
    before: Nodes
    after: Nodes
    setting: Setting[Any] | None = None
    """This is the addition, where the chapter is about one."""

    @property
    def short_title(self) -> str:
        """This is for a label on the page. A setting has the name that its control has."""
        return self.title if self.setting else shortened(self.title, 30)

    @cached_property
    def gained(self) -> Nodes:
        return np.setdiff1d(self.after, self.before)

    @cached_property
    def lost(self) -> Nodes:
        return np.setdiff1d(self.before, self.after)

    @cached_property
    def steps(self) -> list[Step]:
        opening = Step("start", Verdict.NOTED, None, self.introduction, progress=0)
        return [opening, *self.details, Step("outcome", Verdict.NOTED, None, f"{self.title}: {self.outcome}.")]


@dataclass(frozen=True)
class Moment:
    """One step of one chapter, as the Steps panel lists it."""

    chapter: Chapter
    index: int

    @property
    def step(self) -> Step:
        return self.chapter.steps[self.index]

    @property
    def is_opening(self) -> bool:
        return self.index == 0

    @property
    def is_outcome(self) -> bool:
        return self.index == len(self.chapter.steps) - 1


@dataclass(frozen=True, eq=False)
class Account:
    result: Analysis
    chapters: Sequence[Chapter]

    @cached_property
    def moments(self) -> list[Moment]:
        return [Moment(chapter, index) for chapter in self.chapters for index in range(len(chapter.steps))]

    def chapters_for(self, role: Role) -> list[Chapter]:
        return [chapter for chapter in self.chapters if chapter.stage.role == role]

    def last_to_change(self, role: Role, node: int) -> Chapter | None:
        """Returns None where the role's first answer stands for the node."""
        later = reversed(self.chapters_for(role)[1:])
        return next((chapter for chapter in later if node in chapter.gained or node in chapter.lost), None)


def give_account(engine: Engine, result: Analysis) -> Account:
    chapters: list[Chapter] = []
    answers: dict[Role, Finding] = {}
    signals = [
        stage for stage, one in result.by_stage.items() if not stage.role and not isinstance(one, Ruled | Discussion)
    ]
    for stage, finding in result.by_stage.items():
        if isinstance(finding, Ruled):
            chapters += _rules(result.page, stage, finding)
            continue
        if stage.role is None:
            continue
        if stage.role in answers:
            own = list(_clean_up(result.page, stage, answers[stage.role], finding))
        elif stage.is_patent:
            own = list(_patent_then_additions(engine, result.settings, stage))
        else:
            own = [
                _answer(result.page, stage, finding, f"The {stage.role}", f"the {stage.role} comes from {stage.name}.")
            ]
        if stage.role == "body":
            # A patent answers before any signal of ours is brought in.
            at = 1 if stage.is_patent else 0
            own[at:at] = [_signal(result.page, signal, result.by_stage[signal]) for signal in signals]
            signals = []
        chapters += own
        answers[stage.role] = finding
    if any(step.test for step in result.discussion.steps):
        chapters.append(_posts(result.discussion))
    return Account(result, chapters)


def _posts(found: Discussion) -> Chapter:
    """Only a page with items that were put to the test has this chapter."""
    introduction = "posts and comments are found as repeated items that each show an author and a date."
    outcome = counted(len(found.posts), found.noun) if found.posts else "none"
    title = "Posts and comments"
    return Chapter(Kind.SIGNAL, POSTS, title, introduction, found, found.steps, outcome, no_nodes(), found.nodes)


def _answer(page: Page, stage: Stage[Finding], finding: Finding, title: str, introduction: str) -> Chapter:
    outcome = quoted(", ".join(finding.texts)) if finding.texts else _amount(page, finding.nodes) or "nothing"
    return Chapter(Kind.ANSWER, stage, title, introduction, finding, finding.steps, outcome, no_nodes(), finding.nodes)


def _signal(page: Page, stage: Stage[Finding], finding: Finding) -> Chapter:
    introduction = f"Blocklens first finds {stage.name}. No patent has this step."
    outcome = ", ".join(finding.texts) or _amount(page, finding.nodes) or "none"
    title = capitalised(stage.name)
    return Chapter(Kind.SIGNAL, stage, title, introduction, finding, finding.steps, outcome, no_nodes(), finding.nodes)


def _patent_then_additions(engine: Engine, settings: Settings, stage: Stage[Finding]) -> Iterator[Chapter]:
    given, field = settings.changed(), settings.fields[stage.role or ""]
    values = {name: DECLARED[name].described for name in stage.defaults}
    values |= {name: given[name] for name in values if name in given and not DECLARED[name].is_addition}
    last = engine.result(stage, Settings(values))
    introduction = f"{stage.name} runs as the patent describes it, with none of our additions."
    title = f"The patent's {stage.role}"
    lender = next((step.source.method for step in last.steps if step.source), settings.method)
    if lender != settings.method:
        title = f"The {stage.role}, borrowed from {lender}"
        introduction = f"the {settings.method} patent finds only the body. The {stage.role} search is that of {lender}."
    yield _answer(engine.page, stage, last, title, introduction)

    for title, introduction, setting, changes in _departures(settings, stage, values):
        values |= changes
        finding = engine.result(stage, Settings(values))
        details, outcome = _new_steps(last, finding), _difference(engine.page, field, last, finding)
        if details or outcome:
            outcome = outcome or NO_CHANGE
            before, after = last.nodes, finding.nodes
            yield Chapter(Kind.ADDITION, stage, title, introduction, finding, details, outcome, before, after, setting)
        last = finding


def _departures(
    settings: Settings, stage: Stage[Finding], described: dict[str, Value]
) -> list[tuple[str, str, Setting[Any] | None, dict[str, Value]]]:
    """Lists the changes that lead from the described values to the present ones, each with its title and words."""
    own = [setting for setting in stage.settings if settings[setting] != described[setting.name]]
    earlier = {name: settings.by_name[name] for name in described if DECLARED[name] not in stage.settings}
    departures: list[tuple[str, str, Setting[Any] | None, dict[str, Value]]] = [
        ("Additions to earlier stages", "the earlier stages now run with our additions.", None, earlier)
    ]
    for setting in sorted(own, key=lambda setting: not setting.is_addition):
        value = settings[setting]
        if setting.is_addition:
            introduction = f"our addition “{setting.title}” is switched on. {setting.help}"
        else:
            was = setting.show(described[setting.name])
            introduction = f"“{setting.title}” goes from the patent's {was} to our default, {setting.show(value)}."
        departures.append((setting.title, introduction, setting, {setting.name: value}))
    return departures


def _clean_up(page: Page, stage: Stage[Finding], whole: Finding, finding: Finding) -> Iterator[Chapter]:
    """Each step has just the nodes that it added or cut, so replaying the steps in order leads to the result."""
    after = whole.nodes
    for cause, run in groupby(finding.steps, lambda step: step.test.setting if step.test else step.sentence):
        before, steps = after, list(run)
        for step in steps:
            after = np.setxor1d(after, step.subject.nodes) if step.subject else after
        if outcome := _gains_and_losses(page, before, after):
            if isinstance(cause, Setting):
                setting, title, words = cause, cause.title, f"{stage.name} applies “{cause.title}”. {cause.help}"
            else:
                setting, title, words = None, capitalised(cause.rstrip(".")), f"{stage.name} always does this."
            yield Chapter(Kind.CLEAN_UP, stage, title, words, finding, steps, outcome, before, after, setting)


def _rules(page: Page, stage: Stage[Finding], finding: Ruled) -> Iterator[Chapter]:
    for effect in finding.effects:
        before, after = effect.before, effect.after
        outcome = _gains_and_losses(page, before, after) or NO_CHANGE
        if finding.texts:
            outcome = f"gives {quoted(', '.join(finding.texts))}"
        title, words = f"{effect.rules[0].kind} {effect.selectors}", f"{effect.name} is applied."
        yield Chapter(Kind.RULE, stage, title, words, finding, effect.steps, outcome, before, after)


def _new_steps(before: Finding, after: Finding) -> list[Step]:
    """A step is new where the run before gave no such verdict on the same part of the page."""

    def key(step: Step) -> tuple[str, Verdict, bytes | str]:
        return step.phase, step.verdict, step.subject.nodes.tobytes() if step.subject else step.sentence

    known = set(map(key, before.steps))
    return [step for step in after.steps if key(step) not in known]


def _difference(page: Page, field: Field, before: Finding, after: Finding) -> str:
    if list(before.texts) != list(after.texts):
        return becomes(field, after.texts)
    if field.name != "body" and not np.array_equal(before.nodes, after.nodes):
        return "the same words, from another place"
    return _gains_and_losses(page, before.nodes, after.nodes)


def _gains_and_losses(page: Page, before: Nodes, after: Nodes) -> str:
    gained, lost = _amount(page, after, beyond=before), _amount(page, before, beyond=after)
    return ", ".join(f"{verb} {amount}" for verb, amount in (("gains", gained), ("loses", lost)) if amount)


def _amount(page: Page, nodes: Nodes, beyond: Nodes | None = None) -> str:
    """Says how much `nodes` hold that `beyond` lacks."""
    beyond = no_nodes() if beyond is None else beyond
    characters = page.flow.length_added(nodes, to=beyond)
    pictures = sum(page.snapshot.tags[node] in PICTURES for node in np.setdiff1d(nodes, beyond).tolist())
    parts = (characters, "character"), (pictures, "picture")
    return " and ".join(counted(number, noun) for number, noun in parts if number)
