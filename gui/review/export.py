"""Saving the report on the open set of pages."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from blocklens.core.review.report import report_on
from blocklens.core.review.report_formats import save_report
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.jobs import JobRunner
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.widgets.dialogs import ask_where


class ReportExport(QObject):
    def __init__(self, inspection: Inspection, session: ReviewSession, window: QWidget) -> None:
        super().__init__(window)
        self._inspection, self._session, self._window = inspection, session, window
        self.jobs = JobRunner(self)
        self.jobs.failed.connect(inspection.failed)

    def save(self, form: str) -> None:
        """While a change is neither kept nor discarded, the report says what it alters."""
        session, overview, tell = self._session, self._session.overview, self._inspection.status_message.emit
        if overview.unread or not (session.is_listed and session.is_current):
            tell("The report needs every page. Export it when they have all been read.")
            return
        subject = Path(session.crawl_name or (session.workspace.folder if session.workspace else "")).name
        earlier = overview.earlier_pages() if session.has_change else None
        if path := ask_where(self._window, self._inspection, "Export the report", "report", form):

            def write() -> None:
                with report_on(subject, overview.reported_pages(), earlier) as report:
                    save_report(report, path, form)

            self.jobs.submit(form, write, lambda _: tell(f"Saved {path}."))
