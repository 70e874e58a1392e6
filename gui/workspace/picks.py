"""What a click or a drag picks, what is wider and narrower than that, and what it does to the labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from blocklens.core.base.trace import Role
from blocklens.core.fields import Field, Fields
from blocklens.core.page.alignment import Mark
from blocklens.core.page.page import Page
from blocklens.core.signals.repeats import all_like
from blocklens.core.vips.tree import Tree
from blocklens.core.workspace import editing, one_click
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.places import Places
from blocklens.gui.models.scene import Scene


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
    """Return all the texts of the paragraphs that these texts are in. A picture stands for itself alone."""
    flow, nodes = tree.layout.flow, list(nodes)
    numbers = {flow.paragraphs[node] for node in nodes if flow.pieces[node]}
    return sorted({*nodes, *(node for node in flow.texts if flow.paragraphs[node] in numbers)})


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


def pick_of(scene: Scene, nodes: list[int], narrowest: list[int] | None = None) -> Pick:
    """The pick widens through the blocks around it to the whole page.

    Those blocks are the engine's, so a blind pick widens through the elements around it.
    """
    choices = [narrowest, nodes] if narrowest and len(nodes) > len(narrowest) else [nodes]
    chosen, layout = len(choices) - 1, scene.tree.layout
    if scene.is_blind:
        element = layout.snapshot.common_ancestor(nodes[0], nodes[-1])
        around = [layout.snapshot.subtree(one) for one in (element, *layout.snapshot.ancestors(element))]
    else:
        positions = layout.positions[nodes]
        around = [one.nodes for one in reversed(scene.tree.path_to(int(positions.min()), int(positions.max()) + 1))]
    pictures = set(layout.snapshot.pictures if scene.is_labelling_blocks else ())
    for wider in around:
        texts = sorted({*nodes, *(node for node in wider.tolist() if layout.flow.pieces[node] or node in pictures)})
        if len(texts) > len(choices[-1]):
            choices.append(texts)
    return Pick(choices, chosen)


def pick_for_field(scene: Scene, places: Places, field: Field, clicked: int) -> tuple[Pick, list[Mark]]:
    """Return what one click picks for the field that is asked for, and the words of it that the field gets."""
    page, nodes = places.page, one_click.texts_for(places.page, field, clicked)
    if scene.labelling and len(nodes) > 1:
        taken = {node for placed in scene.labelling.placed.fields.values() for node in placed.nodes.tolist()}
        if field.name == "body":
            taken |= one_click.bylines(page, taken - set(paragraphs_of(scene.tree, [clicked])))
        nodes = [node for node in nodes if node == clicked or node not in taken]
    narrowest = paragraphs_of(scene.tree, [clicked]) if field.name == "body" else [clicked]
    words = one_click.words_for(page, field, clicked)
    return pick_of(scene, nodes or [clicked], narrowest), [words] if words else places.marks_of(nodes or [clicked])
