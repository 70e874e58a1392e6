"""The long jobs that score the workspace, or look for better settings. None changes anything until it is reviewed."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal, SignalInstance

from blocklens.core.base.progress import Progress
from blocklens.core.base.setting import Setting, Value
from blocklens.core.evaluation.curve import sweep, values_along
from blocklens.core.evaluation.fine_tuning import train_further
from blocklens.core.evaluation.method_table import MethodTable, compare_methods
from blocklens.core.evaluation.rule_learning import learn_rules
from blocklens.core.evaluation.scoring import Figures, figures
from blocklens.core.evaluation.tuning import DEFAULT_TRIALS, tune
from blocklens.core.pipeline.declared import AS_DESCRIBED
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Truth
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.workspace.session import WorkspaceSession

_PLOTTING = "Plotting"


class Tuner(QObject):
    results_changed = Signal()
    """The results are a curve or a table, whichever was asked for last."""
    tuned = Signal(object)
    trained = Signal(object)
    learnt = Signal(object)

    def __init__(self, inspection: Inspection, session: WorkspaceSession, review: ReviewSession) -> None:
        super().__init__(session)
        self._inspection, self._session, self._review = inspection, session, review
        self.plotted: Setting[Any] | None = None
        self.curve: dict[Value, Figures] = {}
        self.table: MethodTable | None = None
        self._basis: tuple[Settings, list[Truth]] | None = None
        self._held_back: list[tuple[SignalInstance, object]] = []
        session.workspace_changed.connect(self._forget_results)
        inspection.blindness_changed.connect(self._announce_held_back)

    @property
    def is_plotting(self) -> bool:
        return self._session.jobs.title == _PLOTTING

    @property
    def can_plot(self) -> bool:
        """A new plot or table may take the place of a plot that is being drawn, but of no other job."""
        return self.is_plotting or not self._session.jobs.title

    @property
    def is_stale(self) -> bool:
        """The results are stale once a label has changed, or a setting other than the plotted one."""
        return self._basis is not None and self._basis != self._basis_now()

    def plot(self, setting: Setting[Any]) -> None:
        scorer, runner, settings = self._session.scorer, self._session.jobs, self._inspection.all_settings
        if scorer is None:
            return
        entries, curve = list(self._session.entries.values()), dict[Value, Figures]()
        self.plotted, self.curve, self.table = setting, curve, None
        self._basis, values = self._basis_now(), values_along(setting, settings[setting])

        def add(value: Value, found: Figures) -> None:
            curve[value] = found
            self.results_changed.emit()

        def job(progress: Progress) -> None:
            for value, scores in sweep(scorer, entries, settings, setting, values, progress):
                runner.post(add, value, figures(entries, scores))

        runner.start(_PLOTTING, job, lambda _: None)
        self.results_changed.emit()

    def compare(self, names: list[str]) -> None:
        """The names are from `all_methods`. The method in use comes first, so the others are held against it."""
        scorer, present = self._session.scorer, self._inspection.all_settings
        if scorer is None:
            return
        methods = {f"{present.method},{AS_DESCRIBED.name}" if present.is_as_described else present.method: present}
        for name in names:
            method, _, described = name.partition(",")
            methods.setdefault(name, present.updated_everywhere({AS_DESCRIBED.name: bool(described)}, method=method))
        self._forget_results()
        basis = self._basis_now()

        def show(table: MethodTable) -> None:
            self.table, self._basis = table, basis
            self.results_changed.emit()

        job = partial(compare_methods, scorer, list(self._session.entries.values()), methods)
        self._session.jobs.start("Comparing methods", job, show)

    def tune(self) -> None:
        if scorer := self._session.scorer:
            entries, goal = list(self._session.entries.values()), self._review.goal
            job = partial(tune, scorer, entries, self._inspection.all_settings, goal, DEFAULT_TRIALS)
            self._session.jobs.start("Tuning", job, partial(self._announce, self.tuned))

    def train(self) -> None:
        if scorer := self._session.scorer:
            job = partial(train_further, scorer, list(self._session.entries.values()), self._inspection.all_settings)
            self._session.jobs.start("Training", job, partial(self._announce, self.trained))

    def learn_rules(self) -> None:
        if scorer := self._session.scorer:
            job = partial(learn_rules, scorer, list(self._session.entries.values()), self._inspection.all_settings)
            self._session.jobs.start("Learning rules", job, partial(self._announce, self.learnt))

    def _announce(self, signal: SignalInstance, found: object) -> None:
        """What a job has found comes with scores, so it waits while the user labels blind."""
        self._held_back.append((signal, found))
        self._announce_held_back()

    def _announce_held_back(self) -> None:
        if not self._inspection.is_blind:
            waiting, self._held_back = self._held_back, []
            for signal, found in waiting if self._session.workspace else ():
                signal.emit(found)

    def _basis_now(self) -> tuple[Settings, list[Truth]]:
        settings, truths = self._inspection.all_settings, [entry.truth for entry in self._session.entries.values()]
        return settings.with_default(self.plotted.name) if self.plotted else settings, truths

    def _forget_results(self) -> None:
        self.plotted, self.curve, self.table, self._basis = None, {}, None, None
        self.results_changed.emit()
