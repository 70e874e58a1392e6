"""Working out many pages' results and scores in worker processes. Each process keeps its own pages' engines."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NamedTuple

from blocklens.core.base.batches import share_out, steady_number
from blocklens.core.base.errors import PageError
from blocklens.core.base.garbage import collection_put_off
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.base.trace import Leeway
from blocklens.core.base.workers import WorkerDied, WorkerPool
from blocklens.core.evaluation.scoring import Score, score
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.source import is_url
from blocklens.core.methods import method_named
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine_cache import EngineCache
from blocklens.core.pipeline.failures import guarded
from blocklens.core.pipeline.settings import Settings
from blocklens.core.review.records import summary_of_page
from blocklens.core.review.summary import Summary
from blocklens.core.vips.weights import PDOC
from blocklens.core.workspace.entry import Entry, Truth, fingerprint
from blocklens.core.workspace.snapshots import SnapshotCache

# Each worker process has its own.
_engines = EngineCache()


class Task(NamedTuple):
    page: Input
    settings: Settings
    truth: Truth
    """This is empty for a page with no labels."""
    worker: int | None = None
    """With None, the page goes to the worker that it always goes to."""


@dataclass(frozen=True, slots=True)
class Outcome:
    summary: Summary
    score: Score
    leeway: Leeway = field(default_factory=dict)


Done = tuple[Task, Outcome]


class Scorer:
    def __init__(self, workers: WorkerPool, cache: SnapshotCache, loading: Loading) -> None:
        self.workers, self.cache, self.loading = workers, cache, loading

    def run(self, tasks: Sequence[Task], arrived: Callable[[list[Done]], None], progress: Progress = QUIET) -> None:
        """`arrived` gets the outcomes as they come, in any thread. A page that fails is empty, with its error."""
        job = partial(_outcome, self.cache, self.loading, len(self.workers.processes))
        share_out(self.workers, job, tasks, _worker_for, _died, arrived, progress)

    def scores(self, entries: Sequence[Entry], settings: Settings, progress: Progress = QUIET) -> dict[str, Score]:
        done: list[Done] = []
        self.run([Task(entry.input, settings, entry.truth) for entry in entries], done.extend, progress)
        by_source = {task.page.source: outcome.score for task, outcome in done}
        return {entry.id: by_source[str(entry.path)] for entry in entries}


def _worker_for(task: Task) -> int:
    return steady_number(task.page.source) if task.worker is None else task.worker


def _died(task: Task, error: WorkerDied) -> Outcome:
    return _failed(task.truth, task.settings, f"{task.page.source}: {error}")


def _failed(truth: Truth, settings: Settings, error: str, site: str = "") -> Outcome:
    return Outcome(
        Summary(site=site, error=error), replace(score(truth, {}, fields=settings.fields), error=error, site=site)
    )


@collection_put_off()
def _outcome(cache: SnapshotCache, options: Loading, workers: int, task: Task) -> Outcome:
    page, settings, loading = task.page, task.settings, options.under(task.settings)
    # With no browser there are no blocks to score.
    truth = task.truth if loading.render else replace(task.truth, segments=None)
    if not (truth.segments or _needs_browser(page, settings, loading)):
        loading = replace(loading, render=False)

    def work() -> Outcome:
        if page.error:
            raise PageError(page.error)
        digest = partial(_digest, page, truth)
        return _engines.run(page, loading, settings, cache.snapshot, digest, workers, with_blocks=bool(truth.segments))

    return guarded(work, partial(_failed, truth, settings), page.source, loading.timeout)


def _needs_browser(page: Input, settings: Settings, loading: Loading) -> bool:
    """An outside extractor reads only the HTML, so its result is the same with no browser, and comes sooner."""
    is_outside = all(method_named(name).is_outside for name in settings.methods)
    return not is_outside or bool(settings.rules) or loading.scripts or is_url(page.source)


def _digest(page: Input, truth: Truth, result: Analysis, version: Hashable) -> Outcome:
    try:
        result.checked()
    except PageError as error:
        return _failed(truth, result.settings, str(error), result.page.site)
    leaves = result.tree.leaves(result.settings[PDOC]) if result.tree and truth.segments else []
    output = result.outside.run.output if result.outside else None
    scored = replace(
        score(truth, result.values, [leaf.text for leaf in leaves], result.page.snapshot.head.language, result.fields),
        confidence=result.confidence,
        site=result.page.site,
        fingerprint="" if is_url(page.source) else _fingerprint(page, version),
        line=output.line if output else None,
    )
    leeway = {name: limits for finding in result.by_stage.values() for name, limits in finding.leeway.items()}
    return Outcome(summary_of_page(page, result), scored, leeway)


@lru_cache(maxsize=2**16)
def _fingerprint(page: Input, _version: Hashable) -> str:
    return fingerprint(page)
