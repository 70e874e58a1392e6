"""Finding a change of settings that turns a verdict. Each is tried before it is offered."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from blocklens.core.base.setting import Setting
from blocklens.core.base.trace import Role, Test
from blocklens.core.methods import METHODS, cleanup
from blocklens.core.methods.regions import keywords, title
from blocklens.core.pipeline.settings import Settings, sections_of

_STEPS = (0, 1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 80)


@dataclass(frozen=True)
class Suggestion:
    settings: Settings
    setting: Setting[Any] | None
    """The one that changed, or None where the method did."""

    def __str__(self) -> str:
        if self.setting is None:
            return f"Use {self.settings.method}"
        value = self.setting.show(self.settings[self.setting])
        if isinstance(self.setting.default, bool):
            return f"Switch {self.setting.name} {value}"
        return f"Set {self.setting.name} to {value}"


def find_turn(
    settings: Settings, role: Role, test: Test | None, works: Callable[[Settings], bool]
) -> Suggestion | None:
    """The deciding setting goes first, then the stage's other shares and switches, then the other methods."""
    return next((turn for turn in _turns(settings, role, test) if works(turn.settings)), None)


def _turns(settings: Settings, role: Role, test: Test | None) -> Iterator[Suggestion]:
    def turn(setting: Setting[Any], value: float) -> Suggestion:
        return Suggestion(settings.updated({setting.name: value}), setting)

    if test is not None:
        yield from (turn(test.setting, value) for value in _values_past(test, settings))
        stages = {"title": [title.SECTION], "keywords": [keywords.SECTION]}
        sections = stages.get(role, [METHODS[settings.method].section, cleanup.SECTION])
        others = [
            setting
            for section in sections
            if section in sections_of(settings.method)
            for setting in section.settings
            if setting is not test.setting
        ]
        for setting in others:
            if setting.unit == "share":
                for direction in (1, -1):
                    yield from (turn(setting, value) for value in _walk(setting, settings[setting], direction)[1:])
        yield from (turn(one, not settings[one]) for one in others if isinstance(one.default, bool))
    if role == "body":
        yield from (Suggestion(settings.updated(method=name), None) for name in METHODS if name != settings.method)


def _values_past(test: Test, settings: Settings) -> list[float]:
    """From the measured value on, away from the threshold: neighbours may have to pass as well."""
    if isinstance(test.setting.default, bool):
        return [not settings[test.setting]]
    if test.value == test.threshold:
        return _walk(test.setting, test.value, 1) + _walk(test.setting, test.value, -1)
    return _walk(test.setting, test.value, 1 if test.value > test.threshold else -1)


def _walk(setting: Setting[Any], start: float, direction: int) -> list[float]:
    first = (math.floor if direction > 0 else math.ceil)(round(start / setting.step, 6))
    values = ((first + direction * steps) * setting.step for steps in _STEPS)
    return list(dict.fromkeys(round(min(max(value, setting.low), setting.high), 6) for value in values))
