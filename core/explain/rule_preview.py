"""What a rule would do to some pages of its site, before it is added."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from blocklens.core.base.wording import counted, percent, quoted
from blocklens.core.explain.comparison import Change
from blocklens.core.fields import noun_of
from blocklens.core.fields.types import ITEMS
from blocklens.core.methods.auto.scores import SCORES
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.fields import read_field
from blocklens.core.rules.rule import BODY_KINDS, POST_KINDS, Rule
from blocklens.core.rules.selector import Matches, find_matches

_MUCH_CHARACTERS, _MUCH_SHARE = 100, 0.1


@dataclass(frozen=True, eq=False)
class PagePreview:
    rule: Rule
    matches: Matches
    change: Change
    sure_lost: int
    """The rule removes so many characters that the model is sure of."""
    sure: int

    @property
    def name(self) -> str:
        return self.change.before.title or self.matches.page.address

    @property
    def outcome(self) -> str:
        if self.rule.kind in BODY_KINDS:
            return self.change.in_brief or "no change"
        texts = self._texts
        if not texts:
            return f"it gives no {noun_of(self.rule.kind)}"
        count = f"{len(texts):,} in all: " if self._is_series and len(texts) > 1 else ""
        return f"it gives {count}{quoted(', '.join(texts), 60)}"

    @cached_property
    def _texts(self) -> list[str]:
        after, kind = self.change.after, self.rule.kind
        if kind in after.fields:
            return read_field(after.fields[kind], self.matches).texts
        if not after.rule_matches.get(self.rule):
            return []
        key = "text" if kind == "posts" else kind.removeprefix("post_")
        return [post.record(after.page)[key] or "none" for post in after.discussion.posts]

    @property
    def _is_series(self) -> bool:
        field = self.change.after.fields.get(self.rule.kind)
        return field.type is ITEMS if field else self.rule.kind in POST_KINDS

    @property
    def lines(self) -> list[tuple[str, str]]:
        """This has every line that the body loses or gains, after its sign. A list has its items."""
        if self._is_series:
            return [("•", text) for text in self._texts]
        sides, flow = {"−": self.change.lost["body"], "+": self.change.gained["body"]}, self.matches.page.flow
        return [(sign, line) for sign, nodes in sides.items() for line in flow.text(nodes).splitlines() if line.strip()]

    @property
    def removes_much(self) -> bool:
        return self.sure_lost >= max(_MUCH_CHARACTERS, _MUCH_SHARE * self.sure)


@dataclass(frozen=True, eq=False)
class RulePreview:
    here: PagePreview
    others: Sequence[PagePreview]

    @property
    def sentence(self) -> str:
        count = len(self.here.matches.shown) or len(self.here.matches)
        sentence = f"{count:,} {'match' if count == 1 else 'matches'} here" if count else "No match here"
        if self.others:
            matched = sum(bool(one.matches) for one in self.others)
            sentence += f", and on {matched} of {counted(len(self.others), 'other page')} tried"
        return f"{sentence}. This page: {self.here.outcome}."

    @property
    def warning(self) -> str:
        """This is empty unless the rule removes much that the model is sure of, on any of the pages."""
        harmed = [one for one in (self.here, *self.others) if one.removes_much]
        if not harmed:
            return ""
        others = sum(one is not self.here for one in harmed)
        places = ["this page"] * self.here.removes_much + [counted(others, "other page")] * bool(others)
        share = sum(one.sure_lost for one in harmed) / sum(one.sure for one in harmed)
        return f"On {' and '.join(places)}, this removes {percent(share)} of the text that the model is sure is body."


def with_pointed_rule(settings: Settings, rule: Rule) -> Settings:
    """The user points because the field is wrong, so its earlier rules become the new one's fallbacks."""
    return settings.with_rule(rule) if rule.kind in BODY_KINDS else settings.with_rules([rule, *settings.rules])


def preview_rule(rule: Rule, settings: Settings, here: Engine, others: Sequence[Engine] = ()) -> RulePreview:
    """Other pages that the rule does not cover are left out."""
    covered = (engine for engine in others if rule.covers_path(engine.page.address))
    return RulePreview(_on_page(rule, settings, here), [_on_page(rule, settings, engine) for engine in covered])


def _on_page(rule: Rule, settings: Settings, engine: Engine) -> PagePreview:
    page, change = engine.page, Change(engine.run(settings), engine.run(with_pointed_rule(settings, rule)))
    lost = whole = 0
    if page.flow.lengths[change.lost["body"]].any():
        scored = engine.result(SCORES, settings)
        lost = scored.sure_characters(page, change.lost["body"])
        whole = scored.sure_characters(page, change.before.findings["body"].nodes)
    return PagePreview(rule, find_matches(page, rule.selector), change, lost, whole)
