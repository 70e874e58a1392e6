"""What an element's declarations come to. resources/js/walk.js tells the same from a layout."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from blocklens.core.page.snapshot import Display, Position, WhiteSpace

_PROPERTY_NAMES = """display visibility opacity position float clip clip-path overflow overflow-x overflow-y left top
    margin-left text-indent transform width height max-width max-height min-height padding padding-top padding-bottom
    font font-size font-weight white-space animation animation-fill-mode content-visibility"""
PROPERTIES = frozenset(_PROPERTY_NAMES.split())
_MAY_HIDE = re.compile(
    r"""[;/](?:display:none | (?:content-)?visibility:(?:hidden|collapse) | position:fixed
    | (?:opacity|font|font-size|(?:max-)?(?:width|height)):(?:0|0?\.0|1px)(?!\.?\d*[1-9]) | clip(?:-path)?:
    | (?:left|top|margin-left|text-indent):-\d{3} | transform:scale[xy]?\(0\))""",
    re.VERBOSE,
)
_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))(px|pt|r?em|%|)")
_PIXELS_IN = {"px": 1, "": 1, "pt": 4 / 3, "em": 16, "rem": 16}
_NAMED_SIZES = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32}
_SIZE_IN_FONT = re.compile(r"(?<![^ ])(?:0|[\d.]+(?:px|pt|r?em|%))(?=[ /])")
_WEIGHTS = {"normal": 400, "lighter": 400, "bold": 700, "bolder": 700} | {str(n): n for n in range(100, 1000, 100)}
_POSITIONS: dict[str, Position] = {"absolute": "absolute", "fixed": "fixed", "sticky": "sticky"}
_WHITE_SPACES: dict[str, WhiteSpace] = {"pre": "keep", "pre-wrap": "keep", "break-spaces": "keep", "pre-line": "lines"}
_DISPLAYS: dict[str, Display] = {
    **dict.fromkeys(("inline", "contents"), "inline"),
    **dict.fromkeys(("inline-block", "inline-flex", "inline-grid", "inline-table"), "inline-block"),
    **dict.fromkeys(("block", "flex", "grid", "table", "table-row", "list-item", "flow-root"), "block"),
    "table-cell": "cell",
}
_EMPTY_CLIP_PATH = re.compile(r"inset\(\s*(50|100)%|circle\(0(px|%)?[ )]|polygon\((0(px)? 0(px)?,? ?)+\)")
_SHRUNK = re.compile(r"scale[xy]?\(0\)")
_SLID_AWAY = re.compile(r"translate(x|y|3d)?\(\s*-?1\d\d(%|vw|vh)")
_PADDED = re.compile(r"[1-9][\d.]*%")
# What is moved so many pixels to the left or up is off the page.
_FAR = 999


class Hiding(Enum):
    WITHHELD = auto()
    """It takes no room, as with `display: none`."""
    TRANSPARENT = auto()
    INVISIBLE = auto()
    """An element inside it may still be visible."""
    COLLAPSED = auto()
    """It has no height, and cuts off what it holds."""
    OUT_OF_SIGHT = auto()
    """It is clipped away or moved off the page, mostly to be read by screen readers alone."""


class Look(NamedTuple):
    """None stands for what the element's CSS leaves to its tag or its parent."""

    hiding: Hiding | None = None
    is_visible: bool | None = None
    is_indented_away: bool = False
    display: Display | None = None
    position: Position = "static"
    font_size: float | None = None
    font_scale: float = 1
    """This is the font's size as a share of the parent's."""
    font_weight: int | None = None
    white_space: WhiteSpace | None = None


PLAIN = Look()


def may_hide(declarations: str) -> bool:
    """Whether any of them can hide an element, or lift it off the page."""
    return _MAY_HIDE.search(";" + "".join(declarations.lower().split())) is not None


def look_of(values: Mapping[str, str]) -> Look:
    """`values` has each property that is set, with the value that has won the cascade, in lower case."""
    position = _POSITIONS.get(values.get("position", ""), "static")
    if position == "static" and values.get("float") in ("left", "right"):
        position = "float"
    font_size, font_scale = _font_size(values.get("font-size", ""))
    return Look(
        _hiding(values, is_placed=position in ("absolute", "fixed")),
        True if values.get("visibility") in ("visible", "initial") else None,
        _is_far(values.get("text-indent", "")),
        _DISPLAYS.get(values.get("display", "")),
        position,
        font_size,
        font_scale,
        _WEIGHTS.get(values.get("font-weight", "")),
        _WHITE_SPACES.get(values.get("white-space", "")),
    )


def longhand(name: str, value: str) -> tuple[str, str]:
    """Of the shorthand `font`, only the size is read."""
    if name == "font":
        size = _SIZE_IN_FONT.search(value)
        return "font-size", size[0] if size else value
    return name, value


def pixels(length: str) -> float | None:
    """An em counts as the default font's size. There is no answer for a percentage or a calculation."""
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _PIXELS_IN[match[2]] if match and match[2] in _PIXELS_IN else None


def _font_size(value: str) -> tuple[float | None, float]:
    if value in ("", "inherit", "unset"):
        return None, 1
    if value in ("smaller", "larger"):
        return None, 1.2 if value == "larger" else 1 / 1.2
    if (match := _LENGTH.fullmatch(value)) and match[2] in ("em", "%"):
        return None, float(match[1]) / (100 if match[2] == "%" else 1)
    size = pixels(value)
    return (_NAMED_SIZES.get(value, 16) if size is None or size < 0 else size), 1


def _hiding(values: Mapping[str, str], is_placed: bool) -> Hiding | None:
    if values.get("display") == "none":
        return Hiding.WITHHELD
    if _is_out_of_sight(values, is_placed):
        return Hiding.OUT_OF_SIGHT
    animation = f"{values.get('animation')} {values.get('animation-fill-mode')}"
    fades_in = "forwards" in animation or "both" in animation
    if pixels(values.get("opacity", "").removesuffix("%")) == 0 and not fades_in:
        return Hiding.TRANSPARENT
    if values.get("content-visibility") == "hidden" or _is_collapsed(values):
        return Hiding.COLLAPSED
    return Hiding.INVISIBLE if values.get("visibility") in ("hidden", "collapse") and not fades_in else None


def _is_out_of_sight(values: Mapping[str, str], is_placed: bool) -> bool:
    is_movable = is_placed or values.get("position") == "relative"
    transform = values.get("transform", "")
    return bool(
        (is_placed and _is_empty_clip(values.get("clip", "")))
        or _EMPTY_CLIP_PATH.match(values.get("clip-path", ""))
        or (is_movable and (_is_far(values.get("left", "")) or _is_far(values.get("top", ""))))
        or (is_placed and _is_far(values.get("margin-left", "")))
        or _SHRUNK.search(transform)
        or (values.get("position") == "fixed" and (_SLID_AWAY.search(transform) or "100%" in values.get("left", "")))
        or (_cuts_off(values, "x") and _is_nil(values, "width"))
    )


def _is_collapsed(values: Mapping[str, str]) -> bool:
    if not (_cuts_off(values, "y") and _is_nil(values, "height")) or pixels(values.get("min-height", "0")) != 0:
        return False
    # The frame around a picture or a video has no height, and gets its shape from its padding.
    return not any(_PADDED.search(values.get(name, "")) for name in ("padding", "padding-top", "padding-bottom"))


def _cuts_off(values: Mapping[str, str], axis: str) -> bool:
    return values.get(f"overflow-{axis}", values.get("overflow")) in ("hidden", "clip", "auto", "scroll")


def _is_nil(values: Mapping[str, str], side: str) -> bool:
    return pixels(values.get(side, "")) in (0, 1) or pixels(values.get(f"max-{side}", "")) in (0, 1)


def _is_far(offset: str) -> bool:
    return offset.startswith("-") and (pixels(offset.removesuffix("%")) or 0) <= -_FAR


def _is_empty_clip(clip: str) -> bool:
    sides = [float(number) for number, _ in _LENGTH.findall(clip)]
    return len(sides) == 4 and (sides[1] - sides[3] <= 1 or sides[2] - sides[0] <= 1)
