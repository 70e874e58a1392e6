"""A choice of method and thresholds, checked against their declarations."""

import os
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import cast

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.setting import Setting, T, Value
from blocklens.core.inputs import loading
from blocklens.core.inputs.source import site_of
from blocklens.core.methods import DEFAULT_METHOD, METHODS
from blocklens.core.pipeline import settings_file
from blocklens.core.pipeline.declared import AS_DESCRIBED, DECLARED, checked_method, checked_value, setting_named

_ORDINARY = {name: setting.default for name, setting in DECLARED.items()}
_DESCRIBED = {name: setting.described for name, setting in DECLARED.items()}


class Settings:
    """Settings never change. `Settings({"vips.pdoc": 8}, method="sampling")` has all others at their defaults."""

    __slots__ = ("_given", "_method", "_model", "_sites", "_values")

    def __init__(
        self,
        values: Mapping[str, object] | None = None,
        *,
        method: str | None = None,
        model: str | PathLike[str] | None = None,
        sites: Mapping[str, Mapping[str, object]] | None = None,
    ) -> None:
        self._method = checked_method(DEFAULT_METHOD if method is None else method)
        self._model = os.path.abspath(model) if model else None  # noqa: PTH100, which keeps a symbolic link's name.
        checked = {_checked_site(site): _checked_overrides(overrides) for site, overrides in (sites or {}).items()}
        self._sites = {site: overrides for site, overrides in checked.items() if overrides}
        given = _checked_values(values or {})
        may_be_described = given.get(AS_DESCRIBED.name) or any(
            one.get(AS_DESCRIBED.name) for one in self._sites.values()
        )
        # A value that was given as its ordinary default still has to win over the default that the switch brings.
        self._given = {
            name: value
            for name, value in given.items()
            if value != _ORDINARY[name] or (may_be_described and value != _DESCRIBED[name])
        }
        self._values = (_DESCRIBED if self.is_as_described else _ORDINARY) | self._given

    @property
    def method(self) -> str:
        return self._method

    @property
    def model(self) -> str | None:
        """The model is a file from `blocklens train`, for `auto` to use in place of its own."""
        return self._model

    @property
    def sites(self) -> dict[str, dict[str, Value | str]]:
        """For some hosts, these values and this `method` replace the others."""
        return {site: dict(overrides) for site, overrides in self._sites.items()}

    @property
    def by_name(self) -> Mapping[str, Value]:
        return MappingProxyType(self._values)

    @property
    def is_as_described(self) -> bool:
        return AS_DESCRIBED.name in self._given and METHODS[self._method].is_patent

    @property
    def warning(self) -> str | None:
        if AS_DESCRIBED.name not in self._given or self.is_as_described:
            return None
        patents = ", ".join(name for name, method in METHODS.items() if method.is_patent)
        return f"The switch as_described does not apply to {self._method}. It is for the patents' methods: {patents}."

    def __getitem__(self, setting: Setting[T] | str, /) -> T:
        return cast(T, self._values[setting_named(setting).name if isinstance(setting, str) else setting.name])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Settings):
            return False
        own = self._given, self._method, self._model, self._sites
        return own == (other._given, other._method, other._model, other._sites)

    def __hash__(self) -> int:
        return hash((self._method, *self._values.values()))

    def __repr__(self) -> str:
        return f"Settings({self.changed()!r}, method={self.method!r}, model={self.model!r}, sites={self.sites!r})"

    def default_of(self, setting: Setting[T]) -> T:
        return setting.described if self.is_as_described else setting.default

    def changed(self) -> dict[str, Value]:
        """Returns the values that were given in place of their defaults."""
        return {name: self._given[name] for name in DECLARED if name in self._given}

    def updated(self, values: Mapping[str, object] | None = None, *, method: str | None = None) -> "Settings":
        given = self._given | _checked_values(values or {})
        return Settings(given, method=self._method if method is None else method, model=self._model, sites=self._sites)

    def updated_everywhere(
        self, values: Mapping[str, object] | None = None, *, method: str | None = None
    ) -> "Settings":
        """The update holds on every site, as a flag on the command line does."""
        names = set(_checked_values(values or {})) | ({"method"} if method else set())
        sites = {site: _without(overrides, names) for site, overrides in self._sites.items()}
        return self._with_sites(sites).updated(values, method=method)

    def with_default(self, name: str) -> "Settings":
        return Settings(_without(self._given, [name]), method=self._method, model=self._model, sites=self._sites)

    def with_site(self, site: str, overrides: Mapping[str, object]) -> "Settings":
        """A site with no overrides leaves the list."""
        return self._with_sites({**self._sites, site: overrides})

    def with_model(self, model: str | PathLike[str] | None) -> "Settings":
        return Settings(self._given, method=self._method, model=model, sites=self._sites)

    def for_site(self, site: str) -> "Settings":
        """Returns what holds on one host, with no `sites` of its own."""
        if not self._sites:
            return self
        values: dict[str, object] = {**self._given, "method": self._method}
        for name in self.sites_over(site):
            values |= self._sites[name]
        method = str(values.pop("method"))
        return Settings(values, method=method, model=self._model)

    def sites_over(self, site: str) -> list[str]:
        """A site's overrides cover its subdomains too. The most particular site comes last."""
        return sorted((name for name in self._sites if f".{site}".endswith(f".{name}")), key=len)

    def save(self, path: str | PathLike[str]) -> None:
        settings_file.write(Path(path), settings_file.Stored(self._method, self._model, self._given, self._sites))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Settings":
        stored = settings_file.read(Path(path))
        try:
            return cls(stored.values, method=stored.method, model=stored.model, sites=stored.sites)
        except SettingsError as error:
            raise SettingsError(f"{path}: {error}") from None

    def _with_sites(self, sites: Mapping[str, Mapping[str, object]]) -> "Settings":
        return Settings(self._given, method=self._method, model=self._model, sites=sites)


def _without(values: Mapping[str, object], names: Iterable[str]) -> dict[str, object]:
    return {name: value for name, value in values.items() if name not in names}


def _checked_values(values: Mapping[str, object]) -> dict[str, Value]:
    checked = {}
    for name, value in values.items():
        setting = setting_named(name)
        checked[setting.name] = checked_value(setting, value)
    return checked


def _checked_site(name: str) -> str:
    site = site_of(name if "//" in name else f"//{name.removeprefix('*.')}")
    if not re.fullmatch(r"[\w.:-]+", site):
        raise SettingsError(f"{name!r} is not a site's host name.")
    return site


def _checked_overrides(overrides: Mapping[str, object]) -> dict[str, Value | str]:
    checked: dict[str, Value | str] = {}
    for name, value in overrides.items():
        if name == "method":
            checked[name] = checked_method(str(value))
        elif (setting := setting_named(name)).section is loading.SECTION:
            raise SettingsError(f"{name} cannot be set for one site, which is known only once the page is loaded.")
        else:
            checked[setting.name] = checked_value(setting, value)
    return checked
