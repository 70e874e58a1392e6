"""The commands that take pages. Qt is imported only where it is needed."""

import os
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from blocklens.browser.libraries import require_display, require_qt
from blocklens.cli import jobs, options
from blocklens.cli.batch import Batch
from blocklens.cli.output import print_messages
from blocklens.core.base.errors import PageError, SettingsError
from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.export import FORMATS
from blocklens.core.export.guard import check_output, format_named_by
from blocklens.core.inputs.listing import file_of, list_inputs
from blocklens.core.methods.outside.predictions import PredictionsFile
from blocklens.core.pipeline.no_browser import require_browser
from blocklens.core.workspace.own_settings import SETTINGS_FILE


def open_window(
    page: Annotated[str | None, typer.Argument(metavar="[PAGE | URL | CRAWL | WORKSPACE]", show_default=False)] = None,
    method: options.MethodName = None,
    predictions: options.Predictions = None,
    as_described: options.AsDescribed = False,
    settings: options.SettingsFile = None,
    values: options.Values = None,
    model: options.ModelFile = None,
    no_render: options.NoRender = False,
    viewport: options.Viewport = None,
    scripts: options.Scripts = False,
    remote: options.Remote = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    user_agent: options.UserAgent = "",
    encoding: options.Encoding = "",
    url: options.Url = "",
) -> int:
    """Open the window. The word `open` may be left out."""
    values = [*(values or ()), *options.page_values(viewport, scripts, remote)]
    folder = Path(page) if page and os.path.isdir(page) else None  # noqa: PTH112, since Path raises on a long name.
    method = options.method_or_predictions(method, predictions)
    chosen = options.read_settings(settings, values, method, model, as_described, no_render, folder)
    if predictions:
        print_messages(PredictionsFile(predictions).problems)
    loading = options.read_loading([page] if page else [], timeout, user_agent, encoding, url)
    if encoding and folder:
        raise SettingsError("--encoding is for one page; for a workspace, give it to `add`.")
    require_qt()
    require_display()
    from blocklens.gui.shell.start import run_window

    if folder and not settings and (folder / SETTINGS_FILE).is_file():
        settings = folder / SETTINGS_FILE
    return run_window(page, chosen, loading, settings)


def extract(
    inputs: options.Inputs,
    method: options.MethodName = None,
    as_described: options.AsDescribed = False,
    format: Annotated[
        str | None, typer.Option(metavar="|".join(FORMATS), help="By default what the name after -o says, or jsonl.")
    ] = None,
    markdown: options.WithMarkdown = False,
    front_matter: options.FrontMatter = False,
    no_links: options.NoLinks = False,
    no_pictures: options.NoPictures = False,
    no_tables: options.NoTables = False,
    settings: options.SettingsFile = None,
    values: options.Values = None,
    model: options.ModelFile = None,
    no_render: options.NoRender = False,
    viewport: options.Viewport = None,
    scripts: options.Scripts = False,
    remote: options.Remote = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    user_agent: options.UserAgent = "",
    encoding: options.Encoding = "",
    url: options.Url = "",
    processes: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    resume: options.Resume = False,
    retry_failed: options.RetryFailed = False,
    output: options.Output = None,
) -> int:
    """Write each page's title, body and keywords."""
    values = [*(values or ()), *options.page_values(viewport, scripts, remote)]
    values += options.output_values(markdown, front_matter, no_links, no_pictures, no_tables)
    chosen = options.read_settings(settings, values, method, model, as_described, no_render)
    if format is None:
        named = output and format_named_by(output)
        format = named if named in FORMATS else "jsonl"
    if format.lower() not in FORMATS:
        raise SettingsError(f"There is no format {format!r}; choose from {', '.join(FORMATS)}.")
    loading = options.read_loading(inputs, timeout, user_agent, encoding, url).under(chosen)
    job = jobs.Extract(chosen, loading, format.lower())
    return Batch(job, inputs, output, processes, scheduler, resume, retry_failed, settings).run()


def segment(
    inputs: options.Inputs,
    settings: options.SettingsFile = None,
    values: options.Values = None,
    viewport: options.Viewport = None,
    scripts: options.Scripts = False,
    remote: options.Remote = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    user_agent: options.UserAgent = "",
    encoding: options.Encoding = "",
    url: options.Url = "",
    processes: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    resume: options.Resume = False,
    retry_failed: options.RetryFailed = False,
    output: options.Output = None,
) -> int:
    """Write each page's tree of visual blocks."""
    chosen = options.read_settings(settings, [*(values or ()), *options.page_values(viewport, scripts, remote)])
    require_browser(chosen, "Finding blocks")
    job = jobs.Segment(chosen, options.read_loading(inputs, timeout, user_agent, encoding, url).under(chosen))
    return Batch(job, inputs, output, processes, scheduler, resume, retry_failed, settings).run()


def picture(
    page: Annotated[str, typer.Argument(metavar="INPUT", help="A saved page, a URL, or FILE#N in a crawl.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.png", help="Where to write.")],
    method: options.MethodName = None,
    as_described: options.AsDescribed = False,
    layers: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="The overlay's layers. By default, as in the window.")
    ] = None,
    settings: options.SettingsFile = None,
    values: options.Values = None,
    model: options.ModelFile = None,
    no_render: options.NoRender = False,
    viewport: options.Viewport = None,
    scripts: options.Scripts = False,
    remote: options.Remote = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    user_agent: options.UserAgent = "",
    encoding: options.Encoding = "",
    url: options.Url = "",
) -> int:
    """Draw the whole page with its overlay."""
    values = [*(values or ()), *options.page_values(viewport, scripts, remote)]
    chosen = options.read_settings(settings, values, method, model, as_described, no_render)
    loading = options.read_loading([page], timeout, user_agent, encoding, url).under(chosen)
    check_output(output, "png", [file_of(page), settings])
    pages = list(islice(list_inputs([page]), 2))
    if not pages:
        raise PageError(f"{page} has no pages in it.")
    require_qt()
    from blocklens.gui.view.picture import write_picture

    print_messages(write_picture(pages[0], chosen, layers, output, loading))
    if len(pages) > 1:
        print_messages([f"{page} has several pages, and the picture is of the first: {pages[0].source}"])
    return 0
