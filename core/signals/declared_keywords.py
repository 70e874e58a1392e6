"""The lists of keywords that a page declares."""

import re
from collections.abc import Iterable

from blocklens.core.page.page import Page

_META_NAME = re.compile(r"(.*[-_.:])?(tags?|keywords?|topics)")
_DELIMITERS = re.compile("[,，、;；|]")
_CHINESE_WORDS = re.compile(r"[\u3400-\u9fff\s]+")
# Publishing systems put their own records among the keywords: "Page Type: Article", or a long identifier.
_RECORD = re.compile(r"^[\w ]{2,30}:.|^[0-9a-f-]{24,}$|^https?://|^[@/]")
_LONGEST = 80


def declared_lists(page: Page) -> dict[str, list[str]]:
    """By where each stands, with the tags before the others."""
    head = page.snapshot.head
    names = dict.fromkeys(["article:tag", *(name for name, _ in head.meta if _META_NAME.fullmatch(name))])
    lists = {f"meta {name}": _words(head.declared(name)) for name in names}
    lists["JSON-LD keywords"] = _words(page.linked_data.values("keywords"))
    lists["JSON-LD about"] = _words(page.linked_data.values("about"), split=False)
    return {origin: words for origin, words in lists.items() if words}


def declared_section(page: Page) -> dict[str, list[str]]:
    lists = {
        "JSON-LD articleSection": _words(page.linked_data.values("articleSection")),
        "meta article:section": _words(page.snapshot.head.declared("article:section")),
    }
    return {origin: words for origin, words in lists.items() if words}


def _split(value: str) -> list[str]:
    """Chinese has no spaces within a term, so there they part a list too."""
    return value.split() if _CHINESE_WORDS.fullmatch(value) else _DELIMITERS.split(value)


def _words(values: Iterable[str], *, split: bool = True) -> list[str]:
    words = [" ".join(word.split()).lstrip("#") for one in values for word in (_split(one) if split else [one])]
    words = [re.sub("^(?i:tag):", "", word) for word in words if word]
    own = [word for word in words if len(word) <= _LONGEST and any(map(str.isalnum, word)) and not _RECORD.search(word)]
    unique = {word.casefold(): word for word in reversed(own)}
    return list(dict.fromkeys(unique[word.casefold()] for word in own)) if 2 * len(own) > len(words) else []
