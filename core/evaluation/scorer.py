"""Scoring a workspace in worker processes. Each keeps its own pages' engines, so a changed threshold is quick."""

import time
import zlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from blocklens.core.base.deadline import OutOfTime, past_timeout, time_left, time_limit
from blocklens.core.base.errors import PageError, SettingsError, SetupError
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.base.workers import WorkerDied, WorkerPool, WorkerProcess
from blocklens.core.evaluation.scoring import Score, score
from blocklens.core.inputs.loading import Loading
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.weights import PDOC
from blocklens.core.workspace.entry import Entry, Truth
from blocklens.core.workspace.snapshots import SnapshotCache

# Engines stay in memory up to so many nodes over all workers. Pages beyond that are read from the cache each time.
_NODES_KEPT = 300_000
_PAGES_A_CALL, _SECONDS_A_CALL = 32, 0.1


class Scorer:
    def __init__(self, workers: WorkerPool, cache: SnapshotCache, loading: Loading) -> None:
        self.workers, self.cache, self.loading = workers, cache, loading

    def scores(
        self,
        entries: Sequence[Entry],
        settings: Settings,
        progress: Progress = QUIET,
        arrived: Callable[[dict[str, Score]], None] = lambda some: None,
    ) -> dict[str, Score]:
        """A page that fails scores as empty, with its error. `arrived` gets scores as they come, in any thread."""
        workers, found = self.workers.processes, dict[str, Score]()
        job = _ScoringJob(self.cache, self.loading.under(settings), settings, _NODES_KEPT // len(workers))

        def work(number: int) -> None:
            own = [one for one in entries if zlib.crc32(one.id.encode(errors="replace")) % len(workers) == number]
            for some in _batches(workers[number], job, own):
                found.update(some)
                progress(len(found), len(entries))
                arrived(some)

        threads = ThreadPoolExecutor(len(workers))
        try:
            list(threads.map(work, range(len(workers))))
        finally:
            threads.shutdown(wait=False)
        return {entry.id: found[entry.id] for entry in entries}


def _batches(worker: WorkerProcess, job: "_ScoringJob", entries: list[Entry]) -> Iterator[dict[str, Score]]:
    """After a worker has died on some pages, those are sent one by one, so that only the guilty one fails."""
    at = careful_until = 0
    while at < len(entries):
        some = entries[at : at + (1 if at < careful_until else _PAGES_A_CALL)]
        try:
            scores = worker.call(job, [(entry.path, entry.truth) for entry in some])
        except WorkerDied as error:
            careful_until = at + len(some)
            scores = [replace(score(some[0].truth), error=f"{some[0].path}: {error}")] if len(some) == 1 else []
        at += len(scores)
        yield {entry.id: one for entry, one in zip(some, scores, strict=False)}


@dataclass
class _CachedPage:
    """A worker keeps this of a page. A page that could not be measured has no engine, but an error."""

    loading: Loading
    modified: int
    engine: Engine | None
    error: str = ""
    answer: Hashable = None
    """The score is worked out again only when this changes."""
    score: Score | None = None


# Each worker process has its own.
_cached_pages: dict[Path, _CachedPage] = {}


@dataclass(frozen=True)
class _ScoringJob:
    cache: SnapshotCache
    loading: Loading
    settings: Settings
    most_nodes: int

    def __call__(self, pages: list[tuple[Path, Truth]]) -> list[Score]:
        """Score only as many pages as take a moment, so that a newer job never waits long."""
        start, scores = time.monotonic(), []
        for path, truth in pages:
            try:
                page_started = time.monotonic()
                page = self._page(path)
                with time_limit(time_left(self.loading.timeout, page_started)):
                    page_score = self._score(page, truth)
                scores.append(page_score)
            except OutOfTime:
                _cached_pages.pop(path, None)
                scores.append(replace(score(truth), error=past_timeout(str(path), self.loading.timeout)))
            except (SettingsError, SetupError):
                raise
            except Exception as error:
                scores.append(replace(score(truth), error=f"Blocklens failed on {path} ({error!r})."))
            if time.monotonic() - start > _SECONDS_A_CALL:
                break
        return scores

    def _page(self, path: Path) -> _CachedPage:
        modified = path.stat().st_mtime_ns if path.exists() else 0
        if (known := _cached_pages.get(path)) and (known.loading, known.modified) == (self.loading, modified):
            return known
        _cached_pages.pop(path, None)
        try:
            page = _CachedPage(self.loading, modified, Engine(self.cache.snapshot(path, self.loading), remembered=2))
        except PageError as error:
            page = _CachedPage(self.loading, modified, None, str(error))
        # Pages come round in a cycle, where dropping the oldest would leave none to be used again.
        if sum(len(one.engine.page.snapshot) for one in _cached_pages.values() if one.engine) < self.most_nodes:
            _cached_pages[path] = page
        return page

    def _score(self, page: _CachedPage, truth: Truth) -> Score:
        if page.engine is None:
            return replace(score(truth), error=page.error)
        site = page.engine.page.site
        settings = self.settings.for_site(site)
        result = page.engine.run(settings)
        leaves = page.engine.tree(settings).leaves(settings[PDOC]) if truth.segments else []
        cuts = tuple(leaf.start for leaf in leaves)
        answer = truth, result.title, tuple(result.keywords), result.findings["body"].nodes.tobytes(), cuts
        if page.score is None or answer != page.answer:
            segments = [leaf.text for leaf in leaves]
            page.answer, page.score = answer, score(truth, result.title, result.body, result.keywords, segments)
        return replace(page.score, confidence=result.confidence, site=site)
