"""A set's pages in groups by site, with those that most need a look first, and the figures for the whole set."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any, TypeVar, cast

from blocklens.core.base.wording import counted, signed
from blocklens.core.evaluation.agreement import Agreement
from blocklens.core.evaluation.scoring import figures
from blocklens.core.review.report import ReportedPage
from blocklens.core.review.summary import Summary, difference, disagreement
from blocklens.core.review.suspects import Suspicion, suspect, weight_of
from blocklens.core.rules.counts import RuleCounts
from blocklens.core.sets.approvals import against_labels
from blocklens.core.sets.row import PageRow

R = TypeVar("R")
ALL_SITES = "Labelled by two or more"
"""This stands in place of a site, for a list that has only one group."""


class View(Enum):
    SUSPECTS = "Suspects first"
    CHANGES = "Pages that change"
    DISPUTES = "Disagreements"
    WORST = "Lowest score first"
    TO_LABEL = "Still to label"
    NAMES = "All, by name"
    ANNOTATORS = "Annotators differ most"


@dataclass(eq=False)
class SiteGroup:
    site: str
    size: int
    """The site has so many pages in all, listed or not."""
    rows: list[PageRow]

    @property
    def flagged(self) -> list[PageRow]:
        return [row for row in self.rows if row.suspicions or row.difference or row.harmed]


class _Memo:
    """The overview is made again and again while pages are read, and most of their summaries stay the same objects."""

    def __init__(self, earlier: "_Memo | None") -> None:
        self._known: dict[Hashable, tuple[Any, Sequence[Summary]]] = {}
        """Each entry holds on to its summaries, lest their ids be used again."""
        self._earlier = earlier._known if earlier else {}

    def of(self, work: Callable[..., R], *summaries: Summary, key: Hashable = None) -> R:
        """`key` stands for `work` where that is made anew each time."""
        key = key or work, *map(id, summaries)
        self._known[key] = self._earlier.get(key) or (work(*summaries), summaries)
        return cast(R, self._known[key][0])

    def forget_earlier(self) -> None:
        self._earlier = {}


class Overview:
    def __init__(
        self,
        rows: Sequence[PageRow] = (),
        view: View = View.SUSPECTS,
        goal: str = "body",
        agreement: Agreement | None = None,
        earlier: "Overview | None" = None,
    ) -> None:
        """`goal` names the figure that scores go by. What `earlier` has worked out is used again where it holds."""
        self.agreement = agreement
        self.rows, self.view, self.goal = rows, view, goal
        self.unread = sum(not _is_read(row, view) for row in rows)
        """So many pages still lack an outcome."""
        self.labelled = list({row.entry.id: row for row in rows if row.entry and row.entry.truth}.values())
        self.is_scored = all(row.present and row.baseline for row in self.labelled)
        self.entries = [row.entry for row in self.labelled if row.entry]
        self.scores = {row.entry.id: row.present.score for row in rows if row.entry and row.present}
        self.figures = figures(self.entries, self.scores)
        self.rule_counts = RuleCounts(row.summary.rules for row in _judged(rows) if row.summary)
        self._memo: _Memo = _Memo(earlier._memo if earlier else None)
        self._changes = {
            row: found
            for row in rows
            if row.summary
            and row.baseline
            and row.present is not row.baseline
            and (found := self._memo.of(difference, row.baseline.summary, row.summary))
        }
        self.groups = self._grouped()
        self._memo.forget_earlier()

    @property
    def harm(self) -> str:
        """This is empty unless the change from the baseline lowers the score of some approved page."""
        harmed = [row.harmed for row in self.labelled if row.harmed]
        fields = Counter(name for names in harmed for name in names)
        where = ", ".join(f"the {name} of {count:,}" for name, count in fields.items())
        return f"The change harms {counted(len(harmed), 'approved page')}: {where}." if harmed else ""

    @property
    def effect(self) -> str:
        """This tells what the change from the baseline does to the text, and to the scores."""
        so_far = " so far" if self.unread else ""
        if self._changes:
            gained, lost = map(sum, zip(*(one.amounts for one in self._changes.values()), strict=True))
            amounts = f": {signed(gained, lost)} characters" if gained or lost else ""
            altered = f"{counted(len(self._changes), 'page')}{so_far}{amounts}"
        else:
            altered = f"no page{so_far}"
        gains = [row.gain(self.goal) for row in self.labelled]
        if not (self.is_scored and any(gains)):
            return f"The change alters {altered}."
        before = {row.entry.id: row.baseline.score for row in self.labelled if row.entry and row.baseline}
        gain = self.figures.get(self.goal, 0) - figures(self.entries, before).get(self.goal, 0)
        counts = f"{sum(one > 0 for one in gains):,} better, {sum(one < 0 for one in gains):,} worse"
        return f"The change alters {altered}. The score for the {self.goal} moves by {gain:+.3f}: {counts}."

    def reported_pages(self) -> Iterator[ReportedPage]:
        for row in _judged(self.rows):
            if summary := row.summary:
                verdict = _against_labels(row) if row.is_approved and not summary.error else None
                yield ReportedPage(row.page.source, replace(summary, site=row.site), verdict)

    def earlier_pages(self) -> Iterator[tuple[str, Summary]]:
        """Give each page's source, with its summary under the baseline."""
        return ((row.page.source, row.baseline.summary) for row in _judged(self.rows) if row.baseline)

    def _grouped(self) -> list[SiteGroup]:
        if self.view == View.ANNOTATORS:
            return self._by_agreement()
        sizes, groups = Counter(row.site for row in self.rows), []
        for site, rows in _by_site(list(self._listed())).items():
            rows.sort(key=lambda row: (not row.harmed, -row.weight))
            groups.append(SiteGroup(site, sizes[site], rows))
        if self.view == View.NAMES:
            return sorted(groups, key=lambda group: group.site)
        return sorted(groups, key=lambda group: (not group.rows[0].harmed, -self._weight(group), -group.size))

    def _by_agreement(self) -> list[SiteGroup]:
        """These pages are not grouped by site, so that those that differ most come first of all."""
        pages = self.agreement.pages if self.agreement else {}
        by_id = {row.entry.id: row for row in self.rows if row.entry}
        for name in pages.keys() & by_id.keys():
            by_id[name].agreement = pages[name]
        rows = [by_id[name] for name in pages if name in by_id]
        return [SiteGroup(ALL_SITES, len(rows), rows)] if rows else []

    def _weight(self, group: SiteGroup) -> float:
        """No rule can mend the pages with no site, so they weigh only as much as the worst of them."""
        adds_up = group.site and self.view not in (View.WORST, View.TO_LABEL)
        return sum(row.weight for row in group.rows) if adds_up else group.rows[0].weight

    def _listed(self) -> Iterator[PageRow]:
        """Yield the rows that the view lists, each with its weight and with what the view says of it."""
        if self.view in (View.CHANGES, View.DISPUTES):
            yield from filter(self._weigh_difference, self.rows)
            return
        _find_suspicions(self.rows, self.rule_counts, self._memo)
        for row in self.rows:
            if self.view == View.SUSPECTS:
                row.weight = weight_of(row.suspicions)
            elif self.view == View.WORST:
                row.weight = _lack(row.score(self.goal))
            elif self.view == View.TO_LABEL:
                row.weight = _lack(row.summary.confidence if row.summary else None)
            if self.view != View.TO_LABEL or not row.entry or row.entry.needs_labels:
                yield row

    def _weigh_difference(self, row: PageRow) -> bool:
        """A page weighs as much as the share of its text that differs. Return whether it differs at all."""
        other = row.baseline if self.view == View.CHANGES else row.rival
        if not (other and row.summary):
            return False
        is_change = self.view == View.CHANGES
        found = self._changes.get(row) if is_change else self._memo.of(disagreement, other.summary, row.summary)
        if found:
            whole = max(self._memo.of(_length, row.summary, other.summary), found.size)
            row.difference, row.weight = found, found.size / whole
        return bool(found or (self.view == View.CHANGES and row.gain(self.goal)))


def _is_read(row: PageRow, view: View) -> bool:
    return row.is_blind or bool(row.present and row.baseline and (row.rival or view != View.DISPUTES))


def _length(*summaries: Summary) -> int:
    return sum(len(one.body) for one in summaries)


def _lack(share: float | None) -> float:
    """A page with no figure comes last."""
    return -1 if share is None else 1 - share


def _by_site(rows: Sequence[PageRow]) -> dict[str, list[PageRow]]:
    sites = defaultdict(list)
    for row in rows:
        sites[row.site].append(row)
    return sites


def _judged(rows: Sequence[PageRow]) -> Sequence[PageRow]:
    """Where there is a crawl, it alone says what a site is like now. The workspace's pages may be from before."""
    return [row for row in rows if row.is_crawled] or rows


def _find_suspicions(rows: Sequence[PageRow], rules: RuleCounts, memo: _Memo) -> None:
    for site, own in _by_site([row for row in _judged(rows) if row.summary]).items():
        summaries = [row.summary for row in own if row.summary]
        counts = frozenset(rules[rule] for summary in summaries for rule in summary.rules)
        judge = partial(_suspect, rules, bool(site))
        for row, found in zip(own, memo.of(judge, *summaries, key=(site, counts)), strict=True):
            row.suspicions = found
    for row in rows:
        if row.summary and row.summary.error:
            row.suspicions = suspect([row.summary], rules)[0]
        elif row.is_approved:
            row.suspicions = _against_labels(row)


def _suspect(rules: RuleCounts, is_one_site: bool, *pages: Summary) -> list[list[Suspicion]]:
    return suspect(pages, rules, is_one_site=is_one_site)


def _against_labels(row: PageRow) -> list[Suspicion]:
    return against_labels(row.present.score) if row.present else []
