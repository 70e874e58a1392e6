"""`expansion`: the body grows outward from `p` and `br`, the targets. It reads markup only.

1. Find the first and the last target.
2. The first group is the element that encloses the first target.
3. If it holds the last target, go to 6; if it holds the title, go to 5.
4. Widen it to the enclosing element, unless that takes in the title, and go to 3.
5. Each next start tag, up to its end tag, is a new group, until one holds the last target.
6. Count groups in a row that have no target. At the limit, that run and all after it are dropped.
"""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Source, Span, Step, Test, Verdict
from blocklens.core.base.wording import counted
from blocklens.core.page.locate import start_tag
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import CONTROLS, PICTURES, TEXT

SECTION = Section("expansion", "Body by expansion")
LIMIT = SECTION.count(
    "limit",
    3,
    1,
    50,
    "The body ends after this many groups in a row with no <p> or <br>.",
    described=5,
    title="Empty groups that end the body",
    is_main=True,
)

FIND_TARGETS = Source("expansion", "S4", "find the first and last target")
ENCLOSE = Source("expansion", "S51–53", "make the first group")
HOLDS_LAST = Source("expansion", "S54", "look for the last target in G1")
HOLDS_TITLE = Source("expansion", "S55", "look for the title in G1")
WIDEN = Source("expansion", "S56–59", "widen the first group")
KEEP_NARROWER = Source("expansion", "S61", "keep the narrower group")
FOLLOW = Source("expansion", "S62–64", "make the next groups")
LEAVE_OUT = Source("expansion", "", "leave out what is in no group")
SET_LIMIT = Source("expansion", "S-61", "set the limit N")
COUNT = Source("expansion", "S-62", "count groups with no target")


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
                return COUNT.step(Verdict.TAKEN, None, "", "it lies between groups that were kept.")
            return COUNT.step(Verdict.REFUSED, None, "", "it lies after the last group that was kept.")
        return step


class Expansion:
    def __init__(self, page: Page, title: Nodes, settings: Values) -> None:
        self.page, self.snapshot, self.title, self.settings = page, page.snapshot, title, settings
        self.steps: list[Step] = []

    def run(self) -> ExpandedBody:
        targets = self.find_targets()
        if not targets:
            sentence = "the page has no <p> or <br> tag to start from."
            self.steps.append(FIND_TARGETS.step(Verdict.REFUSED, None, "No body is found", sentence))
            return ExpandedBody(steps=self.steps, widening=[], groups=[])
        widths = self.widen(targets)
        elements = self.following(widths[-1], targets[-1])
        groups = self.count(elements, targets)
        start, stop = self.start_of_body(elements[0]), self.end_of_body(groups)

        widening = [Span("G1", self.snapshot.subtree(node)) for node in widths]
        self.trace_targets(targets)
        self.trace_widening(widening, targets[0])
        self.trace_end_of_widening(widening[-1], targets[-1])
        self.trace_following(groups[1:])
        self.trace_outside(start, max(stop, self.snapshot.ends[elements[-1]]))
        self.trace_counter(groups)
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

    def trace_targets(self, targets: list[int]) -> None:
        snapshot = self.snapshot
        tags = " and ".join(
            f"{count:,} <{tag}>" for tag, count in Counter(snapshot.tags[one] for one in targets).items()
        )
        sentence = f"a target is a tag that makes a paragraph. Here they are {tags}. The search starts at the first."
        first, last = (
            Span("first target", snapshot.subtree(targets[0])),
            Span("last target", snapshot.subtree(targets[-1])),
        )
        between = Span("targets", np.arange(targets[0], snapshot.ends[targets[-1]]))
        headline = f"The page has {counted(len(targets), 'target')}"
        self.steps.append(
            FIND_TARGETS.step(Verdict.NOTED, between, headline, sentence, parts=[first, last], focus=first)
        )

    def trace_widening(self, widening: list[Span], first_target: int) -> None:
        first = widening[0]
        is_target = first.nodes[0] == first_target
        sentence = (
            f"the first group is {'the first target itself' if is_target else 'the element around the first target'}."
        )
        self.steps.append(ENCLOSE.step(Verdict.OPENED, first, f"G1 is {self.tag_of(first)}", sentence))
        for narrower, wider in pairwise(widening):
            sentence = (
                f"{self.tag_of(narrower)} holds neither the last target (step S54) nor the title (step S55)."
                "\nThe element around it does not hold the title either (step S59), so that becomes G1."
            )
            if not len(self.title):
                sentence = (
                    f"{self.tag_of(narrower)} does not hold the last target (step S54)."
                    "\nNo title was found on the page, so nothing else can stop the widening (step S55)."
                )
            self.steps.append(WIDEN.step(Verdict.OPENED, wider, f"G1 widens to {self.tag_of(wider)}", sentence))

    def trace_end_of_widening(self, group: Span, last_target: int) -> None:
        element = int(group.nodes[0])
        parent = self.snapshot.parents[element]
        if self.snapshot.holds(element, last_target):
            sentence = "it widens no further, and no other group is needed."
            self.steps.append(HOLDS_LAST.step(Verdict.NOTED, group, "G1 holds the last target", sentence))
        elif self.holds_title(element):
            sentence = "it widens no further. The last target lies beyond it, so more groups are needed."
            self.steps.append(HOLDS_TITLE.step(Verdict.NOTED, group, "G1 holds the title", sentence))
        else:
            sentence = f"the element around it, {start_tag(self.snapshot, parent)}, would take in the title (step S59)."
            parts = [Span("title", self.title)]
            self.steps.append(KEEP_NARROWER.step(Verdict.NOTED, group, "G1 widens no further", sentence, parts=parts))

    def trace_following(self, groups: list[Group]) -> None:
        if groups:
            every = Span("groups", np.arange(groups[0].nodes[0], groups[-1].nodes[-1] + 1))
            sentence = (
                f"each next element after G1 is a group of its own, until {groups[-1].name} holds the last target."
            )
            headline = f"G1 is followed by {counted(len(groups), 'group')}"
            self.steps.append(FOLLOW.step(Verdict.NOTED, every, headline, sentence, parts=groups))

    def trace_outside(self, start: int, end: int) -> None:
        before, after = (
            Span("before G1", np.arange(start)),
            Span("after the groups", np.arange(end, len(self.snapshot))),
        )
        for span, headline, sentence in (
            (before, "What comes before G1 is left out", "it comes before the first group, where the body starts."),
            (after, "What comes after the groups is left out", "it comes after the group that holds the last target."),
        ):
            if any(self.is_shown(node) for node in span.nodes.tolist()):
                self.steps.append(
                    LEAVE_OUT.step(Verdict.REFUSED, span, headline, sentence, self.test_that_chose_targets())
                )

    def trace_counter(self, groups: list[Group]) -> None:
        limit, peak = self.settings[LIMIT], 0
        sentence = (
            f"a counter goes through the groups. The body ends where it finds {limit} in a row with no target."
            "\nThe published text breaks off after the counting, so what happens at the limit is our reading."
        )
        self.steps.append(SET_LIMIT.step(Verdict.NOTED, None, f"The limit is {limit}", sentence))
        for index, group in enumerate(groups):
            if group.kept:
                sentence = self.why_kept(group)
                test = Test(LIMIT, group.counter, limit) if group.counter else None
                self.steps.append(COUNT.step(Verdict.TAKEN, group, f"{group.name} is kept", sentence, test))
                continue
            # The limit must clear the whole run that this group is in, and every run before it.
            ahead = index
            while ahead + 1 < len(groups) and not groups[ahead].targets and not groups[ahead + 1].targets:
                ahead += 1
            peak = max(peak, groups[ahead].counter)
            where = "is in" if groups[ahead].counter == peak else "comes after"
            sentence = (
                f"it {where} a run of groups with no target. The counter reaches {peak} there; {limit} ends the body."
            )
            self.steps.append(
                COUNT.step(Verdict.REFUSED, group, f"{group.name} is dropped", sentence, Test(LIMIT, peak, limit))
            )

    def why_kept(self, group: Group) -> str:
        if group.targets:
            targets = counted(group.targets, "paragraph tag")
            return f"{self.tag_of(group)} has {targets}, and a group with such a target sets the counter to 0."
        counter = f"The counter is at {group.counter}; {self.settings[LIMIT]} would end the body."
        return f"{self.tag_of(group)} has no paragraph tag, but one follows soon enough. {counter}"

    def is_shown(self, node: int) -> bool:
        tag = self.snapshot.tags[node]
        return bool(self.page.flow.pieces[node]) or tag in PICTURES or tag in CONTROLS

    def tag_of(self, group: Span | Group) -> str:
        return start_tag(self.snapshot, int(group.nodes[0]))

    def trace_edges(self, groups: list[Group], start: int, stop: int) -> None:
        """The patent's body starts and ends with a group, so it has nothing to tell here."""
