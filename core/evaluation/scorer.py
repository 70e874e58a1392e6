"""Scoring a workspace in worker processes. Each keeps its own pages' engines, so a changed threshold is quick."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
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
from blocklens.core.pipeline.engine_cache import kept_engine, page_version
from blocklens.core.pipeline.failures import guarded
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.weights import PDOC
from blocklens.core.workspace.entry import Entry, Truth, fingerprint
from blocklens.core.workspace.snapshots import SnapshotCache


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
        job = _ScoringJob(self.cache, loading, settings, len(self.workers.processes))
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
    return replace(score(task.truth, {}), error=f"{task.page.source}: {error}")


class _Task(NamedTuple):
    id: str
    page: Input
    truth: Truth


@dataclass
class _Known:
    """A worker knows this of a page, whether or not it has room for the engine."""

    version: Hashable
    fingerprint: str
    error: str = ""
    """A page that did not load is not tried again for each value of a setting."""
    answer: int = 0
    """This is a hash of the result and the truth. The score is worked out again only when it changes."""
    score: Score | None = None


# Each worker process has its own.
_known: dict[str, _Known] = {}


@dataclass(frozen=True)
class _ScoringJob:
    cache: SnapshotCache
    loading: Loading
    settings: Settings
    workers: int

    def __call__(self, task: _Task) -> Score:
        def failed(error: str) -> Score:
            return replace(score(task.truth, {}), error=error)

        return guarded(lambda: self._score_page(task), failed, task.page.source, self.loading.timeout)

    def _score_page(self, task: _Task) -> Score:
        started, loading = time.monotonic(), self.loading
        if not (self._needs_browser or task.truth.segments):
            loading = replace(loading, render=False)
        version, known = (loading, page_version(task.page)), _known.get(task.page.source)
        if known is None or known.version != version:
            known = _known[task.page.source] = _Known(version, fingerprint(task.page))
        if known.error:
            raise PageError(known.error)
        try:
            with (
                kept_engine(task.page, loading, self.settings.model, self.cache.snapshot, self.workers) as engine,
                time_limit(time_left(loading.timeout, started)),
            ):
                return replace(self._score(known, engine, task.truth), fingerprint=known.fingerprint)
        except PageError as error:
            known.error = str(error)
            raise

    @property
    def _needs_browser(self) -> bool:
        """An outside extractor reads only the HTML, so its score is the same with no browser, and comes sooner."""
        is_outside = all(method_named(name).is_outside for name in self.settings.methods)
        return not is_outside or bool(self.settings.rules) or self.loading.scripts

    def _score(self, page: _Known, engine: Engine, truth: Truth) -> Score:
        site = engine.page.site
        settings = self.settings.for_site(site)
        try:
            result = engine.run(settings).checked()
        except PageError as error:
            return replace(score(truth, {}), error=str(error), site=site)
        output = result.outside.run.output if result.outside else None
        leaves = engine.tree(settings).leaves(settings[PDOC]) if truth.segments else []
        cuts = tuple(leaf.start for leaf in leaves)
        answer = hash(repr((truth, result.values, cuts)))
        if page.score is None or answer != page.answer:
            segments = [leaf.text for leaf in leaves]
            page.answer, page.score = answer, score(truth, result.values, segments, engine.page.snapshot.head.language)
        return replace(page.score, confidence=result.confidence, site=site, line=output.line if output else None)
