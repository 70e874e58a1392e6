"""The reference page of the settings, from their declarations. docs/settings.md is its output."""

from typing import Any

from blocklens.cli.output import print_results
from blocklens.core.base.setting import Setting, Value
from blocklens.core.pipeline.declared import SECTIONS

_INTRODUCTION = """# Settings

`blocklens settings` prints this page. Change a setting with `--set NAME=VALUE`, in a
[settings file](formats.md#settings-file) or in the window. A share may also be typed as a percentage: `30%`.

The column "as described" has the defaults that [`as_described`](methods.md#as-described) brings, where they differ.
"""


def list_settings() -> int:
    """List every setting with its default and range, as Markdown."""
    print_results(*settings_reference().splitlines())
    return 0


def settings_reference() -> str:
    lines = [_INTRODUCTION]
    for section in SECTIONS:
        lines += [f"## {section.title}: `{section.name}`" if section.name else f"## {section.title}", ""]
        lines += ["| name | default | as described | range | meaning |", "|---|---|---|---|---|"]
        lines += [*map(_row, section.settings), ""]
    return "\n".join(lines)


def _row(setting: Setting[Any]) -> str:
    described = "" if setting.described == setting.default else _value(setting.described)
    extent = "true, false" if setting.is_switch else f"{setting.low:g} to {setting.high:g}"
    if setting.unit == "px":
        extent += " px"
    meaning = setting.help.replace("<title>", "`<title>`")
    if setting.needs:
        meaning += f" It needs `{setting.needs.name}`."
    return f"| `{setting.name}` | {_value(setting.default)} | {described} | {extent} | {meaning} |"


def _value(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value:g}"
