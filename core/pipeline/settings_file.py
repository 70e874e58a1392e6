"""Reading settings from TOML.

A file may list every value. Therefore a value that is the ordinary default does not count as given, and yields to the
default that `as_described` brings, unless `pinned` names it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from blocklens.core.base.errors import SettingsError
from blocklens.core.inputs.decoding import decode
from blocklens.core.methods import is_users_method
from blocklens.core.pipeline.declared import checked_value, is_removed, setting_named
from blocklens.core.rules.rule import BODY_KINDS, EVERY_SITE, POST_KINDS, Rule, field_tables, rules_in_table

FORMAT_VERSION = 3


@dataclass(frozen=True)
class Stored:
    method: str | None
    model: str | None
    values: Mapping[str, object]
    """These are the values that were given, by their dotted names."""
    sites: Mapping[str, Mapping[str, object]]
    rules: Sequence[Rule]
    types: Mapping[str, object]
    """This has the type of each of the user's fields."""


def read(path: Path) -> Stored:
    try:
        document = tomlkit.parse(decode(path.read_bytes())).unwrap()
    except FileNotFoundError:
        raise SettingsError(f"There is no settings file at {path}.") from None
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
    except TOMLKitError as error:
        raise SettingsError(f"{path} is not valid TOML: {str(error).rstrip('.')}.") from None
    try:
        return _understand({key.lower(): value for key, value in document.items()}, path.parent)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def _understand(document: dict[str, Any], folder: Path) -> Stored:
    version = document.pop("version", FORMAT_VERSION)
    if not isinstance(version, int):
        raise SettingsError("the version must be a whole number with no quotes, as in `version = 1`.")
    if version > FORMAT_VERSION:
        raise SettingsError(f"it has format version {version}, and this Blocklens reads up to {FORMAT_VERSION}.")
    method, model = document.pop("method", None), document.pop("model", None)
    (sites, rules), pinned = _sites(document.pop("sites", {})), _pinned(document.pop("pinned", []))
    types, for_every_site = field_tables(document.pop("fields", {}))
    for rule in filter(is_listed_with_field, rules):
        raise SettingsError(f"the {rule.kind} rules for every site go under [fields.{rule.kind}], as `rules`.")
    if "rules" in document:
        raise SettingsError('rules belong to a site, as in [sites."example.com".rules].')
    for name in map(str, [method, *(overrides.get("method") for overrides in sites.values())]):
        if is_users_method(name.strip()):
            raise SettingsError(
                f"a settings file cannot choose the method {name!r}, since a file never loads code or predictions; "
                "take it out, and give it with --method or --predictions."
            )
    given = {}
    for name, value in _dotted(document).items():
        setting = setting_named(name)
        if checked_value(setting, value) != setting.default or setting.name in pinned:
            given[setting.name] = value
    model_path = str(folder / str(model)) if model else None
    return Stored(None if method is None else str(method), model_path, given, sites, rules + for_every_site, types)


def is_listed_with_field(rule: Rule) -> bool:
    """A field's rules for every site stand under `[fields.NAME]`, and all other rules under their site."""
    return rule.site == EVERY_SITE and not rule.path and rule.kind not in (*BODY_KINDS, *POST_KINDS)


def _pinned(names: object) -> set[str]:
    if not isinstance(names, list):
        raise SettingsError('pinned must be a list of names, as in `pinned = ["regions.bridge"]`.')
    return {setting_named(str(name)).name for name in names if not is_removed(str(name))}


def _sites(sites: object) -> tuple[dict[str, dict[str, object]], list[Rule]]:
    if not isinstance(sites, dict) or not all(isinstance(table, dict) for table in sites.values()):
        raise SettingsError('each site needs a table, as in [sites."example.com"].')
    rules: list[Rule] = []
    for site, table in sites.items():
        for key in [key for key in table if key.lower() == "rules"]:
            rules += rules_in_table(site, table.pop(key))
        if (
            "." not in site
            and site != EVERY_SITE
            and any(name.count(".") > 1 or name.endswith(".method") for name in _dotted(table))
        ):
            raise SettingsError('a host name needs quotes, as in [sites."example.com"].')
    return {site: _dotted(table) for site, table in sites.items()}, rules


def _dotted(table: Mapping[str, object], prefix: str = "") -> dict[str, object]:
    """Returns the values by their dotted names, without the settings that have been removed."""
    values: dict[str, object] = {}
    for key, value in table.items():
        name = prefix + key.lower()
        values |= _dotted(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return {name: value for name, value in values.items() if not is_removed(name)}
