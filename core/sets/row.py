"""What is known of one page of a set."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from blocklens.core.evaluation.agreement import PageAgreement
from blocklens.core.evaluation.held_out import LEAST_GAIN
from blocklens.core.evaluation.scorer import Outcome
from blocklens.core.evaluation.scoring import goals
from blocklens.core.inputs.listing import Input
from blocklens.core.review.summary import Difference, Summary
from blocklens.core.review.suspects import Suspicion
from blocklens.core.workspace.entry import Entry


@dataclass(eq=False)
class PageRow:
    page: Input
    site: str
    """This is empty for a page that names no site."""
    is_crawled: bool
    entry: Entry | None
    """The workspace has the page, or a copy of it, as this entry."""
    present: Outcome | None
    baseline: Outcome | None
    rival: Outcome | None
    """Each outcome is None until it has been worked out."""
    suspicions: Sequence[Suspicion] = ()
    difference: Difference | None = None
    weight: float = 0
    """The heaviest rows are listed first."""
    agreement: PageAgreement | None = None
    is_blind: bool = False

    def blinded(self) -> "PageRow":
        """Return the row with nothing of the engine's, and with no labels but the user's own."""
        entry = self.entry and self.entry.without_others()
        return PageRow(
            self.page, entry.declared_site if entry else "", self.is_crawled, entry, None, None, None, is_blind=True
        )

    @property
    def summary(self) -> Summary | None:
        return self.present.summary if self.present else None

    @property
    def is_approved(self) -> bool:
        """Labels that were made by hand and accepted count too."""
        return bool(self.entry and self.entry.truth)

    def has_source(self, source: str) -> bool:
        return source == self.page.source or (self.entry is not None and source == str(self.entry.path))

    @property
    def goals(self) -> list[str]:
        return goals(self.present.score.fields if self.present else ())

    def score(self, goal: str) -> float | None:
        return self.present.score.of(goal) if self.present else None

    def gain(self, goal: str) -> float:
        """Return the gain over the baseline, or 0 where it is too small to show."""
        gain = self._gain(goal)
        return gain if abs(gain) >= LEAST_GAIN else 0

    @cached_property
    def harmed(self) -> list[str]:
        """These fields score less than under the baseline, by however little."""
        may_differ = self.present is not self.baseline and self.is_approved
        return [goal for goal in self.goals if self._gain(goal) < 0] if may_differ else []

    def _gain(self, goal: str) -> float:
        new, old = self.score(goal), self.baseline.score.of(goal) if self.baseline else None
        return 0 if new is None or old is None else new - old
