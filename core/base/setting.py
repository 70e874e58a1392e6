"""How a setting is declared. The panel, `--set`, the TOML file and the reference page all read these."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, Protocol, TypeVar

T = TypeVar("T", bool, int, float)
Value = bool | int | float
Unit = Literal["", "share", "px"]
_LOGARITHMIC_STOPS = 100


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
    """The name that the window shows."""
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

    @cached_property
    def stops(self) -> list[T]:
        """The values that a slider offers. The scale is logarithmic where the default lies in the lowest eighth."""
        span, usual = self.high - self.low, max(self.default, self.described) - self.low
        # Weights stay on one scale, so that their sliders can be compared.
        is_weight = isinstance(self.default, float) and not self.unit
        if is_weight or not 0 < usual <= span / 8:
            return [self.nearest(self.low + steps * self.step) for steps in range(round(span / self.step) + 1)]
        growth = (self.high / self.step) ** (1 / _LOGARITHMIC_STOPS)
        between: list[T] = [self.nearest(float(f"{self.step * growth**n:.2g}")) for n in range(_LOGARITHMIC_STOPS)]
        return sorted({self.low, self.default, self.described, self.high}.union(between))

    def show(self, value: float) -> str:
        if self.is_switch:
            return "on" if value else "off"
        if self.unit == "share":
            return f"{value * 100:.3g}%" if value < 10 else f"{value:.0%}"
        number = f"{round(value, 2):g}"
        return f"{number} px" if self.unit == "px" else number


class Values(Protocol):
    """Anything that gives a setting's value: `Settings`, or a stage's `Context`."""

    def __getitem__(self, setting: Setting[T], /) -> T: ...


def is_on(addition: Setting[Any], values: Values) -> bool:
    return bool(values[addition] != addition.described)


@dataclass(eq=False)
class Section:
    """A section's name is the prefix of its settings' names, and their table in a TOML file.

    Each method declares one setting. Its `options` are fields of `Setting`, such as `title`, `described` or `needs`.
    """

    name: str
    title: str
    settings: list[Setting[Any]] = field(default_factory=list)

    def switch(self, name: str, default: bool, help: str, **options: Any) -> Setting[bool]:
        return self._add(name, default, False, True, True, help, **options)

    def count(
        self, name: str, default: int, low: int, high: int, help: str, unit: Unit = "", **options: Any
    ) -> Setting[int]:
        return self._add(name, default, low, high, 1, help, unit=unit, **options)

    def number(self, name: str, default: float, low: float, high: float, help: str, **options: Any) -> Setting[float]:
        return self._add(name, float(default), float(low), float(high), 0.05, help, **options)

    def share(
        self, name: str, default: float, help: str, high: float = 1, step: float = 0.01, **options: Any
    ) -> Setting[float]:
        return self._add(name, float(default), 0.0, float(high), step, help, unit="share", **options)

    def addition(self, name: str, help: str, **options: Any) -> Setting[bool]:
        """Declares a switch that is on by default, and off in the method as described."""
        return self.switch(name, True, help, described=False, is_addition=True, **options)

    def added_share(self, name: str, default: float, help: str, *, off: float, **options: Any) -> Setting[float]:
        """Declares an addition that is a threshold, with the value at which it does nothing."""
        return self.share(name, default, help, described=float(off), is_addition=True, **options)

    def _add(self, name: str, default: T, low: T, high: T, step: T, help: str, **options: Any) -> Setting[T]:
        full_name = f"{self.name}.{name}" if self.name else name
        options.setdefault("described", default)
        options.setdefault("title", name.replace("_", " ").capitalize())
        setting = Setting(self, full_name, default, low=low, high=high, step=step, help=help, **options)
        self.settings.append(setting)
        return setting
