"""A choice of method and thresholds, checked against their declarations."""

import os
import time
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any, cast

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.setting import Setting, T, Value
from blocklens.core.fields import Fields
from blocklens.core.fields.users import checked_name, checked_type, with_users_fields
from blocklens.core.inputs import loading
from blocklens.core.methods import DEFAULT_METHOD, METHODS, is_users_method, method_named
from blocklens.core.methods.method import Method
from blocklens.core.pipeline import settings_file, settings_writing
from blocklens.core.pipeline.declared import AS_DESCRIBED, DECLARED, checked_method, checked_value, setting_named
from blocklens.core.rules.rule import (
    Rule,
    check_kinds,
    checked_site,
    covers,
    field_tables,
    in_order,
    rule_kinds,
    rules_in_table,
    site_rank,
)

_ORDINARY = {name: setting.default for name, setting in DECLARED.items()}
_DESCRIBED = {name: setting.described for name, setting in DECLARED.items()}


class Settings:
    """Settings never change. `Settings({"vips.pdoc": 8}, method="sampling")` has all others at their defaults."""

    __slots__ = ("_given", "_method", "_model", "_revision", "_rules", "_sites", "_types", "_values")

    def __init__(
        self,
        values: Mapping[str, object] | None = None,
        *,
        method: str | None = None,
        model: str | PathLike[str] | None = None,
        sites: Mapping[str, Mapping[str, object]] | None = None,
        rules: Iterable[Rule] = (),
        fields: Mapping[str, Mapping[str, object]] | None = None,
    ) -> None:
        self._revision = 0
        """`run_again` raises this, so that settings differ once an outside extractor is to be loaded afresh."""
        self._method = checked_method(DEFAULT_METHOD if method is None else method)
        self._model = os.path.abspath(model) if model else None  # noqa: PTH100, which keeps a symbolic link's name.
        types, for_every_site = field_tables(fields or {})
        self._types = {checked_name(name): checked_type(name, type_name) for name, type_name in types.items()}
        checked: dict[str, dict[str, Value | str]] = {}
        for site, overrides in (sites or {}).items():
            checked.setdefault(checked_site(site), {}).update(_checked_overrides(overrides, self.fields))
        tables = {site: overrides["rules"] for site, overrides in (sites or {}).items() if "rules" in overrides}
        of_sites = (rule for site in tables for rule in rules_in_table(site, tables[site]))
        self._rules = in_order([*rules, *for_every_site, *of_sites])
        check_kinds(self._rules, self.fields)
        self._sites = {site: overrides for site, overrides in checked.items() if overrides}
        given = _checked_values(values or {})
        may_be_described = given.get(AS_DESCRIBED.name) or any(
            one.get(AS_DESCRIBED.name) for one in self._sites.values()
        )
        # A value equal to the default is dropped, unless `as_described` would then replace it with its own default.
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
    def methods(self) -> list[str]:
        """This lists the method, and any others that single sites have."""
        of_sites = [str(overrides["method"]) for overrides in self._sites.values() if "method" in overrides]
        return list(dict.fromkeys([self._method, *of_sites]))

    @property
    def chosen_method(self) -> Method:
        return method_named(self._method, self._revision)

    @property
    def revision(self) -> int:
        """This tells apart settings that differ only in that an outside extractor was loaded again."""
        return self._revision

    @property
    def model(self) -> str | None:
        """The model is a file from `blocklens train`, for `auto` to use in place of its own."""
        return self._model

    @property
    def sites(self) -> dict[str, dict[str, Value | str]]:
        """For some hosts, these values and this `method` replace the others."""
        return {site: dict(overrides) for site, overrides in self._sites.items()}

    @property
    def rules(self) -> tuple[Rule, ...]:
        """These are every site's rules. `sites=` also takes them, as a file has them, under a site's `rules`."""
        return self._rules

    @property
    def fields(self) -> Fields:
        """This has the built-in fields, and then the user's."""
        return with_users_fields(self._types)

    @property
    def field_types(self) -> dict[str, str]:
        """This has the user's own fields alone, each with the name of its type."""
        return dict(self._types)

    @property
    def by_name(self) -> Mapping[str, Value]:
        return MappingProxyType(self._values)

    @property
    def is_as_described(self) -> bool:
        return AS_DESCRIBED.name in self._given and self.chosen_method.is_patent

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
        own = self._given, self._method, self._model, self._sites, self._rules, self._types
        others = other._given, other._method, other._model, other._sites, other._rules, other._types
        return own == others and self._revision == other._revision

    def __hash__(self) -> int:
        return hash((self._method, self._rules, *self._values.values()))

    def __repr__(self) -> str:
        named = f"method={self.method!r}, model={self.model!r}, sites={self.sites!r}"
        named += f", fields={as_tables(self._types)!r}" if self._types else ""
        return f"Settings({self.changed()!r}, {named}{f', rules={list(self.rules)!r}' if self.rules else ''})"

    def default_of(self, setting: Setting[T]) -> T:
        return setting.described if self.is_as_described else setting.default

    def changed(self) -> dict[str, Value]:
        """Returns the values that were given in place of their defaults."""
        return {name: self._given[name] for name in DECLARED if name in self._given}

    def updated(self, values: Mapping[str, object] | None = None, *, method: str | None = None) -> "Settings":
        given = self._given | _checked_values(values or {})
        return self._with(values=given, method=self._method if method is None else method)

    def updated_everywhere(
        self, values: Mapping[str, object] | None = None, *, method: str | None = None
    ) -> "Settings":
        """The update holds on every site, as a flag on the command line does."""
        names = set(_checked_values(values or {})) | ({"method"} if method else set())
        sites = {site: _without(overrides, names) for site, overrides in self._sites.items()}
        return self._with(sites=sites).updated(values, method=method)

    def with_default(self, name: str) -> "Settings":
        return self._with(values=_without(self._given, [name]))

    def with_site(self, site: str, overrides: Mapping[str, object]) -> "Settings":
        """A site with no overrides leaves the list. Its rules stay."""
        return self._with(sites={**self._sites, site: overrides})

    def with_model(self, model: str | PathLike[str] | None) -> "Settings":
        return self._with(model=model)

    def run_again(self) -> "Settings":
        """With the new settings, every process loads an outside extractor's code or file afresh."""
        again = self._with()
        again._revision = max(time.time_ns(), self._revision + 1)
        return again

    def with_rule(self, rule: Rule) -> "Settings":
        """The rule replaces its opposite, since one selector cannot be both kept and dropped."""
        return self.with_rules([*(one for one in self._rules if not one.contradicts(rule)), rule])

    def without_rule(self, rule: Rule) -> "Settings":
        return self.with_rules(one for one in self._rules if one != rule)

    def with_rules(self, rules: Iterable[Rule]) -> "Settings":
        """These rules replace all the others."""
        return self._with(rules=rules)

    def with_field(self, name: str, type_name: str) -> "Settings":
        """Declare a field of the user's, or give one another type."""
        return self._with(fields=as_tables({**self._types, checked_name(name): type_name}))

    def without_field(self, name: str) -> "Settings":
        """The field's rules go with it."""
        rules = [rule for rule in self._rules if rule.kind != name]
        return self._with(fields=as_tables(_without(self._types, [name])), rules=rules)

    def for_site(self, site: str) -> "Settings":
        """Returns what holds on one host, with no `sites` of its own and no other host's rules."""
        rules = [rule for rule in self._rules if rule.covers_site(site)]
        if not self._sites and len(rules) == len(self._rules):
            return self
        values: dict[str, object] = {**self._given, "method": self._method}
        for name in self.sites_over(site):
            values |= self._sites[name]
        method = str(values.pop("method"))
        return self._with(values=values, method=method, sites=None, rules=rules)

    def sites_over(self, site: str) -> list[str]:
        """Lists the sites whose overrides cover this one. The most particular comes last."""
        return sorted((name for name in self._sites if covers(name, site)), key=site_rank)

    @property
    def note_on_saving(self) -> str:
        """This tells the user of a method that a file cannot keep. It is empty where there is none."""
        left_out = ", ".join(filter(is_users_method, self.methods))
        return (
            f"The method {left_out} was not saved, since a file may not load code or predictions." if left_out else ""
        )

    def save(self, path: str | PathLike[str]) -> None:
        """A file that is there is changed only where it differs from these settings."""
        in_file = Settings.load(path) if Path(path).is_file() else Settings()
        settings_writing.write(Path(path), in_file._stored(), self._stored())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Settings":
        stored = settings_file.read(Path(path))
        try:
            named: dict[str, Any] = {"sites": stored.sites, "rules": stored.rules, "fields": as_tables(stored.types)}
            return cls(stored.values, method=stored.method, model=stored.model, **named)
        except SettingsError as error:
            raise SettingsError(f"{path}: {error}") from None

    def _stored(self) -> settings_file.Stored:
        return settings_file.Stored(self._method, self._model, self._given, self._sites, self._rules, self._types)

    def _with(self, **changes: Any) -> "Settings":
        own: dict[str, Any] = {"values": self._given, "method": self._method, "model": self._model}
        own |= {"sites": self._sites, "rules": self._rules, "fields": as_tables(self._types)}
        changed = Settings(**own | changes)
        changed._revision = self._revision
        return changed


def as_tables(types: Mapping[str, object]) -> dict[str, dict[str, object]]:
    """Return fields' types in the form that `fields=` takes."""
    return {name: {"type": type_name} for name, type_name in types.items()}


def _without(values: Mapping[str, object], names: Iterable[str]) -> dict[str, object]:
    return {name: value for name, value in values.items() if name not in names}


def _checked_values(values: Mapping[str, object]) -> dict[str, Value]:
    checked = {}
    for name, value in values.items():
        setting = setting_named(name)
        checked[setting.name] = checked_value(setting, value)
    return checked


def _checked_overrides(overrides: Mapping[str, object], fields: Fields) -> dict[str, Value | str]:
    checked: dict[str, Value | str] = {}
    for name, value in _without(overrides, ["rules"]).items():
        if name in rule_kinds(fields):
            raise SettingsError(f'{name} is a rule, and goes under a heading such as [sites."example.com".rules].')
        if name == "method":
            checked[name] = checked_method(str(value))
        elif (setting := setting_named(name)).section is loading.SECTION:
            raise SettingsError(
                f"{name} cannot be set for one site, since it is needed before the page's site is known."
            )
        else:
            checked[setting.name] = checked_value(setting, value)
    return checked
