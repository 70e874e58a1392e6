"""The table of methods against fields, with an interval for each figure and for each difference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from blocklens.core.base.progress import Progress
from blocklens.core.base.wording import counted
from blocklens.core.evaluation.fine_tuning import seen_pages
from blocklens.core.evaluation.resampling import DRAWS, SEED, Draws, Interval, by_site, interval, resampled
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import Figures, ScoresByPage, figures
from blocklens.core.methods import METHODS
from blocklens.core.methods.outside.libraries import LIBRARIES
from blocklens.core.methods.outside.predictions import PREFIX
from blocklens.core.pipeline.declared import AS_DESCRIBED, settings_of
from blocklens.core.pipeline.no_browser import can_run
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry, annotators_of

PERCENT = 95
FEWEST_SITES = 5
"""With fewer sites, no interval is given."""
_ENOUGH_SITES = 30
BODY_PARTS = ("precision", "recall")
_OF_BLOCKS = {"pages", "segments", "covered"}
_LIBRARIES = {library.name: library for library in LIBRARIES}


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval | None

    @property
    def excludes_zero(self) -> bool:
        """The ends count as they are printed."""
        return self.interval is not None and (round(self.interval[0], 3) > 0 or round(self.interval[1], 3) < 0)


@dataclass(frozen=True)
class Column:
    figure: str
    pages: int
    sites: int
    """So many pages and sites have a label for the figure."""


@dataclass(frozen=True)
class MethodRow:
    name: str
    """The method is named as it is after `--method`."""
    settings: Settings
    scores: ScoresByPage
    figures: Figures
    estimates: Mapping[str, Estimate]
    differences: Mapping[str, Estimate]
    """Each is this row's figure less the first row's."""
    seen: int
    """The method's model was trained on so many of the pages, or on their sites."""

    @property
    def failed(self) -> int:
        return sum(bool(score.error) for score in self.scores.values())

    @property
    def title(self) -> str:
        method, *own = self.name.removeprefix(PREFIX).split(",")
        own = [one for one in own if one != AS_DESCRIBED.name or not self.settings.is_as_described]
        title = f"{method} as described" if self.settings.is_as_described else method
        return (f"{title} ({', '.join(own)})" if own else title) + ("†" if self.seen else "")

    @property
    def library_version(self) -> str | None:
        library = _LIBRARIES.get(self.settings.method)
        return library.version if library else None

    def description(self) -> str:
        settings = self.settings
        read = {one.name for method in settings.methods for one in settings_of(method)}
        read |= {AS_DESCRIBED.name} if settings.is_as_described else set()
        changes = [f"{name}={value}".lower() for name, value in settings.changed().items() if name in read]
        parts = [f"version {self.library_version}"] if self.library_version else []
        if settings.chosen_method.reads_model:
            parts.append(f"the model {Path(settings.model).name}" if settings.model else "the shipped model")
        parts.append(f"default settings except {', '.join(changes)}" if changes else "default settings")
        if settings.sites:
            parts.append(f"other settings on {counted(len(settings.sites), 'site')}")
        if settings.rules:
            parts.append(counted(len(settings.rules), "site rule"))
        if self.failed:
            parts.append(f"failed on {counted(self.failed, 'page')}, scored as empty")
        return f"{self.title}: {'; '.join(parts)}."


@dataclass(frozen=True)
class MethodTable:
    rows: Sequence[MethodRow]
    columns: Sequence[Column]
    pages: int
    sites: int
    pages_with_no_site: int
    from_engine: int
    """The labels of so many pages began from the engine's answer."""
    disputed: int | None
    """So many pages are still in dispute. This is None where there is one annotator."""
    version: str

    def shown(self, goal: str | None) -> list[Column]:
        """With no goal there is a column for each field. The body by itself has its precision and recall too."""
        if goal is None:
            return [one for one in self.columns if one.figure not in BODY_PARTS]
        return [one for one in self.columns if one.figure == goal or (goal == "body" and one.figure in BODY_PARTS)]

    def caption(self) -> str:
        sample = f"{counted(self.pages, 'page')} from {counted(self.sites, 'site')}"
        return f"Scores on {sample}, by Blocklens {self.version}."

    def notes(self, columns: Sequence[Column]) -> list[str]:
        notes = [*self._notes_on_intervals(columns), *(row.description() for row in self.rows)]
        if seen := max(row.seen for row in self.rows):
            notes.append(
                f"† The model was trained on {seen:,} of these pages or on their sites, "
                "so it scores higher here than it would on new sites."
            )
        if self.from_engine:
            notes.append(
                f"The labels of {counted(self.from_engine, 'page')} began from a method's answer, which favours it."
            )
        if self.disputed:
            notes.append(
                f"On {counted(self.disputed, 'page')} the annotators still differ, and those fields are left out."
            )
        if any(one.figure == "segments" for one in columns):
            notes.append("The score for segments is that of Blocklens's own blocks, which no method alters.")
        return notes

    def _notes_on_intervals(self, columns: Sequence[Column]) -> list[str]:
        notes = []
        if counts := [one.sites for one in columns if one.sites >= FEWEST_SITES]:
            notes.append(
                f"Brackets give {PERCENT}% bootstrap intervals: the sites were drawn with replacement {DRAWS:,} times "
                f"(seed {SEED}), each with all its pages, and the interval holds the middle {PERCENT}% of the results."
            )
            if len(self.rows) > 1:
                notes.append(
                    "Differences are paired: both methods are scored on the same draws. "
                    "* marks an interval that excludes zero, with no correction for multiple comparisons."
                )
            if min(counts) < _ENOUGH_SITES:
                notes.append(f"With fewer than {_ENOUGH_SITES} sites, such intervals tend to be too narrow.")
        if few := [one.figure for one in columns if one.sites < FEWEST_SITES]:
            notes.append(f"There are too few sites for an interval on {', '.join(few)}; it takes {FEWEST_SITES}.")
        if self.pages_with_no_site:
            unknown = counted(self.pages_with_no_site, "page")
            notes.append(f"The site is unknown for {unknown}. Each such page counts as a site of its own.")
        return notes


def all_methods(settings: Settings) -> list[str]:
    """Name each method that can run here. A patent comes twice: with our additions, and as described."""
    names = []
    for name, method in METHODS.items():
        if can_run(name, settings) and (name not in _LIBRARIES or _LIBRARIES[name].is_installed):
            names.append(name)
            if method.is_patent and not settings[AS_DESCRIBED]:
                names.append(f"{name},{AS_DESCRIBED.name}")
    return names


def compare_methods(
    scorer: Scorer, entries: Sequence[Entry], methods: Mapping[str, Settings], progress: Progress
) -> MethodTable:
    labelled, scores = [entry for entry in entries if entry.truth], {}
    for done, (name, settings) in enumerate(methods.items()):
        scores[name] = scorer.scores(labelled, settings, progress.part(done, len(methods)))
    return method_table(entries, methods, scores)


def method_table(
    entries: Sequence[Entry], methods: Mapping[str, Settings], scores: Mapping[str, ScoresByPage]
) -> MethodTable:
    disputed = sum(bool(one.disputed) for one in entries) if len(annotators_of(entries)) > 1 else None
    entries = [entry for entry in entries if entry.truth]
    # A page that fails under one method may not have told that method its site.
    with_sites = {one.id: max((own[one.id] for own in scores.values()), key=lambda s: s.site) for one in entries}
    found = {name: figures(entries, scores[name]) for name in methods}
    estimates: dict[str, dict[str, Estimate]] = {name: {} for name in methods}
    differences: dict[str, dict[str, Estimate]] = {name: {} for name in methods}
    first, columns = next(iter(methods)), []
    fields = dict.fromkeys(name for own in scores.values() for score in own.values() for name in score.fields)
    for goal in ("body", *fields, "segments"):
        labelled = [one for one in entries if any(own[one.id].of(goal) is not None for own in scores.values())]
        if not labelled:
            continue
        sites = by_site(labelled, with_sites)
        for figure in (goal, *BODY_PARTS) if goal == "body" else (goal,):
            columns.append(Column(figure, len(labelled), len(sites)))
            draws = {name: resampled(figure, sites, scores[name]) for name in methods if figure in found[name]}
            for name in draws:
                estimates[name][figure] = _estimate(found[name][figure], draws[name], len(sites))
                if name != first and first in draws:
                    difference = found[name][figure] - found[first][figure]
                    differences[name][figure] = _estimate(difference, draws[name] - draws[first], len(sites))
    rows = []
    for name, settings in methods.items():
        seen = seen_pages(entries, scores[name], settings) if found[name].keys() - _OF_BLOCKS else 0
        rows.append(MethodRow(name, settings, scores[name], found[name], estimates[name], differences[name], seen))
    no_site = sum(not (one.declared_site or with_sites[one.id].site) for one in entries)
    from_engine = sum(any(labels.from_engine for labels in (*one.annotated, *one.settlements)) for one in entries)
    all_sites = len(by_site(entries, with_sites))
    return MethodTable(rows, columns, len(entries), all_sites, no_site, from_engine, disputed, version("blocklens"))


def _estimate(value: float, draws: Draws, sites: int) -> Estimate:
    return Estimate(value, interval(draws, PERCENT) if sites >= FEWEST_SITES else None)
