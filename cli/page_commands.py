"""The commands that take pages. Qt is imported only where it is needed."""

import os
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from blocklens.browser.libraries import require_display, require_qt
from blocklens.cli import jobs, options
from blocklens.cli.batch import Batch
from blocklens.cli.output import print_messages
from blocklens.core.base.errors import PageError, SettingsError
from blocklens.core.base.full_install import require_full_install
from blocklens.core.export import FORMATS
from blocklens.core.export.guard import check_not_other_text, checked_format, files_read_under, format_named_by
from blocklens.core.inputs.listing import file_of, list_inputs
from blocklens.core.methods.outside.predictions import PredictionsFile
from blocklens.core.pipeline.no_browser import require_browser
from blocklens.core.workspace.annotators import tidy_name
from blocklens.core.workspace.own_settings import SETTINGS_FILE


def open_window(
    page: Annotated[str | None, typer.Argument(metavar="[PAGE | URL | CRAWL | WORKSPACE]", show_default=False)] = None,
    *,
    predictions: options.Predictions = None,
    annotator: options.Annotator = None,
    settings: options.MethodFlags,
    pages: options.PageFlags,
) -> int:
    """Open the window. The word `open` may be left out."""
    if annotator is not None and not annotator.strip():
        raise SettingsError("--annotator needs a name.")
    folder = Path(page) if page and os.path.isdir(page) else None  # noqa: PTH112, since Path raises on a long name.
    chosen = settings.with_predictions(predictions).read(*pages.assignments(), folder=folder)
    if predictions:
        print_messages(PredictionsFile(predictions).problems)
    loading = pages.loading([page] if page else [])
    if pages.encoding and folder:
        raise SettingsError("--encoding is for one page; for a workspace, give it to `add`.")
    require_qt("The window")
    require_display()
    from blocklens.gui.shell.start import run_window

    own_file = folder / SETTINGS_FILE if folder and (folder / SETTINGS_FILE).is_file() else None
    return run_window(page, chosen, loading, settings.file or own_file, tidy_name(annotator or ""))


def extract(
    inputs: options.Inputs,
    settings: options.MethodFlags,
    content: options.ContentFlags,
    pages: options.PageFlags,
    batch: options.BatchFlags,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(FORMATS),
            help="The output's format. Default: the one that the -o file's ending names, or jsonl.",
        ),
    ] = None,
) -> int:
    """Write each page's title, body and keywords."""
    chosen = settings.read(*pages.assignments(), *content.assignments())
    if format is None:
        named = batch.output and format_named_by(batch.output)
        format = named if named in FORMATS else "jsonl"
        if batch.output and format in ("text", "markdown"):
            check_not_other_text(batch.output, format, f"To replace it, add --format {format}.")
    if format.lower() not in FORMATS:
        raise SettingsError(f"There is no format {format!r}; choose from {', '.join(FORMATS)}.")
    job = jobs.Extract(chosen, pages.loading(inputs).under(chosen), format.lower())
    return Batch(job, inputs, settings.file, **asdict(batch)).run()


def segment(
    inputs: options.Inputs, settings: options.SettingsFlags, pages: options.PageFlags, batch: options.BatchFlags
) -> int:
    """Write each page's tree of visual blocks."""
    chosen = settings.read(*pages.assignments())
    require_browser(chosen, "Finding blocks")
    require_full_install("Finding blocks", "PySide6")
    job = jobs.Segment(chosen, pages.loading(inputs).under(chosen))
    return Batch(job, inputs, settings.file, **asdict(batch)).run()


def picture(
    page: Annotated[str, typer.Argument(metavar="INPUT", help="A saved page, a URL, or FILE#N in a crawl.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write: .png, .svg or .pdf.")
    ],
    settings: options.MethodFlags,
    pages: options.PageFlags,
    layers: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="The overlay's layers. By default, as in the window.")
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="The level of blocks: 1 draws VB1 and VB2. By default, the leaves."),
    ] = None,
    crop: Annotated[str | None, typer.Option(metavar="BLOCK", help="Draw only this block, such as VB2_1.")] = None,
    scale: Annotated[
        float, typer.Option(metavar="X", min=0.1, max=5, help="How much to enlarge the picture. 3 is sharp in print.")
    ] = 1,
    name_size: Annotated[
        float | None,
        typer.Option(
            metavar="PX",
            min=4,
            max=100,
            help="The size of the blocks' names. Default: 10, or with --crop a size that suits print.",
        ),
    ] = None,
) -> int:
    """Draw the page, or a block of it, with its overlay."""
    chosen = settings.read(*pages.assignments())
    if depth is not None or crop is not None:
        require_browser(chosen, "Drawing blocks")
    loading = pages.loading([page]).under(chosen)
    form = checked_format(output, ["png", "svg", "pdf"], [file_of(page), settings.file, *files_read_under(chosen)])
    listed = list(islice(list_inputs([page]), 2))
    if not listed:
        raise PageError(f"{page} has no pages in it.")
    require_qt("Drawing a picture")
    from blocklens.gui.view.picture import write_picture

    notes = write_picture(
        listed[0],
        chosen,
        loading,
        output,
        form,
        layers=layers,
        depth=depth,
        crop=crop,
        scale=scale,
        name_size=name_size,
    )
    print_messages(notes)
    if len(listed) > 1:
        print_messages([f"{page} has several pages, and the picture is of the first: {listed[0].source}"])
    return 0
