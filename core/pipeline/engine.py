"""The pipeline: a snapshot and settings go in, and a result comes out.

The engine runs the stages that the chosen method lists, and knows none of them. For the patents they are:

1. The title.
2. The running text, where an addition needs it.
3. The body.
4. The clean-up, and the mending.
5. The keywords, which are then taken out of the body.

After any method come the site's rules, where the page has some.
"""

from collections.abc import Mapping
from typing import TypeVar

from blocklens.core.article.settings import TABLES
from blocklens.core.article.tables import without_tables
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.methods import OWN_METHODS
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.analysis import Analysis, Credits
from blocklens.core.pipeline.extraction import Extraction
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.stages import Ruled, rule_stages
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
    return Engine(snapshot, timeout=timeout).run(chosen.updated_everywhere(method=method)).checked().extraction


class Engine:
    """An engine runs one page again and again."""

    def __init__(self, page: Page | Snapshot, remembered: int = 4, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Each stage keeps several results, so that trying a value out does not evict the one on show."""
        self.page = page if isinstance(page, Page) else Page(page)
        self.runner = Runner(self.page, remembered, timeout)
        self.credits_by_title: dict[bytes, Credits] = {}

    def result(self, stage: Stage[R], settings: Settings) -> R:
        return self.runner.result(stage, settings.by_name, settings.model)

    def tree(self, settings: Settings) -> Tree:
        if not self.page.snapshot.rendered:
            able = " or ".join(name for name, method in OWN_METHODS.items() if not method.needs_layout)
            raise SettingsError(f"{settings.method} needs a rendered page; without rendering, use {able}.")
        return self.result(BLOCKS, settings)

    def run(self, settings: Settings) -> Analysis:
        """Where an outside extractor fails, the result is empty and has an `error`."""
        settings = settings.for_site(self.page.site)
        method = settings.chosen_method
        tree = self.tree(settings) if self.page.snapshot.rendered or method.needs_layout else None
        in_use = method.stages_in_use(settings)
        by_stage = {stage: self.result(stage, settings) for stage in method.stages if stage in in_use}
        last = {stage.role: stage for stage in by_stage}
        rules = tuple(rule for rule in settings.rules if rule.covers_path(self.page.address))
        ruled: dict[str, Ruled] = {}
        if rules:
            for field, stage in rule_stages(rules, last["title"], last["keywords"], last["body"]).items():
                by_stage[stage] = ruled[field] = self.result(stage, settings)
        if not settings[TABLES]:
            tables = without_tables([stage for stage in by_stage if stage.role == "body"][-1])
            by_stage[tables] = self.result(tables, settings)
        findings = {stage.role: finding for stage, finding in by_stage.items() if stage.role}
        title = findings["title"].nodes
        credits = self.credits_by_title.setdefault(title.tobytes(), Credits(self.page, title))
        return Analysis(self.page, settings, tree, by_stage, findings, credits, ruled)
