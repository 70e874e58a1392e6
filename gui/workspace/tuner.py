"""The long jobs that look for better settings or a better model. None changes anything until it is reviewed."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from blocklens.core.base.progress import Progress
from blocklens.core.base.setting import Setting, Value
from blocklens.core.evaluation.curve import sweep
from blocklens.core.evaluation.fine_tuning import train_further
from blocklens.core.evaluation.rule_learning import learn_rules
from blocklens.core.evaluation.scoring import Figures
from blocklens.core.evaluation.tuning import DEFAULT_TRIALS, tune
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Truth
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.workspace.session import WorkspaceSession

_PLOTTING = "Plotting"


class Tuner(QObject):
    curve_changed = Signal()
    tuned = Signal(object)
    trained = Signal(object)
    learnt = Signal(object)

    def __init__(self, inspection: Inspection, session: WorkspaceSession, review: ReviewSession) -> None:
        super().__init__(session)
        self._inspection, self._session, self._review = inspection, session, review
        self.plotted: Setting[Any] | None = None
        self.curve: dict[Value, Figures] = {}
        self._basis: tuple[Settings, list[Truth]] | None = None
        session.workspace_changed.connect(self._forget_curve)

    @property
    def can_plot(self) -> bool:
        """A new plot may take the place of one that is being drawn, but of no other job."""
        return self._session.jobs.title in ("", _PLOTTING)

    @property
    def is_curve_stale(self) -> bool:
        """The curve is stale once another setting, or a label, has changed."""
        return self.plotted is not None and self._basis != self._basis_now(self.plotted)

    def plot(self, setting: Setting[Any]) -> None:
        scorer, runner, settings = self._session.scorer, self._session.jobs, self._inspection.all_settings
        if scorer is None:
            return
        entries, curve = list(self._session.entries.values()), dict[Value, Figures]()
        self.plotted, self.curve, self._basis = setting, curve, self._basis_now(setting)

        def add(value: Value, found: Figures) -> None:
            curve[value] = found
            self.curve_changed.emit()

        def job(progress: Progress) -> None:
            for value, found in sweep(scorer, entries, settings, setting, progress):
                runner.post(add, value, found)

        runner.start(_PLOTTING, job, lambda _: None)
        self.curve_changed.emit()

    def tune(self) -> None:
        if scorer := self._session.scorer:
            entries, goal = list(self._session.entries.values()), self._review.goal
            job = partial(tune, scorer, entries, self._inspection.all_settings, goal, DEFAULT_TRIALS)
            self._session.jobs.start("Tuning", job, self.tuned.emit)

    def train(self) -> None:
        if scorer := self._session.scorer:
            job = partial(train_further, scorer, list(self._session.entries.values()), self._inspection.all_settings)
            self._session.jobs.start("Training", job, self.trained.emit)

    def learn_rules(self) -> None:
        if scorer := self._session.scorer:
            job = partial(learn_rules, scorer, list(self._session.entries.values()), self._inspection.all_settings)
            self._session.jobs.start("Learning rules", job, self.learnt.emit)

    def _basis_now(self, setting: Setting[Any]) -> tuple[Settings, list[Truth]]:
        truths = [entry.truth for entry in self._session.entries.values()]
        return self._inspection.all_settings.with_default(setting.name), truths

    def _forget_curve(self) -> None:
        self.plotted, self.curve = None, {}
        self.curve_changed.emit()
