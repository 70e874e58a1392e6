"""Whatever decides is a stage. It declares the settings and the other stages that it reads.

The cache's keys, the settings panel, the suggested fixes and the tuner all follow from those declarations. `Context`
refuses a setting or a result that was not declared. The page itself is open to every stage, and so is any stage's
result at its default settings.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar, cast

from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.base.setting import Setting, T, Value, Values, is_on
from blocklens.core.base.trace import Finding, Role
from blocklens.core.page.page import Page

R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Stage(Generic[R_co]):
    name: str
    """The name must fit in the sentence "Decided by ..."."""
    run: "Callable[[Context], R_co]"
    role: Role | None = None
    """This is the field that the stage gives an answer for, if any."""
    settings: Sequence[Setting[Any]] = ()
    uses: "Sequence[Stage[object]]" = ()
    uses_for: "Mapping[Stage[object], Sequence[Setting[Any]]]" = field(default_factory=dict)
    """Each of these stages is used only while one of the additions beside it is on."""
    reads_model: bool = False
    is_patent: bool = False
    """With its additions off, the stage is a patent's own steps."""
    reads: Sequence[Role] = ()
    """The stage reads the answers so far for these fields, or for "posts", whichever method or rule gave them."""
    sources: "Mapping[Role, Stage[Finding]]" = field(default_factory=dict)
    """These stages give those answers. `Plan` fills them in for each page."""

    def in_use(self, values: Values) -> "list[Stage[object]]":
        """Returns the stages that this one reads under these settings."""
        needed = [stage for stage, additions in self.uses_for.items() if any(is_on(one, values) for one in additions)]
        return [*self.uses, *needed]

    @cached_property
    def upstream(self) -> "list[Stage[object]]":
        """The stage itself, and every stage that it may read, directly or not."""
        inner = [one for stage in (*self.uses, *self.uses_for) for one in stage.upstream]
        return list(dict.fromkeys([self, *inner]))

    @cached_property
    def defaults(self) -> dict[str, Value]:
        """The default of every setting that could change the stage's result, by name."""
        return {setting.name: setting.default for stage in self.upstream for setting in stage.settings}

    @cached_property
    def depends_on_model(self) -> bool:
        return any(stage.reads_model for stage in self.upstream)


@lru_cache(maxsize=4096)
def with_sources(stage: Stage[Finding], sources: tuple[Stage[Finding], ...]) -> Stage[Finding]:
    """The same sources give the same stage again, so that a runner finds its earlier results."""
    return replace(stage, uses=[*stage.uses, *sources], sources=dict(zip(stage.reads, sources, strict=True)))


class Context:
    """A stage reads the page, its settings and the other stages' results from here."""

    def __init__(self, runner: "Runner", stage: Stage[object], values: Mapping[str, Value], model: str | None) -> None:
        self.page, self.timeout, self.is_traced = runner.page, runner.timeout, runner.is_traced
        self.may_run_again = runner.may_run_again
        self._runner, self._stage, self._values, self._model = runner, stage, values, model
        self._declared = frozenset(stage.settings)

    def __getitem__(self, setting: Setting[T], /) -> T:
        if setting not in self._declared:
            raise LookupError(f"The stage {self._stage.name!r} reads {setting.name} without declaring it.")
        return cast(T, self._values[setting.name])

    @property
    def model(self) -> str | None:
        if not self._stage.reads_model:
            raise LookupError(f"The stage {self._stage.name!r} reads the model without declaring it.")
        return self._model

    def result(self, stage: Stage[R]) -> R:
        if stage not in self._stage.in_use(self):
            raise LookupError(f"The stage {self._stage.name!r} reads {stage.name!r} without declaring it.")
        return self._runner.result(stage, self._values, self._model)

    def answer(self, name: Role) -> Finding:
        if name not in self._stage.sources:
            raise LookupError(f"The stage {self._stage.name!r} reads the {name} without declaring it.")
        return self.result(self._stage.sources[name])

    def result_if_used(self, stage: Stage[R]) -> R | None:
        return self.result(stage) if stage in self._stage.in_use(self) else None

    def at_defaults(self, stage: Stage[R]) -> R:
        """Return a stage's result at its default settings. This needs no declaration, as no setting can change it."""
        return self._runner.result(stage, stage.defaults, None)


class Runner:
    """A runner runs stages on one page. It reruns a stage only for settings that it has not seen lately."""

    def __init__(self, page: Page, remembered: int, timeout: float = DEFAULT_TIMEOUT) -> None:
        """A stage that waits for another process gives up after `timeout` seconds."""
        self.page, self.remembered, self.timeout = page, remembered, timeout
        self.is_traced = True
        """Where this is off nobody will read the steps, so a stage may leave them out. Its answer must be the same."""
        self.may_run_again = True
        """Where this is off, a stage may skip the work that only other settings would need."""
        self.results: dict[Stage[object], dict[Hashable, object]] = defaultdict(dict)

    def result(self, stage: Stage[R], values: Mapping[str, Value], model: str | None) -> R:
        key = tuple(map(values.__getitem__, stage.defaults)), model if stage.depends_on_model else None
        recent = self.results[stage]
        # A dictionary keeps its order, so putting a result back in makes it the last to be forgotten.
        recent[key] = recent.pop(key) if key in recent else stage.run(Context(self, stage, values, model))
        if len(recent) > self.remembered:
            del recent[next(iter(recent))]
        return cast(R, recent[key])
