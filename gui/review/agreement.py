"""Working out the annotators' agreement in the background, while the Pages panel shows it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from blocklens.core.evaluation.agreement import Agreement, measure_agreement, shared_pages
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry
from blocklens.gui.models.jobs import JobRunner


class AgreementJob(QObject):
    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.found: Agreement | None = None
        """This is None until it has been worked out for the present labels."""
        self.jobs = JobRunner(self)
        self._measured: object = None

    def measure(self, scorer: Scorer, entries: Sequence[Entry], settings: Settings) -> None:
        """Nothing is done again until an annotator's labels change. Settling a page changes none."""
        entries = shared_pages(entries)
        wanted = [(one.path, one.annotated) for one in entries], scorer.loading.under(settings), settings.field_types
        if wanted != self._measured:
            self._measured, self.found = wanted, None
            self.jobs.start("Agreement", partial(measure_agreement, scorer, entries, settings), self._take)

    def forget(self) -> None:
        self._measured = self.found = None
        self.jobs.cancel()

    def _take(self, found: Agreement) -> None:
        self.found = found
        self.finished.emit()
