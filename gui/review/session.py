"""The open crawl: its pages, their results as they come in, and the settings that a change is held against."""

import time
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache, partial
from itertools import islice

from PySide6.QtCore import QObject, QTimer, Signal

from blocklens.browser.deferred import measure
from blocklens.core.base.progress import Progress
from blocklens.core.base.workers import WorkerPool
from blocklens.core.inputs.listing import Input, list_pages
from blocklens.core.inputs.loading import RENDER
from blocklens.core.inputs.source import site_of
from blocklens.core.page.page import Page
from blocklens.core.pipeline.settings import Settings
from blocklens.core.review.overview import Known, SiteGroup, by_difference, by_suspicion
from blocklens.core.review.reviewer import Done, Reviewer, Task
from blocklens.core.review.summary import Summary, difference, disagreement
from blocklens.core.review.summary_cache import trim_cache
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.jobs import JobRunner, background_workers
from blocklens.gui.models.loader import Loader

_MOST_OTHER_PAGES = 8
_LISTED_EVERY, _ARRANGED_EVERY = 0.25, 0.4


class View(Enum):
    SUSPECTS = "Suspects first"
    CHANGES = "Pages that change"
    DISPUTES = "Disagreements"


class ReviewSession(QObject):
    crawl_changed = Signal()
    changed = Signal()
    """The groups, the view or the kept settings have changed."""

    def __init__(self, inspection: Inspection, loader: Loader) -> None:
        super().__init__(inspection)
        self._inspection, self._loader = inspection, loader
        self.name = ""
        """This is the crawl's path, and is empty while none is open."""
        self.pages: dict[str, Input] = {}
        self.passed_over: list[str] = []
        """There is a sentence for each archive that has records with no page."""
        self.view = View.SUSPECTS
        self.groups: list[SiteGroup] = []
        self.unread = 0
        """So many pages still lack a result that the view needs."""
        self.is_listed = self.is_paused = self._has_failed = False
        self._sites: dict[str, str] = {}
        self._summaries: dict[str, dict[Settings, Summary]] = {}
        """A page's summaries are under the settings that hold on its site, so one site's rule leaves the rest valid."""
        self._rendered: set[str] = set()
        """A browser has read these pages, so they are in the cache."""
        self._workers: WorkerPool | None = None
        self.listing, self.reading, self._arranging = JobRunner(self), JobRunner(self), JobRunner(self)
        self._read_soon = QTimer(self, singleShot=True, interval=120)
        self._read_soon.timeout.connect(self._read)
        self._arrange_soon = QTimer(self, singleShot=True, interval=0)
        self._arrange_soon.timeout.connect(self._arrange)
        for runner in (self.listing, self.reading, self._arranging):
            runner.failed.connect(inspection.failed)
        self.reading.failed.connect(self._pause_on_failure)
        self.listing.changed.connect(self.changed)
        inspection.settings_changed.connect(self._follow_settings)
        inspection.rival_changed.connect(self._follow_settings)
        self._wanted: list[Settings] = []

    @property
    def has_change(self) -> bool:
        return bool(self.name) and self._inspection.all_settings != self._inspection.kept

    @property
    def is_busy(self) -> bool:
        is_waiting = self._read_soon.isActive() or self._arrange_soon.isActive()
        return is_waiting or self.listing.busy or self.reading.busy or self._arranging.busy

    def open(self, name: str) -> None:
        self.close()
        self.name, self.is_listed, self.passed_over = name, False, []
        self._workers = background_workers()
        self._inspection.hold_against(self._inspection.all_settings)
        self._wanted = self._settings_wanted()
        self.resume()
        self.crawl_changed.emit()

    def close(self) -> None:
        if self._workers is None:
            return
        runners = self.listing, self.reading, self._arranging
        for runner in runners:
            runner.cancel()
        # A job that waits for a worker process ends as soon as that does.
        self._workers.close()
        for runner in runners:
            runner.close()
        self._workers, self.name, self.view, self.unread = None, "", View.SUSPECTS, 0
        self.pages, self._sites, self._summaries, self._rendered, self.groups = {}, {}, {}, set(), []
        self._inspection.hold_against(None)
        self.crawl_changed.emit()
        self.changed.emit()

    def show(self, source: str) -> None:
        self._loader.open_page(self.pages[source])

    def set_view(self, view: View) -> None:
        self.view, self.groups = view, []
        self._wanted = self._settings_wanted()
        self._read()
        self.changed.emit()

    def keep(self) -> None:
        self._inspection.hold_against(self._inspection.all_settings)
        self.set_view(View.SUSPECTS if self.view == View.CHANGES else self.view)

    def discard(self) -> None:
        if self._inspection.kept:
            self._inspection.replace(self._inspection.kept)

    def pause(self) -> None:
        self.is_paused = True
        self.listing.cancel()
        self.reading.cancel()
        self.changed.emit()

    def resume(self) -> None:
        self.is_paused = False
        if self.is_listed:
            self._read()
        else:
            self.listing.start("Listing", partial(self._list, self.name), self._finish_listing)
            self.changed.emit()

    def other_pages(self) -> Callable[[], Sequence[Page]]:
        """The function reads some of the other pages of the site on show, where they are in the cache."""
        site, shown = self._inspection.site, self._inspection.source
        sources = [one for one, its_site in self._sites.items() if its_site == site and one in self._summaries]
        spread = [self.pages[one] for one in sources[:: len(sources) // _MOST_OTHER_PAGES + 1] if one != shown]
        return partial(self._reviewer.pages_at_hand, spread, self._inspection.all_settings)

    @property
    def _reviewer(self) -> Reviewer:
        return Reviewer(measure, self._loader.options)

    def _settings_wanted(self) -> list[Settings]:
        """The present settings come first, and then any that the view holds them against."""
        present, kept = self._inspection.all_settings, self._inspection.kept
        if self.view == View.DISPUTES:
            return [present, present.updated_everywhere(method=self._inspection.rival)]
        return [present, kept] if self.view == View.CHANGES and kept else [present]

    def _follow_settings(self) -> None:
        """A change brings up its effect, unless the user is comparing two methods."""
        if not self.name or self._settings_wanted() == self._wanted:
            return
        if self.view != View.DISPUTES:
            view = View.CHANGES if self.has_change else View.SUSPECTS
            self.view, self.groups = view, self.groups if view == self.view else []
        # A change that made the reading fail may be over.
        self.is_paused = self.is_paused and not self._has_failed
        self._has_failed = False
        self._wanted, self.unread = self._settings_wanted(), len(self.pages)
        self.reading.cancel()
        self._read_soon.start()
        self.changed.emit()

    def _list(self, name: str, progress: Progress) -> None:
        tell = partial(self.listing.post, self.passed_over.append)
        pages, due = list_pages(name, progress, tell), time.monotonic()
        waiting: list[Input] = []
        while some := list(islice(pages, 20)):
            waiting += some
            if time.monotonic() >= due:
                self.listing.post(self._take_pages, name, waiting)
                waiting, due = [], time.monotonic() + _LISTED_EVERY
        self.listing.post(self._take_pages, name, waiting)
        trim_cache()

    def _pause_on_failure(self) -> None:
        self._has_failed = True
        self.pause()

    def _finish_listing(self, _: None) -> None:
        self.is_listed = True
        self._read()

    def _take_pages(self, name: str, pages: list[Input]) -> None:
        if name != self.name:
            return
        is_first = not self.pages
        for page in pages:
            self.pages.setdefault(page.source, page)
            self._sites.setdefault(page.source, site_of(page.address))
        if is_first and pages:
            self.show(next((one for one in pages if not one.error), pages[0]).source)
            self._arrange()
        self._schedule_arranging()

    def _read(self) -> None:
        """The pages of the site on show go first, and those that were never read go last."""
        self._arrange()
        if self._workers is None or self.is_paused or not self.is_listed:
            return
        on_site, tasks = _on_site(self._wanted), list[Task]()
        kept = _on_site([self._inspection.kept or self._wanted[0]])
        for source, page in self.pages.items():
            site, known = self._sites[source], self._summaries.get(source, {})
            # Results under settings that have come and gone are forgotten. The cache on disk has the latest.
            for old in [one for one in known if one not in on_site(site) and one not in kept(site)]:
                del known[old]
            if missing := [whole for whole, own in zip(self._wanted, on_site(site), strict=True) if own not in known]:
                tasks.append((page, missing))
        shown = self._inspection.site
        tasks.sort(key=lambda task: (self._sites[task[0].source] != shown, task[0].source not in self._summaries))
        if tasks:
            arrived = partial(self.reading.post, self._take_summaries, self.name)
            job = partial(self._reviewer.summarise_all, self._workers, tasks, set(self._rendered), arrived=arrived)
            self.reading.start("Reading", job, lambda _: self._arrange())

    def _take_summaries(self, name: str, done: list[Done]) -> None:
        for (page, wanted), summaries in done if name == self.name else ():
            known = self._summaries.setdefault(page.source, {})
            if any(settings[RENDER] for settings in wanted):
                self._rendered.add(page.source)
            site = self._sites[page.source] = next(
                (one.site for one in summaries if one.site), self._sites[page.source]
            )
            for settings, summary in zip(wanted, summaries, strict=True):
                known[settings.for_site(site)] = next((one for one in known.values() if one == summary), summary)
        self._schedule_arranging()

    def _schedule_arranging(self) -> None:
        if not self._arrange_soon.isActive():
            self._arrange_soon.start(round(1000 * _ARRANGED_EVERY + len(self.pages) / 5))

    def _arrange(self) -> None:
        self._arrange_soon.stop()
        view, wanted = self.view, self._wanted
        pages, sites, summaries = list(self.pages.values()), self._sites, self._summaries

        def work() -> tuple[list[SiteGroup], int]:
            on_site, known, unread = _on_site(wanted), [], 0
            for page in pages:
                site, own = sites[page.source], summaries.get(page.source, {})
                found = [own.get(settings) for settings in on_site(site)]
                unread += not all(found)
                known.append(Known(page, site, *found))
            if view == View.SUSPECTS:
                return by_suspicion(known), unread
            return by_difference(known, difference if view == View.CHANGES else disagreement), unread

        def take(done: tuple[list[SiteGroup], int]) -> None:
            if (view, wanted) == (self.view, self._wanted):
                self.groups, self.unread = done
                self.changed.emit()

        if self.name:
            self._arranging.submit("arranging", work, take)


def _on_site(all_settings: list[Settings]) -> Callable[[str], list[Settings]]:
    return cache(lambda site: [settings.for_site(site) for settings in all_settings])
