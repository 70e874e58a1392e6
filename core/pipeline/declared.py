"""Every setting that the stages declare, and the checks on a name or a value that a user gives."""

import math
from difflib import get_close_matches
from typing import Any

from blocklens.core.article import settings as output
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.setting import Section, Setting, Value
from blocklens.core.inputs import loading
from blocklens.core.methods import METHODS, OWN_METHODS, is_users_method, method_named
from blocklens.core.vips import weights

_GENERAL = Section("", "The patents")
AS_DESCRIBED = _GENERAL.switch(
    "as_described",
    False,
    "Run regions, sampling or expansion exactly as its patent describes it, without our additions or defaults.",
    title="As the patent describes it",
)
_FOR_EVERY_METHOD = [*weights.SECTION.settings, *loading.SECTION.settings, *output.SECTION.settings]
"""Whatever the method, the page is loaded, its blocks are drawn and named, and its result is written."""
_SWITCH_WORDS = dict.fromkeys(("true", "on", "yes", "1"), True) | dict.fromkeys(("false", "off", "no", "0"), False)


def settings_of(method: str) -> list[Setting[Any]]:
    """Returns the settings that can bear on a method's result, a section at a time."""
    wanted = [*method_named(method).settings, *_FOR_EVERY_METHOD]
    sections = dict.fromkeys(setting.section for setting in wanted)
    return [setting for section in sections for setting in section.settings if setting in wanted]


_OWN_SECTIONS = [method.settings[0].section for method in OWN_METHODS.values() if method.settings]
_ALL_SECTIONS = [setting.section for name in (*reversed(OWN_METHODS), *METHODS) for setting in settings_of(name)]
SECTIONS = list(dict.fromkeys([_GENERAL, *_OWN_SECTIONS, *_ALL_SECTIONS]))
DECLARED: dict[str, Setting[Any]] = {setting.name: setting for section in SECTIONS for setting in section.settings}
REMOVED = ("auto.max_hole", "auto.surroundings")
"""Settings that an earlier release had. A stored file may still name them, and they are then ignored."""


def is_removed(name: str) -> bool:
    return _plain_name(name) in REMOVED


def setting_named(name: str) -> Setting[Any]:
    key = _plain_name(name)
    if key in DECLARED:
        return DECLARED[key]
    if is_removed(key):
        raise SettingsError(f"The setting {key} has been removed; leave it out.")
    if (last := key.rpartition(".")[2]) in ("method", "model", AS_DESCRIBED.name):
        raise SettingsError(f"There is no setting {name!r}; `{last}` is a flag, or goes above a file's first table.")
    near = [one for one in DECLARED if one.endswith(f".{key}")] or get_close_matches(key, DECLARED, 1)
    hint = f"did you mean {near[0]}?" if near else "`blocklens settings` lists them."
    raise SettingsError(f"There is no setting {name!r}; {hint}")


def checked_value(setting: Setting[Any], value: object) -> Value:
    """Returns the value in the setting's own type. Text is read as it would be typed after `--set`."""
    text = str(value).strip().lower()
    if setting.is_switch:
        if text not in _SWITCH_WORDS:
            raise SettingsError(f"{setting.name} must be true or false, not {value!r}.")
        return _SWITCH_WORDS[text]
    is_whole = isinstance(setting.default, int)
    try:
        number = float(text[:-1]) / 100 if setting.unit == "share" and text.endswith("%") else float(text)
    except ValueError:
        number = math.nan
    if not setting.low <= number <= setting.high or (is_whole and not number.is_integer()):
        kind = "a whole number" if is_whole else "a number"
        raise SettingsError(f"{setting.name} must be {kind} from {setting.low:g} to {setting.high:g}, not {value!r}.")
    return int(number) if is_whole else number


def checked_method(name: str) -> str:
    if is_users_method(name.strip()):
        return name.strip()
    if name.strip().lower() not in METHODS:
        raise SettingsError(f"There is no method {name!r}; choose from {', '.join(METHODS)}, or give MODULE:FUNCTION.")
    return name.strip().lower()


def _plain_name(name: str) -> str:
    return name.strip().lower().replace("-", "_")
