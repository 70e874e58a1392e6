"""What moving a setting would do to a page, found by trying it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from blocklens.core.base.setting import Setting, Value
from blocklens.core.explain.comparison import Change
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.engine import Engine

# These are shares of the way from the present value to an end of the range.
_STOPS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1)


@dataclass(frozen=True)
class Preview:
    value: Value
    effect: str


def preview(
    engine: Engine, result: Analysis, setting: Setting[Any], is_stale: Callable[[], bool] = lambda: False
) -> tuple[Preview | None, Preview | None]:
    """Return the nearest value tried that changes the result, below the present one and above it."""
    present = result.settings[setting]

    def towards(end: Value) -> Preview | None:
        values = [end] if setting.is_switch else [setting.nearest(present + (end - present) * stop) for stop in _STOPS]
        for value in dict.fromkeys(values):
            if value != present and not is_stale():
                effect = Change(result, engine.run(result.settings.updated({setting.name: value}))).in_brief
                if effect:
                    return Preview(value, effect)
        return None

    return towards(setting.low), towards(setting.high)
