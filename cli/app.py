"""The list of commands, and how each ends."""

import os
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperCommand

from blocklens.cli.flag_groups import with_groups_unpacked
from blocklens.cli.output import drop_unwritable_output, print_messages, print_results
from blocklens.core.base.errors import BlocklensError, PageError, SettingsError
from blocklens.core.inputs.listing import is_missing

# Each is named, so that a command starts without importing the libraries of the others.
COMMANDS = {
    "open": "page_commands:open_window",
    "extract": "page_commands:extract",
    "segment": "page_commands:segment",
    "picture": "page_commands:picture",
    "report": "report:report",
    "add": "workspace_commands:add",
    "evaluate": "score_commands:evaluate",
    "sweep": "score_commands:sweep",
    "agreement": "agreement:agreement",
    "tune": "workspace_commands:tune",
    "rules": "workspace_commands:rules",
    "train": "workspace_commands:train",
    "export": "workspace_commands:export",
    "settings": "reference:list_settings",
}
_CHOICES_OF_METHOD = ("--method", "--predictions", "--model", "--settings")


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Typer keeps only the last value of a repeated flag, which would pass for a run of them all."""
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            if option.opts[0] in _CHOICES_OF_METHOD and not option.multiple and given.count(option) > 1:
                raise SettingsError(
                    f"`{self.name}` takes one {option.opts[0]}. To compare several, give `evaluate` a --method for "
                    "each, as in --method auto --method auto,model=my.model --method auto,settings=tuned.toml."
                )
        return super().parse_args(ctx, args)


def application(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        help="See how a web page's title, body and keywords are extracted. With no command, opens the window.",
        # Without a callback, Typer takes a single command for the whole program, and does not expect its name.
        callback=lambda: None,
    )
    for name in names:
        app.command(name, cls=_Command)(with_groups_unpacked(resolve_name(f"blocklens.cli.{COMMANDS[name]}")))
    return app


def main() -> None:
    """Exit with 0, with 1 if a page failed, with 2 for wrong usage, or with 130 on Ctrl-C."""
    try:
        status = _run_command()
    except typer.TyperException as error:
        print_messages([f"{error.format_message().rstrip('.')}. See `blocklens {sys.argv[1]} --help`."])
        status = 2
    except BlocklensError as error:
        print_messages([str(error)])
        status = 1 if isinstance(error, PageError) else 2
    except OSError as error:
        print_messages([f"{error.filename or 'Standard output'} cannot be used: {error.strerror or error}."])
        status = 2
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    finally:
        drop_unwritable_output()
    sys.exit(status)


def _run_command() -> int:
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print_results(f"blocklens {version('blocklens')}")
        return 0
    if not arguments or arguments[0] not in {*COMMANDS, "-h", "--help"}:
        if arguments and is_missing(arguments[0]):
            _refuse_mistyped_command(arguments[0])
        sys.argv.insert(1, "open")
    # A page is too small a job for numpy's threads, which each worker would start and leave spinning.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app = application([sys.argv[1]] if sys.argv[1] in COMMANDS else COMMANDS)
    # Windows' shells leave `*.html` to the program, and Typer expands it only where it reads `sys.argv` itself.
    status: int = app(prog_name="blocklens", standalone_mode=False)
    return status


def _refuse_mistyped_command(word: str) -> None:
    if meant := get_close_matches(word.lower(), COMMANDS, n=1, cutoff=0.75):
        raise SettingsError(f"There is no command or file {word!r}; did you mean `{meant[0]}`?")
