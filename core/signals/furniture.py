"""Page furniture, as its markup names it: menus, comments, sharing bars and the like."""

from enum import Enum
from functools import lru_cache

from blocklens.core.page import class_names
from blocklens.core.page.page import Page


class Furniture(Enum):
    COMMENTS = "comments"
    MENU = "a menu"
    SIDEBAR = "a sidebar"
    FOOTER = "a footer"
    SHARING = "a sharing bar"
    RELATED = "related reading"
    ADVERT = "an advert"
    SIGN_UP = "a sign-up box"
    DIALOG = "a dialog"
    BYLINE = "a byline"
    TAGS = "a list of tags"
    ASIDE = "an aside"
    BUTTON = "a button"
    FORM = "a form"

    @property
    def reason(self) -> str:
        return f"its markup calls it {self.value}."


_TAGS = {
    "nav": Furniture.MENU,
    "aside": Furniture.ASIDE,
    "footer": Furniture.FOOTER,
    "button": Furniture.BUTTON,
    "dialog": Furniture.DIALOG,
    "form": Furniture.FORM,
}
_NEVER = frozenset({"html", "body", "main", "h1", "h2", "h3", "h4", "h5", "h6", "#text"})


def find_furniture(page: Page) -> dict[int, Furniture]:
    """Returns the elements that are named as furniture, each with what it is."""
    snapshot = page.snapshot
    tags, styles, found = snapshot.tags, snapshot.style_of, {}
    for names, nodes in page.nodes_by_names.items():
        if kind := _kind(names):
            for node in nodes:
                # A highlighter calls code's comments `comment`, and inline markup is part of its sentence.
                if styles[node].display != "inline" and styles[node].white_space != "keep" and tags[node] not in _NEVER:
                    found[node] = kind
    found |= {node: _TAGS[tags[node]] for node in snapshot.with_tag(*_TAGS)}
    return dict(sorted(found.items()))


def _kind(names: str) -> Furniture | None:
    for name in names.split():
        if kind := _kind_of_name(name):
            return kind
    return None


@lru_cache(maxsize=8192)
def _kind_of_name(name: str) -> Furniture | None:
    match = class_names.FURNITURE.search(name) and class_names.FURNITURE.search(class_names.MODIFIER.sub("", name))
    return Furniture[match.lastgroup] if match and match.lastgroup else None
