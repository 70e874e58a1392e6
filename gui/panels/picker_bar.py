"""Under the page, while a rule is being made: its selector, the ways to change it, and what it would do."""

from html import escape

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit

from blocklens.core.base.wording import counted
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.picker import Picker, rule_title
from blocklens.gui.widgets.parts import Line, accented, button, column, named, plain_label, row, shrinking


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
        self.selector.setToolTip("Type CSS or XPath, or choose another selector for the same element")
        self.narrower = button("Narrower", "Narrower (Ctrl+Down)", lambda: picker.widen(-1), icon="narrower")
        self.wider = button("Wider", "Wider (Ctrl+Up)", lambda: picker.widen(1), icon="wider")
        self.more = button(
            "More like it", "Try a selector with more matches, and at last the fewest", picker.next_selector
        )
        self.scope = named(QComboBox(), "Which pages the rule is for")
        self.scope.setMaximumWidth(170)
        self.scope.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.add = accented(button("Add rule", "Add the rule (Enter)", picker.add))
        self.cancel = button("Cancel", "Make no rule (Esc)", picker.cancel)
        top = row(self.kind, self.selector, self.narrower, self.wider, self.more, wide=self.selector)
        column(self, top, row(self.outcome, self.scope, self.cancel, self.add, wide=self.outcome), margin=6)
        QShortcut(QKeySequence("Ctrl+Up"), self, self.wider.click)
        QShortcut(QKeySequence("Ctrl+Down"), self, self.narrower.click)
        self.field.textEdited.connect(picker.type_in)
        self.field.returnPressed.connect(picker.add)
        self.selector.textActivated.connect(picker.type_in)
        self.scope.activated.connect(lambda: picker.limit_to(self.scope.currentData()))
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
        self.kind.setText(f"{rule_title(draft.kind)}: ")
        self.scope.setCurrentIndex(self.scope.findData(draft.path))
        self.narrower.setEnabled(picker.can_widen(-1))
        self.wider.setEnabled(picker.can_widen(1))
        self.add.setEnabled(bool(trial and trial.rule))
        if trial is None:
            return
        self.outcome.setText(trial.sentence)
        self.outcome.setToolTip(f"<span>{escape(trial.sentence)}</span>")
        self.more.setEnabled(len(trial.proposals) > 1)
        if draft.typed is not None and draft.typed != self.field.text():
            self.field.setText(draft.typed)
        if draft.typed is None:
            with QSignalBlocker(self.selector):
                self.selector.clear()
                for number, proposal in enumerate(trial.proposals):
                    matches = counted(len(proposal.matches.shown), "element")
                    self.selector.addItem(proposal.selector)
                    self.selector.setItemData(number, f"It matches {matches}.", Qt.ItemDataRole.ToolTipRole)

    def _open(self) -> None:
        self.selector.clear()
        self.outcome.setText("Looking for a steady selector…")
        self.scope.clear()
        for path in self._picker.paths:
            self.scope.addItem(self._inspection.site + path, path)
        self.show()
        self.selector.setFocus()
