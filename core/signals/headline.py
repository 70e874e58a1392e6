"""Telling whether a text is the headline that the head's `<title>` names."""

import re
from itertools import chain

from rapidfuzz.distance import Levenshtein

from blocklens.core.inputs.source import site_names
from blocklens.core.page.page import Page
from blocklens.core.signals.links import link_addresses

# A hyphen or a colon inside a headline is not a separator, unless a Chinese character touches the hyphen.
# Chinese sites use an underscore, but one between small letters is part of a name in code.
_SEPARATOR = re.compile(
    r"\s*(?:[|｜丨»«·•]+|(?<![a-z])_+|_+(?![a-z])|::|--+|——)\s*|\s+[-–—/>~]\s+"
    r"|(?<=[\u3400-\u9fff？！”》）])[-–—]|[-–—](?=[\u3400-\u9fff])"
)
_NOT_WORD = re.compile(r"[\W_]+")
_NOT_WORD_IN_ASCII = bytes(code for code in range(128) if not chr(code).isalnum())
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?/?(?:index\.\w+)?|\.\.?/?")
_MOST_SEGMENTS = 8
LONGEST = 300


def fold(text: str) -> str:
    """Letter case, spaces and punctuation differ between a heading and `<title>` for no reason."""
    letters = text.casefold().encode(errors="ignore").translate(None, _NOT_WORD_IN_ASCII).decode()
    return letters if letters.isascii() or letters.isalnum() else _NOT_WORD.sub("", letters)


def count_separators(text: str) -> int:
    return len(_SEPARATOR.findall(text))


class Headline:
    def __init__(self, page: Page) -> None:
        head = page.snapshot.head
        self.sites, self._whole = _site_names(page), fold(head.title)
        self._without_site: dict[str, list[str]] = {}
        titles = [head.title, *head.declared("og:title", "twitter:title")]
        forms = [self.without_site(title[: LONGEST * 2]) for title in titles]
        self._forms_of_title = set(map(fold, set(forms[0]))) - {""}
        self._forms = set(map(fold, set(chain(*forms)))) - {""}
        self.declared = next((likeliest for likeliest, *_ in forms if likeliest), "")
        """This is `<title>` without the site's name."""
        self._declared = fold(self.declared)

    def distance(self, text: str) -> float:
        """Returns the least edit distance to `<title>`, or to the titles for Open Graph and Twitter."""
        return _least_distance(text, self._forms)

    def distance_to_title(self, text: str) -> float:
        return _least_distance(text, self._forms_of_title)

    def is_logo(self, text: str) -> bool:
        """Tells whether the text is the site's name, on a page that is about something else."""
        folded = fold(text)
        return folded in self.sites and folded != self._declared

    def carries_site(self, text: str) -> bool:
        """Tells whether the text has the site's name before or after a separator."""
        segments = _SEPARATOR.split(text)
        return len(segments) > 1 and (fold(segments[0]) in self.sites or fold(segments[-1]) in self.sites)

    def names_site(self, text: str) -> bool:
        """Tells whether the text is the part of `<title>` that is not the headline."""
        folded = fold(text)
        return folded in self._whole and folded not in self._declared

    def without_site(self, title: str) -> list[str]:
        """Returns the likeliest headline in a title first, then each other run of its segments that could be one."""
        if title not in self._without_site:
            self._without_site[title] = self._runs_of_segments(title)
        return self._without_site[title]

    def _runs_of_segments(self, title: str) -> list[str]:
        cuts = list(_SEPARATOR.finditer(title))[:_MOST_SEGMENTS]
        starts, stops = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(title)]
        segments = [fold(title[start:stop]) for start, stop in zip(starts, stops, strict=True)]
        own = [i for i, segment in enumerate(segments) if segment and segment not in self.sites]
        if not own:
            return [title.strip()]
        longest = max(own, key=lambda i: len(segments[i].encode()))
        runs = [(i, j) for i in range(longest + 1) for j in range(longest, len(segments))]
        if len(own) < len(segments):
            likeliest = (own[0], own[-1])
        else:
            likeliest = (0, longest) if longest < len(segments) - 1 else (min(1, longest), longest)
        # The first segment is the headline on most sites, however long the site's name after it.
        return [title[starts[i] : stops[j]].strip() for i, j in (likeliest, *runs, (own[0], own[0]))]


def _least_distance(text: str, forms: set[str]) -> float:
    """A distance is a share of the longer of the two texts."""
    folded = fold(text)
    return min([Levenshtein.normalized_distance(folded, form) for form in forms]) if forms else 1.0


def _site_names(page: Page) -> set[str]:
    snapshot, flow = page.snapshot, page.flow
    names = snapshot.head.declared("og:site_name", "application-name") + page.linked_data.site_names
    for address in (snapshot.url, snapshot.head.canonical):
        names += site_names(address)
    for link, address in link_addresses(page).items():
        if _HOME.fullmatch(address):
            names.append("".join(flow.pieces[link : snapshot.ends[link]]))
    return set(map(fold, names)) - {""}
