"""What a stage found and how, as data. The window draws and explains it without knowing the method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Protocol

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.setting import Setting
from blocklens.core.base.wording import capitalised

Role = str
"""A role is the name of a field, such as "title"."""
Leeway = Mapping[str, tuple[float, float]]
"""An answer stays the same while each of these settings, by name, is strictly between its two limits."""
MARGIN = 1e-6
"""A leeway ends so far short of a score, so that rounding never decides."""


class Subject(Protocol):
    """A step is about a piece of the page: a block, a group or a `Span`."""

    @property
    def name(self) -> str: ...

    @property
    def nodes(self) -> Nodes: ...


@dataclass(frozen=True, eq=False)
class Span:
    """A span is some nodes that the method does not judge as a unit with a name of its own, such as a heading."""

    name: str
    nodes: Nodes


class Verdict(Enum):
    NOTED = "noted"
    OPENED = "opened"
    TAKEN = "taken"
    REFUSED = "refused"


_VERDICTS = {Verdict.NOTED: "found", Verdict.OPENED: "searched", Verdict.TAKEN: "taken", Verdict.REFUSED: "left out"}


@dataclass(frozen=True)
class Test:
    """A test holds a measured value against the setting that limits it."""

    __test__ = False  # pytest would collect it by its name.

    setting: Setting[Any]
    value: float
    threshold: float

    @classmethod
    def switched_on(cls, switch: Setting[bool]) -> "Test":
        return cls(switch, True, True)


Reason = tuple[str, Test | None]
"""A reason is a step's sentence and its test."""


@dataclass(frozen=True)
class Step:
    phase: str
    """This names the part of the method for the user, as "growth" does. No code reads it."""
    verdict: Verdict
    subject: Subject | None
    sentence: str
    """The sentence gives the reason with its numbers, and reads on after "Not body: " and the like.

    Any further lines are facts that bear it out.
    """
    test: Test | None = None
    progress: int | None = None
    """So many of the method's draws exist once this step is done."""
    source: "Source | None" = None
    headline: str = ""
    """This is the result in a few words, such as "VB2_3 is merged"."""
    parts: Sequence[Subject] = ()
    """The step has made these, as a division makes children."""
    focus: Subject | None = None
    """This part matters most, as the child that holds the title does. It stays in sight where not all of them fit."""

    @property
    def summary(self) -> str:
        if self.headline:
            return self.headline
        return capitalised(f"{self.subject.name}: {_VERDICTS[self.verdict]}" if self.subject else self.sentence)


@dataclass(frozen=True)
class Source:
    """A step as a patent or a paper describes it. Each time that a method takes it, there is one `Step`."""

    method: str
    number: str
    """This is the source's own number for the step, or empty where it gives none."""
    purpose: str

    def step(
        self,
        verdict: Verdict,
        subject: Subject | None,
        headline: str,
        sentence: str,
        test: Test | None = None,
        *,
        progress: int | None = None,
        parts: Sequence[Subject] = (),
        focus: Subject | None = None,
    ) -> Step:
        return Step(self.purpose, verdict, subject, sentence, test, progress, self, headline, parts, focus)


@dataclass(frozen=True, eq=False)
class Finding:
    """A stage returns one of these. A stage that has more to draw or to tell returns a subclass."""

    nodes: Nodes = field(default_factory=no_nodes)
    """The nodes are texts and pictures, in document order."""
    steps: Sequence[Step] = ()
    texts: Sequence[str] = ()
    """Every field but the body has its value here. Where the page only declares them, there are no nodes."""
    origins: Sequence[str] = ()
    """The origins say where the texts came from, such as `h1` or `og:title`."""
    confidence: float | None = None
    nearest_miss: Step | None = None
    """Where nothing was found, this is what came closest."""
    leeway: Leeway = field(default_factory=dict)
    """This may name only settings that no other stage reads. A set of pages reruns no page within its leeway."""

    @property
    def extent(self) -> Nodes:
        """The blocks that are reported for the finding cover these nodes."""
        return self.nodes

    def step_about(self, node: int) -> Step | None:
        """Returns the last step that gave a node the verdict that it ends with."""
        verdict = Verdict.TAKEN if node in self.nodes else Verdict.REFUSED
        for step in reversed(self.steps):
            if step.verdict == verdict and step.subject is not None and node in step.subject.nodes:
                return step
        return None


def nearest_miss(refusals: Sequence[Step]) -> Step | None:
    """What failed a switch is further from passing than whatever only missed a number."""
    tested = [(step.test, step) for step in refusals if step.test]
    tested.sort(key=lambda pair: (pair[0].setting.is_switch, abs(pair[0].value - pair[0].threshold)))
    return tested[0][1] if tested else None
