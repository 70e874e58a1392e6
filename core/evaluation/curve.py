"""The workspace's figures along one setting's range."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.progress import Progress
from blocklens.core.base.setting import Setting, Value
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import Figures, ScoresByPage
from blocklens.core.export.spreadsheet import csv_text, inert
from blocklens.core.inputs import loading
from blocklens.core.methods import METHODS
from blocklens.core.pipeline.active_settings import inactive_settings
from blocklens.core.pipeline.declared import AS_DESCRIBED, settings_of
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips import weights
from blocklens.core.workspace.entry import Entry

Curve = Mapping[Value, Figures]
CURVE_FORMATS = ("csv", "png", "svg", "pdf")
_EVEN_POINTS = 13


def plottable(settings: Settings, goal: str) -> list[Setting[Any]]:
    """Return the settings that can move the goal's figure."""
    if goal == "segments":
        return sorted(weights.SECTION.settings, key=lambda one: one is not weights.PDOC)
    left_out = [*inactive_settings(settings), *loading.SECTION.settings]
    return [one for one in settings_of(settings.method) if one not in left_out]


def require_plottable(setting: Setting[Any], settings: Settings, goal: str) -> None:
    """A flat curve would suggest that the setting had been tried, and made no difference."""
    if reason := inactive_settings(settings).get(setting):
        raise SettingsError(f"{setting.name} cannot be swept. {reason}")
    if setting in plottable(settings, goal) or (setting is AS_DESCRIBED and goal != "segments"):
        return
    if setting.section is loading.SECTION:
        raise SettingsError(
            f"{setting.name} cannot be swept, since it changes how pages load. Run `evaluate` for each value."
        )
    if goal == "segments":
        raise SettingsError(f"{setting.name} does not alter the blocks; only the vips settings do.")
    reader = next(name for name in METHODS if setting in settings_of(name))
    raise SettingsError(f"{settings.method} does not read {setting.name}; add --method {reader}.")


def values_along(setting: Setting[Any], present: Value) -> list[Value]:
    """The present value comes first, with more points around it than elsewhere."""
    near = [present * factor for factor in (0.8, 1.25, 0.5, 2)]
    across = np.linspace(setting.low, setting.high, _EVEN_POINTS).tolist()
    return list(dict.fromkeys([present, *map(setting.nearest, near + across)]))


def sweep(
    scorer: Scorer,
    entries: Sequence[Entry],
    settings: Settings,
    setting: Setting[Any],
    values: Sequence[Value],
    progress: Progress,
) -> Iterator[tuple[Value, ScoresByPage]]:
    entries = [entry for entry in entries if entry.truth]
    for done, value in enumerate(values):
        progress(done, len(values))
        yield value, scorer.scores(entries, settings.updated({setting.name: value}), progress.silent)


def curve_csv(setting: Setting[Any], curve: Curve) -> str:
    """There is a row for each value, with every figure that has labels."""
    names = list(dict.fromkeys(name for found in curve.values() for name in found))
    rows = [
        [str(value).lower(), *(round(curve[value][name], 4) if name in curve[value] else "" for name in names)]
        for value in sorted(curve)
    ]
    return csv_text([[setting.name, *map(inert, names)], *rows])
