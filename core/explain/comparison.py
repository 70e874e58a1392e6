"""Where results differ: before and after a change of settings, and between two methods."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Finding, Role
from blocklens.core.base.wording import quoted, signed
from blocklens.core.fields import Field, Fields, short_fields
from blocklens.core.methods.auto.model import load_model
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine, extract
from blocklens.core.pipeline.settings import Settings


@dataclass(frozen=True, eq=False)
class Change:
    before: Analysis
    after: Analysis
    lost_elsewhere: int = 0
    """The body has also lost so many characters that are no part of the page as it is now read."""

    def __bool__(self) -> bool:
        return any(len(nodes) for nodes in (*self.gained.values(), *self.lost.values()))

    @cached_property
    def fields(self) -> Fields:
        """The change may have declared a field, or removed one."""
        return {**self.before.fields, **self.after.fields}

    @cached_property
    def gained(self) -> dict[Role, Nodes]:
        return {role: _texts_only_in(self.after, self.before, role) for role in self.fields}

    @cached_property
    def lost(self) -> dict[Role, Nodes]:
        return {role: _texts_only_in(self.before, self.after, role) for role in self.fields}

    @cached_property
    def amounts(self) -> tuple[int, int]:
        """These are the characters that the body has gained and lost."""
        before, after = self.before.findings["body"].nodes, self.after.findings["body"].nodes
        flow = self.after.page.flow
        return flow.length_added(after, to=before), flow.length_added(before, to=after) + self.lost_elsewhere

    @property
    def in_brief(self) -> str:
        """This is empty where every field is as it was."""
        parts = [f"{signed(*self.amounts)} characters"] if any(self.amounts) else []
        for field in short_fields(self.fields):
            old, new = (list(_finding(one, field.name).texts) for one in (self.before, self.after))
            if old != new:
                parts.append(_becomes(field, field.type.separator.join(new)))
        return ", ".join(parts)


@dataclass(frozen=True, eq=False)
class Comparison:
    change: Change
    """`before` is the rival's result, and `after` is the chosen method's."""
    seconds: Mapping[str, float]


def time_method(snapshot: Snapshot, method: str, model: str | None) -> float:
    """Returns a method's seconds from the snapshot on, with nothing cached but the model."""
    load_model(model)
    start = time.perf_counter()
    extract(snapshot, method, Settings(model=model))
    return time.perf_counter() - start


def compare(engine: Engine, settings: Settings, rival: str, time_of: Callable[[str, str | None], float]) -> Comparison:
    """An outside extractor's time is measured as it runs."""
    results = engine.run(settings.updated(method=rival)), engine.run(settings)
    seconds = {
        one.method: one.outside.run.output.seconds if one.outside else time_of(one.method, settings.model)
        for one in results
    }
    return Comparison(Change(*results), seconds)


def _becomes(field: Field, text: str) -> str:
    if not text:
        return f"no {field.noun}"
    return f"the {field.noun} {'become' if field.type.is_list else 'becomes'} {quoted(text, 30)}"


def _finding(result: Analysis, role: Role) -> Finding:
    return result.findings.get(role) or Finding()


def _texts_only_in(one: Analysis, other: Analysis, role: Role) -> Nodes:
    nodes = np.setdiff1d(_finding(one, role).nodes, _finding(other, role).nodes)
    return nodes[one.page.flow.lengths[nodes] > 0]
