"""All that the overlay draws from, as one value."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Finding, Source, Step, Subject
from blocklens.core.explain.account import Account, Kind, Moment
from blocklens.core.explain.comparison import Change, Comparison
from blocklens.core.methods.sampling.patent import Cell
from blocklens.core.page.snapshot import Box
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.rules.proposals import short_name
from blocklens.core.vips.block import Block, Separator
from blocklens.core.vips.level import Level
from blocklens.core.vips.parts import union
from blocklens.core.vips.tree import Tree
from blocklens.core.vips.weights import PDOC
from blocklens.core.workspace.places import PlacedLabels
from blocklens.gui.models.geometry import Geometry

F = TypeVar("F", bound=Finding)
Mode = Literal["inspect", "content", "blocks", "settle"]
"""The mode says what a click on the page does."""


@dataclass(frozen=True)
class Selection:
    block: Block
    node: int | None = None
    """This is the text or picture that was clicked, where one was."""
    element: int | None = None
    """This is the element that was chosen in the markup, where one was. The block is the smallest around it."""

    @property
    def target(self) -> int:
        """This is the node that the user has pointed at."""
        return next((node for node in (self.element, self.node) if node is not None), self.block.element)

    def box_in(self, geometry: Geometry) -> Box:
        if self.element is not None:
            return geometry.of_element(self.element)
        return geometry.of(self.block) if self.node is None else geometry.paragraph_around(self.node)

    @property
    def subject(self) -> int | None:
        """Verdicts are about the node that was clicked, or else about the longest text in the selection."""
        layout = self.block.tree.layout
        nodes = layout.leaves_among(self.block.nodes if self.element is None else layout.snapshot.subtree(self.element))
        if self.node is not None or not len(nodes):
            return self.node
        return int(nodes[layout.flow.lengths[nodes].argmax()])


@dataclass(frozen=True)
class Contested:
    """Some annotators have these texts in a field, and others do not."""

    field: str
    nodes: Nodes
    holders: str
    is_taken: bool | None
    """This is None until the user has picked a side."""


@dataclass(frozen=True)
class Labelling:
    mode: Mode
    placed: PlacedLabels
    pick: Nodes
    contested: Sequence[Contested] = ()
    asked: str = ""
    """While the user labels from blank, the next click is for the field with this name."""


@dataclass(frozen=True)
class Scene:
    result: Analysis
    tree: Tree
    """With no browser the engine has no blocks, and these serve only for pointing."""
    geometry: Geometry
    account: Account | None = None
    """The account follows a moment after the result."""
    step: int | None = None
    """This is the number of the account's moment that is shown, while the user steps through it."""
    vips: list[Step] = field(default_factory=list)
    """While the user follows VIPS on one block, these are its steps, and `step` counts them instead."""
    change: Change | None = None
    comparison: Comparison | None = None
    selection: Selection | None = None
    hovered: Block | None = None
    hovered_element: int | None = None
    """The pointer is on this node's row in the markup."""
    labelling: Labelling | None = None
    """Only a page of the workspace has this."""
    matches: Sequence[Nodes] = ()
    """While the user makes a rule, this has the nodes of each element that its selector matches."""
    level: Level = field(default_factory=Level)
    is_blind: bool = False
    """The result is then empty, whatever the engine has found."""

    @property
    def is_labelling(self) -> bool:
        return self.labelling is not None and self.labelling.mode != "inspect"

    @property
    def is_labelling_blocks(self) -> bool:
        """Pictures can then be picked, as well as texts."""
        return self.labelling is not None and self.labelling.mode == "blocks"

    @property
    def is_rendered(self) -> bool:
        return self.result.page.snapshot.rendered

    def name_of(self, block: Block) -> str:
        return block.name if self.is_rendered else short_name(self.result.page, block.element)

    @property
    def pdoc(self) -> int:
        return self.result.settings[PDOC]

    def children_shown(self, block: Block) -> list[Block]:
        return self.level.children(block, self.pdoc)

    @property
    def finished(self) -> bool:
        return self.step is None

    @property
    def moment(self) -> Moment | None:
        return None if self.account is None or self.step is None or self.vips else self.account.moments[self.step]

    @property
    def present_step(self) -> Step | None:
        if self.vips and self.step is not None:
            return self.vips[self.step]
        return self.moment.step if self.moment else None

    def finding(self, kind: type[F]) -> F | None:
        """Returns the finding of this kind that is on show: the result's, or that of the chapter being stepped."""
        if self.vips:
            return None
        shown = [self.moment.chapter.finding] if self.moment else self.result.by_stage.values()
        return next((finding for finding in shown if isinstance(finding, kind)), None)

    @property
    def progress(self) -> int | None:
        """So many of the method's draws exist by the step shown. None stands for all."""
        moment = self.moment
        if moment is None or moment.chapter.kind != Kind.ANSWER:
            return None
        steps = reversed(moment.chapter.steps[: moment.index + 1])
        return next(step.progress for step in steps if step.progress is not None)

    def has_reached(self, source: Source) -> bool:
        """Tells whether the steps so far include one from this source. After the patent's own steps, they do."""
        moment = self.moment
        if moment is None or moment.chapter.kind != Kind.ANSWER:
            return True
        return any(step.source is source for step in moment.chapter.steps[: moment.index + 1])

    def box_of(self, subject: Subject) -> Box:
        if isinstance(subject, Separator):
            return self.geometry.line_of(subject)
        if isinstance(subject, Cell):
            ys, width = self.geometry.row_edges(subject.grid), subject.grid.cell_width
            return subject.column * width, ys[subject.row], (subject.column + 1) * width, ys[subject.row + 1]
        return self.geometry.of(subject)

    def view_of_step(self) -> tuple[Box, Box] | None:
        """Returns all that the step is about, and the part that must be seen where not all of it fits."""
        step, moment = self.present_step, self.moment
        if step is None:
            return None
        if step.subject:
            boxes = [box for one in (step.subject, *step.parts) if any(box := self.box_of(one))]
            if not boxes:
                return None
            whole = union(boxes)
            return whole, self.box_of(step.focus) if step.focus else whole
        if moment and moment.is_outcome:
            changed = self.tree.layout.leaves_among(np.union1d(moment.chapter.gained, moment.chapter.lost))
            if len(changed):
                return self.geometry.around(changed), self.geometry.paragraph_around(int(changed[0]))
        return None
