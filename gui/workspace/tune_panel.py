"""The plot of one setting, and the buttons that tune and train."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QSizePolicy, QWidget

from blocklens.core.inputs import loading
from blocklens.core.pipeline.active_settings import inactive_settings
from blocklens.core.pipeline.declared import DECLARED, settings_of
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.widgets.parts import button, column, named, plain_label, row
from blocklens.gui.workspace.session import WorkspaceSession
from blocklens.gui.workspace.tuner import Tuner

if TYPE_CHECKING:
    from blocklens.gui.workspace.plot import Plot


class TunePanel(QWidget):
    def __init__(self, inspection: Inspection, session: WorkspaceSession, review: ReviewSession, tuner: Tuner) -> None:
        super().__init__()
        self._inspection, self._session, self._review, self._tuner = inspection, session, review, tuner
        self._plottable: list[str] = []
        self.plot: Plot | None = None
        self.setting = named(QComboBox(), "Setting to plot")
        self.setting.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plot_button = button("Plot", "Plot the workspace's score against this setting", self._start_plot)
        self.tune_button = button("Auto-tune", "Search the method's settings for a better score", tuner.tune)
        self.train_button = button("Train auto", "Train auto further on the accepted labels", tuner.train)
        self.rules_button = button("Learn rules", "Learn site rules from the accepted labels", tuner.learn_rules)
        self.save_button = button("Save", "Save the settings in the workspace", session.save_settings)
        self.hint = plain_label(dim=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText)
        top = row(self.setting, self.plot_button)
        top.setStretch(0, 1)
        self._parts = column(
            self,
            top,
            self.hint,
            self.legend,
            row(self.tune_button, self.rules_button, self.train_button, None, self.save_button),
        )
        self._parts.setStretch(1, 1)
        self.setting.textActivated.connect(self.plot_button.click)
        signals = inspection.settings_changed, session.entries_changed, session.jobs.changed, session.settings_saved
        for signal in (*signals, tuner.curve_changed, review.changed):
            signal.connect(self._refresh)

    def _start_plot(self) -> None:
        self._tuner.plot(DECLARED[self.setting.currentData()])

    def _set(self, value: float) -> None:
        if setting := self._tuner.plotted:
            self._inspection.replace(self._inspection.all_settings.updated({setting.name: setting.nearest(value)}))

    def _refresh(self) -> None:
        if self._session.workspace is None:
            return
        session, tuner, settings = self._session, self._tuner, self._inspection.all_settings
        inactive = [*inactive_settings(settings), *loading.SECTION.settings]
        plottable = [one.name for one in settings_of(settings.method) if one not in inactive]
        if plottable != self._plottable:
            self._plottable, chosen = plottable, self.setting.currentData()
            self.setting.clear()
            for name in plottable:
                self.setting.addItem(f"{DECLARED[name].title} ({name})", name)
            self.setting.setCurrentIndex(max(self.setting.findData(chosen), 0))
        has_truth = any(entry.truth for entry in session.entries.values())
        for widget in (self.tune_button, self.rules_button, self.train_button):
            widget.setEnabled(has_truth and not session.jobs.title)
        self.plot_button.setEnabled(has_truth and tuner.can_plot)
        self.save_button.setEnabled(session.has_unsaved_settings)
        waiting = "Choose a setting to see the whole set's score along its range."
        self.hint.setText(waiting if has_truth else "Accept some pages first. They are what is tuned against.")
        self.hint.setVisible(tuner.plotted is None)
        self.legend.setVisible(tuner.plotted is not None)
        if self.plot:
            self.plot.setVisible(tuner.plotted is not None)
        if tuner.plotted:
            self._draw()

    def _draw(self) -> None:
        # pyqtgraph is slow to import, and most runs never plot.
        from blocklens.gui.workspace.plot import LINES, Plot

        if self.plot is None:
            self.plot = Plot()
            self.plot.chosen.connect(self._set)
            self._parts.insertWidget(1, self.plot, 1)
        setting, goal = self._tuner.plotted, self._review.goal
        assert setting is not None
        self.plot.show_curve(setting, self._tuner.curve, goal, self._inspection.all_settings[setting])
        names = LINES if goal == "body" else {goal: LINES["F1"]}
        keys = [
            f'<span style="color:{one.name()}">{sign}</span> {name}'
            for (name, one), sign in zip(names.items(), "━╍┈", strict=False)
        ]
        self.legend.setText(
            " &nbsp;".join([*keys, "<b>Out of date</b>" if self._tuner.is_curve_stale else "Click to set"])
        )
