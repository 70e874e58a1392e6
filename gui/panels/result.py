"""The result, ready to copy, with what the last change gained and lost."""

import json
from html import escape

import numpy as np
from PySide6.QtCore import QByteArray, QUrl
from PySide6.QtGui import QFontDatabase, QGuiApplication, QShowEvent, QTextDocument
from PySide6.QtWidgets import QGridLayout, QLabel, QPlainTextEdit, QStackedWidget, QTabBar, QTextBrowser, QWidget

from blocklens.core.article.losses import note_on_losses
from blocklens.core.base.wording import capitalised, counted
from blocklens.core.explain.comparison import Change
from blocklens.core.fields import Field, short_fields
from blocklens.core.kinds.stage import KIND, PageKind
from blocklens.core.pipeline.analysis import Analysis
from blocklens.gui.layers.colours import colour_of, swatch
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.panels.marked_text import MarkedText
from blocklens.gui.widgets.parts import Line, button, column, named, plain_label, row, set_bold


class _OfflineDocument(QTextDocument):
    """A page names its pictures, and must not have a file or an address read by doing so."""

    def loadResource(self, type: int, name: QUrl | str) -> QByteArray:
        return QByteArray()


class ResultPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.fields: dict[str, Line] = {}
        self._titles: dict[str, QLabel] = {}
        grid = self._grid = QGridLayout()
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(8)
        grid.setColumnStretch(1, 1)
        self.kind = named(Line(dim=True), "Kind of page")
        for field in short_fields():
            self._add_field(field)
        set_bold(self.fields["title"], True)
        self.body = MarkedText(inspection, "Body text")
        self.markdown = named(QTextBrowser(openLinks=False), "Result as Markdown")
        self.markdown.setDocument(_OfflineDocument(self.markdown))
        self.json = named(QPlainTextEdit(readOnly=True), "Result as JSON")
        self.json.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.forms, self._views = named(QTabBar(), "Format of the result"), QStackedWidget()
        for title, view in (("Text", self.body), ("Markdown", self.markdown), ("JSON", self.json)):
            self.forms.addTab(title)
            self._views.addWidget(view)
        self.forms.setUsesScrollButtons(False)
        self.size_line = named(Line(dim=True), "Size of the body")
        self.copy_button = button("", "Copy the result in this format", self._copy_form, flat=True, icon="copy")
        self.summary, self.remark = Line(), plain_label()
        self.next_change = button("Show", "Go to the next change", self._show_next_change, flat=True)
        forms = row(self.forms, self.size_line, self.copy_button, wide=self.size_line)
        changes = row(self.summary, self.next_change, wide=self.summary)
        parts = column(self, grid, self.kind, forms, self._views, self.remark, changes)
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

    def _add_field(self, field: Field) -> None:
        number = len(self.fields)
        self._titles[field.name] = QLabel(f"{swatch(colour_of(field.name))} {field.title}")
        self.fields[field.name] = named(Line(), field.title)
        self._grid.addWidget(self._titles[field.name], number, 0)
        self._grid.addWidget(self.fields[field.name], number, 1)

    def _copy_form(self) -> None:
        if self._views.currentWidget() is self.body:
            self.copy("body")
        elif scene := self._inspection.scene:
            is_json = self._views.currentWidget() is self.json
            QGuiApplication.clipboard().setText(_as_json(scene.result) if is_json else scene.result.markdown)
            self._inspection.status_message.emit(f"Copied the {'JSON' if is_json else 'Markdown'}.")

    def _refresh(self) -> None:
        self._show_fields()
        self._show_text()

    def _show_fields(self) -> None:
        result, change = self._inspection.scene.result if self._inspection.scene else None, self._change
        fields = result.fields if result else self._inspection.settings.fields
        for field in short_fields(fields):
            if field.name not in self.fields:
                self._add_field(field)
        for name, line in self.fields.items():
            text = result.text(name)[:1000] if result and name in fields else ""
            line.setText(text or ("None found" if result else ""))
            line.setToolTip(f"<span>{escape(text)}</span>" if text else "")
            line.setVisible(name in fields)
            self._titles[name].setVisible(name in fields)
        kind = result.by_stage.get(KIND) if result else None
        reason = kind.reason if isinstance(kind, PageKind) else ""
        self.kind.setText(capitalised(kind.verdict) if isinstance(kind, PageKind) else "")
        self.kind.setToolTip(f"<span>{escape(reason)}</span>" if reason else "")
        size = "" if result is None else f"{len(result.body):,} characters" if result.body else "No body"
        if result and result.body and result.confidence is not None:
            size += f", {result.confidence:.0%} sure"
        self.size_line.setText(size)
        self.copy_button.setEnabled(result is not None)
        self.summary.setText("" if change is None else _summary(change))
        self.summary.setToolTip("" if change is None else f"<span>{escape(change.in_full)}</span>")
        self.summary.setVisible(change is not None)
        self.next_change.setVisible(bool(change))

    def _show_text(self) -> None:
        if not self.isVisible():
            return
        result = self._inspection.scene.result if self._inspection.scene else None
        self._views.setCurrentIndex(self.forms.currentIndex())
        self.remark.setText(self._remark_on(result) if result else "")
        self.remark.setVisible(bool(self.remark.text()))
        if self._views.currentWidget() is self.body:
            self.body.setPlaceholderText("No body was found. The Why panel says why." if result else "No page is open.")
            self.body.show_body(result, self._change)
            return
        view = self.json if self._views.currentWidget() is self.json else self.markdown
        position = view.verticalScrollBar().value()
        if view is self.json:
            view.setPlainText(_as_json(result) if result else "")
        else:
            view.document().setMarkdown(result.markdown if result else "")
        view.verticalScrollBar().setValue(position)

    def _remark_on(self, result: Analysis) -> str:
        if self._views.currentWidget() is self.markdown:
            return note_on_losses(result.page, result.findings["body"].nodes)
        if self._views.currentWidget() is self.body and result.declared_body:
            return "This text comes from the page's JSON-LD."
        if self._views.currentWidget() is self.body and (missing := result.unlocated):
            return f"The text in italics ({counted(len(missing), 'passage')}) was not found on the page."
        return ""

    def _show_next_change(self) -> None:
        if change := self._change:
            self.body.show_next(np.concatenate([*change.gained.values(), *change.lost.values()]))


def _as_json(result: Analysis) -> str:
    return json.dumps(result.record(), ensure_ascii=False, indent=1)


def _summary(change: Change) -> str:
    return f"Last change: {change.in_brief}" if change.in_brief else "No change on this page"
