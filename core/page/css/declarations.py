"""The declarations that bear on whether text shows and on its font, with each shorthand written out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml.cssom import StyleDeclaration

_PROPERTY_NAMES = """display visibility opacity position float clip clip-path overflow-x overflow-y left top margin-left
    text-indent transform width height max-width max-height min-width min-height flex padding-top padding-bottom
    font-size font-weight white-space animation animation-fill-mode content-visibility"""
_PROPERTIES = frozenset(_PROPERTY_NAMES.split())
# Each longhand is at these places in a shorthand of one, two, three and four values.
_SHORTHANDS = {
    "overflow": {"overflow-x": (0, 0, 0, 0), "overflow-y": (0, 1, 0, 0)},
    "padding": {"padding-top": (0, 0, 0, 0), "padding-bottom": (0, 0, 2, 2)},
    "margin": {"margin-left": (0, 1, 1, 3)},
    "inset": {"top": (0, 0, 0, 0), "left": (0, 1, 1, 3)},
    "all": dict.fromkeys(_PROPERTIES, (0, 0, 0, 0)),
}
_ALIASES = {"inline-size": "width", "block-size": "height", "flex-grow": "flex", "flex-basis": "flex"}
_SIZE_IN_FONT = re.compile(r"(?<![^ ])(?:0|[\d.]+(?:px|pt|r?em|%))(?=[ /])")
_BARE_URL = re.compile(r"""url\([^"'()]*\)""", re.IGNORECASE)
_EMPTY_VARIABLE = re.compile(r"(?<![\w-])(--[\w-]++\s*+:)(?=\s*+(?:[;!]|$))")

READ_THROUGH_VARIABLES = ("display", "visibility", "opacity")
_MAY_HIDE = re.compile(
    r"""[;/](?:display:none | (?:content-)?visibility:(?:hidden|collapse) | position:fixed
    | (?:opacity|font|font-size|(?:max-)?(?:width|height)):(?:0|0?\.0|1px)(?!\.?\d*[1-9])
    | clip(?:-path)?:(?!auto|none) | (?:left|top|margin-left|text-indent):-\d{3} | transform:scale[xy]?\(0\)
    | (?:display|visibility|opacity):var\()""",
    re.VERBOSE,
)


class Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool


def may_hide(declarations: str) -> bool:
    """Whether any of them can hide an element, or lift it off the page."""
    return _MAY_HIDE.search(";" + "".join(declarations.lower().split())) is not None


def read_declarations(block: str) -> list[Declaration]:
    # turbohtml takes a brace in an address for the start of a block, and drops a variable with an empty value.
    block = _BARE_URL.sub("url()", block) if "{" in block else block
    style = StyleDeclaration.parse(_EMPTY_VARIABLE.sub(r"\1empty", block) if "--" in block else block)
    return [
        Declaration(longhand, value, style.important(name))
        for name in style
        for longhand, value in _longhands(_ALIASES.get(name, name), style[name])
    ]


def _longhands(name: str, value: str) -> Iterator[tuple[str, str]]:
    if name in _PROPERTIES or name.startswith("--"):
        yield name, value
    elif name == "font":
        size = _SIZE_IN_FONT.search(value.lower())
        yield "font-size", size[0] if size else value
    elif name in _SHORTHANDS and (parts := value.split()[:4]):
        for longhand, places in _SHORTHANDS[name].items():
            yield longhand, parts[places[len(parts) - 1]]
