"""How a browser shows each tag where the page does not say otherwise."""

from collections.abc import Container
from dataclasses import replace
from functools import lru_cache

from turbohtml import Element, Node, Text

from blocklens.core.page.css.look import Look
from blocklens.core.page.snapshot import HEADINGS, Display, Style

UNSHOWN = frozenset(
    {"head", "script", "style", "title", "meta", "link", "source", "datalist", "noframes", "noembed", "rp", "rt"}
)
CLOSED = frozenset({"svg", "canvas", "video", "audio", "iframe", "select", "textarea", "meter", "progress"})
"""These are shown, and what they hold is not."""

_BLOCKS = """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre search
    section summary table tbody tfoot thead tr ul"""
_DISPLAYS: dict[str, Display] = {
    **dict.fromkeys(_BLOCKS.split(), "block"),
    **dict.fromkeys(("button", "input", "select", "textarea", "meter", "progress", "marquee"), "inline-block"),
    **dict.fromkeys(("td", "th"), "cell"),
}
_BOLD = HEADINGS | {"b", "strong", "th"}
_ITALIC = frozenset({"i", "em", "cite", "dfn", "var", "address"})
_MONOSPACE = frozenset({"pre", "code", "kbd", "samp", "tt"})
_FONT_SCALES = {"h1": 2, "h2": 1.5, "h3": 1.17, "h5": 0.83, "h6": 0.67, "big": 1.2}
_FONT_SCALES |= dict.fromkeys(("small", "sub", "sup"), 1 / 1.2)
_CONTROL_FONT_SIZE = 13.3
_LARGEST_FONT_SIZE = 10_000


def display_of(tag: str, look: Look) -> Display:
    display = look.display or _DISPLAYS.get(tag, "inline")
    return "block" if look.position in ("absolute", "fixed") else display


def default_display(tag: str) -> str:
    """Unlike a snapshot's `Display`, this tells a table and its rows from other blocks."""
    return "table" if tag in ("table", "thead", "tbody", "tfoot", "tr") else _DISPLAYS.get(tag, "inline")


def prose_in(root: Node, undisplayed: Container[Element]) -> int:
    """Count the characters of text outside links that takes room, whether it is painted or not."""
    length, waiting = 0, list(root)
    while waiting:
        node = waiting.pop()
        if type(node) is Text:
            length += len(node.data.strip())
        elif type(node) is Element and node not in undisplayed:
            tag = node.tag
            if not (tag in UNSHOWN or tag in CLOSED or (tag == "a" and "href" in node.attrs)):
                waiting += node
    return length


@lru_cache(maxsize=4096)
def style_of(tag: str, look: Look, parent: Style) -> Style:
    if look.font_size is not None:
        size = look.font_size
    elif look.font_scale != 1:
        size = parent.font_size * look.font_scale
    else:
        size = _CONTROL_FONT_SIZE if tag == "button" else parent.font_size * _FONT_SCALES.get(tag, 1)
    return replace(
        parent,
        display=display_of(tag, look),
        position=look.position,
        font_size=round(min(size, _LARGEST_FONT_SIZE), 1),
        font_weight=look.font_weight or (700 if tag in _BOLD else parent.font_weight),
        font_family="monospace" if tag in _MONOSPACE else parent.font_family,
        italic=parent.italic or tag in _ITALIC,
        white_space=look.white_space or ("keep" if tag == "pre" else parent.white_space),
    )
