"""The page's JSON-LD, as far as it describes the page itself."""

import html
import json
from collections.abc import Iterator, Sequence
from typing import Any

_WORKS = ("article", "posting", "report", "review", "recipe", "question", "product", "howto", "event", "course")


class LinkedData:
    def __init__(self, scripts: Sequence[str]) -> None:
        things = [thing for script in scripts for thing in _things_in(script)]
        self._by_id = {thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str) and "name" in thing}
        self.types = " ".join(map(_type_of, things))
        """Every type, in lower case."""
        works = [thing for thing in things if any(word in _type_of(thing) for word in _WORKS)]
        self._own = works + [thing for thing in things if "page" in _type_of(thing)]
        self.site_names = [
            name
            for thing in things
            for name in self._texts(thing if _type_of(thing) == "website" else thing.get("publisher"))
        ]

    def values(self, key: str) -> list[str]:
        """A property of the work that the page is about, or else of the page. A person or a term gives its name."""
        return next(filter(None, (self._texts(thing.get(key)) for thing in self._own)), [])

    def _texts(self, value: object) -> list[str]:
        found = []
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, dict):
                one = one.get("name") or self._by_id.get(str(one.get("@id")), {}).get("name")
            if isinstance(one, str) and one.strip():
                # JSON can spell half a surrogate pair, which no file can hold.
                found.append(" ".join(html.unescape(one).encode(errors="replace").decode().split()))
        return found


def _things_in(script: str) -> Iterator[dict[str, Any]]:
    try:
        pending = [json.loads(script.strip().removesuffix(";"), strict=False)]
    except (ValueError, RecursionError):
        return
    while pending:
        one = pending.pop()
        if isinstance(one, list):
            pending += reversed(one)
        elif isinstance(one, dict):
            yield one
            pending += [one.get("mainEntity"), one.get("@graph")]


def _type_of(thing: dict[str, Any]) -> str:
    return str(thing.get("@type", "")).lower()
