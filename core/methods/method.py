"""The interface that every method has."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Step
from blocklens.core.page.page import Page
from blocklens.core.signals.running_text import RunningText
from blocklens.core.vips.tree import Tree

R = TypeVar("R")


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
    origins: Sequence[str] = ()
    """Where the texts came from, such as `h1` or `og:title`."""
    confidence: float | None = None
    inspect: Callable[[int], Step | None] | None = None
    """A closer account of one node than the steps give, worked out when it is asked for."""


class _Memory(Protocol):
    def __call__(self, name: str, inputs: Hashable, compute: Callable[[], R], /) -> R: ...


@dataclass(frozen=True)
class Context:
    """What a method may read."""

    page: Page
    blocks: Callable[[], Tree]
    title: Finding
    running_text: RunningText
    body_by: "Callable[[Method], Finding]"
    """Another method's body, under the same settings."""
    at_defaults: "Callable[[], Context]"
    remember: _Memory
    """Works something out once for the same name and inputs."""


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    section: Section
    find_body: Callable[[Context, Values], Finding]
    needs_layout: bool = True
    is_trimmed: bool = True
    find_title: Callable[[Context, Values], Finding] | None = None
    """None takes that of `regions`, as for the keywords."""
    find_keywords: Callable[[Context, Finding, Values], Finding] | None = None
