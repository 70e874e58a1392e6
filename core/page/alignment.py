"""Finding a corpus's plain text on the page, token by token."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from blocklens.core.page.page import Page
from blocklens.core.page.tokens import RUN, TOKEN

# A run that a page has more often than this, as in a table of figures, is tried at its first places only.
_MOST_TRIED = 20


class Mark(NamedTuple):
    """Some characters of a text node's piece in the flow."""

    node: int
    start: int
    stop: int


Match = tuple[list[Mark], list[tuple[int, str]]]
"""What was found, and each text that was not, with the node after which it comes."""


class Matcher:
    def __init__(self, page: Page) -> None:
        flow = self._flow = page.flow
        self._words: list[str] = []
        self._marks: list[list[Mark]] = []
        """Each token's characters. Markup may split it."""
        for node in flow.texts:
            for found in TOKEN.finditer(flow.pieces[node]):
                mark, word = Mark(node, *found.span()), found[0].casefold()
                last = self._marks[-1][-1] if self._marks else None
                touches = last and not (mark.start or flow.gaps[node]) and last.stop == len(flow.pieces[last.node])
                if touches and TOKEN.fullmatch(self._words[-1] + word):
                    self._words[-1] += word
                    self._marks[-1].append(mark)
                else:
                    self._words.append(word)
                    self._marks.append([mark])
        self._starts: dict[tuple[str, ...], list[int]] = {}
        for i, word in enumerate(self._words):
            self._starts.setdefault((word,), []).append(i)
            self._starts.setdefault(tuple(self._words[i : i + RUN]), []).append(i)

    def long(self, texts: Sequence[str]) -> list[Match]:
        """Long runs go first and use their text up, so a teaser that repeats the opening is not taken for it."""
        tokens = [list(TOKEN.finditer(text)) for text in texts]
        words = [[token[0].casefold() for token in some] for some in tokens]
        places = [[-1] * len(some) for some in words]
        taken = [False] * len(self._words)
        runs = [(length, which, i, j) for which, some in enumerate(words) for length, i, j in self._runs(some)]
        for length, which, i, j in sorted(runs, key=lambda run: -run[0]):
            for step in range(length):
                if places[which][i + step] < 0 and not taken[j + step]:
                    places[which][i + step], taken[j + step] = j + step, True
        matches = []
        for text, spans, own, at in zip(texts, tokens, words, places, strict=True):
            left = []
            for is_missing, run in groupby(range(len(own)), [place < 0 for place in at].__getitem__):
                first, *_, last = [*run] * 2
                before = at[first - 1] if first else -1
                if is_missing and not self._fill(own[first : last + 1], at, first, taken):
                    after = self._marks[before][-1].node if before >= 0 else -1
                    left.append((after, text[spans[first].start() : spans[last].end()]))
            matches.append((self._bridged(self._joined(sorted(place for place in at if place >= 0))), left))
        return matches

    def short(self, text: str) -> Match:
        """Each line at one place: where it is a link or a paragraph of its own, or else where it first is."""
        marks, left = [], []
        for line in filter(str.strip, text.split("\n")):
            found = [self._joined(range(j, j + length)) for j, length in self._places_of(line)]
            if found:
                marks += min(found, key=self._slack)
            else:
                left.append((2**31, line))
        return marks, left

    def _places_of(self, line: str) -> list[tuple[int, int]]:
        words = [word.casefold() for word in TOKEN.findall(line)]
        starts = self._starts.get(tuple(words[: RUN if len(words) >= RUN else 1]), ())
        return [(j, len(words)) for j in starts if self._words[j : j + len(words)] == words][: 5 * _MOST_TRIED]

    def _slack(self, marks: list[Mark]) -> bool:
        return marks[0].start > 0 or marks[-1].stop < len(self._flow.pieces[marks[-1].node])

    def _runs(self, words: list[str]) -> Iterator[tuple[int, int, int]]:
        """Length, start in the words and start on the page of each common run that cannot be made longer."""
        page, reach = self._words, dict[int, int]()
        for i in range(len(words) - RUN + 1):
            for j in self._starts.get(tuple(words[i : i + RUN]), ())[:_MOST_TRIED]:
                if reach.get(j - i, 0) <= i:
                    length = RUN
                    while i + length < len(words) and j + length < len(page) and words[i + length] == page[j + length]:
                        length += 1
                    reach[j - i] = i + length
                    yield length, i, j

    def _fill(self, words: list[str], at: list[int], first: int, taken: list[bool]) -> bool:
        """Place a text too short for a run, such as a heading, as near to its neighbours as it is free."""
        stop = first + len(words)
        near = at[first - 1] if first else at[stop] if stop < len(at) else 0
        free = [j for j, length in self._places_of(" ".join(words)) if not any(taken[j : j + length])]
        if not free:
            return False
        start = min(free, key=lambda j: abs(j - near))
        at[first:stop], taken[start : start + len(words)] = range(start, start + len(words)), [True] * len(words)
        return True

    def _joined(self, places: Iterable[int]) -> list[Mark]:
        """Neighbouring tokens become one mark, which takes in the punctuation at its node's ends."""
        marks: list[Mark] = []
        last = -2
        for place in places:
            for mark in self._marks[place]:
                if place == last + 1 and marks[-1].node == mark.node:
                    mark = Mark(mark.node, marks.pop().start, mark.stop)
                marks.append(mark)
            last = place
        pieces = self._flow.pieces
        return [
            Mark(node, start if TOKEN.search(pieces[node], 0, start) else 0, stop if more else len(pieces[node]))
            for node, start, stop in marks
            for more in [TOKEN.search(pieces[node], stop)]
        ]

    def _bridged(self, marks: list[Mark]) -> list[Mark]:
        """A text with no token, such as a full stop after a link, goes with its paragraph or its two neighbours."""
        flow, nodes = self._flow, {mark.node for mark in marks}
        paragraphs, added, before = {flow.paragraphs[node] for node in nodes}, list[Mark](), -1
        for worded, run in groupby(flow.texts, lambda node: bool(TOKEN.search(flow.pieces[node]))):
            some = list(run)
            if worded:
                between = added and before in nodes and some[0] in nodes
                marks += [one for one in added if between or flow.paragraphs[one.node] in paragraphs]
                added, before = [], some[-1]
            else:
                added = [Mark(node, 0, len(flow.pieces[node])) for node in some]
        return sorted(marks + [one for one in added if flow.paragraphs[one.node] in paragraphs])
