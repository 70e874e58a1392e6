"""What moving a setting would do to a page, found by trying it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from blocklens.core.base.setting import Setting, Value
from blocklens.core.explain.comparison import Change
from blocklens.core.explain.turning_points import turning_points
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine


@dataclass(frozen=True)
class Preview:
    value: Value
    effect: str


def preview(
    engine: Engine, result: Analysis, setting: Setting[Any], is_stale: Callable[[], bool] = lambda: False
) -> tuple[Preview | None, Preview | None]:
    """Return the nearest value that changes the result, below the present one and above it."""
    present = result.settings[setting]

    @cache
    def effect(value: Value) -> str:
        if value == present or is_stale():
            return ""
        return Change(result, engine.run(result.settings.updated({setting.name: value}))).in_brief

    def towards(end: Value) -> Preview | None:
        value = next(turning_points(setting, present, end, effect), None)
        return None if value is None else Preview(value, effect(value))

    return towards(setting.low), towards(setting.high)
