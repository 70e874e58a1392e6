"""Finding plain text, such as a corpus's true body, on the page, token by token."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from blocklens.core.page.page import Page
from blocklens.core.page.tokens import RUN, TOKEN, WRITTEN_TOKEN, folded

PAST_THE_END = 2**31
"""This number sorts after every node and every character."""
# A run that a page has more often than this, as in a table of figures, is tried at its first places only.
_MOST_TRIED = 20
# A few words that are further than this many tokens from their neighbours may be the same by chance.
_NEAR = 30
NOWHERE = -1
_AROUND_TOKENS = re.compile(f"({WRITTEN_TOKEN})")
K = TypeVar("K")


class Mark(NamedTuple):
    """A mark is some characters of a text node's piece in the flow."""

    node: int
    start: int
    stop: int


class Missing(NamedTuple):
    """This text is not on the page. It belongs after the node `after`."""

    after: int
    text: str


class Alignment(NamedTuple):
    marks: list[Mark]
    missing: list[Missing]


class Stretch(NamedTuple):
    """These characters of a text are on the page in this node, or NOWHERE."""

    node: int
    start: int
    stop: int


class _Run(NamedTuple):
    """A text and the page have `length` tokens in common, from these two positions on."""

    length: int
    in_text: int
    in_page: int


class _Tokenised:
    """Token `i` of the text is `words[i]`, and its characters go from `starts[i]` to `stops[i]`."""

    def __init__(self, text: str) -> None:
        self.text = text
        # The parts are in turn what lies between two tokens, and a token.
        parts = _AROUND_TOKENS.split(text)
        edges = list(accumulate(map(len, parts)))
        self.words = list(map(folded, parts[1::2]))
        self.starts, self.stops = edges[:-1:2], edges[1::2]


class _Sought(_Tokenised):
    """A text that is being looked for. `places` has the position on the page of each of its tokens."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.places = [NOWHERE] * len(self.words)

    def gaps(self) -> list[range]:
        """Return each stretch of tokens that has no place yet."""
        return _ranges([i for i, place in enumerate(self.places) if place == NOWHERE])

    def neighbours(self, gap: range) -> list[int]:
        """Return the places of the nearest tokens before and after a gap that have one."""
        sides = range(gap.start - 1, -1, -1), range(gap.stop, len(self.places))
        nearest = [next((self.places[i] for i in side if self.places[i] != NOWHERE), NOWHERE) for side in sides]
        return [place for place in nearest if place != NOWHERE]

    def whole_lines(self, gap: range) -> list[range]:
        """Return the lines of the text that lie wholly in a gap."""
        edges = [i for i in range(gap.start, gap.stop + 1) if self._starts_line(i)]
        return [range(start, stop) for start, stop in pairwise(edges)]

    def edge_before(self, i: int) -> int:
        """Return where to cut the text between a token and the one before it: after a line end, or else a space."""
        start, stop = self.stops[i - 1], self.starts[i]
        cuts = (self.text.rfind(space, start, stop) + 1 for space in "\n\t ")
        return next(filter(None, cuts), stop)

    def _starts_line(self, i: int) -> bool:
        return i in (0, len(self.words)) or "\n" in self.text[self.stops[i - 1] : self.starts[i]]


class Aligner:
    def __init__(self, page: Page) -> None:
        flow = self._flow = page.flow
        # With nothing between two texts, a token goes on from one into the next.
        texts = [f" {flow.pieces[node]}" if flow.gaps[node] else flow.pieces[node] for node in flow.texts]
        self._page = _Tokenised("".join(texts))
        self._words = self._page.words
        self._text_stops = list(accumulate(map(len, texts)))
        """Each of the flow's texts ends here in the page's whole text."""
        self._run_starts = _positions(_openings(self._words))

    @cached_property
    def _word_starts(self) -> dict[str, list[int]]:
        return _positions(self._words)

    def align_texts(self, texts: Sequence[str]) -> list[Alignment]:
        sought = [_Sought(text) for text in texts]
        self._place(sought)
        return [self._alignment(one) for one in sought]

    def locate(self, text: str) -> tuple[list[Mark], list[Stretch]]:
        """Find an extractor's output. Return where it is on the page, and the stretches that it falls into."""
        sought = _Sought(text)
        self._place([sought])
        return self._alignment(sought).marks, self._stretches(sought)

    def _stretches(self, sought: _Sought) -> list[Stretch]:
        """A stretch starts with the signs before its first token, such as a bullet or an opening quote."""
        numbers = np.searchsorted(self._text_stops, self._page.starts, side="right")
        # The index NOWHERE reaches the last item, which is added for that.
        nodes = np.append(np.array(self._flow.texts, dtype=np.intp)[numbers], NOWHERE)[sought.places].tolist()
        firsts = [i for i in range(1, len(nodes)) if nodes[i] != nodes[i - 1]]
        edges = [0, *map(sought.edge_before, firsts), len(sought.text)]
        owners = [nodes[0] if nodes else NOWHERE, *(nodes[i] for i in firsts)]
        return [Stretch(node, start, stop) for node, (start, stop) in zip(owners, pairwise(edges), strict=True)]

    def _place(self, sought: Sequence[_Sought]) -> None:
        """Long runs go first and use their text up, so a teaser that repeats the opening is not taken for it."""
        taken: set[int] = set()
        runs = [(run, one) for one in sought for run in self._common_runs(one.words)]
        for run, one in sorted(runs, key=lambda pair: -pair[0].length):
            if NOWHERE not in one.places[run.in_text : run.in_text + run.length]:
                continue
            for i, place in enumerate(range(run.in_page, run.in_page + run.length), run.in_text):
                if one.places[i] == NOWHERE and place not in taken:
                    one.places[i] = place
                    taken.add(place)
        for one in sought:
            for gap in one.gaps():
                for line in one.whole_lines(gap):
                    self._place_short(one, line, taken, must_fill_nodes=True)
            for gap in one.gaps():
                self._place_short(one, gap, taken, must_fill_nodes=False)

    def align_lines(self, text: str) -> Alignment:
        """Each line goes to one place: where it is a link or a paragraph of its own, or else where it first is."""
        marks, missing = [], []
        for line in filter(str.strip, text.split("\n")):
            if found := [self._marks(places) for places in self._occurrences(_Sought(line).words)]:
                whole = [one for one in found if self._fills_its_nodes(one)]
                marks += (whole or found)[0]
            else:
                missing.append(Missing(PAST_THE_END, line))
        return Alignment(marks, missing)

    def whole_places(self, text: str) -> list[list[Mark]]:
        """Return each place where a short text has nodes of its own, as a heading or a link has."""
        found = (self._marks(places) for places in self._occurrences(_Sought(text).words))
        return [marks for marks in found if self._fills_its_nodes(marks)]

    def _common_runs(self, words: list[str]) -> Iterator[_Run]:
        """Yield each run that the words and the page have in common, and that cannot be made longer."""
        page = self._words
        # Runs that are shifted by the same amount are one run, until the position that is kept here.
        end_by_shift: dict[int, int] = {}
        for i, opening in enumerate(_openings(words)):
            for j in self._run_starts.get(opening, ())[:_MOST_TRIED]:
                if end_by_shift.get(j - i, 0) <= i:
                    length, longest = RUN, min(len(words) - i, len(page) - j)
                    while length < longest and words[i + length] == page[j + length]:
                        length += 1
                    end_by_shift[j - i] = i + length
                    yield _Run(length, i, j)

    def _occurrences(self, words: list[str]) -> list[range]:
        if len(words) >= RUN:
            starts = self._run_starts.get(tuple(words[:RUN]), [])
        else:
            starts = self._word_starts.get(words[0], []) if words else []
        return [range(j, j + len(words)) for j in starts if self._words[j : j + len(words)] == words][: 5 * _MOST_TRIED]

    def _place_short(self, sought: _Sought, gap: range, taken: set[int], *, must_fill_nodes: bool) -> None:
        """Put a text too short for a run, such as a heading, at the free place that is nearest to its neighbours.

        A place far from them will do only for a line that the page has once, in nodes of its own.
        """
        found = self._occurrences(sought.words[gap.start : gap.stop])
        if must_fill_nodes:
            found = [one for one in found if self._fills_its_nodes(self._marks(one))]
        neighbours = sought.neighbours(gap)

        def distance(places: range) -> int:
            return min((abs(places.start - neighbour) for neighbour in neighbours), default=0)

        nearest = min((one for one in found if taken.isdisjoint(one)), key=distance, default=None)
        if nearest and (distance(nearest) <= _NEAR or (must_fill_nodes and len(found) == 1)):
            sought.places[gap.start : gap.stop] = nearest
            taken.update(nearest)

    def _alignment(self, sought: _Sought) -> Alignment:
        missing = []
        for gap in sought.gaps():
            before = sought.places[gap.start - 1]
            after = self._marks(range(before, before + 1))[-1].node if gap.start else NOWHERE
            missing.append(Missing(after, sought.text[sought.starts[gap[0]] : sought.stops[gap[-1]]]))
        placed = sorted(place for place in sought.places if place != NOWHERE)
        marks = [mark for places in _ranges(placed) for mark in self._marks(places)]
        return Alignment(self._with_wordless_texts(marks), missing)

    def _fills_its_nodes(self, marks: list[Mark]) -> bool:
        return marks[0].start == 0 and marks[-1].stop == len(self._flow.pieces[marks[-1].node])

    def _marks(self, places: range) -> list[Mark]:
        """Neighbouring tokens have one mark in each node that they are in."""
        start, stop = self._page.starts[places[0]], self._page.stops[places[-1]]
        marks = []
        for number in range(bisect_right(self._text_stops, start), bisect_left(self._text_stops, stop) + 1):
            node = self._flow.texts[number]
            piece = self._flow.pieces[node]
            offset = self._text_stops[number] - len(piece)
            if TOKEN.search(piece):
                marks.append(self._with_punctuation(Mark(node, max(start - offset, 0), min(stop - offset, len(piece)))))
        return marks

    def _with_punctuation(self, mark: Mark) -> Mark:
        """A mark reaches to an end of its node if no token lies between."""
        piece = self._flow.pieces[mark.node]
        start = mark.start if TOKEN.search(piece, 0, mark.start) else 0
        stop = mark.stop if TOKEN.search(piece, mark.stop) else len(piece)
        return Mark(mark.node, start, stop)

    def _with_wordless_texts(self, marks: list[Mark]) -> list[Mark]:
        """A text with no token, such as a full stop after a link, goes with its paragraph or its two neighbours."""
        flow, marked = self._flow, {mark.node for mark in marks}
        paragraphs = {flow.paragraphs[node] for node in marked}
        added: list[Mark] = []
        passed = 0
        for has_words, run in groupby(flow.texts, lambda node: bool(TOKEN.search(flow.pieces[node]))):
            nodes = list(run)
            start, passed = passed, passed + len(nodes)
            if not has_words:
                is_inside = start > 0 and passed < len(flow.texts)
                is_between = is_inside and flow.texts[start - 1] in marked and flow.texts[passed] in marked
                kept = [node for node in nodes if is_between or flow.paragraphs[node] in paragraphs]
                added += [Mark(node, 0, len(flow.pieces[node])) for node in kept]
        return sorted(marks + added)


def _openings(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[i:] for i in range(RUN)), strict=False)


def _positions(items: Iterable[K]) -> dict[K, list[int]]:
    positions = defaultdict[K, list[int]](list)
    for i, item in enumerate(items):
        positions[item].append(i)
    return positions


def _ranges(numbers: list[int]) -> list[range]:
    """Join rising numbers that follow one another."""
    firsts = [i for i in range(len(numbers)) if i == 0 or numbers[i] != numbers[i - 1] + 1]
    return [range(numbers[first], numbers[stop - 1] + 1) for first, stop in pairwise([*firsts, len(numbers)])]
