"""All that the overlay draws from, as one value."""

from dataclasses import dataclass
from typing import Literal

from blocklens.core.base.nodes import Nodes
from blocklens.core.explain.comparison import Change, Comparison
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree
from blocklens.core.vips.weights import PDOC
from blocklens.core.workspace.places import PlacedLabels
from blocklens.gui.models.geometry import Geometry

Mode = Literal["inspect", "content", "blocks"]
"""What a click on the page does."""


@dataclass(frozen=True)
class Selection:
    block: Block
    node: int | None = None
    """The text or picture that was clicked, where one was."""

    @property
    def subject(self) -> int | None:
        """The node that verdicts are about: the one clicked, or else the block's longest text."""
        layout = self.block.tree.layout
        nodes = layout.leaves_among(self.block.nodes)
        if self.node is not None or not len(nodes):
            return self.node
        return int(nodes[layout.flow.lengths[nodes].argmax()])


@dataclass(frozen=True)
class Labelling:
    mode: Mode
    placed: PlacedLabels
    pick: Nodes


@dataclass(frozen=True)
class Scene:
    result: Analysis
    tree: Tree
    geometry: Geometry
    step: int | None = None
    """The last step of the trace that is shown, while the user steps through it."""
    change: Change | None = None
    comparison: Comparison | None = None
    selection: Selection | None = None
    hovered: Block | None = None
    labelling: Labelling | None = None
    """For a page of the workspace."""

    @property
    def is_labelling(self) -> bool:
        return self.labelling is not None and self.labelling.mode != "inspect"

    @property
    def pdoc(self) -> int:
        return self.result.settings[PDOC]

    @property
    def finished(self) -> bool:
        return self.step is None

    @property
    def figure(self) -> object:
        """What the body's method has to draw, unless the steps are at the title or the keywords."""
        is_due = self.step is None or self.result.trace[self.step].role == "body"
        return self.result.findings["body"].figure if is_due else None

    @property
    def progress(self) -> int | None:
        """How many of the method's draws or groups exist by the step shown. None for all."""
        steps = [] if self.step is None else self.result.trace[: self.step + 1]
        return next((step.progress for step in reversed(steps) if step.progress is not None), None)
