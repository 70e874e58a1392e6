"""The stages that apply a site's rules to a method's answers.

1. A rule with a field's name, such as `title`, replaces that field's answer.
2. `only` replaces the body with all that its matches show, but for the title and the list of keywords.
3. `keep` adds to the body and `drop` takes from it. Where one's match lies inside the other's, the inner one wins.
4. `posts` replaces a thread's posts, and `post_author` and `post_date` what is known of each.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache

import numpy as np

from blocklens.core.base.errors import PageError, SettingsError
from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.notes import Note
from blocklens.core.base.trace import Finding, Span, Step, Verdict
from blocklens.core.base.wording import quoted
from blocklens.core.fields import Field, noun_of
from blocklens.core.fields.types import LIST, TEXT
from blocklens.core.page.declared import is_ld
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import tokens
from blocklens.core.rules.fields import Reading, read_field, where_shown, without_repeats
from blocklens.core.rules.posts import RuledDiscussion, with_credits, with_posts
from blocklens.core.rules.rule import BODY_KINDS, POST_KINDS, Rule
from blocklens.core.rules.selector import Matches, content_of, find_matches
from blocklens.core.signals.posts import POSTS, Discussion
from blocklens.core.stage import Context, Stage

_NAME = "the site's rules"
_LONGEST_LABEL = 16


@dataclass(frozen=True, eq=False)
class Effect:
    """An effect is what one rule did, or the `only` rules together."""

    rules: Sequence[Rule]
    steps: Sequence[Step]
    before: Nodes
    after: Nodes

    @property
    def selectors(self) -> str:
        return ", ".join(f"“{rule.selector}”" for rule in self.rules)

    @property
    def name(self) -> str:
        return f"the rule {self.rules[0].kind} {self.selectors} for {self.rules[0].scope}"


@dataclass(frozen=True, eq=False)
class Ruled(Finding):
    """With no effects, this is the method's answer as it was."""

    effects: Sequence[Effect] = ()
    misses: Mapping[Rule, Note] = field(default_factory=dict)
    """These rules could not act, and each note says why."""
    otherwise: Step | None = None
    """Where a rule gives the whole answer, this is the verdict on all that it does not match."""

    def step_about(self, node: int) -> Step | None:
        return super().step_about(node) or self.otherwise


def rule_stage(field: Field, rules: Sequence[Rule]) -> Stage[Finding] | None:
    """Return None where no rule bears on the field. The stage reads the answers so far, and reruns no method."""
    if field.name != "body":
        own = tuple(rule for rule in rules if rule.kind == field.name)
        return _field_stage(field, own) if own else None
    # What a rule makes the title or the keywords leaves the body.
    if any(rule.kind in (*BODY_KINDS, "title", "keywords") for rule in rules):
        return _body_stage(tuple(rule for rule in rules if rule.kind in BODY_KINDS))
    return None


@lru_cache(maxsize=4096)
def posts_stage(rules: tuple[Rule, ...]) -> Stage[Discussion] | None:
    """What a rule drops from the body goes from the posts and comments too."""

    def find(context: Context) -> Discussion:
        page, found, misses = context.page, context.result(POSTS), dict[Rule, Note]()
        for kind in POST_KINDS:
            found = _mend_posts(page, found, [rule for rule in rules if rule.kind == kind], misses)
        shown = _shown(page, [rule for rule in rules if rule.kind in ("keep", "drop")], {})
        dropped = {rule: nodes for rule, nodes in _decided_by(page, shown).items() if rule.kind == "drop"}
        cuts = (_step(Verdict.REFUSED, nodes, f"the rule {rule} matches it.") for rule, nodes in dropped.items())
        found = found.without(list(filter(None, cuts)))
        return RuledDiscussion(**{one.name: getattr(found, one.name) for one in fields(found)}, misses=misses)

    return Stage(_NAME, find, uses=[POSTS]) if any(rule.kind in ("drop", *POST_KINDS) for rule in rules) else None


def _mend_posts(page: Page, found: Discussion, rules: Sequence[Rule], misses: dict[Rule, Note]) -> Discussion:
    """The rules are of one kind. Of those that give something, the first of the most particular is used."""
    mended: dict[Rule, Discussion] = {}
    for rule, matches in _matched(page, rules, misses):
        changed = (with_posts if rule.kind == "posts" else with_credits)(found, rule, matches)
        if changed and changed.posts:
            mended[rule] = changed
        else:
            misses[rule] = _unmatched(rule, f"matches, but finds no {noun_of(rule.kind)} there")
    return mended[_most_particular(list(mended))[0]] if mended else found


@lru_cache(maxsize=4096)
def _body_stage(rules: tuple[Rule, ...]) -> Stage[Finding]:
    reads = "body", "title", "keywords"

    def find(context: Context) -> Ruled:
        return apply_to_body(context.page, rules, *map(context.answer, reads))

    return Stage(_NAME, find, role="body", reads=reads)


@lru_cache(maxsize=4096)
def _field_stage(field: Field, rules: tuple[Rule, ...]) -> Stage[Finding]:
    def find(context: Context) -> Ruled:
        return _apply_to_field(context.page, field, rules, context.answer(field.name))

    return Stage(_NAME, find, role=field.name, reads=[field.name])


def _apply_to_field(page: Page, field: Field, rules: Sequence[Rule], method: Finding) -> Ruled:
    misses, readings = dict[Rule, Note](), {}
    for rule, matches in _matched(page, rules, misses):
        reading = read_field(field, matches)
        if reading.texts:
            readings[rule] = reading
        else:
            misses[rule] = _note_on_no_value(field, rule, matches)
    if not readings:
        # Nothing else seeks a user's field, so the notes are the whole story.
        told = [
            Step("rules", Verdict.NOTED, None, f"t{note.sentence[1:]}") for note in misses.values() if field.is_users
        ]
        return Ruled(method.nodes, told, texts=method.texts, origins=method.origins, misses=misses)
    used = _most_particular(list(readings))
    # The keywords are those of all the rules. For any other field, the later rules are fallbacks.
    used = used if field.type is LIST else used[:1]
    texts = [text for rule in used for text in readings[rule].texts]
    texts = without_repeats(texts) if len(used) > 1 else texts
    also = ""
    is_methods_title = field.name == "title" and len(method.nodes) and _is_one_headline(texts[0], "".join(method.texts))
    if (field.is_users or is_ld(used[0].selector)) and not len(readings[used[0]].nodes) and not is_methods_title:
        readings[used[0]] = Reading(readings[used[0]].texts, shown := where_shown(field, page, texts))
        also = " The page shows the same here." if len(shown) else ""
    nodes = np.unique(np.concatenate([readings[rule].nodes for rule in used]))
    if is_methods_title and not len(nodes):
        # A declared title is still shown where the method found it, and the author and date are sought there.
        nodes = method.nodes
    otherwise = Step("rules", Verdict.REFUSED, None, f"the rule {used[0]} matches something else.")
    steps = [_step(Verdict.REFUSED, np.setdiff1d(method.nodes, nodes), otherwise.sentence)]
    for rule in used:
        sentence = f"the rule {rule} gives {quoted(field.type.separator.join(readings[rule].texts))}.{also}"
        steps.append(Step("rules", Verdict.TAKEN, Span("the match", readings[rule].nodes), sentence))
    effect = Effect(used, list(filter(None, steps)), method.nodes, nodes)
    origins = [f"rule {rule.selector}" for rule in used]
    return Ruled(nodes, effect.steps, texts, origins, effects=[effect], misses=misses, otherwise=otherwise)


def apply_to_body(page: Page, rules: Sequence[Rule], method: Finding, title: Finding, keywords: Finding) -> Ruled:
    misses: dict[Rule, Note] = {}
    shown = _shown(page, rules, misses)
    effects: list[Effect] = []
    body, confidence, otherwise = method.nodes, method.confidence, None

    def apply(used: Sequence[Rule], after: Nodes, *steps: Step | None) -> Nodes:
        effects.append(Effect(used, list(filter(None, steps)), body, after))
        return after

    # These have fields of their own. A setting can leave them in the method's body, and then they stay.
    apart = no_nodes()
    for name, finding, nodes in [
        ("the title", title, title.nodes),
        ("the list of keywords", keywords, _lines_mostly_of(page, keywords.nodes)),
    ]:
        if isinstance(finding, Ruled) and finding.effects and len(cut := np.intersect1d(body, nodes)):
            step = _step(Verdict.REFUSED, cut, f"{finding.effects[0].name} makes it {name}.")
            body = apply(finding.effects[0].rules, np.setdiff1d(body, cut), step)
        apart = np.union1d(apart, np.setdiff1d(nodes, body))

    if only := _most_particular([rule for rule in shown if rule.kind == "only"]):
        taken = {rule: _without(shown[rule].nodes, apart) for rule in only}
        after = np.unique(np.concatenate(list(taken.values())))
        otherwise = Step("rules", Verdict.REFUSED, None, f"it is outside the rule {only[0]}.")
        steps = [_step(Verdict.TAKEN, nodes, f"the rule {rule} matches it.") for rule, nodes in taken.items()]
        steps.append(_step(Verdict.REFUSED, np.setdiff1d(body, after), otherwise.sentence))
        spared = np.intersect1d(apart, np.concatenate([shown[rule].nodes for rule in only]))
        sentence = f"the rule {only[0]} leaves out the title and the list of keywords."
        steps.append(_step(Verdict.REFUSED, np.setdiff1d(spared, after), sentence))
        # The method's confidence was in a body that is now gone.
        body, confidence = apply(only, after, *steps), None

    for rule, nodes in _decided_by(page, {rule: shown[rule] for rule in shown if rule.kind != "only"}).items():
        sentence = f"the rule {rule} matches it."
        if rule.kind == "keep":
            nodes = _without(nodes, apart)
            body = apply([rule], np.union1d(body, nodes), _step(Verdict.TAKEN, nodes, sentence))
        else:
            body = apply([rule], np.setdiff1d(body, nodes), _step(Verdict.REFUSED, nodes, sentence))
    all_steps = [step for effect in effects for step in effect.steps]
    return Ruled(body, all_steps, confidence=confidence, effects=effects, misses=misses, otherwise=otherwise)


def _shown(page: Page, rules: Sequence[Rule], misses: dict[Rule, Note]) -> dict[Rule, Matches]:
    shown = {}
    for rule, matches in _matched(page, rules, misses):
        if len(matches.nodes):
            shown[rule] = matches
        else:
            misses[rule] = _unmatched(rule, "matches nothing that the page shows")
    return shown


def _matched(page: Page, rules: Sequence[Rule], misses: dict[Rule, Note]) -> Iterator[tuple[Rule, Matches]]:
    """Gives the rules that match something, and adds a note for each of the others."""
    for rule in rules:
        try:
            matches = find_matches(page, rule.selector)
        except (PageError, SettingsError) as error:
            misses[rule] = Note("rule-not-applied", f"The rule {rule} was not applied. {error}")
            continue
        if matches:
            yield rule, matches
        else:
            misses[rule] = _unmatched(rule, "matches nothing on this page")


def _unmatched(rule: Rule, outcome: str) -> Note:
    return Note("rule-unmatched", f"The rule {rule} {outcome}.")


def _note_on_no_value(field: Field, rule: Rule, matches: Matches) -> Note:
    texts = (text for match in matches.found for text in TEXT.read(matches.page, match))
    if field.is_users and field.type.must_be and (text := next(texts, "")):
        return Note(
            "unreadable", f"The rule {rule} matches {quoted(text)}, which cannot be read as {field.type.must_be}."
        )
    return _unmatched(rule, f"matches, but finds no {field.noun} there")


def _is_one_headline(first: str, second: str) -> bool:
    shorter, longer = sorted((" ".join(tokens(text)) for text in (first, second)), key=len)
    return shorter in longer


def _most_particular(rules: Sequence[Rule]) -> list[Rule]:
    highest = max((rule.rank for rule in rules), default=None)
    return [rule for rule in rules if rule.rank == highest]


def _decided_by(page: Page, matches: dict[Rule, Matches]) -> dict[Rule, Nodes]:
    """Gives each node to the innermost match. On one element the more particular rule wins, and then `drop`."""
    rules, ends = sorted(matches, key=lambda rule: (rule.rank, rule.kind == "drop")), page.snapshot.ends
    owners = np.full(len(ends), -1)
    for number, rule in enumerate(rules):
        # A match with no node of its own, such as a shadow root, still decides for what it holds.
        owners[matches[rule].nodes] = number
    for node, number in sorted((node, number) for number, rule in enumerate(rules) for node in matches[rule].shown):
        owners[node : ends[node]] = number
    return {rule: content_of(page, np.flatnonzero(owners == number)) for number, rule in enumerate(rules)}


def _without(nodes: Nodes, apart: Nodes) -> Nodes:
    """A rule that matches nothing but the title asks for the title."""
    rest = np.setdiff1d(nodes, apart)
    return rest if len(rest) else nodes


def _lines_mostly_of(page: Page, nodes: Nodes) -> Nodes:
    """A list of keywords has a label and commas beside them. A keyword that is linked in a sentence is no list."""
    lines, own = [], set(nodes.tolist())
    for number in sorted({page.flow.paragraphs[node] for node in own} - {0}):
        line = page.paragraphs[number - 1].nodes
        others = "".join(page.flow.pieces[node] for node in line if node not in own)
        if sum(map(str.isalnum, others)) <= _LONGEST_LABEL:
            lines += line
    return np.array(lines, dtype=np.intp)


def _step(verdict: Verdict, nodes: Nodes, sentence: str) -> Step | None:
    name = "the match" if verdict == Verdict.TAKEN else "left out"
    return Step("rules", verdict, Span(name, nodes), sentence) if len(nodes) else None
