"""A few hints above the page, at the first start."""

from PySide6.QtWidgets import QFrame

from blocklens.gui.widgets.parts import button, column, plain_label, row

_HINTS = (
    "The framed text was extracted, and the dimmed text was left out. Click any text to see why.",
    "Open Settings and move a slider to change the result. Ctrl+Z undoes a change.",
    "Right-click any text to make a rule that keeps or drops it on every page of its site.",
    "Open a folder or a crawl to review many pages, the worst first. F1 lists the keys.",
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
