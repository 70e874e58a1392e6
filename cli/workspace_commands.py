"""The commands that fill a workspace, learn from it and export it, and what all commands on a workspace share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from blocklens.browser.deferred import freeze, measure
from blocklens.cli import options
from blocklens.cli.output import print_messages, print_results
from blocklens.cli.pool import worker_pool
from blocklens.cli.progress import progress_bar
from blocklens.core.base.errors import SettingsError, WorkspaceError
from blocklens.core.base.full_install import require_full_install
from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.base.wording import counted
from blocklens.core.evaluation import fine_tuning, tuning
from blocklens.core.evaluation.rule_learning import learn_rules
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import goals, labelled_goals
from blocklens.core.export.guard import check_output
from blocklens.core.inputs.listing import list_inputs
from blocklens.core.inputs.loading import RENDER, Loading
from blocklens.core.learning import training
from blocklens.core.learning.labelling import has_phrases
from blocklens.core.methods.auto.model import load_model
from blocklens.core.pipeline.merging import save_changes
from blocklens.core.pipeline.no_browser import require_browser
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace import exports
from blocklens.core.workspace.adding import add_pages
from blocklens.core.workspace.entry import Entry, note_on_disputes
from blocklens.core.workspace.folder import Workspace, create_workspace
from blocklens.core.workspace.snapshots import SnapshotCache

Goal = Annotated[
    str | None,
    typer.Option(metavar="|".join(goals()), help="The field whose score counts. Default: the first with labels."),
]
SettingsOutput = Annotated[Path, typer.Option("--output", "-o", metavar="FILE.toml", help="The file to write.")]


def add(
    folder: options.Folder,
    inputs: options.Inputs,
    reading: options.InputFlags,
    blind: Annotated[
        bool, typer.Option("--blind", help="Hide the engine's answer and other people's labels from annotators.")
    ] = False,
    processes: options.Jobs = 1,
) -> int:
    """Save copies of pages in a workspace. The workspace is created if it does not exist."""
    loading = reading.loading(inputs)
    require_full_install("Saving a copy of a page", "PySide6")
    create_workspace(folder)
    workspace = Workspace(folder)
    loading = loading.under(workspace.settings())
    if blind:
        workspace.set_blind(True)
    failed = False
    with worker_pool(processes) as workers, progress_bar("Pages") as progress:
        pages = list_inputs(inputs, tell=lambda sentence: print_messages([sentence]))
        outcomes = add_pages(folder, pages, partial(freeze, loading=loading), workers)
        for done, added in enumerate(outcomes, 1):
            print_messages([added.message])
            failed |= not added.id
            progress(done, 0)
    return int(failed)


def tune(
    folder: options.Folder,
    output: SettingsOutput,
    settings: options.MethodFlags,
    goal: Goal = None,
    trials: Annotated[
        int,
        typer.Option(min=0, metavar="N", help="How many combinations to try, after each setting has been tried alone."),
    ] = tuning.DEFAULT_TRIALS,
    as_json: options.AsJson = False,
    processes: options.Jobs = 1,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Search for better settings. They are checked on held-out sites. `--method vips` tunes the blocks."""
    require_full_install("Tuning", "optuna")
    workspace = open_workspace(folder)
    if settings.method and settings.method.lower() == "vips":
        settings, goal = replace(settings, method=None), "segments"
    present = settings.read(folder=folder)
    check_output(output, "toml")
    entries = labelled_entries(workspace)
    goal = chosen_goal(goal, entries, present)
    with open_scorer(workspace, processes, timeout) as scorer, progress_bar("Tuning") as progress:
        tuned = tuning.tune(scorer, entries, present, goal, trials, progress)
    print_messages(tuned.warnings)
    print_messages(save_changes(output, None, tuned.settings))
    changes = tuned.changes if tuned.is_better else {}
    if as_json:
        own = {"pages": tuned.pages, "before": tuned.before, "after": tuned.after}
        held_out = asdict(tuned.held_out) | {"telling": tuned.held_out.is_telling}
        print_results(json.dumps({"changes": changes, "tuned_on": own, "held_out": held_out}))
    else:
        print_results(*tuned.sentences())
        print_results(*(f"{name}: {present[name]} -> {value}".lower() for name, value in changes.items()))
    return int(bool(workspace.problems))


def rules(
    folder: options.Folder,
    output: SettingsOutput,
    settings: options.MethodFlags,
    processes: options.Jobs = 1,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Learn site rules from accepted labels. They are written with the present settings."""
    workspace = open_workspace(folder)
    present = settings.read(folder=folder)
    check_output(output, "toml")
    entries = labelled_entries(workspace)
    with open_scorer(workspace, processes, timeout) as scorer, progress_bar("Learning") as progress:
        learnt = learn_rules(scorer, entries, present, progress)
    print_messages([*learnt.errors, *save_changes(output, Settings(), learnt.settings)])
    print_results(*learnt.sentences(), *map(str, learnt.rules))
    return int(bool(learnt.errors or workspace.problems))


def train(
    folders: Annotated[list[Path], typer.Argument(metavar="WORKSPACE...", help="Workspaces, or corpus folders.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    is_further: Annotated[
        bool | None,
        typer.Option(
            "--further/--from-scratch",
            help="Build on an existing model, or start from scratch. Default: further, except on corpus folders.",
        ),
    ] = None,
    model: Annotated[Path | None, typer.Option(metavar="MODEL", help="The model to train further.")] = None,
    processes: options.Jobs = 1,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Train auto on accepted labels."""
    require_full_install("Training", "lightgbm", "autograd")
    workspaces = [open_workspace(folder) for folder in sorted(set(folders))]
    check_output(output, "model")
    settings = workspaces[0].settings().updated_everywhere(method="auto")
    settings = settings.with_model(model or settings.model)
    if load_model(settings.model).needs_layout:
        # Such a model can be held against the new one only on rendered pages.
        settings = settings.with_default(RENDER.name)
    entries = [entry for workspace in workspaces for entry in labelled_entries(workspace, or_phrases=True)]
    if is_further is None:
        is_further = bool(model) or any(entry.files for entry in entries)
    with open_scorer(workspaces[0], processes, timeout) as scorer, progress_bar("Pages") as progress:
        if is_further:
            trained = fine_tuning.train_further(scorer, entries, settings, progress)
            trained.model.save(output)
            print_messages(trained.errors)
            print_results(*trained.sentences())
            return int(bool(trained.errors) or any(one.problems for one in workspaces))
        # The model reads nothing that only a browser knows, so a browser is needed only to run scripts.
        loading = scorer.loading.under(settings)
        found = fine_tuning.examples_of(scorer, entries, replace(loading, render=loading.scripts), progress)
    examples = [one for one in found if not isinstance(one, str)]
    bodies = [one for one in examples if one.description]
    print_messages(one for one in found if isinstance(one, str))
    training.train(examples, processes).save(output)
    sites, unused = counted(len({one.site for one in bodies}), "site"), len(examples) - len(bodies)
    print_results(f"Trained from scratch on the bodies of {counted(len(bodies), 'page')} from {sites}.")
    if unused:
        print_results(f"{unused:,} more were left out: they have no labelled body, or show too little of it.")
    if len(bodies) < 500:
        print_results("That is very few. Try --further, which builds on the shipped model and compares the two.")
    return int(len(examples) < len(found) or any(one.problems for one in workspaces))


def export(
    folder: options.Folder,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new or empty folder.")],
    format: Annotated[str, typer.Option(metavar="|".join(exports.EXPORTS), help="The format to export.")] = "corpus",
    annotator: options.Annotator = None,
    every_annotator: Annotated[
        bool, typer.Option("--every-annotator", help="Also write each annotator's own labels, under annotators/.")
    ] = False,
    processes: options.Jobs = 1,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Write a workspace's accepted labels in another format."""
    if format.lower() not in exports.EXPORTS:
        raise SettingsError(f"There is no format {format!r}; choose from {', '.join(exports.EXPORTS)}.")
    workspace = open_workspace(folder, annotator)
    with open_scorer(workspace, processes, timeout) as scorer, progress_bar("Pages") as progress:
        settings = workspace.settings()
        entries = list(workspace.entries.values()) if every_annotator else labelled_entries(workspace)
        _, problems = exports.export(
            scorer.workers,
            scorer.cache,
            entries,
            scorer.loading.under(settings),
            settings,
            format.lower(),
            output,
            progress,
            every_annotator=every_annotator,
        )
    print_messages(problems)
    return int(bool(problems or workspace.problems))


def open_workspace(folder: Path, annotator: str | None = None) -> Workspace:
    """With an annotator's name, that person's labels alone are the truth."""
    workspace = Workspace(folder)
    print_messages([*workspace.problems, workspace.note_on_unknown_keys])
    if annotator is not None:
        workspace.keep_only(annotator)
    print_messages([note_on_disputes(workspace.entries.values())])
    return workspace


def labelled_entries(workspace: Workspace, *, or_phrases: bool = False) -> list[Entry]:
    if entries := [one for one in workspace.entries.values() if one.truth or (or_phrases and has_phrases(one))]:
        return entries
    undisputed = " that are not in dispute" if any(one.disputed for one in workspace.entries.values()) else ""
    raise WorkspaceError(f"No page in {workspace.folder} has accepted labels{undisputed}.")


def chosen_goal(given: str | None, entries: list[Entry], settings: Settings) -> str:
    labelled = labelled_goals(entries, settings.fields)
    if given and given.lower() not in labelled:
        raise WorkspaceError(f"No page has accepted labels for {given!r}; there are some for {', '.join(labelled)}.")
    goal = given.lower() if given else labelled[0]
    if not given and goal != "body":
        print_messages([f"No page has a label for its body, so the score for {goal} is used."])
    if goal == "segments":
        require_browser(settings, "Scoring blocks")
    return goal


@contextmanager
def open_scorer(workspace: Workspace, processes: int, timeout: float) -> Iterator[Scorer]:
    with worker_pool(processes) as workers:
        yield Scorer(workers, SnapshotCache(workspace.cache, measure), Loading(timeout))
