"""The list of commands, and how each ends."""

import os
import sys
from collections.abc import Callable
from difflib import get_close_matches
from importlib.metadata import version

import typer

from blocklens.cli import page_commands, workspace_commands
from blocklens.cli.reference import list_settings
from blocklens.core.base.errors import BlocklensError, PageError
from blocklens.core.inputs.listing import is_missing

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    help="See how a web page's title, body and keywords are extracted. With no command, opens the window.",
)
COMMANDS: dict[str, Callable[..., int]] = {
    "open": page_commands.open_window,
    "extract": page_commands.extract,
    "segment": page_commands.segment,
    "picture": page_commands.picture,
    "add": workspace_commands.add,
    "evaluate": workspace_commands.evaluate,
    "tune": workspace_commands.tune,
    "train": workspace_commands.train,
    "export": workspace_commands.export,
    "settings": list_settings,
}
for name, command in COMMANDS.items():
    app.command(name)(command)


def main() -> None:
    """Exit with 0, with 1 if a page failed, with 2 for wrong usage, or with 130 on Ctrl-C."""
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print(f"blocklens {version('blocklens')}")
        return
    if not arguments or arguments[0] not in {*COMMANDS, "-h", "--help"}:
        meant = get_close_matches(arguments[0], COMMANDS, 1, 0.75) if arguments and is_missing(arguments[0]) else []
        if meant:
            print(f"There is no command or file {arguments[0]!r}; did you mean `{meant[0]}`?", file=sys.stderr)
            sys.exit(2)
        arguments.insert(0, "open")
    # A page is too small a job for numpy's threads, which each worker would start and leave spinning.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = app(arguments, prog_name="blocklens", standalone_mode=False)
    except typer.TyperException as error:
        print(f"{error.format_message().rstrip('.')}. See `blocklens {arguments[0]} --help`.", file=sys.stderr)
        status = 2
    except BlocklensError as error:
        print(error, file=sys.stderr)
        status = 1 if isinstance(error, PageError) else 2
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    sys.exit(status)
