"""`blocklens agreement`: how far annotators agree."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from blocklens.cli import options
from blocklens.cli.output import print_messages, print_results
from blocklens.cli.progress import progress_bar
from blocklens.cli.workspace_commands import open_scorer
from blocklens.core.base.errors import WorkspaceError
from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.base.wording import counted
from blocklens.core.evaluation.agreement import Agreement, PageAgreement, measure_agreement, shared_pages
from blocklens.core.inputs.loading import RENDER
from blocklens.core.workspace.annotators import folder_of
from blocklens.core.workspace.consensus import accepted_fields
from blocklens.core.workspace.entry import Entry, annotators_of
from blocklens.core.workspace.field_types import with_labelled_fields
from blocklens.core.workspace.folder import Workspace


def agreement(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="WORKSPACE...", help="One workspace, or several that each stand for one annotator."),
    ],
    as_json: options.AsJson = False,
    worst: Annotated[int, typer.Option(min=0, metavar="N", help="List the N pages that differ most.")] = 10,
    no_render: options.NoRender = False,
    processes: options.Jobs = 1,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Measure how far annotators agree. The pages that differ most are listed."""
    workspaces = [Workspace(folder) for folder in folders]
    print_messages(problem for one in workspaces for problem in one.problems)
    entries = shared_pages(_side_by_side(workspaces) if folders[1:] else workspaces[0].entries.values())
    if not entries:
        where = "in two of these folders" if folders[1:] else f"by two annotators in {folders[0]}"
        raise WorkspaceError(f"No page has accepted labels {where}, so there is no agreement to measure.")
    each = [replace(entry, labels=labels) for entry in entries for labels in entry.annotated]
    settings = with_labelled_fields(workspaces[0].settings(), each)
    if folders[1:]:
        # A corpus folder has no settings, so its fields' types are known only now.
        entries = [replace(entry, field_types=settings.field_types) for entry in entries]
    settings = settings.updated({RENDER.name: False}) if no_render else settings
    with open_scorer(workspaces[0], processes, timeout) as scorer, progress_bar("Pages") as progress:
        found = measure_agreement(scorer, entries, settings, progress)
    print_messages(found.errors)
    differing = {name: _rounded(one) for name, one in found.pages.items() if one.difference}
    differing = dict(list(differing.items())[:worst])
    accepted = [one for entry in entries for one in entry.annotated if accepted_fields(one)]
    names, disputed = annotators_of(entries), sum(bool(entry.disputed) for entry in entries)
    from_engine = sum(bool(one.from_engine) for one in accepted)
    if as_json:
        counts = {"pages": len(entries), "paragraphs": found.paragraphs, "disputed": disputed}
        details = {"annotators": names, "from_engine": from_engine, "worst": differing}
        print_results(json.dumps(counts | _rounded(found) | details))
    else:
        print_results(*(f"{name}  {_line(figures)}" for name, figures in differing.items()))
        print_results(f"{counted(len(entries), 'page')} labelled by {', '.join(names)}; {disputed:,} still in dispute.")
        if from_engine:
            print_results(f"{from_engine:,} of the {len(accepted):,} labels began from the engine's answer.")
        print_results(_line(_rounded(found)))
    return int(bool(found.errors) or any(one.problems for one in workspaces))


def _side_by_side(workspaces: list[Workspace]) -> list[Entry]:
    """Each workspace's truth stands for one annotator. Pages are matched by their ids."""
    names = [str(one.folder) for one in workspaces]
    if max(Counter(map(folder_of, names)).values()) > 1:
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    copies: dict[str, dict[str, Entry]] = defaultdict(dict)
    for name, workspace in zip(names, workspaces, strict=True):
        for entry in workspace.entries.values():
            copies[entry.id][name] = entry
    if alone := sum(len(own) == 1 for own in copies.values()):
        print_messages([f"The scores leave out {counted(alone, 'page')} whose id is in only one folder."])
    entries = []
    for own in copies.values():
        first, *others = (replace(entry.agreed, made_by=name, settles=()) for name, entry in own.items())
        entries.append(replace(next(iter(own.values())), labels=first, others=tuple(others), settlements=()))
    return entries


def _rounded(found: Agreement | PageAgreement) -> dict[str, float | None]:
    figures: dict[str, float | None] = {**found.figures, "alpha": found.alpha}
    return {name: None if value is None else round(value, 3) for name, value in figures.items()}


def _line(figures: dict[str, float | None]) -> str:
    return "  ".join(f"{name} {value:.3f}" for name, value in figures.items() if value is not None)
