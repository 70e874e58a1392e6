"""The result, ready to copy, with what the last change gained and lost."""

from html import escape

import numpy as np
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QStackedWidget, QTabBar, QWidget

from blocklens.core.article.losses import note_on_losses
from blocklens.core.explain.comparison import Change
from blocklens.core.fields import short_fields
from blocklens.core.pipeline.analysis import Analysis
from blocklens.gui.layers.colours import colour_of
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.navigation import at_node
from blocklens.gui.panels.marked_text import MarkedText
from blocklens.gui.panels.result_views import JsonView, MarkdownView, as_json
from blocklens.gui.widgets.parts import Line, button, column, named, plain_label, row, set_bold


class ResultPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self._visited = -1
        self.fields = {field.name: named(Line(), field.name.capitalize()) for field in short_fields()}
        set_bold(self.fields["title"], True)
        grid = QGridLayout()
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(8)
        grid.setColumnStretch(1, 1)
        for line, name in enumerate(self.fields):
            grid.addWidget(
                QLabel(f'<span style="color:{colour_of(name).name()}">■</span> {name.capitalize()}'), line, 0
            )
            grid.addWidget(self.fields[name], line, 1)
        self.body, self.markdown, self.json = MarkedText(inspection, "Body text"), MarkdownView(), JsonView()
        self.forms, self._views = named(QTabBar(), "Form of the result"), QStackedWidget()
        for title, view in (("Text", self.body), ("Markdown", self.markdown), ("JSON", self.json)):
            self.forms.addTab(title)
            self._views.addWidget(view)
        self.forms.setUsesScrollButtons(False)
        self.size_line = named(Line(dim=True), "Size of the body")
        self.copy_button = button("", "Copy the result in this form", self._copy_form, flat=True, icon="copy")
        self.summary, self.remark = Line(), plain_label()
        self.next_change = button("Show", "Go to the next change", self._show_next_change, flat=True)
        forms = row(self.forms, self.size_line, self.copy_button, wide=self.size_line)
        changes = row(self.summary, self.next_change, wide=self.summary)
        parts = column(self, grid, forms, self._views, self.remark, changes)
        parts.setStretchFactor(self._views, 1)
        parts.setSpacing(2)
        parts.setContentsMargins(8, 6, 8, 4)
        self.forms.currentChanged.connect(self._show_text)
        inspection.result_changed.connect(self._show_fields)
        # Laying out a long text would hold a drag up, so it follows once the drag pauses.
        inspection.account_changed.connect(self._show_text)
        inspection.layers_changed.connect(self._refresh)
        self._refresh()

    def copy(self, field: str) -> None:
        if scene := self._inspection.scene:
            QGuiApplication.clipboard().setText(scene.result.text(field))
            self._inspection.status_message.emit(f"Copied the {field}.")

    def showEvent(self, event: QShowEvent) -> None:
        self._show_text()

    @property
    def _change(self) -> Change | None:
        scene = self._inspection.scene
        return scene.change if scene and "changes" in self._inspection.layers else None

    def _copy_form(self) -> None:
        if self._views.currentWidget() is self.body:
            self.copy("body")
        elif scene := self._inspection.scene:
            is_json = self._views.currentWidget() is self.json
            QGuiApplication.clipboard().setText(as_json(scene.result) if is_json else scene.result.markdown)
            self._inspection.status_message.emit(f"Copied the {'JSON' if is_json else 'Markdown'}.")

    def _refresh(self) -> None:
        self._show_fields()
        self._show_text()

    def _show_fields(self) -> None:
        result, change = self._inspection.scene.result if self._inspection.scene else None, self._change
        for name, field in self.fields.items():
            text = result.text(name)[:1000] if result else ""
            field.setText(text or ("None found" if result else ""))
            field.setToolTip(f"<span>{escape(text)}</span>" if text else "")
        size = "" if result is None else f"{len(result.body):,} characters" if result.body else "No body"
        if result and result.body and result.confidence is not None:
            size += f", {result.confidence:.0%} sure"
        self.size_line.setText(size)
        self.copy_button.setEnabled(result is not None)
        self.summary.setText("" if change is None else _summary(change))
        self.summary.setVisible(change is not None)
        self.next_change.setVisible(bool(change))

    def _show_text(self) -> None:
        scene = self._inspection.scene
        if not self.isVisible():
            return
        self._views.setCurrentIndex(self.forms.currentIndex())
        self.remark.setText(self._remark_on(scene.result) if scene else "")
        self.remark.setVisible(bool(self.remark.text()))
        if isinstance(view := self._views.currentWidget(), MarkdownView | JsonView):
            view.show_result(scene.result if scene else None)
            return
        self.body.setPlaceholderText("No body was found. The Why panel says why." if scene else "No page is open.")
        self.body.show_body(scene.result if scene else None, self._change)

    def _remark_on(self, result: Analysis) -> str:
        if self._views.currentWidget() is self.markdown:
            return note_on_losses(result.page, result.findings["body"].nodes)
        if self._views.currentWidget() is self.body and result.outside and (missing := result.outside.unlocated):
            return f"The passages in italics, {len(missing)} in all, were not found on the page."
        return ""

    def _show_next_change(self) -> None:
        scene = self._inspection.scene
        if scene and scene.change:
            starts = scene.result.page.flow.run_starts(
                np.concatenate([*scene.change.gained.values(), *scene.change.lost.values()])
            )
            self._visited = next((node for node in starts if node > self._visited), starts[0])
            self.body.scroll_to(self._visited)
            self._inspection.select(at_node(scene, self._visited), reveal=True)


def _summary(change: Change) -> str:
    return f"The change: {change.in_brief}." if change.in_brief else "The change left this result as it was."
