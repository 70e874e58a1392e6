"""A method is a list of stages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from blocklens.core.base.setting import Setting, Values
from blocklens.core.base.trace import Finding, Role
from blocklens.core.fields import FIELDS
from blocklens.core.stage import Stage


@dataclass(frozen=True)
class Method:
    summary: str
    stages: Sequence[Stage[Finding]]
    """They are in the order in which the user steps through them. A role's last stage gives its result."""
    needs_layout: bool = True
    heeds_page_kind: bool = False
    """Such a method leaves an error page or a wall empty, and reads an article that the page only declares."""
    is_outside: bool = False
    """An outside extractor is not ours. Its text is its own, and only located on the page."""

    def stages_for(self, role: Role) -> list[Stage[Finding]]:
        return [stage for stage in self.all_stages if stage.role == role]

    @property
    def all_stages(self) -> list[Stage[Finding]]:
        """A field that the method has no stage for brings its own."""
        roles = {stage.role for stage in self.stages}
        return [*self.stages, *(one.stage for one in FIELDS.values() if one.stage and one.name not in roles)]

    @cached_property
    def is_patent(self) -> bool:
        return any(stage.is_patent for stage in self.stages_for("body"))

    @cached_property
    def reads_model(self) -> bool:
        return any(stage.depends_on_model for stage in self.stages)

    @cached_property
    def settings(self) -> list[Setting[Any]]:
        """This lists every setting that could bear on the result, with those of the body's own stages first."""
        upstream = [one for stage in self.all_stages for one in stage.upstream]
        stages = [*self.stages_for("body"), *self.stages, *upstream]
        return list(dict.fromkeys(setting for stage in stages for setting in stage.settings))

    def stages_in_use(self, values: Values) -> set[Stage[object]]:
        """A signal that only additions read is not in use while they are all off."""
        optional = {signal for stage in self.stages for signal in stage.uses_for}
        found: set[Stage[object]] = set()
        pending: list[Stage[object]] = [stage for stage in self.all_stages if stage not in optional]
        while pending:
            stage = pending.pop()
            if stage not in found:
                found.add(stage)
                pending += stage.in_use(values)
        return found
