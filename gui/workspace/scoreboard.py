"""Every page's score under the present settings and under a pinned baseline, kept up to date in the background."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from blocklens.core.base.progress import Progress
from blocklens.core.evaluation.held_out import LEAST_GAIN
from blocklens.core.evaluation.scoring import GOALS, Score
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry, Truth
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.workspace.session import WorkspaceSession


class _Sheet:
    """Scores, with what each was worked out from."""

    def __init__(self) -> None:
        self.scores: dict[str, Score] = {}
        self.basis: dict[str, tuple[Settings, Truth]] = {}

    def stale(self, entries: list[Entry], settings: Settings) -> list[Entry]:
        return [entry for entry in entries if self.basis.get(entry.id) != (settings, entry.truth)]


class Scoreboard(QObject):
    changed = Signal()

    def __init__(self, inspection: Inspection, session: WorkspaceSession) -> None:
        super().__init__(session)
        self._inspection, self._session = inspection, session
        self.baseline = inspection.all_settings
        self._goal = "body"
        self._now, self._then = _Sheet(), _Sheet()
        self._soon = QTimer(self, singleShot=True, interval=80)
        self._soon.timeout.connect(self._rescore)
        session.workspace_changed.connect(self.start_over)
        session.entries_changed.connect(self._schedule)
        inspection.settings_changed.connect(self._schedule)

    @property
    def scores(self) -> dict[str, Score]:
        return self._now.scores

    @property
    def baseline_scores(self) -> dict[str, Score]:
        return self._then.scores

    @property
    def is_current(self) -> bool:
        """Whether every labelled page has been scored under the present settings and the baseline."""
        labelled = [entry for entry in self._session.entries.values() if entry.truth]
        return not (
            self._now.stale(labelled, self._inspection.all_settings) or self._then.stale(labelled, self.baseline)
        )

    @property
    def goals(self) -> list[str]:
        return [goal for goal in GOALS if any(entry.truth.has(goal) for entry in self._session.entries.values())] or [
            "body"
        ]

    @property
    def goal(self) -> str:
        """The figure that the table, the plot and auto-tune go by."""
        return self._goal

    def choose_goal(self, goal: str) -> None:
        self._goal = goal
        self.changed.emit()

    def value(self, name: str) -> float | None:
        return self.scores[name].of(self._goal) if name in self.scores else None

    def change(self, name: str) -> float:
        """Against the baseline. 0 where it is too small to show."""
        new, old = self.value(name), self._then.scores[name].of(self._goal) if name in self._then.scores else None
        is_paired = new is not None and old is not None and self._now.basis[name][1] == self._then.basis[name][1]
        return change if is_paired and abs(change := (new or 0) - (old or 0)) >= LEAST_GAIN else 0

    def pin(self) -> None:
        self.baseline = self._inspection.all_settings
        self._then.scores, self._then.basis = dict(self._now.scores), dict(self._now.basis)
        self._schedule()

    def start_over(self) -> None:
        self.baseline, self._now, self._then = self._inspection.all_settings, _Sheet(), _Sheet()
        self._schedule()

    def _schedule(self) -> None:
        if self._session.workspace and not self._soon.isActive():
            self._soon.start()

    def _rescore(self) -> None:
        scorer, task = self._session.scorer, self._session.scoring
        if scorer is None:
            return
        if self._goal not in self.goals:
            self._goal = self.goals[0]
        entries, settings, baseline = list(self._session.entries.values()), self._inspection.all_settings, self.baseline
        labelled, others = [one for one in entries if one.truth], [one for one in entries if not one.truth]
        now, then = self._now, self._then
        # Pages with no labels come last. They have only a confidence to show.
        rounds = [
            (now.stale(labelled, settings), settings, [now, then] if settings == baseline else [now]),
            (then.stale(labelled, baseline), baseline, [then]),
            (now.stale(others, settings), settings, [now]),
        ]

        def job(progress: Progress) -> None:
            for some, used, sheets in rounds:
                take = partial(self._take, sheets, used, {entry.id: entry.truth for entry in some})
                scorer.scores(some, used, progress, partial(lambda take, found: task.post(partial(take, found)), take))

        if any(some for some, _, _ in rounds):
            task.start("Scoring", job, lambda _: self.changed.emit())
        else:
            task.cancel()
        self.changed.emit()

    def _take(
        self, sheets: list[_Sheet], settings: Settings, truths: dict[str, Truth], found: dict[str, Score]
    ) -> None:
        for sheet in sheets:
            sheet.scores |= found
            sheet.basis |= {name: (settings, truths[name]) for name in found}
        self.changed.emit()
        # A batch that was under way when the settings went back has just made these stale.
        if settings not in (self._inspection.all_settings, self.baseline) and not self._session.scoring.title:
            self._schedule()
