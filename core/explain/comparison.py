"""Where results differ: before and after a change of settings, and between two methods."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blocklens.core.article import settings as output
from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Finding, Role
from blocklens.core.base.wording import capitalised, counted, shortened, signed
from blocklens.core.fields import Field, Fields, short_fields
from blocklens.core.methods.auto.model import load_model
from blocklens.core.page.snapshot import PICTURES, Snapshot
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine, extract
from blocklens.core.pipeline.settings import Settings
from blocklens.core.signals.posts import Discussion

NO_CHANGE = "no change"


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
        if np.array_equal(before, after):
            return 0, self.lost_elsewhere
        flow = self.after.page.flow
        return flow.length_added(after, to=before), flow.length_added(before, to=after) + self.lost_elsewhere

    @property
    def in_brief(self) -> str:
        """Such as "+80 characters; author becomes: Ann Lee". This is empty where nothing has changed."""
        body = [f"{self._signed_amounts} characters"] if self._signed_amounts else []
        return "; ".join(body + self._other_changes)

    @property
    def in_full(self) -> str:
        """Such as "Body becomes 1,864 characters (+80). Author becomes: Ann Lee."."""
        size = counted(len(self.after.body), "character")
        body = [f"body becomes {size} ({self._signed_amounts})"] if self._signed_amounts else []
        return " ".join(
            capitalised(part) + ("" if part.endswith("…") else ".")
            for part in body + self._other_changes or [NO_CHANGE]
        )

    @property
    def _signed_amounts(self) -> str:
        """An outside extractor's text may not all be on the page, so only its length is compared."""
        if self.before.outside or self.after.outside:
            growth = len(self.after.body) - len(self.before.body)
            return signed(max(growth, 0), max(-growth, 0))
        return signed(*self.amounts)

    @cached_property
    def _other_changes(self) -> list[str]:
        before, after, changes = self.before, self.after, []
        if not self._signed_amounts and before.body != after.body:
            changes.append("the body's text changes")
        for field in short_fields(self.fields):
            old, new = (list(_finding(one, field.name).texts) for one in (before, after))
            if old != new:
                changes.append(becomes(field, new))
        if pictures := _pictures(after) - _pictures(before):
            changes.append(f"{'+' if pictures > 0 else '−'}{counted(abs(pictures), 'picture')}")
        if posts := _change_of_posts(before.discussion, after.discussion):
            changes.append(posts)
        is_written_otherwise = any(before.settings[one] != after.settings[one] for one in output.SECTION.settings)
        if is_written_otherwise and not changes and not self._signed_amounts and _output(before) != _output(after):
            changes.append("the exported result changes")
        return changes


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


def becomes(field: Field, texts: Sequence[str]) -> str:
    if not texts:
        return f"no {field.noun}"
    value = shortened(field.type.separator.join(texts), 60)
    return f"{field.noun} {'become' if field.type.is_list else 'becomes'}: {value}"


def _pictures(result: Analysis) -> int:
    nodes, tags = result.findings["body"].nodes, result.page.snapshot.tags
    return sum(tags[node] in PICTURES for node in nodes[result.page.flow.lengths[nodes] == 0].tolist())


def _change_of_posts(before: Discussion, after: Discussion) -> str:
    if len(before.posts) != len(after.posts):
        return f"{counted(len(after.posts), (after if after.posts else before).noun)} instead of {len(before.posts)}"
    # Switching the browser numbers the nodes anew, so only how many there are can be compared.
    if len(before.nodes) != len(after.nodes):
        return f"the text of the {after.noun}s changes"
    for name in ("author", "date"):
        old, new = ([getattr(getattr(post, name), "value", None) for post in one.posts] for one in (before, after))
        if changed := sum(first != second for first, second in zip(old, new, strict=True)):
            return f"the {name} of {counted(changed, after.noun)} changes"
    return ""


def _output(result: Analysis) -> tuple[str, bool, bool]:
    return result.markdown, result.settings[output.MARKDOWN], result.settings[output.FRONT_MATTER]


def _finding(result: Analysis, role: Role) -> Finding:
    return result.findings.get(role) or Finding()


def _texts_only_in(one: Analysis, other: Analysis, role: Role) -> Nodes:
    own, others = _finding(one, role).nodes, _finding(other, role).nodes
    nodes = own[:0] if np.array_equal(own, others) else np.setdiff1d(own, others)
    return nodes[one.page.flow.lengths[nodes] > 0]
