"""The arguments and flags that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from blocklens.core.errors import OutputError, SettingsError
from blocklens.core.methods import DEFAULT_METHOD, METHODS
from blocklens.core.methods.auto.model import load_model
from blocklens.core.settings import Settings

Inputs = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, folders of pages, URLs, or - for standard input.")
]
MethodName = Annotated[
    str | None, typer.Option("--method", metavar="|".join(METHODS), help=f"By default the file's, or {DEFAULT_METHOD}.")
]
SettingsFile = Annotated[Path | None, typer.Option("--settings", metavar="FILE.toml", help="A settings file.")]
ModelFile = Annotated[Path | None, typer.Option("--model", metavar="MODEL", help="A model from `train`, for auto.")]
Values = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="One setting, over the file's. May be repeated.")
]
Jobs = Annotated[int, typer.Option("--jobs", min=1, max=256, metavar="N", help="Pages to work on at once.")]
Timeout = Annotated[
    float, typer.Option("--timeout", min=0.1, max=3600, metavar="SECONDS", help="How long a page may take to load.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")]


def read_settings(
    path: Path | None, assignments: list[str] | None, method: str | None = None, model: Path | None = None
) -> Settings:
    values = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise SettingsError(f"--set takes NAME=VALUE, as in vips.pdoc=8, not {assignment!r}.")
        values[name] = value
    settings = (Settings.load(path) if path else Settings()).updated(values, method=method)
    settings = Settings(settings.changed(), method=settings.method, model=model or settings.model)
    if settings.model:
        # A wrong file is wrong usage, to be told before the first page.
        load_model(settings.model)
    return settings


def check_output(output: Path, sources: Iterable[str]) -> None:
    try:
        clash = output.is_file() and any(Path(one).is_file() and output.samefile(one) for one in sources)
    except OSError:
        return
    if clash:
        raise OutputError(f"{output} is one of the inputs, and writing to it would destroy it.")
