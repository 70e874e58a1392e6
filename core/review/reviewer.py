"""Working out the summaries of many pages in worker processes, through the cache."""

import time
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import partial

from blocklens.core.base.batches import share_out, steady_number
from blocklens.core.base.deadline import time_left, time_limit
from blocklens.core.base.progress import Progress
from blocklens.core.base.workers import WorkerDied, WorkerPool
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import RENDER, Loading
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.engine_cache import CachedPage
from blocklens.core.pipeline.failures import guarded
from blocklens.core.pipeline.settings import Settings
from blocklens.core.review.summary import Summary, summarise
from blocklens.core.workspace.snapshots import Measure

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

        share_out(workers, self._summaries, tasks, worker_for, _died, arrived, progress)

    def cached(self, page: Input, settings: Settings) -> CachedPage:
        return CachedPage(page, self.loading.under(settings), settings.model)

    def _summaries(self, task: Task) -> list[Summary]:
        page, wanted = task
        return [self._summary_or_error(page, settings) for settings in wanted]

    def _summary_or_error(self, page: Input, settings: Settings) -> Summary:
        if page.error:
            return Summary(error=page.error)
        work = partial(self._summary, page, settings)
        return guarded(work, lambda error: Summary(error=error), page.source, self.loading.timeout)

    def _summary(self, page: Input, settings: Settings) -> Summary:
        started, cached = time.monotonic(), self.cached(page, settings)
        site = cached.get("site")
        if site is not None and isinstance(known := cached.get(repr(settings.for_site(site))), Summary):
            return known
        engine = cached.engine() or Engine(self.measure(page, self.loading.under(settings)), 2, self.loading.timeout)
        with time_limit(time_left(self.loading.timeout, started)):
            result = engine.run(settings).checked()
            summary = summarise(result)
        cached.keep(engine)
        # An outside extractor's code or file may change with no sign of it here.
        if not result.outside:
            if site is None:
                cached.put("site", engine.page.site)
            cached.put(repr(result.settings), summary)
        return summary


def _died(task: Task, error: WorkerDied) -> list[Summary]:
    page, wanted = task
    return [Summary(error=f"{page.source}: {error}")] * len(wanted)
