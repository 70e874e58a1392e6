"""The interface that every method has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from blocklens.core.methods.running_text import RunningText
from blocklens.core.page import Page
from blocklens.core.snapshot import Nodes
from blocklens.core.thresholds import Section, Values
from blocklens.core.trace import Step
from blocklens.core.vips.tree import Tree


@dataclass(frozen=True, eq=False)
class Finding:
    """What a search chose, and how."""

    nodes: Nodes = field(default_factory=lambda: np.zeros(0, dtype=np.intp))
    """Texts and pictures, in document order."""
    steps: Sequence[Step] = ()
    texts: Sequence[str] = ()
    """The title, or the keywords. Where the page only declares them there are no nodes."""
    figure: object = None
    """Whatever else the method has to draw, for the overlay layer that knows its type."""


@dataclass(frozen=True)
class Context:
    """What a method may read."""

    page: Page
    blocks: Callable[[], Tree]
    title: Finding
    running_text: RunningText


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    section: Section
    find_body: Callable[[Context, Values], Finding]
    needs_layout: bool = True
