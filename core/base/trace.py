"""What a method did, as data. The window draws and explains a trace without knowing the method."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal, Protocol

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Setting

Role = Literal["title", "body", "keywords"]
ROLES: tuple[Role, ...] = ("title", "body", "keywords")


class Subject(Protocol):
    """A piece of the page that a step is about: a block, or a `Span`."""

    @property
    def name(self) -> str: ...

    @property
    def nodes(self) -> Nodes: ...


@dataclass(frozen=True, eq=False)
class Span:
    """Nodes that need not be a block, such as a heading or a group."""

    name: str
    nodes: Nodes


class Verdict(Enum):
    NOTED = "noted"
    OPENED = "opened"
    TAKEN = "taken"
    REFUSED = "refused"


@dataclass(frozen=True)
class Test:
    """A measured value against the setting that limits it. For a switch, the value is whether it applied."""

    __test__ = False  # pytest would collect it by its name.

    setting: Setting[Any]
    value: float
    threshold: float


@dataclass(frozen=True)
class Step:
    role: Role
    stage: str
    verdict: Verdict
    subject: Subject | None
    sentence: str
    """The reason, with its numbers. It reads on after "Not body: " and the like."""
    test: Test | None = None
    progress: int | None = None
    """How many of the method's draws or groups exist once this step is done."""


@dataclass
class Trace:
    role: Role
    steps: list[Step] = field(default_factory=list)

    def add(
        self,
        stage: str,
        verdict: Verdict,
        subject: Subject | None,
        sentence: str,
        test: Test | None = None,
        progress: int | None = None,
    ) -> None:
        self.steps.append(Step(self.role, stage, verdict, subject, sentence, test, progress))
