"""A few hints above the page, at the first start."""

from PySide6.QtWidgets import QFrame

from blocklens.gui.widgets.parts import button, column, plain_label, row

_HINTS = (
    "What is clear and framed was extracted, and the rest is dimmed. Click any text to see why.",
    "Move a slider under Settings, and the result follows. Ctrl+Z takes a change back.",
    "Right-click the page to mend a whole site with a rule: keep this, drop this, this is the title.",
    "Open a crawl or a folder to review its worst pages first. F1 lists the keys.",
)


class Hints(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("message")
        self.setAccessibleName("Hints")
        self._shown = 0
        self.label = plain_label()
        self.next = button("", "Show the next hint", self._advance)
        close = button("", "Close the hints", self.hide, flat=True, icon="close")
        column(self, row(self.label, self.next, close, wide=self.label)).setContentsMargins(10, 4, 4, 4)
        self.hide()

    def start(self) -> None:
        self._shown = 0
        self._advance()
        self.show()

    def _advance(self) -> None:
        if self._shown == len(_HINTS):
            self.hide()
            return
        self._shown += 1
        self.label.setText(f"{self._shown} of {len(_HINTS)}.  {_HINTS[self._shown - 1]}")
        self.next.setText("Done" if self._shown == len(_HINTS) else "Next")
