"""Applying the table to a method's body."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.setting import Setting, Values
from blocklens.core.base.trace import Finding, Span, Step, Test, Verdict
from blocklens.core.methods.policy.mark import Landmarks, Marked, has_any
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
            in_body = bytearray(len(context.page.sizes))
            kept = np.frombuffer(in_body, bool)
            kept[found.nodes] = True
            if rows_on := [(row, switch) for row, switch in switched if _is_on(switch, context)]:
                on = context.result(landmarks)
                on = on if context.may_run_again else replace(on, scope=in_body)
                for row, switch in rows_on:
                    if places := on.places_with(row.mark):
                        steps += _apply_row(row.action, switch, places, in_body, context)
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


def _apply_row(
    action: Action, switch: Switch, places: Sequence[Marked], in_body: bytearray, context: Context
) -> Iterator[Step]:
    """Changes `in_body`, and yields a step for each place that it changes. The step has just the nodes that changed."""
    if not any(_may_act(action, place, in_body) for place in places):
        return
    page, kept = context.page, np.frombuffer(in_body, bool)
    if action == Action.CUT_FROM_ARTICLE and _size_without(page, kept, places) < _SHORTEST_ARTICLE:
        return
    body_size = page.sizes[kept].sum()
    if action == Action.ADD_IF_EMPTY and body_size >= _SHORTEST_LISTING:
        return
    for place in places:
        if not _may_act(action, place, in_body):
            continue
        nodes = _as_array(place.nodes)
        sizes, are_kept = page.sizes[nodes], kept[nodes]
        adds = action in (Action.ADD, Action.ADD_IF_EMPTY)
        if action in (Action.MAJORITY, Action.COMPLETE):
            adds = bool(2 * (sizes @ are_kept) > sizes.sum())
        changed = nodes[~are_kept & (sizes > 0)] if adds else nodes[are_kept]
        if not len(changed) or (action == Action.COMPLETE and not adds):
            continue
        if action == Action.CUT_IF_SMALL and 2 * sizes.sum() >= body_size:
            continue
        test = _test(switch, place, context)
        if test is None or test.setting.is_switch or test.value > test.threshold:
            kept[changed] = adds
            if context.is_traced:
                name, verdict = ("added", Verdict.TAKEN) if adds else ("cut", Verdict.REFUSED)
                yield Step(name, verdict, Span(_name_of(page, changed), changed), place.reason, test)


def _may_act(action: Action, place: Marked, in_body: bytearray) -> bool:
    touches_body = action in (Action.ADD, Action.ADD_IF_EMPTY) or has_any(in_body, place.nodes)
    return touches_body and len(place.nodes) > 0 and all(has_any(in_body, some) for some in place.needs)


def _as_array(nodes: Sequence[int]) -> Nodes:
    return np.arange(nodes.start, nodes.stop) if isinstance(nodes, range) else np.array(nodes, dtype=np.intp)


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
        left[_as_array(place.nodes)] = False
    return int(page.sizes[left].sum())
