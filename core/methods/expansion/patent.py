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
from blocklens.core.base.trace import Finding, Span, Step, Test, Verdict
from blocklens.core.base.wording import counted
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import PICTURES, TEXT

SECTION = Section("expansion", "Body by expansion")
LIMIT = SECTION.count(
    "limit",
    3,
    1,
    50,
    "This many groups in a row without a target end the body.",
    described=5,
    title="Empty groups that end the body",
    is_main=True,
)


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    nodes: Nodes
    targets: int
    counter: int
    kept: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class ExpandedBody(Finding):
    widening: list[Span]
    """This is the first group at each width that it had."""
    groups: list[Group]

    def step_about(self, node: int) -> Step | None:
        step = super().step_about(node)
        if step is None and self.groups:
            if node in self.nodes:
                return Step("counter", Verdict.TAKEN, None, "it lies between groups that were kept.")
            return Step("counter", Verdict.REFUSED, None, "it lies after the last group that was kept.")
        return step


class Expansion:
    def __init__(self, page: Page, title: Nodes, settings: Values) -> None:
        self.page, self.snapshot, self.title, self.settings = page, page.snapshot, title, settings
        self.steps: list[Step] = []

    def run(self) -> ExpandedBody:
        targets = self.find_targets()
        if not targets:
            self.steps.append(Step("result", Verdict.REFUSED, None, "the page has no p or br tag to start from."))
            return ExpandedBody(steps=self.steps, widening=[], groups=[])
        between = Span("targets", np.arange(targets[0], self.snapshot.ends[targets[-1]]))
        sentence = f"it runs from the first to the last of {counted(len(targets), 'target')}."
        self.steps.append(Step("targets", Verdict.NOTED, between, sentence, progress=0))

        widths = self.widen(targets)
        widening = [Span(f"G1 <{self.snapshot.tags[node]}>", self.snapshot.subtree(node)) for node in widths]
        for count, span in enumerate(widening, 1):
            sentence = (
                "the first group widens to the enclosing element." if count > 1 else "the first group starts here."
            )
            self.steps.append(Step("widening", Verdict.OPENED, span, sentence, progress=count))

        elements = self.following(widths[-1], targets[-1])
        groups = self.count(elements, targets)
        start, stop = self.start_of_body(elements[0]), self.end_of_body(groups)
        self.trace_outside(start, max(stop, self.snapshot.ends[elements[-1]]), len(widening))
        self.trace_counter(groups, len(widening))
        self.trace_edges(groups, start, stop)
        return ExpandedBody(np.arange(start, stop), self.steps, widening=widening, groups=groups)

    def holds_title(self, element: int) -> bool:
        return len(self.title) > 0 and self.snapshot.holds(element, int(self.title[0]))

    def find_targets(self) -> list[int]:
        return self.snapshot.with_tag("p", "br")

    def widen(self, targets: list[int]) -> list[int]:
        """Returns the elements that the first group is in turn."""
        snapshot = self.snapshot
        widths = [max(snapshot.parents[targets[0]], 0)]
        while not snapshot.holds(widths[-1], targets[-1]) and not self.holds_title(widths[-1]):
            wider = snapshot.parents[widths[-1]]
            if self.holds_title(wider):
                break
            widths.append(wider)
        return widths

    def following(self, first: int, last_target: int) -> list[int]:
        elements, node = [first], self.snapshot.ends[first]
        while node <= last_target:
            if self.is_group(node):
                elements.append(node)
            node = self.snapshot.ends[node]
        return elements

    def is_group(self, node: int) -> bool:
        """An empty element is in the markup but not in a rendered page, so it counts in neither."""
        tags, end = self.snapshot.tags, self.snapshot.ends[node]
        if tags[node] == TEXT:
            return False
        return tags[node] == "br" or self.has_text(node) or not PICTURES.isdisjoint(tags[node:end])

    def has_text(self, node: int) -> bool:
        return any(self.page.flow.pieces[node : self.snapshot.ends[node]])

    def adds_to_counter(self, element: int) -> bool:
        return True

    def count(self, elements: list[int], targets: list[int]) -> list[Group]:
        tallies, counter, last_with_target, first_dropped = [], 0, 0, len(elements)
        for index, element in enumerate(elements):
            held = bisect_left(targets, self.snapshot.ends[element]) - bisect_left(targets, element)
            if held:
                counter, last_with_target = 0, index
            elif self.adds_to_counter(element):
                counter += 1
            if counter >= self.settings[LIMIT]:
                first_dropped = min(first_dropped, last_with_target + 1)
            tallies.append((element, held, counter))
        return [
            Group(f"G{index + 1}", self.snapshot.subtree(element), held, counter, kept=index < first_dropped)
            for index, (element, held, counter) in enumerate(tallies)
        ]

    def start_of_body(self, first_group: int) -> int:
        return first_group

    def end_of_body(self, groups: list[Group]) -> int:
        return max(int(group.nodes[-1]) + 1 for group in groups if group.kept)

    def test_that_chose_targets(self) -> Test | None:
        return None

    def trace_outside(self, start: int, end: int, progress: int) -> None:
        sides = [
            (Span("before G1", np.arange(start)), "it comes before the first group."),
            (Span("after the groups", np.arange(end, len(self.snapshot))), "it comes after the last target's group."),
        ]
        for span, sentence in sides:
            if len(span.nodes):
                test = self.test_that_chose_targets()
                self.steps.append(Step("outside", Verdict.REFUSED, span, sentence, test, progress))

    def trace_counter(self, groups: list[Group], progress: int) -> None:
        limit, peak = self.settings[LIMIT], 0
        for index, group in enumerate(groups):
            if group.kept:
                held = counted(group.targets, "target") if group.targets else "no target"
                sentence = f"it has {held}, so the counter is at {group.counter}, under the limit of {limit}."
                test = Test(LIMIT, group.counter, limit) if group.counter else None
            else:
                # The limit must clear the whole run that this group is in, and every run before it.
                ahead = index
                while ahead + 1 < len(groups) and not groups[ahead].targets and not groups[ahead + 1].targets:
                    ahead += 1
                peak = max(peak, groups[ahead].counter)
                sentence = f"the counter of groups without a target reaches {peak} by here, and the limit is {limit}."
                test = Test(LIMIT, peak, limit)
            verdict = Verdict.TAKEN if group.kept else Verdict.REFUSED
            self.steps.append(Step("counter", verdict, group, sentence, test, progress + index + 1))

    def trace_edges(self, groups: list[Group], start: int, stop: int) -> None:
        """The patent's body starts and ends with a group, so it has nothing to tell here."""
