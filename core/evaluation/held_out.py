"""Before and after, on sites that had no part in the change."""

from collections.abc import Sequence
from dataclasses import dataclass

from blocklens.core.base.wording import counted
from blocklens.core.evaluation.resampling import by_site, interval, resampled
from blocklens.core.evaluation.scoring import ScoresByPage, figures
from blocklens.core.workspace.entry import Entry

FEWEST_PAGES, FEWEST_SITES = 10, 4
# Less than this does not show in three decimals.
LEAST_GAIN = 0.0005


@dataclass(frozen=True)
class Gain:
    goal: str
    pages: int
    sites: int
    before: float
    after: float
    better: int
    worse: int
    low: float
    high: float
    """Nine in ten resamplings of the sites give a gain between these."""

    @property
    def is_telling(self) -> bool:
        return self.pages >= FEWEST_PAGES and self.sites >= FEWEST_SITES

    @property
    def gain(self) -> float:
        return self.after - self.before

    def __str__(self) -> str:
        if not self.pages:
            return "This was not checked on other sites, since there are too few sites to hold any out."
        found = (
            f"On {counted(self.pages, 'page')} from {counted(self.sites, 'held-out site')}, {self.goal} goes from "
            f"{self.before:.3f} to {self.after:.3f}: {self.better} better, {self.worse} worse."
        )
        if not self.is_telling:
            return (
                f"{found} That is too few pages to tell. A fair check needs {FEWEST_PAGES} from {FEWEST_SITES} sites."
            )
        doubt = ", so it may be chance" if self.low <= 0 < self.gain else ""
        return f"{found} The gain's 90% interval is {self.low:+.3f} to {self.high:+.3f}{doubt}."


def figure(goal: str, entries: Sequence[Entry], scores: ScoresByPage) -> float:
    return figures(entries, scores).get(goal, 0.0)


def measure_gain(goal: str, entries: Sequence[Entry], before: ScoresByPage, after: ScoresByPage) -> Gain:
    sites = by_site(entries, before)
    low, high = interval(resampled(goal, sites, after) - resampled(goal, sites, before), 90)
    changes = [(after[one.id].of(goal) or 0) - (before[one.id].of(goal) or 0) for one in entries]
    better, worse = sum(one >= LEAST_GAIN for one in changes), sum(one <= -LEAST_GAIN for one in changes)
    old, new = figure(goal, entries, before), figure(goal, entries, after)
    return Gain(goal, len(entries), len(sites), old, new, better, worse, low, high)
