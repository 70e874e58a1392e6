"""Where results differ: before and after a change of settings, and between the methods."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import ROLES, Role
from blocklens.core.methods import OWN_METHODS
from blocklens.core.methods.auto.model import load_model
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine, extract
from blocklens.core.pipeline.settings import Settings


@dataclass(frozen=True, eq=False)
class Change:
    before: Analysis
    after: Analysis

    def __bool__(self) -> bool:
        return any(len(nodes) for nodes in (*self.gained.values(), *self.lost.values()))

    @cached_property
    def gained(self) -> dict[Role, Nodes]:
        return {role: _texts_only_in(self.after, self.before, role) for role in ROLES}

    @cached_property
    def lost(self) -> dict[Role, Nodes]:
        return {role: _texts_only_in(self.before, self.after, role) for role in ROLES}


@dataclass(frozen=True, eq=False)
class Comparison:
    results: Mapping[str, Analysis]
    seconds: Mapping[str, float]

    @cached_property
    def disputed(self) -> dict[int, tuple[str, ...]]:
        """This has each text that some methods take for body and others do not, with those that do."""
        takers: dict[int, tuple[str, ...]] = {}
        for name, result in self.results.items():
            nodes = result.findings["body"].nodes
            for node in nodes[result.page.flow.lengths[nodes] > 0].tolist():
                takers[node] = (*takers.get(node, ()), name)
        return {node: names for node, names in sorted(takers.items()) if len(names) < len(self.results)}


def time_methods(snapshot: Snapshot, settings: Settings) -> dict[str, float]:
    """Returns the seconds of each of our methods from the snapshot on, with nothing cached but the model."""
    load_model(settings.model)
    seconds = {}
    for name in OWN_METHODS:
        start = time.perf_counter()
        extract(snapshot, name, settings)
        seconds[name] = time.perf_counter() - start
    return seconds


def compare(
    engine: Engine, settings: Settings, seconds: Mapping[str, float], methods: Sequence[str] = ()
) -> Comparison:
    """By default the methods are ours and the chosen one. An outside extractor's time is measured as it runs."""
    results = {name: engine.run(settings.updated(method=name)) for name in methods or [*OWN_METHODS, settings.method]}
    outside = {name: result.outside.run.output.seconds for name, result in results.items() if result.outside}
    return Comparison(results, {**seconds, **outside})


def _texts_only_in(one: Analysis, other: Analysis, role: Role) -> Nodes:
    nodes = np.setdiff1d(one.findings[role].nodes, other.findings[role].nodes)
    return nodes[one.page.flow.lengths[nodes] > 0]
