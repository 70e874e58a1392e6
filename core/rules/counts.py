"""On how many of the pages that it covers each rule matches."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from blocklens.core.base.wording import counted
from blocklens.core.rules.rule import Rule, in_order

RuleMatches = Mapping[Rule, bool]
"""This has the rules that cover one page, and whether each matches there."""
# One or two pages may lack an element by chance.
_FEWEST_PAGES = 3


def missed_rules(page: RuleMatches) -> list[Rule]:
    """An `only` rule or a field's rule is not missed where another of its kind matches."""
    served = {rule.kind for rule, is_matched in page.items() if is_matched and rule.gives_field}
    return [rule for rule, is_matched in page.items() if not is_matched and rule.kind not in served]


class RuleCount(NamedTuple):
    rule: Rule
    covered: int
    matched: int
    missed: int
    """On so many pages it finds nothing, and no other rule stands in for it."""

    @property
    def has_stopped(self) -> bool:
        return self.missed >= _FEWEST_PAGES and not self.matched

    @property
    def in_brief(self) -> str:
        return f"{self.matched:,} of {counted(self.covered, 'page')}"


class RuleCounts:
    def __init__(self, pages: Iterable[RuleMatches] = ()) -> None:
        self._covered, self._matched, self._missed = Counter[Rule](), Counter[Rule](), Counter[Rule]()
        for page in pages:
            self.add(page)

    def add(self, page: RuleMatches) -> None:
        for rule, is_matched in page.items():
            self._covered[rule] += 1
            self._matched[rule] += is_matched
        self._missed.update(missed_rules(page))

    def __getitem__(self, rule: Rule) -> RuleCount:
        return RuleCount(rule, self._covered[rule], self._matched[rule], self._missed[rule])

    def all(self) -> list[RuleCount]:
        return [self[rule] for rule in in_order(self._covered)]

    def stopped(self) -> list[RuleCount]:
        return [count for count in self.all() if count.has_stopped]

    def warnings(self) -> list[str]:
        return [
            f"The rule {count.rule} has stopped matching: it gives nothing on its {count.covered:,} pages."
            for count in self.stopped()
        ]
