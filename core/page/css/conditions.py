"""Whether a media query or a feature query holds in our browser."""

import operator
import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache

from blocklens.core.inputs.loading import VIEWPORTS
from blocklens.core.page.css.look import pixels
from blocklens.core.page.css.syntax import split

Viewport = tuple[int, int]


class Holds(IntEnum):
    """The least of several is their `and`, and the greatest their `or`."""

    NO = 0
    MAYBE = 1
    YES = 2


_OF_OTHER_BROWSERS = re.compile(r"(?<![\w-])(?:min-|max-)?-(?:moz|ms|o)-")
_TRAITS = {
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "prefers-contrast": "no-preference",
    "forced-colors": "none",
    "display-mode": "browser",
    "scripting": "none",
}
_SUPPORTED = re.compile(
    r"display:(?:(?:inline-)?(?:block|flex|grid)|contents|none)|position:sticky|content-visibility:\w+"
)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_SIGN = re.compile("([<>]=?|=)")
_INNERMOST = re.compile(r"([\w-]*)\(([^()]*)\)")
_WORDS = {"screen": Holds.YES, "all": Holds.YES} | {holds.name: holds for holds in Holds}
_DEEPEST = 10


@lru_cache(maxsize=512)
def media_holds(queries: str, viewport: Viewport) -> Holds:
    if not queries.strip():
        return Holds.YES
    return max(_evaluate(query, lambda term: _media_feature(term, viewport)) for query in split(queries, ","))


def supports_holds(condition: str) -> Holds:
    return _evaluate(condition, _supported_feature)


def _evaluate(condition: str, feature: Callable[[str], Holds]) -> Holds:
    """Each pair of brackets is replaced by the name of its answer, from the inside out."""

    def answer(match: re.Match[str]) -> str:
        function, words = match[1], match[2].split()
        if function:
            return Holds.MAYBE.name
        is_group = bool(words) and words[0] in ("not", *Holds.__members__)
        return f" {(_combine(words) if is_group else feature(''.join(words))).name} "

    condition = condition.lower()
    for _ in range(_DEEPEST):
        condition = _INNERMOST.sub(answer, condition)
    return Holds.MAYBE if "(" in condition else _combine(condition.split())


def _combine(words: list[str]) -> Holds:
    if words[:1] == ["not"]:
        return Holds(Holds.YES - _combine([word for word in words if word != "not"]))
    terms = " ".join(words).removeprefix("only ").split(" or " if "or" in words else " and ")
    answers = [_combine(term.split()) if term.startswith("not ") else _WORDS.get(term, Holds.NO) for term in terms]
    return max(answers) if "or" in words else min(answers)


def _supported_feature(term: str) -> Holds:
    if _OF_OTHER_BROWSERS.search(term):
        return Holds.NO
    return Holds.YES if _SUPPORTED.fullmatch(term) else Holds.MAYBE


def _media_feature(term: str, viewport: Viewport) -> Holds:
    width, height = viewport
    name, _, value = term.partition(":")
    traits = _TRAITS | {"orientation": "landscape" if width > height else "portrait"}
    if _OF_OTHER_BROWSERS.match(name):
        return Holds.NO
    if name in traits:
        is_met = traits[name] == value if value else traits[name] not in ("none", "no-preference")
        return Holds.YES if is_met else Holds.NO
    if name.startswith(("min-", "max-")):
        term = f"{name[4:]}{'>=' if name.startswith('min-') else '<='}{value}"
    return _range_holds(term.replace(":", "="), viewport)


def _range_holds(term: str, viewport: Viewport) -> Holds:
    """The term is such as `width>=600px` or `40em<width<80em`. The device is a desktop, whatever the viewport."""
    known = dict(
        zip(("width", "height", "device-width", "device-height"), viewport + VIEWPORTS["desktop"], strict=True)
    )
    parts = _SIGN.split(term)
    sizes = [size for part in parts[::2] if (size := known.get(part, pixels(part))) is not None]
    if len(parts) == 1 or len(sizes) < len(parts[::2]):
        return Holds.MAYBE
    comparisons = zip(sizes, parts[1::2], sizes[1:], strict=False)
    return Holds.YES if all(_COMPARISONS[sign](left, right) for left, sign, right in comparisons) else Holds.NO
