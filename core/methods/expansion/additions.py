"""What we add to `expansion`. With every addition off, it is the patent's method."""

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Values
from blocklens.core.base.trace import Span, Step, Test, Verdict
from blocklens.core.methods.expansion.patent import SECTION, Expansion, Group
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import PICTURES, TEXT
from blocklens.core.signals.running_text import TEXT_TAGS, RunningText

AFTER_TITLE = SECTION.addition(
    "after_title",
    "Ignore the targets, which are <p> and <br> tags, that come before the title.",
    title="Start after the title",
)
TARGET_AS_GROUP = SECTION.addition(
    "target_as_group",
    "Make the first target itself the first group, if its parent also holds the title.",
    title="Start at the target itself",
)
RUNNING_TEXT_ONLY = SECTION.addition(
    "running_text_only",
    "Take the first and last target from the running text only.",
    title="Keep to the running text",
    is_main=True,
)
STRUCTURE = SECTION.addition(
    "text_structure",
    "Do not count headings, lists, tables, code and pictures as empty groups. They may come last in the body.",
    title="Pass over headings and lists",
)
LAST_LINE = SECTION.addition(
    "last_line", "Where the last group is a br, keep the line that follows it.", title="Keep the last line"
)

_STRUCTURE_TAGS = TEXT_TAGS | PICTURES | {"table", "hr"}


class ExpansionWithAdditions(Expansion):
    def __init__(self, page: Page, title: Nodes, settings: Values, running: RunningText) -> None:
        super().__init__(page, title, settings)
        self.running = running.nodes.tolist()

    def find_targets(self) -> list[int]:
        targets = super().find_targets()
        if self.settings[AFTER_TITLE] and len(self.title):
            targets = [node for node in targets if node > self.title[-1]]
        if not self.settings[RUNNING_TEXT_ONLY] or not self.running:
            return targets
        # Paragraphs that are made of `div` or `li` serve as well as `p` here.
        containers = {self.page.flow.containers[node] for node in self.running}
        paragraphs = {node for node in containers if not self.holds_title(node)}
        first, last = min([self.running[0], *paragraphs]), self.running[-1]
        return sorted(paragraphs | {node for node in targets if first <= node <= last})

    def test_that_chose_targets(self) -> Test | None:
        return Test.switched_on(RUNNING_TEXT_ONLY) if self.settings[RUNNING_TEXT_ONLY] else None

    def widen(self, targets: list[int]) -> list[int]:
        snapshot, first = self.snapshot, targets[0]
        if self.settings[TARGET_AS_GROUP] and self.holds_title(snapshot.parents[first]):
            return [first]
        is_whole_text = snapshot.holds(first, targets[-1]) and snapshot.tags[first] not in TEXT_TAGS | {"br"}
        if self.settings[RUNNING_TEXT_ONLY] and is_whole_text:
            return [first]
        return super().widen(targets)

    def is_group(self, node: int) -> bool:
        if self.settings[STRUCTURE] and self.snapshot.tags[node] != "br" and not self.has_text(node):
            return False
        return super().is_group(node)

    def adds_to_counter(self, element: int) -> bool:
        is_structure = self.snapshot.tags[element] in _STRUCTURE_TAGS or self._is_inline(element)
        return not (self.settings[STRUCTURE] and is_structure)

    def start_of_body(self, first_group: int) -> int:
        """A `br` that is its own group only ends its line, so the body starts where that line does."""
        snapshot, start = self.snapshot, first_group
        if snapshot.tags[first_group] != "br":
            return start
        end_of_title = int(self.title[-1]) if len(self.title) else -1
        earlier = [node for node in snapshot.children(snapshot.parents[first_group]) if node < first_group]
        for sibling in reversed(earlier):
            if sibling <= end_of_title or not self._is_inline(sibling):
                break
            start = sibling
        return start

    def end_of_body(self, groups: list[Group]) -> int:
        stop = super().end_of_body(groups)
        while groups[-1].kept and self._goes_on(stop, last_group=int(groups[-1].nodes[0])):
            stop = self.snapshot.ends[stop]
        return stop

    def trace_edges(self, groups: list[Group], start: int, stop: int) -> None:
        before, after = np.arange(start, groups[0].nodes[0]), np.arange(groups[-1].nodes[-1] + 1, stop)
        if len(before):
            sentence, test = "it is the line that the first br ends.", Test.switched_on(TARGET_AS_GROUP)
            self.steps.append(Step("edges", Verdict.TAKEN, Span("first line", before), sentence, test))
        if len(after):
            switch = LAST_LINE if self.snapshot.tags[groups[-1].nodes[0]] == "br" else STRUCTURE
            sentence = "it carries on the text of the last group."
            self.steps.append(Step("edges", Verdict.TAKEN, Span("ending", after), sentence, Test.switched_on(switch)))

    def _goes_on(self, node: int, last_group: int) -> bool:
        snapshot = self.snapshot
        if node >= len(snapshot) or snapshot.parents[node] != snapshot.parents[last_group]:
            return False
        if self._is_inline(node):
            return self.settings[LAST_LINE] and snapshot.tags[last_group] == "br"
        is_structure = snapshot.tags[last_group] in TEXT_TAGS and snapshot.tags[node] in _STRUCTURE_TAGS
        return self.settings[STRUCTURE] and is_structure

    def _is_inline(self, node: int) -> bool:
        return self.snapshot.tags[node] == TEXT or self.snapshot.style_of[node].display == "inline"
