"""Which of an element's names will still be there on the site's next page, and after its next release."""

import re
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element

from blocklens.core.page import class_names

_PLAIN = re.compile(r"-?[^\W\d][\w-]*")
_BY_A_TOOL = re.compile(r"(css|sc|jsx|svelte|astro|emotion|styled|tw|ng|yui|ember|wp-container|wp-elements)[-_].")
# A bundler adds a hash to the name that the author gave, as in `Story_body__x7Yz1` and `Body-sc-1x7yz-0`.
_CSS_MODULE = re.compile(r"[A-Z][A-Za-z]+_[a-zA-Z-]+__[\w-]{5}|[a-zA-Z-]+_[a-zA-Z-]+__(?![a-z]{5})[\w-]{5}")
_STYLED_COMPONENT = re.compile(r"[A-Z][A-Za-z]+-(?=[a-z]+[A-Z])[A-Za-z]{5,7}")
_NUMBERED = re.compile(r"(\D{3,})\d.*")
_CAMEL_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_VARIES = re.compile(
    r"^(is|has|no|not|with|tag|category|status|format|type|lang|js)[-_]|(\d|odd|even)$|^(true|false|null|undefined)$",
    re.IGNORECASE,
)
_LOOKS = re.compile(
    r"^(u-)?(-?[mp][trblxyse]?|[whzd]|m(in|ax)-[wh]|col|gap|space|bg|font|border|rounded|shadow|flex|grid|items|justify"
    r"|align|order|pull|float|overflow|leading|tracking|small|medium|large)-|^text-(?!content|body|block|box)"
    r"|^(clearfix|clear|cf|row|col|columns?|container(-fluid)?|flex|grid|block|inline(-block)?|relative|absolute|left"
    r"|right|center|small|bold|hidden|wrap|wrapper|inner|[a-z]{1,2}|[b-df-hj-np-tv-xz]{4,})$"
)
_TELLING = re.compile(
    "content|body|text|article|post|message|entry|story|comment|title|headline|author|date|tags|signature|share|quote",
    re.IGNORECASE,
)
_TELLING_TAGS = frozenset(
    {"article", "main", "h1", "time", "nav", "aside", "header", "footer", "figure", "figcaption", "blockquote"}
    | {"form", "address", "button", "cite", "body"}
)
_ATTRIBUTES = {"itemprop": 0.7, "property": 0.9, "rel": 1.1, "role": 1.2} | dict.fromkeys(
    ("data-testid", "data-test", "data-qa", "data-component", "data-role", "name"), 1.1
)
_LINK_FOLDER = re.compile(r"/(?:tags?|topics?|categor(?:y|ies)|authors?|users?|members?|profile)/")
_MOST_CLASSES, _SHORT_HASH = 4, 7

NAMED = 2.0
"""An element with a selector of less risk than this has a name of its own."""
_STEM, _BARE_TAG, _BY_LOOKS, _BY_STATE = 1.6, 2.5, 3.0, 4.0


class Candidate(NamedTuple):
    risk: float
    """The higher this is, the likelier the selector is to fail on another page. A good class name has 1."""
    selector: str


def own_selectors(element: Element) -> list[Candidate]:
    """Returns the selectors that say nothing of where the element is, with the steadiest first."""
    tag = tag_of(element)
    found = [Candidate(1.3 if element.tag in _TELLING_TAGS else _BARE_TAG, tag)]
    classes = class_selectors(element.attr("class") or "")[:_MOST_CLASSES]
    found += [Candidate(risk, tag + selector) for risk, selector in classes]
    for index, first in enumerate(classes):
        found += [Candidate(one.risk + 0.3, tag + first.selector + one.selector) for one in classes[index + 1 :]]
    if named := _id_selector(element):
        found.append(Candidate(named.risk, tag + named.selector))
    for name, risk in _ATTRIBUTES.items():
        value = element.attr(name) or ""
        if re.fullmatch(r"[\w:. -]+", value) and not _is_generated(value) and not value.startswith("no"):
            found.append(Candidate(risk, f'{tag}[{name}="{value}"]'))
    if folder := _LINK_FOLDER.search(element.attr("href") or ""):
        found.append(Candidate(_STEM, f'{tag}[href*="{folder[0]}"]'))
    return sorted(found, key=lambda one: one.risk)


def tag_of(element: Element) -> str:
    return re.sub(r"([^\w-])", r"\\\1", element.tag)


@lru_cache(maxsize=4096)
def class_selectors(classes: str) -> tuple[Candidate, ...]:
    names = list(dict.fromkeys(classes.split()))
    # Among other hashes, a short word is a hash that happens to look like one.
    if sum(len(name) <= _SHORT_HASH and _is_generated(name) for name in names) > 1:
        names = [name for name in names if len(name) > _SHORT_HASH or _TELLING.search(name)]
    found = filter(None, map(_class_selector, names))
    return tuple(sorted(found, key=lambda one: one.risk))


def _class_selector(name: str) -> Candidate | None:
    if not _PLAIN.fullmatch(name) or _BY_A_TOOL.match(name):
        return None
    if _is_generated(name):
        stem = _stem(name)
        return Candidate(_STEM, f'[class*="{stem}"]') if stem else None
    if class_names.STATE.search(name) or _VARIES.search(name):
        return Candidate(_BY_STATE, f".{name}")
    if _LOOKS.search(name):
        return Candidate(_BY_LOOKS, f".{name}")
    # A modifier, as in `post--wide`, varies more than the name that it modifies.
    return Candidate((0.9 if _TELLING.search(name) else 1.0) + (0.5 if "--" in name else 0), f".{name}")


def _id_selector(element: Element) -> Candidate | None:
    name = element.attr("id") or ""
    if not _PLAIN.fullmatch(name) or _BY_A_TOOL.match(name):
        return None
    # An id that is made from a heading's words belongs to one page.
    if re.fullmatch("h[2-6]", element.tag) or name.count("-") > 3:
        return None
    if numbered := _NUMBERED.fullmatch(name):
        stem = _stem(name) or numbered[1]
        return None if _is_generated(stem) else Candidate(_STEM, f'[id^="{stem}"]')
    return None if _is_generated(name) or re.search(r"\d", name) else Candidate(0.95, f"#{name}")


def _stem(name: str) -> str:
    """Returns what comes before a hash. A post's number is no hash: what precedes it says too little."""
    stems = (name[: end.end()] for end in re.finditer("[-_]+", name))
    steady = [stem for stem in stems if len(stem) > 4 and not _is_generated(stem)]
    if _CSS_MODULE.fullmatch(name):
        return name[:-5]
    return steady[-1] if steady and not name[len(steady[-1]) :].isdigit() else ""


def _is_generated(name: str) -> bool:
    has_hash = _CSS_MODULE.fullmatch(name) or _STYLED_COMPONENT.fullmatch(name)
    return bool(has_hash) or any(map(_is_random, re.split(r"[-_\s]+", name)))


def _is_random(word: str) -> bool:
    if re.search(r"\d{3}", word) or (len(word) >= 5 and re.search(r"\d[A-Za-z]", word)):
        return True
    parts = _CAMEL_PART.findall(word)
    return len(parts) >= 3 and len(word) <= 2.7 * len(parts)
