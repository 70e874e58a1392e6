"""The flags that name several methods, each with settings of its own."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from blocklens.cli import options
from blocklens.core.base.errors import SettingsError
from blocklens.core.evaluation.method_table import all_methods
from blocklens.core.methods import DEFAULT_METHOD, METHODS, is_users_method
from blocklens.core.methods.outside.predictions import predictions_method
from blocklens.core.pipeline.declared import checked_method, setting_named
from blocklens.core.pipeline.settings import Settings

Methods = Annotated[
    list[str] | None,
    typer.Option(
        "--method",
        metavar="NAME[,SETTING=VALUE...]",
        help=f"One of {', '.join(METHODS)}, your own MODULE:FUNCTION, or all. Repeat it to compare methods, as in "
        "--method regions --method regions,as_described. model=FILE and settings=FILE may follow a name too. "
        f"Default: the settings file's, or {DEFAULT_METHOD}.",
    ),
]
Predictions = Annotated[
    list[Path] | None,
    typer.Option("--predictions", metavar="FILE.jsonl", help="Stored results, scored as a method. May be repeated."),
]


@dataclass(frozen=True)
class SeveralMethods(options.SettingsFlags):
    methods: Methods = None
    predictions: Predictions = None
    as_described: options.AsDescribed = False
    model: options.ModelFile = None
    no_render: options.NoRender = False

    def read_all(self, folder: Path) -> dict[str, Settings]:
        """Return each method's settings by its name. The other flags hold for them all."""
        chosen: dict[str, Settings] = {}
        for typed in self.methods or ():
            is_all = typed.strip().lower() == "all"
            for one in all_methods(self._read(folder, DEFAULT_METHOD)) if is_all else [typed]:
                method, *own = _parts(one)
                chosen[",".join([method, *own])] = self._read(folder, method, *own)
        for path in self.predictions or ():
            chosen[predictions_method(path)] = self._read(folder, predictions_method(path))
        if not chosen:
            settings = self._read(folder, None)
            chosen[settings.method] = settings
        return chosen

    def _read(self, folder: Path, method: str | None, *own: str) -> Settings:
        files, assignments = {"settings": self.file, "model": self.model}, list(self.assignments or ())
        for part in own:
            name, equals, value = (word.strip() for word in part.partition("="))
            if name.lower() in files and value:
                files[name.lower()] = Path(value)
            elif equals or setting_named(name).is_switch:
                assignments.append(part if equals else f"{name}=true")
            else:
                raise SettingsError(f"{name} needs a value, as in {method},{name}={setting_named(name).default}.")
        return options.read_settings(
            files["settings"], assignments, method, files["model"], self.as_described, self.no_render, folder
        )


def _parts(typed: str) -> list[str]:
    """Return the method and then its own settings. The path of a user's file may have commas in it."""
    if is_users_method(typed.strip()):
        return [typed.strip()]
    method, *own = (part.strip() for part in typed.split(","))
    if others := [part for part in own if part.lower() in METHODS]:
        raise SettingsError(f"Give each method a --method of its own: --method {method} --method {others[0]}.")
    return [checked_method(method), *filter(None, own)]
