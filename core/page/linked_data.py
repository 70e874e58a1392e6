"""The page's JSON-LD, as far as it describes the page itself."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import Any
from urllib.parse import unquote

from blocklens.core.page.tokens import tokens

Thing = dict[str, Any]

_WRITINGS = ("article", "posting", "report", "recipe", "question", "howto")
_OFFERS = ("product", "event", "course")
_MEDIA = ("creativework", "videoobject", "episode", "dataset")
_VOCABULARY = re.compile(r"^(?:schema:|https?://schema\.org/)")
_VALUE_START = re.compile(r"""\{\s*"|(?<!CDATA)\[\s*\{""")
_STRING_OR_SLIP = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[]}])|//[^\n]*', re.DOTALL)
_DEEPEST_VALUE = 6
_PATH = re.compile(r"(?:(?:\w+:)?//[^/?#]*)?([^#]*)")
# Two titles of one story share so many of the shorter one's words.
_SHARE_OF_WORDS = 0.4


class LinkedData:
    def __init__(self, scripts: Sequence[str], address: str, titles: Sequence[str]) -> None:
        """The page's address and titles tell what is said of the page from what is said of a related story."""
        self._path = _path_of(address) if address else None
        self._titles = [words for title in titles if (words := _words(title))]
        self._by_id: dict[str, Thing] = {}
        self._dated: list[Thing] = []
        things = [thing for script in scripts for thing in _top_things(self._parse(script))]
        self.things = things
        """These stand at the top of the page's JSON-LD, whichever page they are about."""
        self.types = " ".join(map(_type_of, things))
        """This names every type, in lower case."""
        writings = _of_types(things, _WRITINGS)
        # Beside an article or a recipe, a review is a reader's.
        reviews = [] if writings else _of_types(things, ("review",))
        pages = _of_types(things, ("page",))
        self._own = writings + reviews + _of_types(things, _OFFERS) + pages
        if not writings:
            self._own += _of_types(things, _MEDIA)
        self._own = list(filterfalse(self._is_another_page, self._own))
        self.site_names = [
            name
            for thing in things
            for name in self._texts(thing if _type_of(thing) == "website" else thing.get("publisher"), "publisher")
        ]

    def values(self, key: str) -> list[str]:
        """Give a property of the page's main work, or else of the page. A person or a term gives its name."""
        for thing in self._own:
            if texts := self._texts(thing.get(key), key):
                return texts
        return []

    def text_as_written(self, key: str) -> str:
        """Give a long text of the page's main work with its line ends, and with any markup that it has."""
        text = next(filter(None, (thing.get(key) for thing in self._own)), "")
        parts = map(_plain, text if isinstance(text, list) else [text])
        return html.unescape("\n".join(parts)).encode(errors="replace").decode()

    def dates_of_other_pages(self) -> list[str]:
        """Give the days on which related stories were published, however deep in a list they stand."""
        others = filter(self._is_another_page, self._dated)
        return [text for thing in others for text in self._texts(thing["datePublished"], "datePublished")]

    def is_by_organisation(self) -> bool:
        """Tell whether the only author that the page declares is an organisation."""
        author = next(filter(None, (thing.get("author") for thing in self._own)), None)
        author = author[0] if isinstance(author, list) and len(author) == 1 else author
        return isinstance(author, dict) and "organization" in _type_of(author)

    def likeness_to_title(self, thing: Thing) -> float:
        """Return the share of the words in a thing's name that one of the page's titles has."""
        name = _words(html.unescape(_plain(thing.get("name") or thing.get("headline"))))
        return max((len(name & title) / len(name) for title in self._titles if name), default=0)

    def _is_another_page(self, thing: Thing) -> bool:
        """A wrong address alone proves nothing, since many templates write one."""
        page = thing.get("mainEntityOfPage")
        addresses = (thing.get("url"), page.get("@id") if isinstance(page, dict) else page)
        paths = [_path_of(address) for address in addresses if isinstance(address, str) and address]
        if self._path in paths or not (paths or "headline" in thing):
            return False
        names = [words for key in ("headline", "name") if (words := _words(html.unescape(_plain(thing.get(key)))))]
        shares = [len(name & title) / min(len(name), len(title)) for name in names for title in self._titles]
        return max(shares, default=1) < _SHARE_OF_WORDS

    def _texts(self, value: object, key: str, depth: int = 0) -> list[str]:
        if isinstance(value, str):
            value = self._by_id.get(value, value)
        if isinstance(value, str):
            return _as_texts(value)
        # References can form a circle.
        if depth > _DEEPEST_VALUE:
            return []
        if isinstance(value, list):
            return [text for one in value for text in self._texts(one, key, depth + 1)]
        if not isinstance(value, dict):
            return []
        thing = self._by_id.get(str(value.get("@id")), {}) | {name: one for name, one in value.items() if one}
        # A role, such as "photographer", repeats the property to say who has it.
        for wrapper in ("@value", "@list", "@set", key):
            if wrapper in thing and "name" not in thing:
                return self._texts(thing[wrapper], key, depth + 1)
        parts = (_plain(thing.get(part)) for part in ("givenName", "additionalName", "familyName"))
        return _as_texts(_plain(thing.get("name")) or " ".join(parts))

    def _parse(self, script: str) -> list[Any]:
        """Templates wrap JSON in comments, join values with no list, leave commas and escape quotation marks."""
        decoder = json.JSONDecoder(strict=False, object_hook=self._register)
        if '"' not in script:
            script = html.unescape(script)
        values, position, is_mended = [], 0, False
        while start := _VALUE_START.search(script, position):
            try:
                value, position = decoder.raw_decode(script, start.start())
                values.append(value)
            except (ValueError, RecursionError):
                if is_mended:
                    break
                script = _STRING_OR_SLIP.sub(lambda match: match[1] or "", script[start.start() :])
                position, is_mended = 0, True
        return values

    def _register(self, written: Thing) -> Thing:
        """Give each key its usual spelling, and note the thing where it has a date, or an identifier and a name."""
        thing = {_VOCABULARY.sub("", key) if ":" in key else key: value for key, value in written.items()}
        for alias in ("type", "id"):
            if alias in thing:
                thing.setdefault(f"@{alias}", thing[alias])
        if isinstance(thing.get("@id"), str) and thing.keys() & {"name", "givenName", "familyName"}:
            self._by_id[thing["@id"]] = thing
        if "datePublished" in thing:
            self._dated.append(thing)
        return thing


def _path_of(address: str) -> str:
    return unquote(_PATH.findall(address)[0]).strip("/")


def _words(text: str) -> set[str]:
    return set(tokens(text))


def _as_texts(value: str) -> list[str]:
    # JSON can spell half a surrogate pair, which no file can hold.
    text = " ".join(html.unescape(value).encode(errors="replace").decode().split())
    return [text] if text else []


def _plain(value: object) -> str:
    """A name may be given in several languages, and the first is taken."""
    while isinstance(value, list | dict) and value:
        value = value[0] if isinstance(value, list) else value.get("@value", next(iter(value.values())))
    return value.strip() if isinstance(value, str) else ""


def _top_things(values: list[Any]) -> Iterator[Thing]:
    pending: list[Any] = [values]
    while pending:
        one = pending.pop()
        if isinstance(one, list):
            pending += reversed(one)
        elif isinstance(one, dict):
            yield one
            pending += [one.get("mainEntity"), one.get("@graph")]


def _of_types(things: list[Thing], words: tuple[str, ...]) -> list[Thing]:
    return [thing for thing in things if any(word in _type_of(thing) for word in words)]


def _type_of(thing: Thing) -> str:
    return _VOCABULARY.sub("", str(thing.get("@type", "")).lower())
