"""Typer has no groups of flags. Here a dataclass stands for all the flags that are its fields."""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any


def with_groups_unpacked(command: Callable[..., int]) -> Callable[..., int]:
    """Return the command as Typer needs it, with one parameter for each flag."""
    groups: dict[str, type] = {}
    parameters: dict[str, inspect.Parameter] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            groups[name] = group
            parameters |= inspect.signature(group).parameters
        else:
            parameters[name] = parameter

    def run(**given: Any) -> int:
        packed = {name: group(*(given.pop(one.name) for one in fields(group))) for name, group in groups.items()}
        return command(**packed, **given)

    by_keyword = [one.replace(kind=one.KEYWORD_ONLY) for one in parameters.values()]
    run.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in by_keyword}
    run.__doc__ = command.__doc__
    return run
