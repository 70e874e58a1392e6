"""How a setting is declared. The panel, `--set`, the TOML file and the reference page all read these."""

from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeVar

T = TypeVar("T", bool, int, float)


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    name: str
    default: T
    low: T
    high: T
    step: T
    help: str
    unit: Literal["", "share", "px"] = ""
    """How values read in a sentence: a share is written as a percentage."""

    @property
    def label(self) -> str:
        return self.name.partition(".")[2]

    def nearest(self, value: float) -> T:
        """The value in range, and on a step, that is nearest."""
        return type(self.default)(min(max(round(round(value / self.step) * self.step, 6), self.low), self.high))

    def show(self, value: float) -> str:
        if isinstance(self.default, bool):
            return "on" if value else "off"
        if self.unit == "share":
            return f"{value * 100:.3g}%" if value < 10 else f"{value:.0%}"
        return f"{round(value, 2):g}" + (" px" if self.unit == "px" else "")


class Values(Protocol):
    """What a stage reads its settings from."""

    @property
    def model(self) -> str | None: ...

    def __getitem__(self, setting: Setting[T], /) -> T: ...


@dataclass(eq=False)
class Section:
    """The settings of one stage. Its name is the prefix of theirs, and their table in a TOML file."""

    name: str
    title: str
    settings: list[Setting[Any]] = field(default_factory=list)

    def switch(self, name: str, default: bool, help: str) -> Setting[bool]:
        return self._add(Setting(f"{self.name}.{name}", default, False, True, True, help))

    def count(
        self, name: str, default: int, low: int, high: int, help: str, unit: Literal["", "px"] = ""
    ) -> Setting[int]:
        return self._add(Setting(f"{self.name}.{name}", default, low, high, 1, help, unit))

    def number(self, name: str, default: float, low: float, high: float, help: str) -> Setting[float]:
        return self._add(Setting(f"{self.name}.{name}", float(default), float(low), float(high), 0.05, help))

    def share(self, name: str, default: float, help: str, high: float = 1, step: float = 0.01) -> Setting[float]:
        return self._add(Setting(f"{self.name}.{name}", float(default), 0.0, float(high), step, help, "share"))

    def _add(self, setting: Setting[T]) -> Setting[T]:
        self.settings.append(setting)
        return setting
