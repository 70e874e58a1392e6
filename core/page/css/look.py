"""What an element's declarations come to. resources/js/walk.js tells the same from a layout."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from blocklens.core.page.snapshot import Display, Position, WhiteSpace

_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))(px|pt|r?em|%|)")
_PIXELS_IN = {"px": 1, "": 1, "pt": 4 / 3, "em": 16, "rem": 16}
_NAMED_SIZES = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32}
_WEIGHTS = {"normal": 400, "lighter": 400, "bold": 700, "bolder": 700} | {str(n): n for n in range(100, 1000, 100)}
_POSITIONS: dict[str, Position] = {"absolute": "absolute", "fixed": "fixed", "sticky": "sticky"}
_WHITE_SPACES: dict[str, WhiteSpace] = {"pre": "keep", "pre-wrap": "keep", "break-spaces": "keep", "pre-line": "lines"}
_DISPLAYS: dict[str, Display] = {
    **dict.fromkeys(("inline", "contents"), "inline"),
    **dict.fromkeys(("inline-block", "inline-flex", "inline-grid", "inline-table"), "inline-block"),
    **dict.fromkeys(("block", "flex", "grid", "table", "table-row", "list-item", "flow-root"), "block"),
    "table-cell": "cell",
}
_BOX = re.compile("(?:inline-)?(?:block|flex|grid)|list-item|flow-root|-webkit-box")
_EMPTY_CLIP_PATH = re.compile(r"inset\(\s*(50|100)%|circle\(0(px|%)?[ )]|polygon\((0(px)? 0(px)?,? ?)+\)")
_SHRUNK = re.compile(r"scale[xy]?\(0\)")
_SLID_AWAY = re.compile(r"translate(x|y|3d)?\(\s*-?1\d\d(%|vw|vh)")
# What is moved so many pixels to the left or up is off the page.
_FAR = 999


class Hiding(Enum):
    DISPLAY_NONE = auto()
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
    is_indented_away: bool | None = None
    display: Display | None = None
    position: Position = "static"
    font_size: float | None = None
    font_scale: float = 1
    """This is the font's size as a share of the parent's."""
    font_weight: int | None = None
    white_space: WhiteSpace | None = None


PLAIN = Look()


def look_of(values: Mapping[str, str], display_of_tag: str) -> Look:
    """`values` has each property that is set, with the value that has won the cascade, in lower case."""
    position = _POSITIONS.get(values.get("position", ""), "static")
    if position == "static" and values.get("float") in ("left", "right"):
        position = "float"
    font_size, font_scale = _font_size(values.get("font-size", ""))
    # A line of text and the parts of a table take the room that they need, whatever size they are given.
    display = values.get("display", display_of_tag)
    is_made_block = position in ("absolute", "fixed", "float") and "table" not in f"{display} {display_of_tag}"
    is_box = is_made_block or _BOX.fullmatch(display) is not None
    indent = values.get("text-indent", "inherit")
    return Look(
        _hiding(values, position, is_box),
        True if values.get("visibility") in ("visible", "initial") else None,
        None if indent in ("inherit", "unset") else is_box and _is_far(indent),
        _DISPLAYS.get(values.get("display", "")),
        position,
        font_size,
        font_scale,
        _WEIGHTS.get(values.get("font-weight", "")),
        _WHITE_SPACES.get(values.get("white-space", "")),
    )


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


def _hiding(values: Mapping[str, str], position: Position, is_box: bool) -> Hiding | None:
    display = values.get("display")
    if display == "none":
        return Hiding.DISPLAY_NONE
    animation = f"{values.get('animation')} {values.get('animation-fill-mode')}"
    fades_in = "forwards" in animation or "both" in animation
    invisible = Hiding.INVISIBLE if values.get("visibility") in ("hidden", "collapse") and not fades_in else None
    if display == "contents":
        return invisible
    is_placed = position in ("absolute", "fixed")
    if _is_out_of_sight(values, is_placed):
        return Hiding.OUT_OF_SIGHT
    if pixels(values.get("opacity", "").removesuffix("%")) == 0 and not fades_in:
        return Hiding.TRANSPARENT
    if not is_box:
        return invisible
    if (_SHRUNK.search(values.get("transform", "")) and not fades_in) or _has_no_room(values, "x", "width"):
        return Hiding.OUT_OF_SIGHT
    # The frame around a picture or a video has no height, and gets its shape from its padding.
    is_padded = any(pixels(values.get(name, "0")) != 0 for name in ("padding-top", "padding-bottom"))
    if values.get("content-visibility") == "hidden" or (_has_no_room(values, "y", "height") and not is_padded):
        return Hiding.COLLAPSED
    return invisible


def _is_out_of_sight(values: Mapping[str, str], is_placed: bool) -> bool:
    is_movable = is_placed or values.get("position") == "relative"
    is_slid_away = _SLID_AWAY.search(values.get("transform", "")) or values.get("left") in ("100%", "-100%")
    return bool(
        (is_placed and _is_empty_clip(values.get("clip", "")))
        or _EMPTY_CLIP_PATH.match(values.get("clip-path", ""))
        or (is_movable and (_is_far(values.get("left", "")) or _is_far(values.get("top", ""))))
        or (is_placed and _is_far(values.get("margin-left", "")))
        or (values.get("position") == "fixed" and is_slid_away)
    )


def _has_no_room(values: Mapping[str, str], axis: str, side: str) -> bool:
    """An item of a flexible box may grow from no size at all."""
    if values.get(f"overflow-{axis}") not in ("hidden", "clip", "auto", "scroll"):
        return False
    if pixels(values.get(f"min-{side}", "0")) not in (0, 1):
        return False
    may_grow = values.get("flex", "0") not in ("0", "none")
    return pixels(values.get(f"max-{side}", "")) in (0, 1) or (pixels(values.get(side, "")) in (0, 1) and not may_grow)


def _is_far(offset: str) -> bool:
    return offset.startswith("-") and (pixels(offset.removesuffix("%")) or 0) <= -_FAR


def _is_empty_clip(clip: str) -> bool:
    sides = [float(number) for number, _ in _LENGTH.findall(clip)]
    return len(sides) == 4 and (sides[1] - sides[3] <= 1 or sides[2] - sides[0] <= 1)
