"""Auto-tune.

1. A third of the sites are held out.
2. On the rest, each setting is moved by itself, and then Optuna's TPE moves those that mattered together.
3. A change that adds nothing is taken back, so that few are left to review.
4. The held-out sites decide, once, whether the result beats the present settings.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from blocklens.core.base.errors import WorkspaceError
from blocklens.core.base.progress import Progress
from blocklens.core.base.setting import Setting, Value
from blocklens.core.base.wording import counted
from blocklens.core.evaluation.fine_tuning import seen_warning
from blocklens.core.evaluation.held_out import LEAST_GAIN, Gain, figure, measure_gain
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import site_of_entry
from blocklens.core.learning.training import assign_folds
from blocklens.core.pipeline.active_settings import active_settings
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips import weights
from blocklens.core.workspace.entry import Entry

DEFAULT_TRIALS = 60
_Changes = dict[str, Value]


@dataclass(frozen=True)
class Tuned:
    present: Settings
    changes: _Changes
    """This is the best that the search found, whether or not it held up."""
    pages: int
    before: float
    after: float
    """Both figures are for the pages that were tuned on."""
    held_out: Gain
    warnings: list[str]

    @property
    def is_better(self) -> bool:
        """Where the held-out pages are too few to show a gain, it is enough that they show no loss."""
        return bool(self.changes) and self.held_out.gain >= (LEAST_GAIN if self.held_out.is_telling else 0)

    @property
    def settings(self) -> Settings:
        return self.present.updated(self.changes) if self.is_better else self.present

    def sentences(self) -> list[str]:
        tuned = f"On the {counted(self.pages, 'page')} tuned on, {self.held_out.goal}"
        if not self.changes:
            few = [] if self.held_out.is_telling else ["There are too few pages to tell how they do on other sites."]
            return [
                f"{tuned} is {self.before:.3f}, and no other settings scored higher. The present settings are kept.",
                *few,
            ]
        kept = (
            [] if self.is_better else ["The gain did not hold on the held-out sites, so the present settings are kept."]
        )
        return [f"{tuned} goes from {self.before:.3f} to {self.after:.3f}.", str(self.held_out), *kept]


def searched(settings: Settings, goal: str) -> list[Setting[Any]]:
    """Returns the settings that bear on a goal. A method that runs as described is given no additions."""
    if goal == "segments":
        return weights.SECTION.settings
    live = active_settings(settings, goal)
    return [one for one in live if one.is_tunable and not (one.is_addition and settings.is_as_described)]


def tune(
    scorer: Scorer, entries: Sequence[Entry], present: Settings, goal: str, trials: int, progress: Progress
) -> Tuned:
    entries = [entry for entry in entries if entry.truth]
    before = scorer.scores(entries, present, progress)
    entries = [entry for entry in entries if before[entry.id].of(goal) is not None and not before[entry.id].error]
    if not entries:
        raise WorkspaceError(f"No page has an accepted label for its {goal}, so there is nothing to tune on.")
    folds = assign_folds([site_of_entry(entry, before) for entry in entries], 3)
    held = [entry for entry, fold in zip(entries, folds, strict=True) if fold == 1]
    own = [entry for entry, fold in zip(entries, folds, strict=True) if fold != 1]
    probes = {one: _probes(one, present[one]) for one in searched(present, goal)}
    total = sum(map(len, probes.values())) + trials + len(probes) // 2
    known: dict[Settings, float] = {present: figure(goal, own, before)}

    def value(changes: _Changes) -> float:
        settings = present.updated(changes)
        if settings not in known:
            progress(min(len(known), total - 1), total)
            known[settings] = figure(goal, own, scorer.scores(own, settings, progress.silent))
        return known[settings]

    changes = _fewest(_search(probes, present, trials, value), value)
    after = scorer.scores(held, present.updated(changes), progress.silent)
    gain, warnings = measure_gain(goal, held, before, after), [one.error for one in before.values()]
    if not probes:
        warnings.append(f"The method {present.method} has no settings that affect the {goal}.")
    if goal != "segments":
        warnings.append(seen_warning(entries, before, present))
    return Tuned(present, changes, len(own), value({}), value(changes), gain, list(filter(None, warnings)))


def _probes(setting: Setting[Any], present: Value) -> list[Value]:
    """The probes lie around the present value, since most of a wide range is of no use."""
    if setting.is_switch:
        return [not present]
    scale = max(present, setting.default) or (setting.high - setting.low) / 4
    values = (setting.nearest(present + step * scale) for step in (-0.8, -0.35, 0.35, 1))
    return [value for value in dict.fromkeys(values) if value != present]


def _search(
    probes: dict[Setting[Any], list[Value]], present: Settings, trials: int, value: Callable[[_Changes], float]
) -> _Changes:
    import optuna

    tried = {one: {probe: value({one.name: probe}) for probe in values} for one, values in probes.items()}
    live = [one for one in probes if any(found != value({}) for found in tried[one].values())]
    if not live:
        return {}

    def objective(trial: optuna.Trial) -> float:
        for one in live:
            low, high = min(present[one], *probes[one]), max(present[one], *probes[one])
            if one.is_switch:
                trial.suggest_categorical(one.name, [False, True])
            else:
                trial.suggest_float(one.name, low, high)
        return value(rounded(trial.params))

    def rounded(values: dict[str, Any]) -> _Changes:
        return {one.name: one.nearest(values[one.name]) for one in live if values[one.name] != present[one]}

    optuna.logging.set_verbosity(optuna.logging.CRITICAL)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    start = {one.name: present[one] for one in live}
    singles = [{one.name: probe} for one in live for probe in probes[one]]
    together = {
        name: one for single in sorted(singles, key=value) if value(single) > value({}) for name, one in single.items()
    }
    for changes in ({}, *singles, together):
        study.enqueue_trial(start | changes)
    study.optimize(objective, n_trials=len(singles) + 2 + trials)
    return rounded(study.best_params)


def _fewest(changes: _Changes, value: Callable[[_Changes], float]) -> _Changes:
    best = value(changes)
    for name in list(changes):
        fewer = {other: one for other, one in changes.items() if other != name}
        if value(fewer) > best - LEAST_GAIN:
            changes = fewer
    return changes if value(changes) - value({}) >= LEAST_GAIN else {}
