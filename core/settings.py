"""A choice of method and thresholds, checked against their declarations, and its TOML file."""

import math
import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, cast

import tomlkit
from tomlkit.exceptions import TOMLKitError

from blocklens.core.errors import SettingsError
from blocklens.core.files import write_output
from blocklens.core.methods import DEFAULT_METHOD, METHODS, trim
from blocklens.core.methods.regions import keywords, placement, title
from blocklens.core.source import decode
from blocklens.core.thresholds import Section, Setting, T
from blocklens.core.vips import weights

FORMAT_VERSION = 1
_SHARED = (trim.SECTION, title.SECTION, keywords.SECTION, placement.SECTION)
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
    unread = [trim.SECTION] * (not own.is_trimmed) + [title.SECTION, placement.SECTION] * bool(own.find_title)
    return (own.section, weights.SECTION, *(section for section in _SHARED if section not in unread))


class Settings:
    """Immutable. `Settings({"vips.pdoc": 8}, method="sampling")` has every other setting at its default."""

    def __init__(
        self,
        values: Mapping[str, object] | None = None,
        *,
        method: str | None = None,
        model: str | PathLike[str] | None = None,
    ) -> None:
        self.model = os.path.abspath(model) if model else None  # noqa: PTH100, which keeps a symbolic link's name.
        """A file from `blocklens train`, for `auto` to use in place of its own."""
        self.method = _checked_method(DEFAULT_METHOD if method is None else method)
        self._values = {name: setting.default for name, setting in DECLARED.items()}
        for name, value in (values or {}).items():
            setting = _declared(name)
            self._values[setting.name] = _checked(setting, value)

    def __getitem__(self, setting: Setting[T] | str, /) -> T:
        return cast(T, self._values[_declared(setting).name if isinstance(setting, str) else setting.name])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.method, *self._values.values()))

    def __repr__(self) -> str:
        return f"Settings({self.changed()!r}, method={self.method!r}, model={self.model!r})"

    def changed(self) -> dict[str, bool | int | float]:
        """The values that differ from their defaults."""
        return {name: value for name, value in self._values.items() if value != DECLARED[name].default}

    def updated(self, values: Mapping[str, object] | None = None, *, method: str | None = None) -> "Settings":
        return Settings(
            {**self.changed(), **(values or {})}, method=self.method if method is None else method, model=self.model
        )

    def of(self, sections: Iterable[Section]) -> tuple[bool | int | float, ...]:
        """The values in some sections: what a stage that reads only those depends on."""
        return tuple(self._values[setting.name] for section in sections for setting in section.settings)

    def save(self, path: str | PathLike[str]) -> None:
        """Write every value, so that the file means the same when a default changes."""
        document = tomlkit.document()
        document.update(version=FORMAT_VERSION, method=self.method)
        if self.model:
            # Beside the settings, the model can move with them.
            folder = Path(path).absolute().parent
            is_beside = Path(self.model).is_relative_to(folder)
            document["model"] = Path(self.model).relative_to(folder).as_posix() if is_beside else self.model
        for section in SECTIONS:
            table = tomlkit.table()
            for setting in section.settings:
                table.add(tomlkit.comment(setting.help))
                table.add(setting.label, self._values[setting.name])
            document[section.name] = table
        write_output(Path(path), tomlkit.dumps(document).encode())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Settings":
        try:
            document = tomlkit.parse(decode(Path(path).read_bytes())).unwrap()
        except FileNotFoundError:
            raise SettingsError(f"There is no settings file at {path}.") from None
        except OSError as error:
            raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
        except TOMLKitError as error:
            raise SettingsError(f"{path} is not valid TOML: {str(error).rstrip('.')}.") from None
        values: dict[str, object] = {}
        for key, value in document.items():
            inner = {f"{key}.{name}": one for name, one in value.items()} if isinstance(value, dict) else {key: value}
            values |= {name.lower(): one for name, one in inner.items()}
        version = values.pop("version", FORMAT_VERSION)
        if not isinstance(version, int) or version > FORMAT_VERSION:
            raise SettingsError(
                f"{path} has format version {version!r}, and this Blocklens reads up to {FORMAT_VERSION}."
            )
        method = str(values.pop("method", DEFAULT_METHOD))
        model = values.pop("model", None)
        try:
            return cls(values, method=method, model=Path(path).parent / str(model) if model else None)
        except SettingsError as error:
            raise SettingsError(f"{path}: {error}") from None


def _checked_method(name: str) -> str:
    if name.strip().lower() not in METHODS:
        raise SettingsError(f"There is no method {name!r}; choose from {', '.join(METHODS)}.")
    return name.strip().lower()


def _declared(name: str) -> Setting[Any]:
    key = name.strip().lower().replace("-", "_")
    if key in DECLARED:
        return DECLARED[key]
    near = [one for one in DECLARED if one.endswith(f".{key}")] or get_close_matches(key, DECLARED, 1)
    hint = f"did you mean {near[0]}?" if near else "`blocklens settings` lists them."
    raise SettingsError(f"There is no setting {name!r}; {hint}")


def _checked(setting: Setting[Any], value: object) -> bool | int | float:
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
