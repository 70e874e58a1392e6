"""Scoring a workspace in worker processes. Each keeps its own pages' engines, so a changed threshold is quick."""

import time
import zlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from blocklens.core.base.deadline import OutOfTime, past_timeout, time_left, time_limit
from blocklens.core.base.errors import PageError, SettingsError, SetupError
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.base.workers import WorkerDied, WorkerPool, WorkerProcess
from blocklens.core.evaluation.scoring import Score, score
from blocklens.core.inputs.loading import Loading
from blocklens.core.page.parsing import parse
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
            scores = worker.call(job, [_Task(one.path, one.record.get("url") or "", one.truth) for one in some])
        except WorkerDied as error:
            careful_until = at + len(some)
            scores = [replace(score(some[0].truth), error=f"{some[0].path}: {error}")] if len(some) == 1 else []
        at += len(scores)
        yield {entry.id: one for entry, one in zip(some, scores, strict=False)}


class _Task(NamedTuple):
    path: Path
    url: str
    """This is the address that the page's line in a corpus gives it."""
    truth: Truth


@dataclass
class _CachedPage:
    """A worker keeps this of a page. A page that could not be measured has no engine, but an error."""

    made_from: Hashable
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

    def __call__(self, pages: list[_Task]) -> list[Score]:
        """Score only as many pages as take a moment, so that a newer job never waits long."""
        start, scores = time.monotonic(), []
        for task in pages:
            path, truth = task.path, task.truth
            try:
                page_started = time.monotonic()
                page = self._page(task)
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

    def _page(self, task: _Task) -> _CachedPage:
        path, is_rendered = task.path, self._needs_browser or bool(task.truth.segments)
        made_from = self.loading, path.stat().st_mtime_ns if path.exists() else 0, task.url, is_rendered
        if (known := _cached_pages.get(path)) and known.made_from == made_from:
            return known
        _cached_pages.pop(path, None)
        try:
            snapshot = self.cache.snapshot(path, self.loading) if is_rendered else parse(path)
            snapshot = replace(snapshot, url=task.url or snapshot.url)
            page = _CachedPage(made_from, Engine(snapshot, remembered=2, timeout=self.loading.timeout))
        except PageError as error:
            page = _CachedPage(made_from, None, str(error))
        # Pages come round in a cycle, where dropping the oldest would leave none to be used again.
        if sum(len(one.engine.page.snapshot) for one in _cached_pages.values() if one.engine) < self.most_nodes:
            _cached_pages[path] = page
        return page

    @property
    def _needs_browser(self) -> bool:
        """An outside extractor reads only the HTML, so its score is the same with no browser, and comes sooner."""
        settings = self.settings
        on_each_site = [settings, *map(settings.for_site, settings.sites)]
        is_outside = all(one.chosen_method.is_outside for one in on_each_site)
        return not is_outside or bool(settings.rules) or self.loading.scripts

    def _score(self, page: _CachedPage, truth: Truth) -> Score:
        if page.engine is None:
            return replace(score(truth), error=page.error)
        site = page.engine.page.site
        settings = self.settings.for_site(site)
        try:
            result = page.engine.run(settings).checked()
        except PageError as error:
            return replace(score(truth), error=str(error), site=site)
        output = result.outside.run.output if result.outside else None
        leaves = page.engine.tree(settings).leaves(settings[PDOC]) if truth.segments else []
        cuts = tuple(leaf.start for leaf in leaves)
        answer = truth, result.title, tuple(result.keywords), result.findings["body"].nodes.tobytes(), cuts, output
        if page.score is None or answer != page.answer:
            segments = [leaf.text for leaf in leaves]
            page.answer, page.score = answer, score(truth, result.title, result.body, result.keywords, segments)
        return replace(page.score, confidence=result.confidence, site=site, line=output.line if output else None)
