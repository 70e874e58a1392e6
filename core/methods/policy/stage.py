"""Applying the table to a method's body."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.setting import Setting, Values
from blocklens.core.base.trace import Finding, Span, Step, Test, Verdict
from blocklens.core.methods.policy.mark import Landmarks, Marked
from blocklens.core.methods.policy.table import AFTER_KEYWORDS, TABLE, Action, Row, Switch
from blocklens.core.methods.regions.keywords import Keywords
from blocklens.core.page.page import Page
from blocklens.core.signals.posts import POSTS, Discussion
from blocklens.core.signals.running_text import RunningText
from blocklens.core.stage import Context, Stage

Kept = NDArray[np.bool_]
# These are in bytes.
_SHORTEST_ARTICLE = 200
_SHORTEST_LISTING = 300


@dataclass(frozen=True)
class Policy:
    """One column of the table, with the stages whose results the marks are found from."""

    is_for_auto: bool
    title: Stage[Finding]
    running_text: Stage[RunningText]

    def applied_to(self, body: Stage[Finding]) -> Stage[Finding]:
        def gather(context: Context) -> Landmarks:
            title, running_text = context.result(self.title).nodes, context.result(self.running_text)
            return Landmarks(context.page, title, running_text, context.result(POSTS))

        landmarks = Stage("the marks", gather, uses=[self.title, self.running_text, POSTS])
        return self._stage(TABLE, body, landmarks, signals=[self.running_text])

    def after_keywords(self, body: Stage[Finding], keywords: Stage[Keywords]) -> Stage[Finding]:
        def gather(context: Context) -> Landmarks:
            page, line = context.page, context.result(keywords).line
            return Landmarks(page, no_nodes(), RunningText.none_on(page), Discussion(), line)

        return self._stage(AFTER_KEYWORDS, body, Stage("the marks", gather, uses=[keywords]))

    def _stage(
        self,
        rows: Sequence[Row],
        body: Stage[Finding],
        landmarks: Stage[Landmarks],
        signals: Sequence[Stage[object]] = (),
    ) -> Stage[Finding]:
        switched = [(row, row.under_auto if self.is_for_auto else row.under_patents) for row in rows]
        settings = list(dict.fromkeys(switch for _, switch in switched if isinstance(switch, Setting)))

        def apply(context: Context) -> Finding:
            found, steps = context.result(body), list[Step]()
            kept = np.zeros(len(context.page.sizes), dtype=bool)
            kept[found.nodes] = True
            if rows_on := [(row, switch) for row, switch in switched if _is_on(switch, context)]:
                on = context.result(landmarks)
                for row, switch in rows_on:
                    steps += _apply_row(row, switch, on, kept, context)
            return Finding(np.flatnonzero(kept), steps, confidence=found.confidence)

        if self.is_for_auto:
            return Stage("the clean-up", apply, role="body", settings=settings, uses=[body, landmarks])
        # A patent as described seeks no marks, and so no running text.
        uses_for = dict.fromkeys([landmarks, *signals], settings)
        return Stage("the clean-up", apply, role="body", settings=settings, uses=[body], uses_for=uses_for)


def _is_on(switch: Switch, values: Values) -> bool:
    if isinstance(switch, bool):
        return switch
    return bool(values[switch] if switch.is_switch else values[switch] != switch.described)


def _apply_row(row: Row, switch: Switch, landmarks: Landmarks, kept: Kept, context: Context) -> Iterator[Step]:
    """Changes `kept`, and yields a step for each place that it changes. The step has just the nodes that changed."""
    page, places = landmarks.page, landmarks.places_with(row.mark)
    is_kept = kept.tobytes()
    if not any(_may_act(row.action, place, is_kept) for place in places):
        return
    if row.action == Action.CUT_FROM_ARTICLE and _size_without(page, kept, places) < _SHORTEST_ARTICLE:
        return
    body_size = page.sizes[kept].sum()
    if row.action == Action.ADD_IF_EMPTY and body_size >= _SHORTEST_LISTING:
        return
    for place in places:
        if not _may_act(row.action, place, is_kept):
            continue
        nodes = np.array(place.nodes, dtype=np.intp)
        adds = row.action in (Action.ADD, Action.ADD_IF_EMPTY, Action.COMPLETE)
        if row.action == Action.MAJORITY:
            adds = _has_most_of(page, kept, place)
        changed = nodes[~kept[nodes] & (page.sizes[nodes] > 0)] if adds else nodes[kept[nodes]]
        if not len(changed):
            continue
        if row.action == Action.COMPLETE and not _has_most_of(page, kept, place):
            continue
        if row.action == Action.CUT_IF_SMALL and 2 * page.sizes[nodes].sum() >= body_size:
            continue
        test = _test(switch, place, context)
        if test is None or test.setting.is_switch or test.value > test.threshold:
            kept[changed] = adds
            is_kept = kept.tobytes()
            if context.is_traced:
                name, verdict = ("added", Verdict.TAKEN) if adds else ("cut", Verdict.REFUSED)
                yield Step(name, verdict, Span(_name_of(page, changed), changed), place.reason, test)


def _may_act(action: Action, place: Marked, is_kept: bytes) -> bool:
    """Most places lie outside the body, so this test is quick. `is_kept` has a byte for each node."""
    touches_body = action in (Action.ADD, Action.ADD_IF_EMPTY) or _has_any(is_kept, place.nodes)
    return touches_body and all(_has_any(is_kept, some) for some in place.needs)


def _has_any(is_kept: bytes, nodes: Sequence[int]) -> bool:
    if isinstance(nodes, range):
        return is_kept.find(1, nodes.start, nodes.stop) >= 0
    return any(node >= 0 and is_kept[node] for node in nodes)


def _name_of(page: Page, nodes: Nodes) -> str:
    first_text = next((node for node in nodes.tolist() if page.flow.pieces[node]), None)
    return "picture" if first_text is None else f"¶{page.flow.paragraphs[first_text]}"


def _test(switch: Switch, place: Marked, values: Values) -> Test | None:
    if isinstance(switch, bool):
        return None
    return Test.switched_on(switch) if switch.is_switch else Test(switch, place.share, values[switch])


def _size_without(page: Page, kept: Kept, places: Sequence[Marked]) -> int:
    left = kept.copy()
    for place in places:
        left[list(place.nodes)] = False
    return int(page.sizes[left].sum())


def _has_most_of(page: Page, kept: Kept, place: Marked) -> bool:
    nodes = list(place.nodes)
    return bool(2 * page.sizes[nodes][kept[nodes]].sum() > page.sizes[nodes].sum())
