"""A running job's progress, with a button to cancel it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from blocklens.gui.models.task import Task
from blocklens.gui.widgets.parts import button, named, row


class TaskBar(QWidget):
    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        self.bar = named(QProgressBar(), "Progress")
        self.bar.setFixedSize(220, self.fontMetrics().lineSpacing() + 2)
        self.cancel = button("Cancel", "Cancel the running job", task.cancel, flat=True)
        self.setLayout(row(self.bar, self.cancel))
        task.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        done, total = self._task.progress
        self.bar.setRange(0, total or 1)
        self.bar.setValue(done if total else 0)
        self.bar.setFormat(self._task.title + (f": {done:,} of {total:,}" if total else f": {done:,}" if done else "…"))
        self.setVisible(bool(self._task.title))
