"""The line above the page: an error, or what to know about the page before trusting its result."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.widgets.parts import button, column, plain_label, row

_ERROR_COLOUR = "#fbd9c6"
_NOTE_COLOUR = "#fdf3c9"


class Banner(QFrame):
    def __init__(self, inspection: Inspection, loader: Loader) -> None:
        super().__init__()
        self.setAccessibleName("Message")
        self._inspection = inspection
        self._notes: list[str] = []
        self.label = plain_label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        line = row(self.label, button("✕", "Dismiss the message", self.hide, flat=True))
        line.setStretch(0, 1)
        column(self, line, margin=3)
        self.hide()
        inspection.failed.connect(lambda sentence: self._show(sentence, _ERROR_COLOUR))
        inspection.result_changed.connect(self._show_notes)
        loader.started.connect(self._clear)

    def _clear(self) -> None:
        """The next page may have the same notes as this one, and they must show again."""
        self._notes = []
        self.hide()

    def _show_notes(self) -> None:
        notes = self._inspection.scene.result.notes if self._inspection.scene else []
        if notes != self._notes:
            self._notes = notes
            self._show(" ".join(notes), _NOTE_COLOUR)

    def _show(self, text: str, colour: str) -> None:
        self.setStyleSheet(f"QFrame, QToolButton {{ background: {colour}; color: #1b1b1b; border: none }}")
        self.label.setText(text)
        self.setVisible(bool(text))
