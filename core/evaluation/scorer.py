"""Scoring a workspace in worker processes. Each keeps its own pages' engines, so a changed threshold is quick."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from blocklens.core.base.batches import share_out, steady_number
from blocklens.core.base.deadline import time_left, time_limit
from blocklens.core.base.errors import PageError
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.base.workers import WorkerDied, WorkerPool
from blocklens.core.evaluation.scoring import Score, score
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.methods import method_named
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.engine_cache import CachedPage
from blocklens.core.pipeline.failures import guarded
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.weights import PDOC
from blocklens.core.workspace.entry import Entry, Truth, fingerprint
from blocklens.core.workspace.snapshots import SnapshotCache

# Engines stay in memory up to so many nodes over all workers. Those beyond that are read from the disk each time.
_NODES_KEPT = 150_000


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
        loading, found = self.loading.under(settings), dict[str, Score]()
        job = _ScoringJob(self.cache, loading, settings, _NODES_KEPT // len(self.workers.processes))
        # With no browser there are no blocks to score.
        truths = [entry.truth if loading.render else replace(entry.truth, segments=None) for entry in entries]
        tasks = [_Task(entry.id, entry.input, truth) for entry, truth in zip(entries, truths, strict=True)]

        def take(done: list[tuple[_Task, Score]]) -> None:
            some = {task.id: one for task, one in done}
            found.update(some)
            arrived(some)

        share_out(self.workers, job, tasks, lambda task: steady_number(task.id), _died, take, progress)
        return {entry.id: found[entry.id] for entry in entries}


def _died(task: "_Task", error: WorkerDied) -> Score:
    return replace(score(task.truth), error=f"{task.page.source}: {error}")


class _Task(NamedTuple):
    id: str
    page: Input
    truth: Truth

    @property
    def path(self) -> Path:
        return Path(self.page.source)


@dataclass
class _KeptPage:
    """A worker keeps this of a page. It has no engine where that is on the disk, or where there was an error."""

    made_from: Hashable
    engine: Engine | None = None
    error: str = ""
    fingerprint: str = ""
    answer: Hashable = None
    """The score is worked out again only when this changes."""
    score: Score | None = None


# Each worker process has its own.
_kept_pages: dict[Path, _KeptPage] = {}


@dataclass(frozen=True)
class _ScoringJob:
    cache: SnapshotCache
    loading: Loading
    settings: Settings
    most_nodes: int

    def __call__(self, task: _Task) -> Score:
        def failed(error: str) -> Score:
            # An engine that was cut off may be in any state.
            _kept_pages.pop(task.path, None)
            return replace(score(task.truth), error=error)

        return guarded(lambda: self._score_page(task), failed, task.page.source, self.loading.timeout)

    def _score_page(self, task: _Task) -> Score:
        started, loading = time.monotonic(), self.loading
        if not (self._needs_browser or task.truth.segments):
            loading = replace(loading, render=False)
        made_from = loading, task.path.stat().st_mtime_ns if task.path.exists() else 0, task.page.url
        page = _kept_pages.get(task.path)
        if page is None or page.made_from != made_from:
            page = _kept_pages[task.path] = _KeptPage(made_from)
        engine, on_disk = page.engine, None
        if engine is None and not page.error:
            try:
                page.fingerprint = page.fingerprint or fingerprint(task.page)
                engine, on_disk = self._load(task, page, loading)
            except PageError as error:
                page.error = str(error)
        if engine is None:
            return replace(score(task.truth), error=page.error)
        with time_limit(time_left(self.loading.timeout, started)):
            found = self._score(page, engine, task.truth)
        if on_disk:
            on_disk.keep(engine)
        return replace(found, fingerprint=page.fingerprint)

    def _load(self, task: _Task, page: _KeptPage, loading: Loading) -> tuple[Engine, CachedPage | None]:
        """Pages come round in a cycle, where dropping the oldest would leave none to be used again."""
        in_memory = sum(len(one.engine.page.snapshot) for one in _kept_pages.values() if one.engine)
        on_disk = None
        # An outside extractor's results are not kept on the disk, so there it would only be slower.
        if in_memory >= self.most_nodes and (loading.render or not self._is_outside):
            on_disk = CachedPage(task.page, loading, self.settings.model)
            if engine := on_disk.engine():
                return engine, on_disk
        engine = Engine(self.cache.snapshot(task.page, loading), remembered=2, timeout=loading.timeout)
        if in_memory < self.most_nodes:
            page.engine = engine
        return engine, on_disk

    @property
    def _is_outside(self) -> bool:
        return all(method_named(name).is_outside for name in self.settings.methods)

    @property
    def _needs_browser(self) -> bool:
        """An outside extractor reads only the HTML, so its score is the same with no browser, and comes sooner."""
        return not self._is_outside or bool(self.settings.rules) or self.loading.scripts

    def _score(self, page: _KeptPage, engine: Engine, truth: Truth) -> Score:
        site = engine.page.site
        settings = self.settings.for_site(site)
        try:
            result = engine.run(settings).checked()
        except PageError as error:
            return replace(score(truth), error=str(error), site=site)
        output = result.outside.run.output if result.outside else None
        leaves = engine.tree(settings).leaves(settings[PDOC]) if truth.segments else []
        cuts = tuple(leaf.start for leaf in leaves)
        answer = truth, result.title, tuple(result.keywords), result.findings["body"].nodes.tobytes(), cuts, output
        if page.score is None or answer != page.answer:
            segments = [leaf.text for leaf in leaves]
            page.answer, page.score = answer, score(truth, result.title, result.body, result.keywords, segments)
        return replace(page.score, confidence=result.confidence, site=site, line=output.line if output else None)
