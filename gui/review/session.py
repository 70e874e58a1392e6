"""Keeping the set of pages up to date in the background, as pages are listed and the settings change."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from blocklens.browser.deferred import measure
from blocklens.core.base.progress import Progress
from blocklens.core.evaluation.scorer import Done, Scorer
from blocklens.core.evaluation.scoring import labelled_goals
from blocklens.core.inputs.listing import Input, list_pages
from blocklens.core.inputs.loading import RENDER
from blocklens.core.page.page import Page
from blocklens.core.rules.counts import RuleCounts
from blocklens.core.sets.overview import Overview, View
from blocklens.core.sets.page_set import PageSet, Wanted
from blocklens.core.workspace.folder import Workspace
from blocklens.core.workspace.snapshots import SnapshotCache, crawl_cache, trim_crawl_cache
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.jobs import JobRunner, background_workers
from blocklens.gui.models.loader import Loader
from blocklens.gui.review.agreement import AgreementJob

_MOST_OTHER_PAGES = 8
_LISTED_EVERY, _ARRANGED_EVERY = 0.25, 0.4


class ReviewSession(QObject):
    opened = Signal()
    """A crawl or a workspace has been opened or closed."""
    changed = Signal()

    def __init__(self, inspection: Inspection, loader: Loader) -> None:
        super().__init__(inspection)
        self._inspection, self._loader = inspection, loader
        self.pages, self.overview = PageSet(), Overview()
        self.crawl_name = ""
        """This is the crawl's path, and is empty while none is open."""
        self.workspace: Workspace | None = None
        self.passed_over: list[str] = []
        """There is a sentence for each archive that has records with no page."""
        self.view = self._view_before_change = View.SUSPECTS
        self._goal = "body"
        self.is_listed = True
        self.is_paused = self._has_failed = self._may_drop_browser = False
        self.is_current = True
        """This is false from a change until the overview has been made again."""
        self._wanted = self._settings_wanted()
        self._workers = background_workers()
        self.listing, self.reading, self._arranging = JobRunner(self), JobRunner(self), JobRunner(self)
        self.agreement = AgreementJob(self)
        self.agreement.finished.connect(self._arrange)
        self._read_soon = QTimer(self, singleShot=True, interval=40)
        self._read_soon.timeout.connect(self._read)
        self._arrange_soon = QTimer(self, singleShot=True)
        self._arrange_soon.timeout.connect(self._arrange)
        for runner in (self.listing, self.reading, self._arranging, self.agreement.jobs):
            runner.failed.connect(inspection.failed)
        self.reading.failed.connect(self._pause_on_failure)
        self.listing.changed.connect(self.changed)
        inspection.settings_changed.connect(self._follow_settings)
        inspection.rival_changed.connect(self._follow_settings)
        inspection.blindness_changed.connect(self._follow_blindness)

    @property
    def is_open(self) -> bool:
        return bool(self.crawl_name or self.workspace)

    @property
    def has_change(self) -> bool:
        return self._wanted.present != self._wanted.baseline

    @property
    def is_scored(self) -> bool:
        return self.is_current and self.overview.is_scored

    @property
    def rule_counts(self) -> RuleCounts | None:
        """This is None with no set open, and until the counts are those of the present settings."""
        return self.overview.rule_counts if self.is_open and self.is_current else None

    @property
    def is_busy(self) -> bool:
        is_waiting = self._read_soon.isActive() or self._arrange_soon.isActive()
        return is_waiting or self.listing.busy or self.reading.busy or self._arranging.busy or self.agreement.jobs.busy

    @property
    def scorer(self) -> Scorer:
        """A workspace keeps the snapshots of its own pages."""
        return self._scorer_with(self.workspace.cache if self.workspace else crawl_cache())

    @property
    def goals(self) -> list[str]:
        settings = self._inspection.settings
        return labelled_goals(self.pages.entries.values(), settings.fields, has_blocks=settings[RENDER]) or ["body"]

    @property
    def goal(self) -> str:
        """The list, the plot and auto-tune go by this figure."""
        possible = self.goals
        return self._goal if self._goal in possible else possible[0]

    def open_crawl(self, name: str) -> None:
        self.close_crawl()
        self.crawl_name, self.is_listed, self._may_drop_browser = name, False, True
        self._start_over()
        self.resume()

    def close_crawl(self) -> None:
        if self.crawl_name:
            self.listing.cancel()
            self.crawl_name, self.is_listed, self.passed_over = "", True, []
            self.pages.close_crawl()
            # A workspace's long jobs need the workers.
            if not self.workspace:
                self._replace_workers()
            self._start_over()

    def set_workspace(self, workspace: Workspace | None) -> None:
        if self.workspace:
            self._replace_workers()
        self.workspace = workspace
        self.follow_entries()
        if self.crawl_name:
            self.opened.emit()
        else:
            self._start_over()

    def follow_entries(self) -> None:
        self.pages.set_entries(self.workspace.entries.values() if self.workspace else ())
        self._read_again()

    def set_view(self, view: View) -> None:
        self.view = view
        self._read_again()

    def choose_goal(self, goal: str) -> None:
        self._goal = goal
        self._read_again()

    def keep(self) -> None:
        """The present settings become the baseline."""
        self._inspection.hold_against(self._inspection.all_settings)
        self._follow_settings()

    def discard(self) -> None:
        self._inspection.replace(self._wanted.baseline)

    def pause(self) -> None:
        self.is_paused = True
        self.listing.cancel()
        self.reading.cancel()
        self.changed.emit()

    def resume(self) -> None:
        self.is_paused = False
        if not self.is_listed:
            self.listing.start("Listing", partial(self._list, self.crawl_name), self._finish_listing)
        self._read_again()

    def other_pages(self) -> Callable[[], Sequence[Page]]:
        """The function reads some of the other pages of the site on show, where that needs no browser."""
        site, shown = self._inspection.site, self._inspection.source
        pages = [
            row.page for row in self.overview.rows if row.site == site and row.present and not row.has_source(shown)
        ]
        count = min(len(pages), _MOST_OTHER_PAGES)
        spread = [pages[number * len(pages) // count] for number in range(count)]
        cache = (self._scorer_with(crawl_cache()) if self.crawl_name else self.scorer).cache
        return partial(cache.pages_at_hand, spread, self._loader.options.under(self._inspection.all_settings))

    def _scorer_with(self, cache: Path) -> Scorer:
        return Scorer(self._workers, SnapshotCache(cache, measure), self._loader.options)

    def _replace_workers(self) -> None:
        runners = self.reading, self._arranging, self.agreement.jobs
        self.agreement.forget()
        for runner in runners:
            runner.cancel()
        # A job that waits for a worker process ends as soon as that does.
        self._workers.close()
        for runner in runners:
            runner.close()
        self._workers = background_workers()

    def _start_over(self) -> None:
        self._inspection.hold_against(self._inspection.all_settings if self.is_open else None)
        self.view = self._view_before_change = View.SUSPECTS if self.crawl_name else View.NAMES
        self.overview, self.is_paused = Overview(view=self.view), False
        self._read_again()
        self.opened.emit()

    def _settings_wanted(self) -> Wanted:
        present = self._inspection.all_settings
        rival = present.updated_everywhere(method=self._inspection.rival) if self.view == View.DISPUTES else None
        return Wanted(present, self._inspection.kept or present, rival)

    def _follow_settings(self) -> None:
        """A change brings up the pages that it alters, unless the user has asked for some other order."""
        wanted = self._settings_wanted()
        if wanted == self._wanted or not self.is_open:
            return
        has_change = wanted.present != wanted.baseline
        if has_change and not self.has_change and self.view in (View.SUSPECTS, View.NAMES):
            self._view_before_change, self.view = self.view, View.CHANGES
        elif not has_change and self.view == View.CHANGES:
            self.view = self._view_before_change
        # A change that made the reading fail may be over.
        self.is_paused = self.is_paused and not self._has_failed
        self._has_failed = False
        self._read_again()

    def _follow_blindness(self) -> None:
        self.overview = Overview(view=View.NAMES if self._inspection.is_blind else self.view)
        self._read_again()

    def _read_again(self) -> None:
        self._wanted, self.is_current = self._settings_wanted(), not self.is_open
        self.reading.cancel()
        if not self.is_open:
            self._read_soon.stop()
            self._arrange_soon.stop()
        elif not self._read_soon.isActive():
            self._read_soon.start()
        self.changed.emit()

    def _list(self, name: str, progress: Progress) -> None:
        # The workers may still be full of another crawl's engines.
        for process in self._workers.processes:
            process.release()
        tell = partial(self.listing.post, self.passed_over.append)
        pages, due = list_pages(name, progress, tell), time.monotonic()
        waiting: list[Input] = []
        while some := list(islice(pages, 20)):
            waiting += some
            if time.monotonic() >= due:
                self.listing.post(self._take_pages, name, waiting)
                waiting, due = [], time.monotonic() + _LISTED_EVERY
        self.listing.post(self._take_pages, name, waiting)
        trim_crawl_cache()

    def _take_pages(self, name: str, pages: list[Input]) -> None:
        if name != self.crawl_name:
            return
        is_first = not self.pages.crawl
        self.pages.add_crawled(pages)
        if self._may_drop_browser and self.pages.is_better_without_browser(self._wanted.present):
            self._drop_browser()
        if is_first and pages:
            self._loader.open_page(next((one for one in pages if not one.error), pages[0]))
            self._arrange()
        self._schedule_arranging()

    def _drop_browser(self) -> None:
        """A workspace's own settings decide, since its pages were approved under them."""
        self._may_drop_browser = False
        inspection, without = self._inspection, {RENDER.name: False}
        if inspection.all_settings[RENDER] and not self.workspace and not self.has_change:
            inspection.replace(inspection.all_settings.updated(without))
            self.keep()
            inspection.status_message.emit(
                "This crawl is large, so “No browser” was switched on. It stays on if you save the settings."
            )

    def _finish_listing(self, _: None) -> None:
        self.is_listed = True
        self._read_again()

    def _pause_on_failure(self) -> None:
        self._has_failed = True
        self.pause()

    def _read(self) -> None:
        if self.view == View.ANNOTATORS and not self._inspection.is_blind:
            self.agreement.measure(self.scorer, list(self.pages.entries.values()), self._wanted.present)
        self._arrange()
        if self.is_paused or not self.is_listed or self._inspection.is_blind:
            return
        pages, wanted, site, scorer = self.pages, self._wanted, self._inspection.site, self.scorer
        of_crawl = self._scorer_with(crawl_cache())
        arrived = partial(self.reading.post, self._take_outcomes)

        def job(progress: Progress) -> None:
            tasks, entries = pages.tasks(wanted, site), pages.entries
            crawled = [task for task in tasks if task.page.source not in entries]
            scorer.run([task for task in tasks if task.page.source in entries], arrived, progress)
            if crawled:
                # Harm to an approved page is told without waiting for the others.
                self.reading.post(self._arrange)
                of_crawl.run(crawled, arrived, progress)

        self.reading.start("Reading", job, lambda _: self._arrange())

    def _take_outcomes(self, done: list[Done]) -> None:
        self.pages.take(done, self._wanted)
        self._schedule_arranging()

    def _schedule_arranging(self) -> None:
        if not self._arrange_soon.isActive():
            self._arrange_soon.start(round(1000 * _ARRANGED_EVERY + len(self.overview.rows) / 2))

    def _arrange(self) -> None:
        self._arrange_soon.stop()
        pages, wanted, view, goal = self.pages, self._wanted, self.view, self.goal
        is_blind, agreement = self._inspection.is_blind, self.agreement.found

        def take(overview: Overview) -> None:
            # Each change makes a new `_wanted`.
            if wanted is self._wanted:
                if overview.harm and overview.harm != self.overview.harm:
                    self._inspection.status_message.emit(overview.harm)
                self.overview, self.is_current = overview, True
                self.changed.emit()

        def arrange() -> Overview:
            if is_blind:
                return Overview([row.blinded() for row in pages.rows(wanted)], View.NAMES)
            return Overview(pages.rows(wanted), view, goal, agreement, earlier=self.overview)

        self._arranging.submit("arranging", arrange, take)
