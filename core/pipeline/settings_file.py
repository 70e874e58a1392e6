"""Settings as TOML."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.files import write_output
from blocklens.core.base.setting import Setting
from blocklens.core.inputs.source import decode

FORMAT_VERSION = 1
_Sites = Mapping[str, Mapping[str, object]]


def write(path: Path, method: str, model: str | None, values: Mapping[Setting[Any], object], sites: _Sites) -> None:
    document = tomlkit.document()
    document.update(version=FORMAT_VERSION, method=method)
    if model:
        # Beside the settings, the model can move with them.
        folder = path.absolute().parent
        document["model"] = Path(model).relative_to(folder).as_posix() if Path(model).is_relative_to(folder) else model
    for section, settings in groupby(values, lambda setting: setting.name.partition(".")[0]):
        table = tomlkit.table()
        for setting in settings:
            table.add(tomlkit.comment(setting.help))
            table.add(setting.label, values[setting])
        document[section] = table
    text = tomlkit.dumps(document)
    for site, overrides in sorted(sites.items()):
        text += f'\n[sites."{site}"]\n'
        text += "".join(f"{name} = {tomlkit.item(value).as_string()}\n" for name, value in overrides.items())
    write_output(path, text.encode())


def read(path: Path) -> tuple[dict[str, object], _Sites]:
    """The values by their dotted names, with `method` and `model`, and the same for each site."""
    try:
        document = {key.lower(): one for key, one in tomlkit.parse(decode(path.read_bytes())).unwrap().items()}
    except FileNotFoundError:
        raise SettingsError(f"There is no settings file at {path}.") from None
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
    except TOMLKitError as error:
        raise SettingsError(f"{path} is not valid TOML: {str(error).rstrip('.')}.") from None
    version, sites = document.pop("version", FORMAT_VERSION), document.pop("sites", {})
    if not isinstance(version, int):
        raise SettingsError(f"{path}: the version must be a whole number with no quotes, as in `version = 1`.")
    if version > FORMAT_VERSION:
        raise SettingsError(f"{path} has format version {version}, and this Blocklens reads up to {FORMAT_VERSION}.")
    if not isinstance(sites, dict) or not all(isinstance(table, dict) for table in sites.values()):
        raise SettingsError(f'{path}: each site needs a table, as in [sites."example.com"].')
    for site, table in sites.items():
        if "." not in site and any(name.count(".") > 1 or name.endswith(".method") for name in _dotted(table)):
            raise SettingsError(f'{path}: a host name needs quotes, as in [sites."example.com"].')
    return _dotted(document), {site: _dotted(table) for site, table in sites.items()}


def _dotted(table: Mapping[str, object], prefix: str = "") -> dict[str, object]:
    values: dict[str, object] = {}
    for key, value in table.items():
        name = prefix + key.lower()
        values |= _dotted(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return values
