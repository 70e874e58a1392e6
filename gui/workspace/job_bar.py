"""A running job's progress, with a button to cancel it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from blocklens.gui.models.jobs import JobRunner
from blocklens.gui.widgets.parts import button, named, row


class JobBar(QWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self.bar = named(QProgressBar(), "Progress")
        self.bar.setFixedSize(220, self.fontMetrics().lineSpacing() + 2)
        self.cancel = button("Cancel", "Cancel the running job", jobs.cancel, flat=True)
        self.setLayout(row(self.bar, self.cancel))
        jobs.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        done, total = self._jobs.progress
        self.bar.setRange(0, total or 1)
        self.bar.setValue(done if total else 0)
        if total:
            self.bar.setFormat(f"{self._jobs.title}: {done:,} of {total:,}")
        else:
            self.bar.setFormat(f"{self._jobs.title}: {done:,}" if done else f"{self._jobs.title}…")
        self.setVisible(bool(self._jobs.title))
