"""The commands and their flags. Qt is imported only by those that need it."""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from blocklens.cli import batch, options
from blocklens.cli.options import Inputs, Jobs, MethodName, ModelFile, Output, SettingsFile, Timeout, Values
from blocklens.cli.reference import settings_reference
from blocklens.core.errors import BlocklensError, PageError, SettingsError
from blocklens.core.export import FORMATS
from blocklens.core.methods import METHODS
from blocklens.core.source import DEFAULT_TIMEOUT

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    help="See how a web page's title, body and keywords are extracted. With no command, opens the window.",
)


@app.command("open")
def open_window(
    page: Annotated[str | None, typer.Argument(metavar="[PAGE | URL]", show_default=False)] = None,
    method: MethodName = None,
    settings: SettingsFile = None,
    values: Values = None,
    model: ModelFile = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Open the window. The word `open` may be left out."""
    chosen = options.read_settings(settings, values, method, model)
    from blocklens.gui.start import run_window

    return run_window(page, chosen, timeout)


@app.command()
def extract(
    inputs: Inputs,
    method: MethodName = None,
    format: Annotated[str, typer.Option(metavar="|".join(FORMATS), help="What to write.")] = "jsonl",
    settings: SettingsFile = None,
    values: Values = None,
    model: ModelFile = None,
    no_render: Annotated[
        bool, typer.Option("--no-render", help="Read the markup alone, with no browser. Implies expansion.")
    ] = False,
    jobs: Jobs = 1,
    timeout: Timeout = DEFAULT_TIMEOUT,
    output: Output = None,
) -> int:
    """Write each page's title, body and keywords."""
    chosen = options.read_settings(settings, values, method or ("expansion" if no_render else None), model)
    if no_render and METHODS[chosen.method].needs_layout:
        raise SettingsError(f"{chosen.method} needs a rendered page; with --no-render, use expansion.")
    if format.lower() not in FORMATS:
        raise SettingsError(f"There is no format {format!r}; choose from {', '.join(FORMATS)}.")
    job = batch.Extract(chosen, timeout, format.lower(), render=not no_render)
    return batch.run(job, inputs, output, jobs)


@app.command()
def segment(
    inputs: Inputs,
    settings: SettingsFile = None,
    values: Values = None,
    jobs: Jobs = 1,
    timeout: Timeout = DEFAULT_TIMEOUT,
    output: Output = None,
) -> int:
    """Write each page's tree of visual blocks."""
    return batch.run(batch.Segment(options.read_settings(settings, values), timeout), inputs, output, jobs)


@app.command()
def picture(
    page: Annotated[str, typer.Argument(metavar="INPUT", help="A saved page or a URL.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.png", help="Where to write.")],
    method: MethodName = None,
    layers: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="The overlay's layers. By default, as in the window.")
    ] = None,
    settings: SettingsFile = None,
    values: Values = None,
    model: ModelFile = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Draw the whole page with its overlay."""
    chosen = options.read_settings(settings, values, method, model)
    options.check_output(output, [page])
    from blocklens.gui.picture import write_picture

    for warning in write_picture(page, chosen, layers, output, timeout):
        print(warning, file=sys.stderr)
    return 0


@app.command()
def train(
    folders: Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="Each has pages/ and truth.jsonl.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="Where to write.")],
    jobs: Jobs = 1,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> int:
    """Train a model for auto on labelled pages."""
    options.check_output(output, [str(folder / "truth.jsonl") for folder in folders])
    from blocklens.cli import training

    return training.run(folders, output, jobs, timeout)


@app.command("settings")
def list_settings() -> int:
    """List every setting with its default and range, as Markdown."""
    sys.stdout.buffer.write(settings_reference().encode())
    return 0


def main() -> None:
    """Exit with 0, with 1 if a page failed, or with 2 for wrong usage."""
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print(f"blocklens {version('blocklens')}")
        return
    commands = {one.name or getattr(one.callback, "__name__", "") for one in app.registered_commands}
    if not arguments or arguments[0] not in {*commands, "-h", "--help"}:
        arguments.insert(0, "open")
    try:
        status = app(arguments, prog_name="blocklens", standalone_mode=False)
    except typer.TyperException as error:
        print(f"{error.format_message().rstrip('.')}. See `blocklens {arguments[0]} --help`.", file=sys.stderr)
        status = 2
    except BlocklensError as error:
        print(error, file=sys.stderr)
        status = 1 if isinstance(error, PageError) else 2
    sys.exit(status)
