"""Why a piece of the page belongs to a field or does not, and which stage decided that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from blocklens.core.base.setting import Setting
from blocklens.core.base.trace import Finding, Role, Span, Step, Test, Verdict
from blocklens.core.base.wording import counted, quoted
from blocklens.core.explain.account import Account, Chapter, Kind
from blocklens.core.explain.remarks import Remark, remarks_on
from blocklens.core.fields import Field
from blocklens.core.page.page import Page
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.signals.headline import fold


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
    is_ruled: bool = False
    """A site's rule decided, so no setting would change the verdict."""
    summary: str = ""
    """An answer about the whole page has this line, which says what was found and where."""

    @property
    def aim(self) -> str:
        """Say what a fix would do. It names the field, since one click may bring fixes for several."""
        if self.summary:
            return "To find it"
        return f"To take it out of the {self.role}" if self.chosen else f"To put it in the {self.role}"

    def __str__(self) -> str:
        return f"{self.heading}: {self.sentence}"


@dataclass(frozen=True, eq=False)
class Explanation:
    result: Analysis
    node: int | None
    answers: list[Answer]
    remarks: Sequence[Remark] = ()
    """These tell of the posts or comments, where they bear on the node."""


def explain(account: Account, node: int | None) -> Explanation:
    """Gives the verdicts on a node, with its own role's first. With no node, it gives those on the page."""
    result = account.result
    if node is None:
        answers = [_about_page(result, field) for field in result.fields.values()]
    else:
        answers = [_about_node(account, role, node) for role in result.fields]
        # A user's field may lie inside the body, and then it is what the click was for.
        own = result.settings.field_types
        answers.sort(key=lambda one: (not one.chosen, not (one.chosen and one.role in own), one.role != "body"))
    return Explanation(result, node, answers, remarks_on(result, node))


def has_node(page: Page, role: Role, finding: Finding, node: int) -> bool:
    """The title and the keywords may come from the page's metadata, so for them it is the words that count."""
    is_marked = node in finding.nodes
    if role not in ("title", "keywords"):
        return is_marked
    piece, words = fold(page.flow.pieces[node]), list(map(fold, finding.texts))
    if role == "title":
        return is_marked and (piece in "".join(words) or len(finding.nodes) > 1)
    if is_marked:
        return any(word in piece or piece in word for word in words)
    return not len(finding.nodes) and page.flow.links[node] >= 0 and piece in words


def deciding_step(page: Page, role: Role, finding: Finding, node: int) -> Step | None:
    """Where the metadata has overruled what is marked on the page, the last step tells of that."""
    is_overruled = (node in finding.nodes) != has_node(page, role, finding, node)
    return finding.steps[-1] if is_overruled and finding.steps else finding.step_about(node)


def _about_node(account: Account, role: Role, node: int) -> Answer:
    result, first = account.result, account.chapters_for(role)[0]
    chosen = has_node(result.page, role, result.findings[role], node)
    noun = _noun(result.fields[role])
    heading = noun.capitalize() if chosen else f"Not {noun}"
    if (ruled := result.ruled.get(role)) and (step := ruled.step_about(node)):
        verdict = "takes it" if node in ruled.effects[0].before else "leaves it out"
        decider = f"Decided by the site's rules. Without them, {result.method} {verdict}."
        decider = "" if result.fields[role].is_users else decider
        return Answer(role, chosen, heading, step.sentence, decider=decider, is_ruled=True)
    changer = account.last_to_change(role, node)
    finding = changer.finding if changer and changer.kind == Kind.CLEAN_UP else result.by_stage[first.stage]
    step = deciding_step(result.page, role, finding, node)
    sentence, test = _reason(finding, step)
    if step is None and changer is None and finding.texts:
        return Answer(role, chosen, heading, sentence)

    if changer and changer.kind == Kind.CLEAN_UP:
        earlier = "taken it" if node in result.by_stage[first.stage].nodes else "left it out"
        decider = f"Decided by {changer.stage.name}, after {first.stage.name} had {earlier}."
        return Answer(role, chosen, heading, sentence, test, decider, changer.setting)
    if changer:
        decider = f"Decided by {_name_of(changer.setting)}. {_patents_verdict(first, node, chosen)}"
        return Answer(role, chosen, heading, sentence, test, decider, changer.setting)
    if first.stage.is_patent and test and test.setting.is_addition:
        decider = f"Decided by {_name_of(test.setting)}. {_patents_verdict(first, node, chosen)}"
        return Answer(role, chosen, heading, sentence, test, decider, test.setting)
    if not first.stage.is_patent and test and test.setting.is_switch:
        return Answer(role, chosen, heading, sentence, test, f"Decided by the setting “{test.setting.title}”.")
    own_steps = ", in the patent's own steps" if first.stage.is_patent else ""
    return Answer(role, chosen, heading, sentence, test, f"Decided by {first.stage.name}{own_steps}.")


def _noun(field: Field) -> str:
    if field.name == "body":
        return field.noun
    return f"one of the {field.noun}" if field.type.is_list else f"the {field.noun}"


def _name_of(setting: Setting[Any] | None) -> str:
    if setting is None:
        return "our additions to earlier stages"
    return f"our addition “{setting.title}”" if setting.is_addition else f"our default for “{setting.title}”"


def _patents_verdict(patent: Chapter, node: int, chosen: bool) -> str:
    takes = node in patent.after
    sentence, _ = _reason(patent.finding, patent.finding.step_about(node))
    verdict = "takes it" if takes else "leaves it out"
    return f"The patent alone {verdict}{' too' if takes == chosen else ''}: {sentence}"


def _reason(finding: Finding, step: Step | None) -> tuple[str, Test | None]:
    if step is None and finding.texts:
        return f"the search chose {quoted(', '.join(finding.texts), 30)}.", None
    if step is None and finding.steps and not len(finding.nodes):
        return finding.steps[-1].sentence, finding.steps[-1].test
    if step is None:
        return "the search never reached this part of the page.", None
    if step.subject is None or isinstance(step.subject, Span):
        return step.sentence, step.test
    # A method judges blocks or groups that may be larger than what was clicked.
    verdict, newline, facts = step.sentence.partition("\n")
    return f"{verdict} ({step.subject.name} is judged as a whole.){newline}{facts}", step.test


def _about_page(result: Analysis, field: Field) -> Answer:
    role, finding = field.name, result.findings[field.name]
    if role == "body" and (result.body or len(finding.nodes)):
        return _about_body(result)
    steps = [step for stage, one in result.by_stage.items() if stage.role == role for step in one.steps]
    last = steps[-1] if steps else Step("result", Verdict.NOTED, None, "the method gives no reason.")
    sentence, test, is_marked = last.sentence, last.test, len(finding.nodes) > 0
    if not is_marked and (miss := finding.nearest_miss):
        sentence, test = f"{sentence} The closest on the page: {miss.sentence}", miss.test
    return Answer(role, is_marked, field.title, sentence, test, summary=_found(field, finding))


def _found(field: Field, finding: Finding) -> str:
    if not finding.texts:
        return "none found"
    origin = f", from {finding.origins[0]}" if finding.origins else ""
    if field.type.is_list:
        return f"{len(finding.texts)} found{origin}"
    return quoted(field.type.separator.join(finding.texts), 24) + origin


def _about_body(result: Analysis) -> Answer:
    size, blocks = counted(len(result.body), "character"), result.blocks["body"]
    if result.outside:
        unlocated = sum(map(len, result.outside.unlocated))
        missing = f"{unlocated:,} of its characters were not" if unlocated else "All of its text was"
        sentence = f"the outside extractor {result.method} chose it. {missing} found on the page."
        return Answer("body", True, "Body", sentence, summary=f"{size}, from {result.method}")
    if result.declared_body:
        sentence = "the page does not show its article, so the text is read from the articleBody in its JSON-LD."
        return Answer("body", True, "Body", sentence, summary=f"{size}, from JSON-LD")
    if result.tree is None:
        where = counted(len(result.page.flow.by_paragraph(result.findings["body"].nodes.tolist())), "paragraph")
    else:
        where = blocks[0] if len(blocks) == 1 else counted(len(blocks), "block")
    sentence = "" if result.confidence is None else f"the model is {result.confidence:.0%} sure of it."
    return Answer("body", True, "Body", sentence, summary=f"{size} in {where}")
