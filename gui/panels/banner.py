"""The line above the page: an error, or what to know about the page before trusting its result."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel

from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.widgets.icons import SIZE, icon
from blocklens.gui.widgets.parts import button, column, plain_label, row, set_bold


class Banner(QFrame):
    def __init__(self, inspection: Inspection, loader: Loader) -> None:
        super().__init__()
        self.setObjectName("message")
        self.setAccessibleName("Message")
        self._inspection = inspection
        self._notes: list[str] = []
        self._sign, self.label = QLabel(), plain_label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = button("", "Dismiss the message", self.hide, flat=True, icon="close")
        column(self, row(self._sign, self.label, close, wide=self.label)).setContentsMargins(8, 1, 4, 2)
        self.hide()
        inspection.failed.connect(lambda sentence: self._show(sentence, is_error=True))
        # Notes take a while to find, so they wait until a drag pauses.
        inspection.account_changed.connect(self._show_notes)
        loader.started.connect(self._clear)

    def _clear(self) -> None:
        """The next page may have the same notes as this one, and they must show again."""
        self._notes = []
        self.hide()

    def _show_notes(self) -> None:
        result = self._inspection.scene.result if self._inspection.scene else None
        notes = self._inspection.notes
        if notes != self._notes:
            self._notes = notes
            self._show(" ".join(notes), is_error=bool(result and result.error))
            if result and result.outside and (traceback := result.outside.run.traceback):
                self.label.setToolTip(f"<pre>{escape(traceback[-3000:])}</pre>")

    def _show(self, text: str, *, is_error: bool) -> None:
        self._sign.setPixmap(icon("warning" if is_error else "info").pixmap(SIZE))
        set_bold(self.label, is_error)
        self.label.setText(text)
        self.label.setToolTip("")
        self.setVisible(bool(text))
