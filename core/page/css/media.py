"""Whether a media query holds on a desktop screen."""

import operator
import re
from functools import lru_cache

from blocklens.core.inputs.loading import VIEWPORTS
from blocklens.core.page.css.look import pixels

_WIDTH, _HEIGHT = VIEWPORTS["desktop"]
_SIZES = {"width": _WIDTH, "height": _HEIGHT, "device-width": _WIDTH, "device-height": _HEIGHT}
_TRAITS = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "scripting": "none",
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_SIGN = re.compile("([<>]=?|=)")
_AND = re.compile(r"\band\b")
_OR = re.compile(r",|\bor\b")


@lru_cache(maxsize=512)
def media_applies(queries: str) -> bool:
    """A query that asks about anything unknown does not hold, as in a browser."""
    return not queries.strip() or any(_query_holds(query.strip()) for query in _OR.split(queries.lower()))


def _query_holds(query: str) -> bool:
    terms = _AND.split(query.removeprefix("not").removeprefix("only"))
    return all(_term_holds("".join(term.split()).strip("()")) for term in terms) != query.startswith("not")


def _term_holds(term: str) -> bool:
    name, _, value = term.partition(":")
    if not value:
        return name in ("screen", "all", "hover") or _range_holds(name)
    if name.startswith(("min-", "max-")):
        return _range_holds(f"{name[4:]}{'>=' if name.startswith('min-') else '<='}{value}")
    return _TRAITS.get(name) == value


def _range_holds(term: str) -> bool:
    """The term is such as `width>=600px` or `40em<width<80em`."""
    parts = _SIGN.split(term)
    sizes = [_SIZES.get(part) or pixels(part) for part in parts[::2]]
    comparisons = zip(sizes, parts[1::2], sizes[1:], strict=False)
    return len(parts) > 1 and all(
        left is not None and right is not None and _COMPARISONS[sign](left, right) for left, sign, right in comparisons
    )
