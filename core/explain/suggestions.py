"""Finding a change of settings that reverses a verdict. Each is tried before it is offered."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from blocklens.core.base.setting import Setting
from blocklens.core.base.trace import Role, Test
from blocklens.core.methods import OWN_METHODS
from blocklens.core.pipeline.active_settings import active_settings
from blocklens.core.pipeline.no_browser import can_run
from blocklens.core.pipeline.settings import Settings

_STEPS = (0, 1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 80)


@dataclass(frozen=True)
class Suggestion:
    settings: Settings
    setting: Setting[Any] | None
    """This is the one that changed, or None where the method did."""
    effect: str = ""
    """This says what the whole result would gain and lose."""

    def __str__(self) -> str:
        if self.setting is None:
            return f"Use {self.settings.method}"
        value = self.setting.show(self.settings[self.setting])
        if self.setting.is_switch:
            return f"Switch {value} “{self.setting.title}”"
        return f"Set “{self.setting.title}” to {value}"


def suggest(
    settings: Settings, role: Role, test: Test | None, addition: Setting[Any] | None, works: Callable[[Settings], bool]
) -> Suggestion | None:
    """Try the setting that decided, then the field's other shares and switches, then the other methods."""
    return next((one for one in _suggestions(settings, role, test, addition) if works(one.settings)), None)


def _suggestions(
    settings: Settings, role: Role, test: Test | None, addition: Setting[Any] | None
) -> Iterator[Suggestion]:
    def setting_to(setting: Setting[Any], value: float) -> Suggestion:
        return Suggestion(settings.updated({setting.name: value}), setting)

    if test is not None:
        yield from (setting_to(test.setting, value) for value in _values_past(test, settings))
    if addition is not None:
        yield setting_to(addition, addition.described)
    if test is not None:
        others = [setting for setting in active_settings(settings, role) if setting is not test.setting]
        for setting in others:
            if setting.unit == "share":
                for direction in (1, -1):
                    yield from (setting_to(setting, one) for one in _walk(setting, settings[setting], direction)[1:])
        yield from (setting_to(setting, not settings[setting]) for setting in others if setting.is_switch)
    if settings.chosen_method.is_outside:
        # An outside extractor tells nothing of what decided, so each of its switches is tried.
        yield from (setting_to(one, not settings[one]) for one in active_settings(settings, role) if one.is_switch)
    if role == "body":
        others_of_ours = (name for name in OWN_METHODS if name != settings.method and can_run(name, settings))
        yield from (Suggestion(settings.updated(method=name), None) for name in others_of_ours)


def _values_past(test: Test, settings: Settings) -> list[float]:
    """List thresholds to try, from the measured value outward. Neighbouring blocks may need a looser one."""
    if test.setting.is_switch:
        return [not settings[test.setting]]
    if test.value == test.threshold:
        return _walk(test.setting, test.value, 1) + _walk(test.setting, test.value, -1)
    return _walk(test.setting, test.value, 1 if test.value > test.threshold else -1)


def _walk(setting: Setting[Any], start: float, direction: int) -> list[float]:
    first = (math.floor if direction > 0 else math.ceil)(round(start / setting.step, 6))
    values = ((first + direction * steps) * setting.step for steps in _STEPS)
    return list(dict.fromkeys(round(min(max(value, setting.low), setting.high), 6) for value in values))
