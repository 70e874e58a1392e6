"""The pipeline: a snapshot and settings go in, the stages of a `Plan` run, and a result comes out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.kinds.guess import guess_kind
from blocklens.core.methods import OWN_METHODS
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.extraction import Extraction
from blocklens.core.pipeline.plan import Plan
from blocklens.core.pipeline.settings import Settings
from blocklens.core.stage import Runner, Stage
from blocklens.core.vips.stage import BLOCKS
from blocklens.core.vips.tree import Tree

R = TypeVar("R")


def extract(
    snapshot: Snapshot,
    method: str | None = None,
    settings: Settings | Mapping[str, object] | None = None,
    *,
    timeout: float = DEFAULT_TIMEOUT,
) -> Extraction:
    """Finds a page's title, body and keywords. `method`, where given, overrides the settings' own.

    An outside extractor has `timeout` seconds, and its failure raises PageError.
    """
    if not isinstance(snapshot, Snapshot) or not isinstance(method, str | None):
        raise TypeError("extract takes a Snapshot from capture or parse, then a method's name, then the settings.")
    chosen = settings if isinstance(settings, Settings) else Settings(settings)
    with engine_for_one_run(snapshot, timeout) as engine:
        return engine.run(chosen.updated_everywhere(method=method)).checked().extraction


@contextmanager
def engine_for_one_run(snapshot: Snapshot, timeout: float) -> "Iterator[Engine]":
    """It keeps no trace, and prepares for no other settings."""
    engine = Engine(snapshot, timeout=timeout)
    engine.runner.is_traced = engine.runner.may_run_again = False
    try:
        yield engine
    finally:
        engine.page.forget()


class Engine:
    """An engine runs one page again and again."""

    def __init__(self, page: Page | Snapshot, remembered: int = 4, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Each stage keeps several results, so that trying a value out does not evict the one on show."""
        self.page = page if isinstance(page, Page) else Page(page)
        self.runner = Runner(self.page, remembered, timeout)

    def result(self, stage: Stage[R], settings: Settings) -> R:
        return self.runner.result(stage, settings.by_name, settings.model)

    def tree(self, settings: Settings) -> Tree:
        if not self.page.snapshot.rendered:
            able = " or ".join(name for name, method in OWN_METHODS.items() if not method.needs_layout)
            raise SettingsError(f"{settings.method} needs a rendered page; without rendering, use {able}.")
        return self.result(BLOCKS, settings)

    def run(self, settings: Settings, *, with_blocks: bool = True) -> Analysis:
        """Where an outside extractor fails, the result is empty and has an `error`.

        Without `with_blocks`, the result has a block tree only if the method needs one.
        """
        settings = settings.for_site(self.page.site)
        method = settings.chosen_method
        tree = self.tree(settings) if (with_blocks and self.page.snapshot.rendered) or method.needs_layout else None
        rules = tuple(rule for rule in settings.rules if rule.covers_path(self.page.address))
        plan = Plan(settings, rules, is_failure=self.page.once(guess_kind).is_sure_failure)
        by_stage = {stage: self.result(stage, settings) for stage in plan.stages}
        findings = {name: by_stage[plan.last[name]] for name in settings.fields}
        return Analysis(self.page, settings, tree, by_stage, findings, self.result(plan.posts, settings))
