"""The lists of keywords that a page declares."""

import re
from collections.abc import Iterable

from blocklens.core.page.page import Page

_META_NAME = re.compile(r"(.*[-_.:])?(tags?|keywords?|topics)")
KEYWORD_DELIMITERS = re.compile("[,，、;；|]")
_CHINESE_WORDS = re.compile(r"[\u3400-\u9fff\s]+")
# Publishing systems put their own records among the keywords: "Page Type: Article", or a long identifier.
_RECORD = re.compile(r"^[\w -]{2,30}:.|^[0-9a-f-]{24,}$|^https?://|^[@/]")
_LONGEST = 80


def declared_lists(page: Page) -> dict[str, list[str]]:
    """Each list is keyed by where it stands. The tags come before the others."""
    head = page.snapshot.head
    names = dict.fromkeys(["article:tag", *(name for name, _ in head.meta if _META_NAME.fullmatch(name))])
    lists = {f"meta {name}": _keywords(head.declared(name)) for name in names}
    lists["JSON-LD keywords"] = _keywords(page.linked_data.values("keywords"))
    lists["JSON-LD about"] = _keywords(page.linked_data.values("about"), split=False)
    return {origin: words for origin, words in lists.items() if words}


def declared_section(page: Page) -> dict[str, list[str]]:
    lists = {
        "JSON-LD articleSection": _keywords(page.linked_data.values("articleSection")),
        "meta article:section": _keywords(page.snapshot.head.declared("article:section")),
    }
    return {origin: words for origin, words in lists.items() if words}


def _split(value: str) -> list[str]:
    """A Chinese term has no spaces in it, so in Chinese a space separates two keywords."""
    return value.split() if _CHINESE_WORDS.fullmatch(value) else KEYWORD_DELIMITERS.split(value)


def _keywords(values: Iterable[str], *, split: bool = True) -> list[str]:
    """A list that is mostly records gives nothing. Of two spellings of a keyword, the first is kept."""
    parts = [part for value in values for part in _split(value)] if split else values
    tidied = (" ".join(part.split()).lstrip("#") for part in parts)
    words = [re.sub("^(?i:tag):", "", word) for word in tidied if word]
    keywords = list(filter(_could_be_keyword, words))
    if 2 * len(keywords) <= len(words):
        return []
    unique: dict[str, str] = {}
    for keyword in keywords:
        unique.setdefault(keyword.casefold(), keyword)
    return list(unique.values())


def _could_be_keyword(word: str) -> bool:
    return len(word) <= _LONGEST and any(map(str.isalnum, word)) and not _RECORD.search(word)
