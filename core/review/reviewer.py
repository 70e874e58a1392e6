"""Working out the summaries of many pages in worker processes, through the cache."""

import time
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from blocklens.core.base.batches import share_out, steady_number
from blocklens.core.base.deadline import time_left, time_limit
from blocklens.core.base.errors import PageError
from blocklens.core.base.progress import Progress
from blocklens.core.base.workers import WorkerDied, WorkerPool
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import RENDER, Loading
from blocklens.core.inputs.source import is_url
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.engine_cache import Measure, kept_engine
from blocklens.core.pipeline.failures import guarded
from blocklens.core.pipeline.settings import Settings
from blocklens.core.review.summary import Summary, summarise
from blocklens.core.review.summary_cache import CachedSummaries, cache_folder
from blocklens.core.workspace.snapshots import SnapshotCache

Task = tuple[Input, Sequence[Settings]]
"""A task is a page, and the settings that its summaries are wanted under."""
Done = tuple[Task, list[Summary]]


@dataclass(frozen=True)
class Reviewer:
    measure: Measure
    loading: Loading

    def summarise_all(
        self,
        workers: WorkerPool,
        tasks: Sequence[Task],
        rendered: Container[str],
        progress: Progress,
        arrived: Callable[[list[Done]], None],
    ) -> None:
        """`arrived` gets the summaries as they come, in any thread.

        A browser takes some 400 MB, so only the first worker gets pages that may need one: those not yet `rendered`.
        """

        def worker_for(task: Task) -> int:
            page, wanted = task
            needs_browser = page.source not in rendered and any(settings[RENDER] for settings in wanted)
            return 0 if needs_browser else steady_number(page.source)

        job = partial(self._summaries, len(workers.processes))
        share_out(workers, job, tasks, worker_for, _died, arrived, progress)

    def pages_at_hand(self, pages: Sequence[Input], settings: Settings) -> list[Page]:
        """Read those of the pages that need neither a browser nor the network, as any thread can."""

        def parse(page: Input, loading: Loading) -> Snapshot:
            if loading.render or is_url(page.source):
                raise PageError(f"{page.source} is not in the cache.")
            return self.measure(page, loading)

        cache, found = SnapshotCache(cache_folder(), parse), []
        for page in pages:
            with suppress(PageError):
                found.append(Page(cache.snapshot(page, self.loading.under(settings))))
        return found

    def _summaries(self, workers: int, task: Task) -> list[Summary]:
        page, wanted = task
        if page.error:
            return [Summary(error=page.error)] * len(wanted)
        works = (partial(self._summary, page, settings, workers) for settings in wanted)
        return [guarded(work, lambda error: Summary(error=error), page.source, self.loading.timeout) for work in works]

    def _summary(self, page: Input, settings: Settings, workers: int) -> Summary:
        started, loading = time.monotonic(), self.loading.under(settings)
        cached = CachedSummaries(page, loading, settings.model)
        if known := cached.get(settings):
            return known
        measure = SnapshotCache(cache_folder(), self.measure).snapshot
        with (
            kept_engine(page, loading, settings.model, measure, workers) as engine,
            time_limit(time_left(loading.timeout, started)),
        ):
            result = engine.run(settings).checked()
            summary = summarise(result)
        # An outside extractor's code or file may change with no sign of it here.
        if not result.outside:
            cached.put(settings, summary)
        return summary


def _died(task: Task, error: WorkerDied) -> list[Summary]:
    page, wanted = task
    return [Summary(error=f"{page.source}: {error}")] * len(wanted)
