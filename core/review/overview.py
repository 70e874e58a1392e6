"""A crawl's pages in groups by site, with those that most need a look first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from blocklens.core.inputs.listing import Input
from blocklens.core.review.summary import Difference, Summary
from blocklens.core.review.suspects import Suspicion, suspect
from blocklens.core.rules.counts import RuleCounts


class Known(NamedTuple):
    """This is what is known of a page so far. `other` is the summary that the present one is held against."""

    page: Input
    site: str
    summary: Summary | None = None
    other: Summary | None = None


@dataclass(eq=False)
class PageRow:
    known: Known
    suspicions: Sequence[Suspicion] = ()
    difference: Difference | None = None
    weight: float = 0


@dataclass(eq=False)
class SiteGroup:
    site: str
    """This is empty for the pages that name no site."""
    size: int
    """The site has so many pages in all, listed or not."""
    rows: list[PageRow] = field(default_factory=list)

    @property
    def flagged(self) -> list[PageRow]:
        return [row for row in self.rows if row.weight]


def by_suspicion(pages: Iterable[Known]) -> list[SiteGroup]:
    groups, sites = [], _by_site(pages)
    rules = RuleCounts(one.summary.rules for own in sites.values() for one in own if one.summary)
    for site, own in sites.items():
        found = iter(suspect([one.summary for one in own if one.summary], rules, is_one_site=bool(site)))
        rows = [PageRow(one, next(found) if one.summary else ()) for one in own]
        for row in rows:
            row.weight = min(sum(one.weight for one in row.suspicions), 1)
        groups.append(SiteGroup(site, len(own), rows))
    return _in_order(groups)


def by_difference(pages: Iterable[Known], compare: Callable[[Summary, Summary], Difference]) -> list[SiteGroup]:
    """Only the pages that differ are listed. A page weighs as much as the share of its text that differs."""
    groups = []
    for site, own in _by_site(pages).items():
        rows = []
        for one in own:
            if one.summary and one.other and one.summary != one.other and (found := compare(one.other, one.summary)):
                whole = max(len(one.summary.body) + len(one.other.body), sum(found.amounts))
                rows.append(PageRow(one, difference=found, weight=sum(found.amounts) / whole))
        groups += [SiteGroup(site, len(own), rows)] if rows else []
    return _in_order(groups)


def _by_site(pages: Iterable[Known]) -> dict[str, list[Known]]:
    sites = defaultdict(list)
    for page in pages:
        sites[page.site].append(page)
    return sites


def _in_order(groups: list[SiteGroup]) -> list[SiteGroup]:
    """No rule can mend the pages with no site, so they weigh only as much as the worst of them."""

    def weight(group: SiteGroup) -> float:
        return sum(row.weight for row in group.rows) if group.site else group.rows[0].weight

    for group in groups:
        group.rows.sort(key=lambda row: -row.weight)
    return sorted(groups, key=lambda group: (-weight(group), -group.size))
