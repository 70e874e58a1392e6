"""Why a piece of the page is, or is not, the title, the body or the keywords, read off the trace."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from blocklens.core.base.trace import ROLES, Role, Step, Test, Verdict
from blocklens.core.base.wording import quoted
from blocklens.core.explain.suggestions import Suggestion, find_turn
from blocklens.core.methods.regions import keywords
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings

_NAMES: dict[Role, str] = {"title": "the title", "body": "body", "keywords": "a keyword"}


@dataclass(frozen=True)
class Answer:
    role: Role
    chosen: bool
    heading: str
    sentence: str
    test: Test | None = None
    turn: Suggestion | None = None

    def __str__(self) -> str:
        return f"{self.heading}: {self.sentence}"


@dataclass(frozen=True)
class Explanation:
    node: int | None
    answers: list[Answer]


def explain(
    engine: Engine, result: Analysis, node: int | None, is_stale: Callable[[], bool] = lambda: False
) -> Explanation:
    """The verdicts on a node, its own role's first; with no node, those on the page.

    Finding the turns runs the engine many times, so it ends early once `is_stale`.
    """
    if node is None:
        found = [_about_page(result, role) for role in ROLES]
    else:
        found = [_about_node(result, role, node) for role in ROLES]
        found.sort(key=lambda answer: (not answer.chosen, answer.role != "body"))
    return Explanation(node, [replace(one, turn=_find_turn(engine, result, node, one, is_stale)) for one in found])


def _find_turn(
    engine: Engine, result: Analysis, node: int | None, answer: Answer, is_stale: Callable[[], bool]
) -> Suggestion | None:
    def works(settings: Settings) -> bool:
        if is_stale():
            return False
        nodes = engine.run(settings).findings[answer.role].nodes
        return (len(nodes) > 0 if node is None else node in nodes) != answer.chosen

    return None if node is None and answer.chosen else find_turn(result.settings, answer.role, answer.test, works)


def _about_node(result: Analysis, role: Role, node: int) -> Answer:
    finding = result.findings[role]
    chosen = node in finding.nodes
    heading = _NAMES[role].capitalize() if chosen else f"Not {_NAMES[role]}"
    verdict = Verdict.TAKEN if chosen else Verdict.REFUSED
    about = [step for step in finding.steps if step.subject is not None and node in step.subject.nodes]
    step = next((step for step in reversed(about) if step.verdict == verdict), None)
    if finding.inspect and (closer := finding.inspect(node)) and closer.verdict in (verdict, Verdict.NOTED):
        step = closer
    if step is not None:
        return Answer(role, chosen, heading, _with_subject(step), step.test)
    if role == "body":
        sentence = "it is bare text between the parts that were kept." if chosen else "no step reached it."
        last = finding.steps[-1] if finding.steps and not len(finding.nodes) else None
        return Answer(role, chosen, heading, last.sentence if last else sentence, last.test if last else None)
    if finding.texts:
        return Answer(role, chosen, heading, f"the search ended with {quoted(', '.join(finding.texts), 30)}.")
    if role == "title":
        return Answer(role, chosen, heading, "it is no h1 or h2, nor other prominent text that matches <title>.")
    if about:
        return Answer(role, chosen, heading, "it was searched, but is in no list of like links, nor after a label.")
    body = result.findings["body"].nodes
    return Answer(role, chosen, heading, *keywords.out_of_reach(result.page, body, node, result.settings))


def _about_page(result: Analysis, role: Role) -> Answer:
    finding, name = result.findings[role], role.capitalize()
    if len(finding.nodes):
        step = finding.steps[-1]
        sentence = step.sentence
        if role == "body":
            sentence = f"{len(result.body):,} characters in {_blocks(result, role)}."
            sentence += "" if result.confidence is None else f" The model expects an F1 of {result.confidence:.2f}."
        return Answer(role, True, name, sentence, None if role == "body" else step.test)
    last = finding.steps[-1]
    heading = f"{name} not on the page" if finding.texts else f"No {role}"
    misses = [step for step in finding.steps if step.stage in ("heading", "list") and step.test]
    if not misses:
        return Answer(role, False, heading, last.sentence, last.test)
    miss = min(misses, key=_shortfall)
    return Answer(role, False, heading, f"{last.sentence} Nearest miss: {miss.sentence}", miss.test)


def _shortfall(step: Step) -> float:
    """What failed a switch is further from passing than whatever only missed a number."""
    if step.test is None or isinstance(step.test.setting.default, bool):
        return math.inf
    return abs(step.test.value - step.test.threshold)


def _with_subject(step: Step) -> str:
    """A method judges blocks that may be larger than what was clicked, so the sentence says which."""
    name = step.subject.name if step.subject else ""
    return f"{step.sentence} (Judged as {name}.)" if name[:2] == "VB" or re.match(r"G\d", name) else step.sentence


def _blocks(result: Analysis, role: Role) -> str:
    names = result.blocks[role]
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
