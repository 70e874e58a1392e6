"""Under the page, while a rule is being made: its selector, the ways to change it, and what it would do."""

from html import escape

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QLineEdit, QTreeWidget, QTreeWidgetItem

from blocklens.core.base.wording import counted, quoted
from blocklens.core.explain.rule_preview import RulePreview
from blocklens.core.rules.rule import EVERY_SITE
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.picker import Picker
from blocklens.gui.widgets.icons import icon
from blocklens.gui.widgets.parts import Line, accented, button, column, named, plain_label, row, shrinking

_LINES_IN_SIGHT = 6


class TakenList(QTreeWidget):
    """Each page that was tried, with every line that its body would lose or gain."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("What the rule would change on each page")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setFixedHeight(_LINES_IN_SIGHT * (self.fontMetrics().lineSpacing() + 4))

    def show_preview(self, preview: RulePreview | None) -> None:
        self.clear()
        for page in (preview.here, *preview.others) if preview else ():
            name = "This page" if preview and page is preview.here else quoted(page.name)
            item = QTreeWidgetItem(self, [f"{name}: {page.outcome}"])
            if page.removes_much:
                item.setIcon(0, icon("warning"))
            for sign, line in page.lines:
                child = QTreeWidgetItem(item, [f"{sign} {' '.join(line.split())}"])
                child.setToolTip(0, f"<span>{escape(line)}</span>")
        self.expandAll()


class PickerBar(QFrame):
    closed = Signal()

    def __init__(self, inspection: Inspection, picker: Picker) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.setAccessibleName("New rule")
        self._inspection, self._picker = inspection, picker
        self.kind, self.outcome = plain_label(bold=True), named(Line(), "What the rule would do")
        self.kind.setWordWrap(False)
        self.field, self.selector = named(QLineEdit(), "Selector"), shrinking(named(QComboBox(), "Selector"))
        self.selector.setLineEdit(self.field)
        self.selector.setCompleter(None)  # type: ignore[arg-type]  # Qt takes None for no completion.
        self.selector.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.selector.setToolTip("Type CSS, XPath or ld:Type.property, or choose another selector for the same element")
        self.narrower = button("Narrower", "Narrower (Ctrl+Down)", lambda: picker.widen(-1), icon="narrower")
        self.wider = button("Wider", "Wider (Ctrl+Up)", lambda: picker.widen(1), icon="wider")
        self.more = button(
            "More like it",
            "Try the next broader selector. After the broadest comes the narrowest again",
            picker.next_selector,
        )
        self.address = QCheckBox("Its address")
        self.address.setToolTip("Take the address of the link or picture, instead of its text")
        self.address.clicked.connect(picker.take_address)
        self.scope = named(QComboBox(), "Which pages the rule is for")
        self.scope.setMaximumWidth(170)
        self.scope.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.add = accented(button("Add rule", "Add the rule (Enter)", picker.add))
        self.cancel = button("Cancel", "Cancel the rule (Esc)", picker.cancel)
        top = row(self.kind, self.selector, self.address, self.narrower, self.wider, self.more, wide=self.selector)
        self.warning, self.taken = plain_label(bold=True), TakenList()
        bottom = row(self.outcome, self.scope, self.cancel, self.add, wide=self.outcome)
        column(self, top, self.taken, self.warning, bottom, margin=6)
        QShortcut(QKeySequence("Ctrl+Up"), self, self.wider.click)
        QShortcut(QKeySequence("Ctrl+Down"), self, self.narrower.click)
        self.field.textEdited.connect(picker.type_in)
        self.field.returnPressed.connect(picker.add)
        self.selector.textActivated.connect(picker.type_in)
        self.scope.activated.connect(lambda index: picker.limit_to(*picker.scopes[index]))
        picker.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        picker, draft, trial = self._picker, self._picker.draft, self._picker.trial
        if draft is None:
            self.hide()
            self.closed.emit()
            return
        if self.isHidden():
            self._open()
        self.kind.setText(f"{picker.title}: ")
        self.scope.setCurrentIndex(self.scope.findData(draft.site + draft.path))
        self.address.setVisible(draft.holder is not None)
        self.address.setChecked(draft.takes_address)
        self.narrower.setEnabled(picker.can_widen(-1))
        self.wider.setEnabled(picker.can_widen(1))
        self.add.setEnabled(bool(trial and trial.rule))
        if trial is None:
            return
        self._show_outcome(trial.preview.sentence if trial.preview else trial.error, trial.preview)
        self.more.setEnabled(len(trial.proposals) > 1)
        if draft.typed is not None and draft.typed != self.field.text():
            self.field.setText(draft.typed)
        if draft.typed is None:
            with QSignalBlocker(self.selector):
                self.selector.clear()
                for number, (selector, found) in enumerate(trial.proposals.items()):
                    shown = found.with_owners.shown
                    tip = f"It matches {counted(len(shown), 'element')}." if shown else "The page declares this value."
                    self.selector.addItem(selector)
                    self.selector.setItemData(number, tip, Qt.ItemDataRole.ToolTipRole)

    def _show_outcome(self, sentence: str, preview: RulePreview | None) -> None:
        self.outcome.setText(sentence)
        self.outcome.setToolTip(f"<span>{escape(sentence)}</span>")
        self.taken.show_preview(preview)
        self.warning.setText(preview.warning if preview else "")
        self.warning.setVisible(bool(self.warning.text()))
        self.add.setText("Add anyway" if self.warning.text() else "Add rule")

    def _open(self) -> None:
        self.selector.clear()
        self._show_outcome("Looking for a selector that also works on other pages…", None)
        self.scope.clear()
        for site, path in self._picker.scopes:
            self.scope.addItem("Every site" if site == EVERY_SITE else site + path, site + path)
        self.show()
        self.selector.setFocus()
