"""A choice of method and thresholds, checked against their declarations."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, cast

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.setting import Section, Setting, T
from blocklens.core.inputs import loading
from blocklens.core.inputs.source import site_of
from blocklens.core.methods import DEFAULT_METHOD, METHODS, cleanup
from blocklens.core.methods.regions import keywords, placement, title
from blocklens.core.pipeline import settings_file
from blocklens.core.vips import weights

Value = bool | int | float
_SHARED = (cleanup.SECTION, title.SECTION, keywords.SECTION, placement.SECTION, loading.SECTION)
SECTIONS = (weights.SECTION, *(method.section for method in METHODS.values()), *_SHARED)
DECLARED: dict[str, Setting[Any]] = {one.name: one for section in SECTIONS for one in section.settings}
_SWITCH_WORDS = {
    "true": True,
    "on": True,
    "yes": True,
    "1": True,
    "false": False,
    "off": False,
    "no": False,
    "0": False,
}


def sections_of(method: str) -> tuple[Section, ...]:
    """The sections that a user of this method tunes."""
    own = METHODS[method]
    unread = [cleanup.SECTION] * (not own.is_trimmed) + [title.SECTION, placement.SECTION] * bool(own.find_title)
    return (own.section, weights.SECTION, *(section for section in _SHARED if section not in unread))


class Settings:
    """Immutable. `Settings({"vips.pdoc": 8}, method="sampling")` has every other setting at its default."""

    def __init__(
        self,
        values: Mapping[str, object] | None = None,
        *,
        method: str | None = None,
        model: str | PathLike[str] | None = None,
        sites: Mapping[str, Mapping[str, object]] | None = None,
    ) -> None:
        self.model = os.path.abspath(model) if model else None  # noqa: PTH100, which keeps a symbolic link's name.
        """A file from `blocklens train`, for `auto` to use in place of its own."""
        self.method = _checked_method(DEFAULT_METHOD if method is None else method)
        self._values = {name: setting.default for name, setting in DECLARED.items()}
        for name, value in (values or {}).items():
            setting = _declared(name)
            self._values[setting.name] = _checked(setting, value)
        checked = {_checked_site(site): _checked_overrides(overrides) for site, overrides in (sites or {}).items()}
        self.sites: Mapping[str, Mapping[str, Value | str]] = {site: own for site, own in checked.items() if own}
        """For some hosts, values and a `method` that replace the others."""

    def __getitem__(self, setting: Setting[T] | str, /) -> T:
        return cast(T, self._values[_declared(setting).name if isinstance(setting, str) else setting.name])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.method, *self._values.values()))

    def __repr__(self) -> str:
        return f"Settings({self.changed()!r}, method={self.method!r}, model={self.model!r}, sites={self.sites!r})"

    def changed(self) -> dict[str, Value]:
        """The values that differ from their defaults."""
        return {name: value for name, value in self._values.items() if value != DECLARED[name].default}

    def updated(self, values: Mapping[str, object] | None = None, *, method: str | None = None) -> "Settings":
        method = self.method if method is None else method
        return Settings({**self.changed(), **(values or {})}, method=method, model=self.model, sites=self.sites)

    def updated_everywhere(
        self, values: Mapping[str, object] | None = None, *, method: str | None = None
    ) -> "Settings":
        """Updated on every site, as by a flag on the command line."""
        found = self.updated(values, method=method)
        names = {_declared(name).name for name in values or {}} | ({"method"} if method else set())
        for site, overrides in self.sites.items():
            if names & overrides.keys():
                found = found.with_site(site, {name: one for name, one in overrides.items() if name not in names})
        return found

    def of(self, sections: Iterable[Section]) -> tuple[Value, ...]:
        """The values in some sections: what a stage that reads only those depends on."""
        return tuple(self._values[setting.name] for section in sections for setting in section.settings)

    def for_site(self, site: str) -> "Settings":
        """What holds on one host, with no `sites` of its own. A site's overrides cover its subdomains too."""
        values: dict[str, object] = {**self.changed(), "method": self.method}
        for name in self.sites_over(site):
            values |= self.sites[name]
        method = str(values.pop("method"))
        return Settings(values, method=method, model=self.model)

    def sites_over(self, site: str) -> list[str]:
        """The names in `sites` that apply to a host, the most particular last."""
        return sorted((name for name in self.sites if f".{site}".endswith(f".{name}")), key=len)

    def with_site(self, site: str, overrides: Mapping[str, object]) -> "Settings":
        """No overrides takes the site off the list."""
        return Settings(self.changed(), method=self.method, model=self.model, sites={**self.sites, site: overrides})

    def with_model(self, model: str | PathLike[str] | None) -> "Settings":
        return Settings(self.changed(), method=self.method, model=model, sites=self.sites)

    def save(self, path: str | PathLike[str]) -> None:
        """Write every value, so that the file means the same when a default changes."""
        values = {setting: self[setting] for setting in DECLARED.values()}
        settings_file.write(Path(path), self.method, self.model, values, self.sites)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Settings":
        values, sites = settings_file.read(Path(path))
        method, model = str(values.pop("method", DEFAULT_METHOD)), values.pop("model", None)
        try:
            return cls(values, method=method, model=Path(path).parent / str(model) if model else None, sites=sites)
        except SettingsError as error:
            raise SettingsError(f"{path}: {error}") from None


def _checked_site(name: str) -> str:
    site = site_of(name if "//" in name else f"//{name.removeprefix('*.')}")
    if not re.fullmatch(r"[\w.:-]+", site):
        raise SettingsError(f"{name!r} is not a site's host name.")
    return site


def _checked_overrides(overrides: Mapping[str, object]) -> dict[str, Value | str]:
    checked: dict[str, Value | str] = {}
    for name, value in overrides.items():
        if name == "method":
            checked[name] = _checked_method(str(value))
        elif (setting := _declared(name)) in loading.SECTION.settings:
            raise SettingsError(f"{name} cannot be set for one site, which is known only once the page is loaded.")
        else:
            checked[setting.name] = _checked(setting, value)
    return checked


def _checked_method(name: str) -> str:
    if name.strip().lower() not in METHODS:
        raise SettingsError(f"There is no method {name!r}; choose from {', '.join(METHODS)}.")
    return name.strip().lower()


def _declared(name: str) -> Setting[Any]:
    key = name.strip().lower().replace("-", "_")
    if key in DECLARED:
        return DECLARED[key]
    if (last := key.rpartition(".")[2]) in ("method", "model"):
        raise SettingsError(f"There is no setting {name!r}; `{last}` is a flag, or goes above a file's first table.")
    near = [one for one in DECLARED if one.endswith(f".{key}")] or get_close_matches(key, DECLARED, 1)
    hint = f"did you mean {near[0]}?" if near else "`blocklens settings` lists them."
    raise SettingsError(f"There is no setting {name!r}; {hint}")


def _checked(setting: Setting[Any], value: object) -> Value:
    """The value in the setting's own type. Text is read as it would be typed after `--set`."""
    text = str(value).strip().lower()
    if isinstance(setting.default, bool):
        if text not in _SWITCH_WORDS:
            raise SettingsError(f"{setting.name} must be true or false, not {value!r}.")
        return _SWITCH_WORDS[text]
    whole = isinstance(setting.default, int)
    try:
        number = float(text[:-1]) / 100 if setting.unit == "share" and text.endswith("%") else float(text)
    except ValueError:
        number = math.nan
    if not setting.low <= number <= setting.high or (whole and not number.is_integer()):
        kind = "a whole number" if whole else "a number"
        raise SettingsError(f"{setting.name} must be {kind} from {setting.low:g} to {setting.high:g}, not {value!r}.")
    return int(number) if whole else number
