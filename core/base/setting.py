"""How a setting is declared. The panel, `--set`, the TOML file and the reference page all read these."""

from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeVar

T = TypeVar("T", bool, int, float)
Value = bool | int | float
Unit = Literal["", "share", "px"]


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    section: "Section" = field(repr=False)
    name: str
    default: T
    described: T
    """This is the default while the method runs as its patent describes it."""
    low: T
    high: T
    step: T
    help: str
    title: str
    """The window calls the setting by this."""
    unit: Unit = ""
    is_addition: bool = False
    """An addition goes beyond the patents. Its `described` value switches it off."""
    needs: "Setting[bool] | None" = None
    """The setting cannot act while this switch is off."""
    is_tunable: bool = True
    is_main: bool = False
    """The window shows a method's two or three main settings first, and folds the rest away."""

    @property
    def label(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def nearest(self, value: float) -> T:
        """Returns the nearest value that is in range and on a step."""
        on_step = round(round(value / self.step) * self.step, 6)
        return type(self.default)(min(max(on_step, self.low), self.high))

    def show(self, value: float) -> str:
        if self.is_switch:
            return "on" if value else "off"
        if self.unit == "share":
            return f"{value * 100:.3g}%" if value < 10 else f"{value:.0%}"
        number = f"{round(value, 2):g}"
        return f"{number} px" if self.unit == "px" else number


class Values(Protocol):
    """Code that only reads settings takes this."""

    def __getitem__(self, setting: Setting[T], /) -> T: ...


def is_on(addition: Setting[Any], values: Values) -> bool:
    return bool(values[addition] != addition.described)


@dataclass(eq=False)
class Section:
    """A section's name is the prefix of its settings' names, and their table in a TOML file."""

    name: str
    title: str
    settings: list[Setting[Any]] = field(default_factory=list)

    def switch(
        self,
        name: str,
        default: bool,
        help: str,
        *,
        title: str = "",
        is_main: bool = False,
        needs: Setting[bool] | None = None,
    ) -> Setting[bool]:
        return self._add(name, default, None, False, True, True, help, title, is_main=is_main, needs=needs)

    def count(
        self,
        name: str,
        default: int,
        low: int,
        high: int,
        help: str,
        unit: Unit = "",
        *,
        title: str = "",
        is_main: bool = False,
        described: int | None = None,
        needs: Setting[bool] | None = None,
        is_tunable: bool = True,
    ) -> Setting[int]:
        rest = {"unit": unit, "is_main": is_main, "needs": needs, "is_tunable": is_tunable}
        return self._add(name, default, described, low, high, 1, help, title, **rest)

    def number(
        self, name: str, default: float, low: float, high: float, help: str, *, title: str = ""
    ) -> Setting[float]:
        return self._add(name, float(default), None, float(low), float(high), 0.05, help, title)

    def share(
        self,
        name: str,
        default: float,
        help: str,
        high: float = 1,
        step: float = 0.01,
        *,
        title: str = "",
        is_main: bool = False,
        described: float | None = None,
        needs: Setting[bool] | None = None,
    ) -> Setting[float]:
        rest = {"unit": "share", "is_main": is_main, "needs": needs}
        return self._add(name, float(default), described, 0.0, float(high), step, help, title, **rest)

    def addition(self, name: str, help: str, *, title: str = "", is_main: bool = False) -> Setting[bool]:
        """Declares a switch that is on by default, and off in the method as described."""
        return self._add(name, True, False, False, True, True, help, title, is_main=is_main, is_addition=True)

    def added_share(self, name: str, default: float, help: str, *, off: float, title: str = "") -> Setting[float]:
        """Declares an addition that is a threshold, with the value at which it does nothing."""
        return self._add(name, default, float(off), 0.0, 1.0, 0.01, help, title, unit="share", is_addition=True)

    def _add(
        self, name: str, default: T, described: T | None, low: T, high: T, step: T, help: str, title: str, **rest: Any
    ) -> Setting[T]:
        full_name = f"{self.name}.{name}" if self.name else name
        described = default if described is None else described
        title = title or name.replace("_", " ").capitalize()
        setting = Setting(self, full_name, default, described, low, high, step, help, title, **rest)
        self.settings.append(setting)
        return setting
