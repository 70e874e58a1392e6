"""The plot of one setting, the table of methods, and the buttons that tune and train."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QMenu, QToolButton, QWidget

from blocklens.core.base.files import write_output
from blocklens.core.evaluation.curve import CURVE_FORMATS, plottable
from blocklens.core.evaluation.method_table import all_methods
from blocklens.core.evaluation.table_formats import TABLE_FORMATS, file_contents
from blocklens.core.pipeline.declared import AS_DESCRIBED, DECLARED
from blocklens.gui.layers import labelled_blocks
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.widgets.dialogs import ask_file, reporting
from blocklens.gui.widgets.parts import Line, button, column, named, plain_label, row, shrinking
from blocklens.gui.workspace.chart import Chart
from blocklens.gui.workspace.methods_view import MethodsView
from blocklens.gui.workspace.plot import Plot
from blocklens.gui.workspace.session import WorkspaceSession
from blocklens.gui.workspace.tuner import Tuner


class TunePanel(QWidget):
    def __init__(self, inspection: Inspection, session: WorkspaceSession, review: ReviewSession, tuner: Tuner) -> None:
        super().__init__()
        self._inspection, self._session, self._review, self._tuner = inspection, session, review, tuner
        self._plottable: list[str] = []
        self._is_for_blocks: bool | None = None
        self.setting = shrinking(named(QComboBox(), "Setting to plot"))
        self.plot_button = button("Plot", "Plot the workspace's score against this setting", self._start_plot)
        self.compare_button = button("Methods", "Score the methods side by side", self._start_comparison)
        self.methods = QMenu(self)
        """The methods that are ticked here are compared."""
        self.methods.aboutToShow.connect(self._list_methods)
        self.compare_button.setMenu(self.methods)
        self.compare_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        # The style sheet leaves no room for the arrow.
        self.compare_button.setStyleSheet("QToolButton { padding-right: 20px }")
        self.tune_button = button("Auto-tune", "Search the method's settings for a better score", tuner.tune)
        self.train_button = button("Train auto", "Train auto further on the accepted labels", tuner.train)
        self.rules_button = button("Learn rules", "Learn site rules from the accepted labels", tuner.learn_rules)
        self.save_button = button("Save", "Save the settings in the workspace", session.save_settings)
        self.hint = plain_label(dim=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)

        self.plot, self.table, self.state = Plot(), MethodsView(), Line(dim=True)
        self.enlarge_button = button("Enlarge", "Show this in a window of its own", self._enlarge, flat=True)
        self.export_button = button("Export…", "Save this as a file", self._export, flat=True)
        self.results = QWidget()
        under = row(self.state, self.enlarge_button, self.export_button, wide=self.state)
        parts = column(self.results, self.plot, self.table, under, margin=0)
        parts.setStretchFactor(self.plot, 1)
        self.enlarged = QDialog(self)
        self.enlarged.setWindowTitle("Scores of the workspace")
        self.enlarged.resize(860, 620)
        self._large = column(self.enlarged)
        self._parts = column(
            self,
            row(self.setting, self.plot_button, self.compare_button, wide=self.setting),
            self.results,
            self.hint,
            row(self.tune_button, self.rules_button, self.train_button, None, self.save_button),
        )
        for part in (self.results, self.hint):
            self._parts.setStretchFactor(part, 1)

        self.plot.chosen.connect(self._set)
        self.enlarged.finished.connect(self._shrink)
        self.setting.textActivated.connect(self.plot_button.click)
        for signal in (session.workspace_changed, inspection.blindness_changed):
            signal.connect(self.enlarged.close)
        signals = inspection.settings_changed, session.entries_changed, session.jobs.changed, session.settings_saved
        for signal in (*signals, tuner.results_changed, review.changed):
            signal.connect(self._refresh)

    def _start_plot(self) -> None:
        if name := self.setting.currentData():
            self._tuner.plot(DECLARED[name])

    def _list_methods(self) -> None:
        """The method in use is always compared, and comes first."""
        settings = self._inspection.all_settings
        unticked = {action.data() for action in self.methods.actions() if not action.isChecked()}
        self.methods.clear()
        for name in all_methods(settings.with_default(AS_DESCRIBED.name)):
            action = self.methods.addAction(name.replace(f",{AS_DESCRIBED.name}", " as described"))
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(name not in unticked)

    def _start_comparison(self) -> None:
        self._list_methods()
        self._tuner.compare([action.data() for action in self.methods.actions() if action.isChecked()])

    def _set(self, value: float) -> None:
        if setting := self._tuner.plotted:
            self._inspection.replace(self._inspection.all_settings.updated({setting.name: setting.nearest(value)}))

    def _enlarge(self) -> None:
        self._large.addWidget(self.results)
        self.enlarged.show()
        self._refresh()

    def _shrink(self) -> None:
        self._parts.insertWidget(1, self.results, 1)
        self._refresh()

    def _export(self) -> None:
        chart, table, inspection = self.plot.chart, self._tuner.table, self._inspection
        if chart:
            stem = chart.setting.name.replace(".", "-")
            if chosen := ask_file(self.results, inspection, "Export the plot", stem, CURVE_FORMATS[::-1]):
                with reporting(inspection, f"Saved {chosen[0]}."):
                    chart.save(*chosen)
        elif table and (chosen := ask_file(self.results, inspection, "Export the table", "methods", [*TABLE_FORMATS])):
            path, form = chosen
            with reporting(inspection, f"Saved {path}."):
                write_output(path, file_contents(TABLE_FORMATS[form](table, None), form))

    def _refresh(self) -> None:
        if self._session.workspace is None:
            return
        session, tuner = self._session, self._tuner
        self._list_settings()
        has_truth = any(entry.truth for entry in session.entries.values())
        for widget in (self.tune_button, self.rules_button, self.train_button):
            widget.setEnabled(has_truth and not session.jobs.title)
        for widget in (self.plot_button, self.compare_button):
            widget.setEnabled(has_truth and tuner.can_plot)
        self.save_button.setEnabled(session.has_unsaved_settings)
        self._show_results(has_truth)

    def _list_settings(self) -> None:
        """With blocks as the goal, the settings are those of vips, and the page shows its true blocks."""
        is_for_blocks = self._review.goal == "segments"
        has_switched, self._is_for_blocks = is_for_blocks != self._is_for_blocks, is_for_blocks
        names = [one.name for one in plottable(self._inspection.all_settings, self._review.goal)]
        if names != self._plottable:
            self._plottable, chosen = names, None if has_switched else self.setting.currentData()
            self.setting.clear()
            for name in names:
                self.setting.addItem(f"{DECLARED[name].title} ({name})", name)
            self.setting.setCurrentIndex(max(self.setting.findData(chosen), 0))
        if has_switched:
            self._inspection.show_layer(labelled_blocks.LAYER.name, is_for_blocks)

    def _show_results(self, has_truth: bool) -> None:
        tuner, setting = self._tuner, self._tuner.plotted
        present = self._inspection.all_settings
        self.plot.show_chart(Chart(setting, tuner.curve, self._review.goal, present[setting]) if setting else None)
        self.table.show_table(tuner.table)
        has_results, is_enlarged = bool(setting or tuner.table), self.results.parent() is self.enlarged
        self.results.setVisible(has_results)
        self.enlarge_button.setVisible(not is_enlarged)
        self.export_button.setEnabled(not (tuner.is_stale or tuner.is_plotting) and bool(tuner.curve or tuner.table))
        self.state.setText("Out of date" if tuner.is_stale else "Click to set" if setting else "")
        self.hint.setVisible(is_enlarged or not has_results)
        if not has_truth:
            self.hint.setText("Accept the labels of some pages first. Tuning needs them to score against.")
        elif is_enlarged:
            self.hint.setText("The scores are in a window of their own.")
        else:
            self.hint.setText("Choose a setting to plot the score for each of its values, or compare the methods.")
