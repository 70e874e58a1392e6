"""What a click or a drag picks, what is wider and narrower than that, and what it does to the labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from blocklens.core.base.trace import Role
from blocklens.core.fields import Fields
from blocklens.core.page.alignment import Mark
from blocklens.core.page.page import Page
from blocklens.core.signals.repeats import all_like
from blocklens.core.vips.tree import Tree
from blocklens.core.workspace import editing
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.places import Places


class Toggle(Enum):
    """A click or a drag does one of these to its text, until a key gives the text a role."""

    INTO_BODY = auto()
    OUT_OF_BODY = auto()


@dataclass(eq=False)
class Edit:
    """Widening the pick or giving it another role starts again from `before`, and is undone as one change."""

    before: Labels
    change: Toggle | Role | None
    fields: Fields
    is_one_click: bool = False

    def applied(self, places: Places, marks: Sequence[Mark]) -> Labels:
        if self.change is Toggle.OUT_OF_BODY:
            return editing.out_of_body(self.before, places, marks)
        role = "body" if self.change is Toggle.INTO_BODY else self.change
        return editing.assigned(self.before, places, marks, role, self.fields)

    def was_only_to_reach(self, places: Places, words: Sequence[Mark], role: Role | None) -> bool:
        """Words can be selected only in a pick, so the toggle that picking made may not have been meant.

        Trimming words leaves the rest in the body, and making them body adds no others. A click on a byline, to get
        at the author's name, leaves the rest as it was.
        """
        if not isinstance(self.change, Toggle):
            return False
        if role is None:
            return self.change is Toggle.OUT_OF_BODY
        if role == "body":
            return editing.assigned(self.before, places, words, role, self.fields) != self.before
        return self.is_one_click


@dataclass
class Pick:
    """`choices` are ever wider lists of texts, and `chosen` is the position of the one that is picked."""

    choices: list[list[int]]
    chosen: int
    edit: Edit | None = None
    words: tuple[Mark, ...] | None = None
    """The user has selected these words in the pick, and the next role is for them alone."""

    @property
    def nodes(self) -> list[int]:
        return self.choices[self.chosen]


def paragraphs_of(tree: Tree, nodes: Iterable[int]) -> list[int]:
    """Return all the texts of the paragraphs that these texts are in."""
    flow = tree.layout.flow
    numbers = {flow.paragraphs[node] for node in nodes}
    return [node for node in flow.texts if flow.paragraphs[node] in numbers]


def neighbouring_paragraph(page: Page, nodes: list[int], step: int) -> list[int]:
    """Return the texts of the paragraph before or after these nodes, or with no nodes those of the first."""
    numbers = [page.flow.paragraphs[node] - 1 for node in nodes if page.flow.pieces[node]]
    number = (max(numbers) if step > 0 else min(numbers)) + step if numbers else 0
    return page.paragraphs[number].nodes if 0 <= number < len(page.paragraphs) else []


def all_alike(page: Page, nodes: list[int]) -> tuple[list[int], int]:
    """Return the texts of every item that is of the same kind as the one with these texts, and the items' number."""
    snapshot = page.snapshot
    element = snapshot.common_ancestor(nodes[0], nodes[-1])
    alike = set(all_like(page, element).tolist())
    count = sum(snapshot.parents[node] not in alike for node in alike)
    return sorted({*nodes, *(node for node in alike if page.flow.pieces[node])}), max(count, 1)


def pick_of(tree: Tree, nodes: list[int], clicked: int | None = None) -> Pick:
    """The pick narrows to the clicked text, and widens through the blocks around it to the whole page."""
    layout = tree.layout
    choices = [[clicked], nodes] if clicked is not None and len(nodes) > 1 else [nodes]
    chosen = len(choices) - 1
    positions = layout.positions[nodes]
    for block in reversed(tree.path_to(int(positions.min()), int(positions.max()) + 1)):
        texts = sorted({*nodes, *(node for node in block.nodes.tolist() if layout.flow.pieces[node])})
        if len(texts) > len(choices[-1]):
            choices.append(texts)
    return Pick(choices, chosen)
