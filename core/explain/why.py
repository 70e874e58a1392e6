"""Why a piece of the page belongs to a field or does not, and which stage decided that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from blocklens.core.base.setting import Setting
from blocklens.core.base.trace import Finding, Role, Span, Step, Test, Verdict
from blocklens.core.base.wording import counted, quoted
from blocklens.core.explain.account import Account, Chapter, Kind
from blocklens.core.explain.comparison import Change
from blocklens.core.explain.remarks import Remark, remarks_on
from blocklens.core.explain.suggestions import Suggestion, suggest
from blocklens.core.fields import Field
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings


@dataclass(frozen=True)
class Answer:
    role: Role
    chosen: bool
    heading: str
    sentence: str
    test: Test | None = None
    decider: str = ""
    """This sentence names the stage that decided. It may be empty."""
    addition: Setting[Any] | None = None
    """This addition decided, if one did."""
    suggestion: Suggestion | None = None
    is_ruled: bool = False
    """A site's rule decided, so no setting would change the verdict."""

    def __str__(self) -> str:
        return f"{self.heading}: {self.sentence}"


@dataclass(frozen=True)
class Explanation:
    node: int | None
    answers: list[Answer]
    remarks: Sequence[Remark] = ()
    """These tell of the posts or comments, where they bear on the node."""


def explain(
    engine: Engine, account: Account, node: int | None, is_stale: Callable[[], bool] = lambda: False
) -> Explanation:
    """Gives the verdicts on a node, with its own role's first. With no node, it gives those on the page.

    Finding the suggestions runs the engine many times, so that ends early once `is_stale`.
    """
    result = account.result
    if node is None:
        answers = [_about_page(result, role) for role in result.fields]
    else:
        answers = [_about_node(account, role, node) for role in result.fields]
        answers.sort(key=lambda answer: (not answer.chosen, answer.role != "body"))

    def with_suggestion(answer: Answer) -> Answer:
        def reverses_verdict(settings: Settings) -> bool:
            if is_stale():
                return False
            nodes = engine.run(settings).findings[answer.role].nodes
            return (len(nodes) > 0 if node is None else node in nodes) != answer.chosen

        if answer.is_ruled or (node is None and answer.chosen):
            return answer
        found = suggest(result.settings, answer.role, answer.test, answer.addition, reverses_verdict)
        if found is None:
            return answer
        return replace(answer, suggestion=replace(found, effect=Change(result, engine.run(found.settings)).in_brief))

    return Explanation(node, list(map(with_suggestion, answers)), remarks_on(result, node))


def _about_node(account: Account, role: Role, node: int) -> Answer:
    result, first = account.result, account.chapters_for(role)[0]
    chosen = node in result.findings[role].nodes
    noun = _noun(result.fields[role])
    heading = noun.capitalize() if chosen else f"Not {noun}"
    if (ruled := result.ruled.get(role)) and (step := ruled.step_about(node)):
        verdict = "takes it" if node in ruled.effects[0].before else "leaves it out"
        decider = f"Decided by the site's rules. Without them, {result.method} {verdict}."
        decider = "" if result.fields[role].is_users else decider
        return Answer(role, chosen, heading, step.sentence, decider=decider, is_ruled=True)
    changer = account.last_to_change(role, node)
    finding = changer.finding if changer and changer.kind == Kind.CLEAN_UP else result.by_stage[first.stage]
    step = finding.step_about(node)
    sentence, test = _reason(finding, step)
    if step is None and changer is None and finding.texts:
        return Answer(role, chosen, heading, sentence)

    if changer and changer.kind == Kind.CLEAN_UP:
        earlier = "taken it" if node in result.by_stage[first.stage].nodes else "left it out"
        decider = f"Decided by {changer.stage.name}, after {first.stage.name} had {earlier}."
        return Answer(role, chosen, heading, sentence, test, decider, changer.setting)
    if changer:
        decider = f"Decided by {_name_of(changer)}. {_patents_verdict(first, node, chosen)}"
        return Answer(role, chosen, heading, sentence, test, decider, changer.setting)
    if first.stage.is_patent and test and test.setting.is_addition:
        decider = f"Decided by our addition {test.setting.name}. {_patents_verdict(first, node, chosen)}"
        return Answer(role, chosen, heading, sentence, test, decider, test.setting)
    if not first.stage.is_patent and test and test.setting.is_switch:
        return Answer(role, chosen, heading, sentence, test, f"Decided by the setting “{test.setting.title}”.")
    own_steps = ", in the patent's own steps" if first.stage.is_patent else ""
    return Answer(role, chosen, heading, sentence, test, f"Decided by {first.stage.name}{own_steps}.")


def _noun(field: Field) -> str:
    if field.name == "body":
        return field.noun
    return f"one of the {field.noun}" if field.type.is_list else f"the {field.noun}"


def _name_of(chapter: Chapter) -> str:
    if chapter.setting is None:
        return "our additions to the stages before this one"
    if chapter.setting.is_addition:
        return f"our addition {chapter.setting.name}"
    return f"our default for {chapter.setting.name}"


def _patents_verdict(patent: Chapter, node: int, chosen: bool) -> str:
    takes = node in patent.after
    sentence, _ = _reason(patent.finding, patent.finding.step_about(node))
    verdict = "takes it" if takes else "leaves it out"
    return f"The patent alone {verdict}{' too' if takes == chosen else ''}: {sentence}"


def _reason(finding: Finding, step: Step | None) -> tuple[str, Test | None]:
    if step is None and finding.texts:
        return f"the search ended with {quoted(', '.join(finding.texts), 30)}.", None
    if step is None and finding.steps and not len(finding.nodes):
        return finding.steps[-1].sentence, finding.steps[-1].test
    if step is None:
        return "no step reached it.", None
    if step.subject is None or isinstance(step.subject, Span):
        return step.sentence, step.test
    # A method judges blocks or groups that may be larger than what was clicked.
    return f"{step.sentence} (Judged as {step.subject.name}.)", step.test


def _about_page(result: Analysis, role: Role) -> Answer:
    finding, name = result.findings[role], result.fields[role].title
    if role == "body" and result.outside and result.body:
        unlocated = sum(map(len, result.outside.unlocated))
        where = f"{unlocated:,} of its characters could not be located" if unlocated else "all of its text was located"
        sentence = f"{len(result.body):,} characters. The outside extractor {result.method} decided, and {where}."
        return Answer(role, True, name, sentence)
    if role == "body" and len(finding.nodes):
        if result.tree is None:
            where = counted(len(result.page.flow.by_paragraph(finding.nodes.tolist())), "paragraph")
        else:
            blocks = result.blocks[role]
            where = blocks[0] if len(blocks) == 1 else counted(len(blocks), "block")
        sentence = f"{len(result.body):,} characters in {where}."
        if result.confidence is not None:
            sentence += f" The model is {result.confidence:.0%} sure of it."
        return Answer(role, True, name, sentence)
    steps = [step for stage, one in result.by_stage.items() if stage.role == role for step in one.steps]
    last = steps[-1] if steps else Step("result", Verdict.NOTED, None, "the method gives no reason.")
    miss = finding.nearest_miss
    if len(finding.nodes):
        return Answer(role, True, name, last.sentence, last.test)
    heading = f"{name}, not marked on the page" if finding.texts else f"No {result.fields[role].noun}"
    if miss is None:
        return Answer(role, False, heading, last.sentence, last.test)
    return Answer(role, False, heading, f"{last.sentence} Nearest miss: {miss.sentence}", miss.test)
