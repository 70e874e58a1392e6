"""Page furniture, as its markup names it: menus, comments, sharing bars, adverts and the like."""

import re
from functools import lru_cache

from blocklens.core.page.page import Page

_TAGS = {
    "nav": "a menu",
    "aside": "an aside",
    "footer": "a footer",
    "button": "a button",
    "dialog": "a dialog",
    "form": "a form",
}
_NAMES = {
    "comments": r"comments?|commentlist|disqus|respond|pinglun",
    "a menu": r"nav|navbar|navigation|menu|breadcrumbs?|crumbs?|pagination|pager|toc|toolbar",
    "a sidebar": r"sidebar|complementary",
    "a footer": r"footer|contentinfo|copyright|disclaimer",
    "a sharing bar": r"share|sharing|sharedaddy|social|bdsharebuttonbox|reward|donate",
    "related reading": r"related(?:posts)?|recommend\w*|recirc\w*|popular|trending|read-?more|teaser|outbrain|taboola",
    "an advert": r"ads?|advert\w*|sponsor\w*|promo\w*",
    "a sign-up box": r"newsletter|subscribe|subscription|sign-?up",
    "a dialog": r"dialog|alertdialog|modal|popup|cookies?|consent",
    "a byline": r"byline|bio|author|meta|dateline|timestamp",
    "a list of tags": r"tags",
}
_KINDS = list(_NAMES)
_NAMED = re.compile("(?<![a-z])(?:" + "|".join(f"({words})" for words in _NAMES.values()) + ")(?![a-z])")
# These describe a state or a subject, as in `has-sidebar` and `tag-social`, not what the element is.
_MODIFIERS = re.compile(r"(?<!\S)(?:tag|category|has|is|no|with)[-_]\S*|[-_](?:has|no|with|without)[-_]\S*")
_NEVER = frozenset({"html", "body", "main", "h1", "h2", "h3", "h4", "h5", "h6", "#text"})


def find_furniture(page: Page) -> dict[int, str]:
    """The elements that are named as furniture, each with what it is."""
    snapshot, found = page.snapshot, {}
    for node, tag in enumerate(snapshot.tags):
        if tag in _TAGS:
            found[node] = _TAGS[tag]
        elif tag not in _NEVER and snapshot.attributes[node]:
            style = snapshot.style_of[node]
            # A highlighter calls code's comments `comment`, and inline markup is part of its sentence.
            if style.white_space != "keep" and style.display != "inline" and (kind := _kind(page.names[node])):
                found[node] = kind
    return found


def asks_for_scripts(page: Page, noscript: int) -> bool:
    """Some forums keep a whole thread in `noscript`, so the tag alone says nothing."""
    text = page.flow.text(page.snapshot.subtree(noscript))
    return len(text) < 400 and "javascript" in text.lower()


@lru_cache(maxsize=4096)
def _kind(names: str) -> str:
    match = _NAMED.search(_MODIFIERS.sub("", names))
    return _KINDS[match.lastindex - 1] if match and match.lastindex else ""
