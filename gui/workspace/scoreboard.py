"""Every page's score under the present settings and under a pinned baseline, kept up to date in the background."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from blocklens.core.base.progress import Progress
from blocklens.core.evaluation.held_out import LEAST_GAIN
from blocklens.core.evaluation.scoring import Score, goals
from blocklens.core.inputs.loading import RENDER
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry, Truth
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.workspace.session import WorkspaceSession


class _ScoreTable:
    """A table holds scores, and the settings and the truth that each was worked out from."""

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
        self._present, self._pinned = _ScoreTable(), _ScoreTable()
        self._soon = QTimer(self, singleShot=True, interval=80)
        self._soon.timeout.connect(self._rescore)
        session.workspace_changed.connect(self.start_over)
        session.entries_changed.connect(self._schedule)
        inspection.settings_changed.connect(self._schedule)

    @property
    def scores(self) -> dict[str, Score]:
        return self._present.scores

    @property
    def baseline_scores(self) -> dict[str, Score]:
        return self._pinned.scores

    @property
    def is_current(self) -> bool:
        """This is true once every labelled page has been scored under the present settings and the baseline."""
        labelled = [entry for entry in self._session.entries.values() if entry.truth]
        return not (
            self._present.stale(labelled, self._inspection.all_settings) or self._pinned.stale(labelled, self.baseline)
        )

    @property
    def goals(self) -> list[str]:
        truths = [entry.truth for entry in self._session.entries.values()]
        possible = [goal for goal in goals() if goal != "segments" or self._inspection.settings[RENDER]]
        return [goal for goal in possible if any(truth.has(goal) for truth in truths)] or ["body"]

    @property
    def goal(self) -> str:
        """The table, the plot and auto-tune go by this figure."""
        return self._goal

    def choose_goal(self, goal: str) -> None:
        self._goal = goal
        self.changed.emit()

    def value(self, name: str) -> float | None:
        return self.scores[name].of(self._goal) if name in self.scores else None

    def change(self, name: str) -> float:
        """Return a page's gain over the baseline, or 0 where it is too small to show."""
        if name not in self.scores or name not in self.baseline_scores:
            return 0
        new, old = self.value(name), self.baseline_scores[name].of(self._goal)
        (_, new_truth), (_, old_truth) = self._present.basis[name], self._pinned.basis[name]
        if new is None or old is None or new_truth != old_truth:
            return 0
        return new - old if abs(new - old) >= LEAST_GAIN else 0

    def pin(self) -> None:
        self.baseline = self._inspection.all_settings
        self._pinned.scores, self._pinned.basis = dict(self._present.scores), dict(self._present.basis)
        self._schedule()

    def start_over(self) -> None:
        self.baseline, self._present, self._pinned = self._inspection.all_settings, _ScoreTable(), _ScoreTable()
        self._schedule()

    def _schedule(self) -> None:
        if self._session.workspace and not self._soon.isActive():
            self._soon.start()

    def _rescore(self) -> None:
        scorer, runner = self._session.scorer, self._session.scoring
        if scorer is None:
            return
        if self._goal not in self.goals:
            self._goal = self.goals[0]
        entries, settings, baseline = list(self._session.entries.values()), self._inspection.all_settings, self.baseline
        labelled, others = [one for one in entries if one.truth], [one for one in entries if not one.truth]
        present, pinned = self._present, self._pinned
        # Pages with no labels come last. They have only a confidence to show.
        rounds = [
            (present.stale(labelled, settings), settings, [present, pinned] if settings == baseline else [present]),
            (pinned.stale(labelled, baseline), baseline, [pinned]),
            (present.stale(others, settings), settings, [present]),
        ]

        def job(progress: Progress) -> None:
            for some, used, tables in rounds:
                truths = {entry.id: entry.truth for entry in some}
                scorer.scores(some, used, progress, partial(runner.post, self._take, tables, used, truths))

        if any(some for some, _, _ in rounds):
            runner.start("Scoring", job, lambda _: self.changed.emit())
        else:
            runner.cancel()
        self.changed.emit()

    def _take(
        self, tables: list[_ScoreTable], settings: Settings, truths: dict[str, Truth], found: dict[str, Score]
    ) -> None:
        for table in tables:
            table.scores |= found
            table.basis |= {name: (settings, truths[name]) for name in found}
        self.changed.emit()
        # A batch that was under way when the settings went back has just made these stale.
        if settings not in (self._inspection.all_settings, self.baseline) and not self._session.scoring.title:
            self._schedule()
