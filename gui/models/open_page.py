"""The page on show, which the engine reads either as the browser measured it or as the parser does."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from blocklens.core.base.errors import PageError
from blocklens.core.explain.comparison import Change
from blocklens.core.inputs.loading import RENDER
from blocklens.core.page.snapshot import Boxes, Snapshot
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.tree import Tree
from blocklens.gui.models.geometry import Geometry
from blocklens.gui.models.projection import Projection

# The account runs one stage up to this many times, and those results must not evict the one on show.
_REMEMBERED = 16


class OpenPage:
    def __init__(self, rendered: Snapshot, parse: Callable[[], Snapshot], timeout: float) -> None:
        """`parse` gives the snapshot that the command line takes with no browser."""
        self.rendered = Engine(rendered, _REMEMBERED, timeout)
        self.why_not_parsed = ""
        self._parse, self._timeout = parse, timeout

    def engine(self, settings: Settings) -> Engine:
        """A page that cannot be parsed, such as a live one, is read with the browser all the same."""
        return self.rendered if settings[RENDER] else self._parsed or self.rendered

    def tree(self, result: Analysis) -> Tree:
        return result.tree or self._projection.tree

    def geometry(self, result: Analysis, rendered_boxes: Boxes) -> Geometry:
        return Geometry(self.tree(result).layout, rendered_boxes, None if result.tree else self._projection)

    def change(self, before: Analysis, after: Analysis) -> Change:
        """Where only one of the two had a browser, the earlier one's nodes are carried over to the later one's page."""
        if before.page is after.page:
            return Change(before, after)
        there, back = self._projection.to_rendered, self._projection.to_parsed
        if before.tree:
            there, back = back, there
        findings = {role: replace(finding, nodes=there(finding.nodes)) for role, finding in before.findings.items()}
        lost_elsewhere = before.page.flow.length_added(before.findings["body"].nodes, to=back(findings["body"].nodes))
        return Change(replace(before, page=after.page, findings=findings), after, lost_elsewhere)

    @cached_property
    def _parsed(self) -> Engine | None:
        try:
            return Engine(self._parse(), _REMEMBERED, self._timeout)
        except PageError as error:
            self.why_not_parsed = str(error)
            return None

    @cached_property
    def _projection(self) -> Projection:
        assert self._parsed is not None
        return Projection(self._parsed.page, self.rendered.page.snapshot)
