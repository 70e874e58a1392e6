"""The long jobs that look for better settings or a better model. None changes anything until it is reviewed."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from blocklens.core.progress import Progress
from blocklens.core.settings import Value
from blocklens.core.thresholds import Setting
from blocklens.core.tuning.curve import sweep
from blocklens.core.tuning.further import train_further
from blocklens.core.tuning.scoring import Figures
from blocklens.core.tuning.search import DEFAULT_TRIALS, tune
from blocklens.gui.inspection import Inspection
from blocklens.gui.workspace.desk import Desk
from blocklens.gui.workspace.scoreboard import Scoreboard


class Tuner(QObject):
    curve_changed = Signal()
    tuned = Signal(object)
    trained = Signal(object)

    def __init__(self, inspection: Inspection, desk: Desk, scoreboard: Scoreboard) -> None:
        super().__init__(desk)
        self._inspection, self._desk, self._scoreboard = inspection, desk, scoreboard
        self.plotted: Setting[Any] | None = None
        self.curve: dict[Value, Figures] = {}
        self._basis: object = None
        desk.workspace_changed.connect(self._forget_curve)

    @property
    def is_curve_stale(self) -> bool:
        """Whether another setting, or a label, has changed since it was plotted."""
        return self.plotted is not None and self._basis != self._basis_now(self.plotted)

    def plot(self, setting: Setting[Any]) -> None:
        scorer, task, settings = self._desk.scorer, self._desk.work, self._inspection.whole
        if scorer is None:
            return
        entries, curve = list(self._desk.entries.values()), dict[Value, Figures]()
        self.plotted, self.curve, self._basis = setting, curve, self._basis_now(setting)

        def add(value: Value, found: Figures) -> None:
            curve[value] = found
            self.curve_changed.emit()

        def job(progress: Progress) -> None:
            for value, found in sweep(scorer, entries, settings, setting, progress):
                task.post(partial(add, value, found))

        task.start("Plotting", job, lambda _: None)
        self.curve_changed.emit()

    def tune(self) -> None:
        if scorer := self._desk.scorer:
            entries, goal = list(self._desk.entries.values()), self._scoreboard.goal
            job = partial(tune, scorer, entries, self._inspection.whole, goal, DEFAULT_TRIALS)
            self._desk.work.start("Tuning", job, self.tuned.emit)

    def train(self) -> None:
        if scorer := self._desk.scorer:
            job = partial(train_further, scorer, list(self._desk.entries.values()), self._inspection.whole)
            self._desk.work.start("Training", job, self.trained.emit)

    def _basis_now(self, setting: Setting[Any]) -> object:
        truths = [entry.truth for entry in self._desk.entries.values()]
        return self._inspection.whole.updated({setting.name: setting.default}), truths

    def _forget_curve(self) -> None:
        self.plotted, self.curve = None, {}
        self.curve_changed.emit()
