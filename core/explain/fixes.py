"""Finding changes of settings that reverse a verdict. Each one is tried before it is offered."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from blocklens.core.base.progress import Cancelled
from blocklens.core.base.setting import Setting, Value
from blocklens.core.base.trace import Finding, Role
from blocklens.core.explain.comparison import Change
from blocklens.core.explain.turning_points import turning_points
from blocklens.core.explain.why import Answer, deciding_step, has_node
from blocklens.core.methods import OWN_METHODS
from blocklens.core.pipeline.active_settings import active_settings, inactive_settings
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.no_browser import can_run
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.stage import BLOCKS

_Changes = Mapping[Setting[Any], Value]


@dataclass(frozen=True)
class Fix:
    settings: Settings
    changed: list[Setting[Any]]
    """This is empty where the fix is another method."""
    effect: str
    """This says what the fields would become."""

    def __str__(self) -> str:
        return ", and ".join(map(self._instruction, self.changed)) or f"Use {self.settings.method}"

    def _instruction(self, setting: Setting[Any]) -> str:
        value = setting.show(self.settings[setting])
        words = f"Switch {value} “{setting.title}”" if setting.is_switch else f"Set “{setting.title}” to {value}"
        return words if setting is self.changed[0] else words[0].lower() + words[1:]


def find_fixes(
    engine: Engine, result: Analysis, answer: Answer, node: int | None, is_stale: Callable[[], bool] = lambda: False
) -> list[Fix]:
    """Return the fixes that put a node into a field or take it out. With no node, they find a field that is missing.

    A threshold is offered wherever one works: the one that decided, or else the one that changes the field least.
    A switch comes before it where that changes still less.
    """
    if answer.is_ruled or (node is None and answer.chosen):
        return []
    with suppress(Cancelled):
        return _Search(engine, result, answer, node, is_stale).fixes()
    return []


@lru_cache(maxsize=1)
def _findings_tried(_result: Analysis) -> dict[Role, dict[frozenset[tuple[Setting[Any], Value]], Finding]]:
    """Every click on one result tries much the same changes, so what they gave is kept."""
    return defaultdict(dict)


class _Search:
    def __init__(
        self, engine: Engine, result: Analysis, answer: Answer, node: int | None, is_stale: Callable[[], bool]
    ) -> None:
        self._engine, self._result, self._answer, self._node, self._is_stale = engine, result, answer, node, is_stale
        self._role = answer.role
        self._stage = [stage for stage in result.by_stage if stage.role == answer.role][-1]
        self._findings = _findings_tried(result)[answer.role]
        self._next_obstacles: dict[Setting[Any], _Changes] = {}
        """After each of these changes, it is this other setting that keeps the node out."""

    def fixes(self) -> list[Fix]:
        deciders = [self._answer.test.setting if self._answer.test else None, self._answer.addition]
        own = [one for one in active_settings(self._result.settings, self._role) if one.is_tunable]
        thresholds, switches = [one for one in own if not one.is_switch], [one for one in own if one.is_switch]
        threshold = (
            self._gentlest([one for one in thresholds if one is deciders[0]])
            or self._gentlest(thresholds)
            or self._gentlest([one for one in self._earlier_thresholds() if one not in own and self._has_effect(one)])
        )
        switch = self._gentlest([one for one in switches if one in deciders]) or self._gentlest(switches)
        if switch and threshold and self._harm(switch) >= self._harm(threshold):
            switch = None
        found = [changes for changes in (switch, threshold) if changes] or self._with_two_settings()
        return [self._fix(self._settings_with(changes), list(changes)) for changes in found] or self._other_method()

    def _earlier_thresholds(self) -> list[Setting[Any]]:
        """These act on what the field builds on: tag links are sought around the body. Blocks stay as they are."""
        if self._role != "body" and self._node is not None and self._result.page.flow.links[self._node] < 0:
            return []
        inactive = inactive_settings(self._result.settings)
        earlier = dict.fromkeys(one for stage in self._stage.upstream if stage is not BLOCKS for one in stage.settings)
        return [one for one in earlier if one.is_tunable and not one.is_switch and one not in inactive]

    def _has_effect(self, setting: Setting[Any]) -> bool:
        """Most earlier thresholds change nothing in their own stage. The later stages are then not run for them."""
        readers = [stage for stage in self._stage.upstream if setting in stage.settings]
        if self._role == "body" or not self._result.page.snapshot.rendered:
            # In a browser, every patent's keyword search rests on the body of `regions`. That is no fix for its body.
            readers = [stage for stage in readers if stage in self._result.by_stage]

        def outcome(value: Value) -> object:
            if self._is_stale():
                raise Cancelled
            results = (self._engine.result(stage, self._settings_with({setting: value})) for stage in readers)
            return [(one.nodes.tobytes(), list(one.texts)) if isinstance(one, Finding) else value for one in results]

        start = self._result.settings[setting]
        return any(True for end in (setting.low, setting.high) for _ in turning_points(setting, start, end, outcome))

    def _gentlest(self, settings: list[Setting[Any]]) -> _Changes | None:
        found = [changes for setting in settings for changes in self._working_values({}, setting)]
        return min(found, key=self._harm, default=None)

    def _with_two_settings(self) -> list[_Changes]:
        """A list of tags may fail two tests, such as the one on its links and the one on its length."""
        obstacles = list(self._next_obstacles.items())
        found = [both for second, first in obstacles for both in self._working_values(first, second)]
        return sorted(found, key=self._harm)[:1]

    def _other_method(self) -> list[Fix]:
        present = self._result.settings
        for name in OWN_METHODS:
            if self._role == "body" and name != present.method and can_run(name, present) and not self._is_stale():
                settings = present.updated(method=name)
                if self._works(self._engine.run(settings).findings["body"]):
                    return [self._fix(settings, [])]
        return []

    def _working_values(self, earlier: _Changes, setting: Setting[Any]) -> Iterator[_Changes]:
        """Yield the nearest value below the present one that works, and the nearest above it."""

        def outcome(value: Value) -> object:
            finding = self._finding({**earlier, setting: value})
            return finding.nodes.tobytes(), list(finding.texts), self._obstacle(finding)

        for end in (setting.low, setting.high):
            for value in turning_points(setting, self._result.settings[setting], end, outcome):
                changes = {**earlier, setting: value}
                if self._works(self._finding(changes)):
                    yield changes
                    break
                if (obstacle := self._obstacle(self._finding(changes))) and obstacle not in changes:
                    self._next_obstacles.setdefault(obstacle, changes)

    def _obstacle(self, finding: Finding) -> Setting[Any] | None:
        if self._role == "body" or self._node is None or self._answer.chosen:
            return None
        step = deciding_step(self._result.page, self._role, finding, self._node)
        return step.test.setting if step and step.test else None

    def _works(self, finding: Finding) -> bool:
        if self._node is None:
            return len(finding.nodes) > 0
        if self._role == "body" and not self._result.page.flow.lengths[finding.nodes].any():
            return False
        return has_node(self._result.page, self._role, finding, self._node) != self._answer.chosen

    def _harm(self, changes: _Changes) -> int:
        """Return how many characters the field would gain and lose."""
        changed = np.setxor1d(self._finding(changes).nodes, self._finding({}).nodes)
        return int(self._result.page.flow.lengths[changed].sum())

    def _finding(self, changes: _Changes) -> Finding:
        """Only the stages that lead to the field are run."""
        key = frozenset((one, value) for one, value in changes.items() if value != self._result.settings[one])
        if key not in self._findings:
            if self._is_stale():
                raise Cancelled
            self._findings[key] = self._engine.result(self._stage, self._settings_with(changes))
        return self._findings[key]

    def _settings_with(self, changes: _Changes) -> Settings:
        return self._result.settings.updated({setting.name: value for setting, value in changes.items()})

    def _fix(self, settings: Settings, changed: list[Setting[Any]]) -> Fix:
        return Fix(settings, changed, Change(self._result, self._engine.run(settings)).in_full)
