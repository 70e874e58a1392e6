"""`expansion`: the body grows outward from `p` and `br`, the targets. It reads markup only.

1. Find the first and the last target.
2. The first group is the element that encloses the first target.
3. If it holds the last target, go to 6; if it holds the title, go to 5.
4. Widen it to the enclosing element, unless that takes in the title, and go to 3.
5. Each next start tag, up to its end tag, is a new group, until one holds the last target.
6. Count groups in a row that have no target. At the limit, that run and all after it are dropped.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Span, Test, Trace, Verdict
from blocklens.core.methods.method import Context, Finding, Method
from blocklens.core.page.snapshot import PICTURES, TEXT, Snapshot
from blocklens.core.signals.running_text import TEXT_TAGS

SECTION = Section("expansion", "Body")
LIMIT = SECTION.count("limit", 3, 1, 50, "This many groups in a row without a target end the body.")
AFTER_TITLE = SECTION.switch("after_title", True, "Ignore targets that come before the title.")
TARGET_FIRST = SECTION.switch(
    "target_as_group", True, "Where the first target's parent holds the title, the target is the first group."
)
ANCHORED = SECTION.switch("running_text_only", True, "The first and last targets are those of the page's running text.")
STRUCTURE = SECTION.switch(
    "text_structure", True, "Headings, lists, tables, code and pictures between targets leave the counter as it is."
)
_STRUCTURE_TAGS = TEXT_TAGS | PICTURES | {"table", "hr"}


@dataclass(frozen=True)
class Group:
    name: str
    nodes: Nodes
    targets: int
    counter: int
    kept: bool


@dataclass(frozen=True)
class Groups:
    widening: list[Span]
    """The first group at each width that it had."""
    groups: list[Group]


def find_body(context: Context, settings: Values) -> Finding:
    snapshot, trace = context.page.snapshot, Trace("body")
    title = int(context.title.nodes[0]) if len(context.title.nodes) else -1
    targets = _find_targets(context, title, settings)
    if not targets:
        trace.add("result", Verdict.REFUSED, None, "the page has no p or br tag to start from.")
        return Finding(steps=trace.steps, figure=Groups([], []))
    sentence = f"there are {len(targets):,} targets from the first to the last."
    trace.add("targets", Verdict.NOTED, None, sentence, progress=0)

    widths = _widen(snapshot, targets, title, settings)
    widening = [Span(f"G1 <{snapshot.tags[node]}>", snapshot.subtree(node)) for node in widths]
    for count, span in enumerate(widening, 1):
        sentence = "the first group widens to the enclosing element." if count > 1 else "the first group starts here."
        trace.add("widening", Verdict.OPENED, span, sentence, progress=count)
    elements = _following(context, widths[-1], targets[-1])
    start = elements[0]
    if snapshot.tags[start] == "br" or (settings[ANCHORED] and start == targets[0]):
        start = _start_of_flow(snapshot, start, int(context.title.nodes[-1]) if title >= 0 else -1)
    groups = _count(context, elements, targets, settings)
    stop = max(int(group.nodes[-1]) + 1 for group in groups if group.kept)
    while all(group.kept for group in groups) and _continues(snapshot, stop, elements[-1], settings):
        stop = snapshot.ends[stop]

    _explain(context, groups, start, stop, len(widening), settings, trace)
    return Finding(np.arange(start, stop), trace.steps, figure=Groups(widening, groups))


def _find_targets(context: Context, title: int, settings: Values) -> list[int]:
    snapshot, flow = context.page.snapshot, context.page.flow
    targets = [node for node, tag in enumerate(snapshot.tags) if tag in ("p", "br")]
    if settings[AFTER_TITLE] and title >= 0:
        targets = [node for node in targets if node > context.title.nodes[-1]]
    running = context.running_text.nodes.tolist()
    if settings[ANCHORED] and running:
        # Paragraphs that are made of `div` or `li` serve as well as `p` here.
        own = {flow.containers[node] for node in running}
        own = {node for node in own if not snapshot.holds(node, title)}
        first, last = min([running[0], *own]), running[-1]
        return sorted(own | {node for node in targets if first <= node <= last})
    return targets


def _widen(snapshot: Snapshot, targets: list[int], title: int, settings: Values) -> list[int]:
    group = snapshot.parents[targets[0]]
    if group < 0 or (settings[TARGET_FIRST] and snapshot.holds(group, title)):
        return [targets[0]]
    if (
        settings[ANCHORED]
        and snapshot.holds(targets[0], targets[-1])
        and snapshot.tags[targets[0]] not in TEXT_TAGS | {"br"}
    ):
        return [targets[0]]
    widths = [group]
    while not (snapshot.holds(group, targets[-1]) or snapshot.holds(group, title)):
        group = snapshot.parents[group]
        if snapshot.holds(group, title):
            break
        widths.append(group)
    return widths


def _following(context: Context, first: int, last_target: int) -> list[int]:
    snapshot, lengths = context.page.snapshot, context.page.flow.lengths
    elements, node = [first], snapshot.ends[first]
    while node <= last_target:
        end = snapshot.ends[node]
        # An empty element is in lxml's tree but not in a rendered page's, so it counts in neither.
        if snapshot.tags[node] != TEXT and (snapshot.tags[node] == "br" or lengths[node:end].any()):
            elements.append(node)
        node = end
    return elements


def _start_of_flow(snapshot: Snapshot, target: int, title_end: int) -> int:
    """Where a target that is its own group starts: a `br` only ends its paragraph."""
    start = target
    if snapshot.tags[target] == "br":
        for sibling in reversed(snapshot.children(snapshot.parents[target])):
            if sibling < target:
                if sibling <= title_end or (
                    snapshot.tags[sibling] != TEXT and snapshot.style_of[sibling].display != "inline"
                ):
                    break
                start = sibling
    return start


def _continues(snapshot: Snapshot, node: int, last_group: int, settings: Values) -> bool:
    """Whether the node after the last group still belongs to its text."""
    if node >= len(snapshot) or snapshot.parents[node] != snapshot.parents[last_group]:
        return False
    if snapshot.tags[node] == TEXT or snapshot.style_of[node].display == "inline":
        return snapshot.tags[last_group] == "br"
    return settings[STRUCTURE] and snapshot.tags[last_group] in TEXT_TAGS and snapshot.tags[node] in _STRUCTURE_TAGS


def _count(context: Context, elements: list[int], targets: list[int], settings: Values) -> list[Group]:
    snapshot = context.page.snapshot
    counted, counter, last_with_target, cut = [], 0, 0, len(elements)
    for i, element in enumerate(elements):
        held = bisect_left(targets, snapshot.ends[element]) - bisect_left(targets, element)
        neutral = snapshot.tags[element] in _STRUCTURE_TAGS or snapshot.style_of[element].display == "inline"
        if held:
            counter, last_with_target = 0, i
        elif not (settings[STRUCTURE] and neutral):
            counter += 1
        if counter >= settings[LIMIT]:
            cut = min(cut, last_with_target + 1)
        counted.append((element, held, counter))
    return [
        Group(f"G{i + 1}", snapshot.subtree(element), held, counter, i < cut)
        for i, (element, held, counter) in enumerate(counted)
    ]


def _explain(
    context: Context, groups: list[Group], start: int, stop: int, widths: int, settings: Values, trace: Trace
) -> None:
    limit, count = settings[LIMIT], len(context.page.snapshot)
    if start > 0:
        outside = Span("before G1", np.arange(start))
        test = Test(ANCHORED, True, True) if settings[ANCHORED] else None
        trace.add("outside", Verdict.REFUSED, outside, "it comes before the first group.", test, widths)
    last = int(groups[-1].nodes[-1]) + 1
    if max(stop, last) < count:
        outside = Span(f"after {groups[-1].name}", np.arange(max(stop, last), count))
        test = Test(ANCHORED, True, True) if settings[ANCHORED] else None
        trace.add("outside", Verdict.REFUSED, outside, "it comes after the group with the last target.", test, widths)
    peak = 0
    for i, group in enumerate(groups):
        if group.kept:
            has = (
                f"it has {group.targets:,} target{'s' * (group.targets != 1)}" if group.targets else "it has no target"
            )
            sentence = f"{has}, so the counter is at {group.counter}, under the limit of {limit}."
            test = Test(LIMIT, group.counter, limit) if group.counter else None
        else:
            # The limit must clear the whole run that this group is in, and every run before it.
            ahead = next((j for j in range(i, len(groups)) if groups[j].targets), len(groups))
            peak = max(peak, *(one.counter for one in groups[i : ahead + 1]))
            sentence = f"the counter of groups without a target reaches {peak} by here, and the limit is {limit}."
            test = Test(LIMIT, peak, limit)
        trace.add("counter", Verdict.TAKEN if group.kept else Verdict.REFUSED, group, sentence, test, widths + i + 1)


METHOD = Method(
    "expansion", "Grows groups outward from paragraph tags; needs no browser.", SECTION, find_body, needs_layout=False
)
