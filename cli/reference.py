"""The reference page of the settings, from their declarations. docs/settings.md is its output."""

from blocklens.cli.output import print_results
from blocklens.core.pipeline.settings import SECTIONS

_INTRODUCTION = """# Settings

`blocklens settings` prints this page. Change a setting with `--set NAME=VALUE`, in a
[settings file](formats.md#settings-file) or in the window. A share may also be typed as a percentage: `30%`.
"""


def list_settings() -> int:
    """List every setting with its default and range, as Markdown."""
    print_results(*settings_reference().splitlines())
    return 0


def settings_reference() -> str:
    lines = [_INTRODUCTION]
    for section in SECTIONS:
        lines += [f"## {section.title}: `{section.name}`", ""]
        lines += ["| name | default | range | meaning |", "|---|---|---|---|"]
        for one in section.settings:
            is_switch = isinstance(one.default, bool)
            default = str(one.default).lower() if is_switch else f"{one.default:g}"
            extent = "true, false" if is_switch else f"{one.low:g} to {one.high:g} {'px' * (one.unit == 'px')}"
            meaning = one.help.replace("<title>", "`<title>`")
            lines.append(f"| `{one.name}` | {default} | {extent.strip()} | {meaning} |")
        lines.append("")
    return "\n".join(lines)
