"""Finding plain text, such as a corpus's true body, on the page, token by token."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from blocklens.core.page.page import Page
from blocklens.core.page.tokens import RUN, TOKEN

PAST_THE_END = 2**31
"""This number sorts after every node and every character."""
# A run that a page has more often than this, as in a table of figures, is tried at its first places only.
_MOST_TRIED = 20
# A few words that are further than this many tokens from their neighbours may be the same by chance.
_NEAR = 30
NOWHERE = -1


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


class _Sought:
    """A text that is being looked for. `places` has the position on the page of each of its tokens."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[re.Match[str]] = list(TOKEN.finditer(text))
        self.words = [token[0].casefold() for token in self.tokens]
        self.places = [NOWHERE] * len(self.words)

    def gaps(self) -> list[range]:
        """Return each stretch of tokens that has no place yet."""
        unplaced = [i for i, place in enumerate(self.places) if place == NOWHERE]
        gaps: list[range] = []
        for i in unplaced:
            start = gaps.pop().start if gaps and gaps[-1].stop == i else i
            gaps.append(range(start, i + 1))
        return gaps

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
        start, stop = self.tokens[i - 1].end(), self.tokens[i].start()
        cuts = (self.text.rfind(space, start, stop) + 1 for space in "\n\t ")
        return next(filter(None, cuts), stop)

    def _starts_line(self, i: int) -> bool:
        return i in (0, len(self.tokens)) or "\n" in self.text[self.tokens[i - 1].end() : self.tokens[i].start()]


class Aligner:
    def __init__(self, page: Page) -> None:
        self._flow = page.flow
        self._words: list[str] = []
        self._marks: list[list[Mark]] = []
        """A token has several marks where markup splits it."""
        self._read_tokens()
        self._starts: dict[tuple[str, ...], list[int]] = {}
        for i, word in enumerate(self._words):
            for opening in {(word,), tuple(self._words[i : i + RUN])}:
                self._starts.setdefault(opening, []).append(i)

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
        nodes = [NOWHERE if place == NOWHERE else self._marks[place][0].node for place in sought.places]
        firsts = [i for i in range(1, len(nodes)) if nodes[i] != nodes[i - 1]]
        edges = [0, *map(sought.edge_before, firsts), len(sought.text)]
        owners = [nodes[0] if nodes else NOWHERE, *(nodes[i] for i in firsts)]
        return [Stretch(node, start, stop) for node, (start, stop) in zip(owners, pairwise(edges), strict=True)]

    def _place(self, sought: Sequence[_Sought]) -> None:
        """Long runs go first and use their text up, so a teaser that repeats the opening is not taken for it."""
        taken: set[int] = set()
        runs = [(run, one) for one in sought for run in self._common_runs(one.words)]
        for run, one in sorted(runs, key=lambda pair: -pair[0].length):
            for step in range(run.length):
                if one.places[run.in_text + step] == NOWHERE and run.in_page + step not in taken:
                    one.places[run.in_text + step] = run.in_page + step
                    taken.add(run.in_page + step)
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
            if found := [self._joined(places) for places in self._occurrences(_Sought(line).words)]:
                whole = [one for one in found if self._fills_its_nodes(one)]
                marks += (whole or found)[0]
            else:
                missing.append(Missing(PAST_THE_END, line))
        return Alignment(marks, missing)

    def whole_places(self, text: str) -> list[list[Mark]]:
        """Return each place where a short text has nodes of its own, as a heading or a link has."""
        found = (self._joined(places) for places in self._occurrences(_Sought(text).words))
        return [marks for marks in found if self._fills_its_nodes(marks)]

    def _read_tokens(self) -> None:
        flow = self._flow
        for previous, node in pairwise([NOWHERE, *flow.texts]):
            for token in TOKEN.finditer(flow.pieces[node]):
                mark, word = Mark(node, *token.span()), token[0].casefold()
                if self._touches_last_token(mark, previous) and TOKEN.fullmatch(self._words[-1] + word):
                    self._words[-1] += word
                    self._marks[-1].append(mark)
                else:
                    self._words.append(word)
                    self._marks.append([mark])

    def _touches_last_token(self, mark: Mark, previous: int) -> bool:
        """`previous` is the text before the mark's. If it is a bracket or the like, it parts the two tokens."""
        if mark.start or self._flow.gaps[mark.node] or not self._marks:
            return False
        last = self._marks[-1][-1]
        return last.node == previous and last.stop == len(self._flow.pieces[previous])

    def _common_runs(self, words: list[str]) -> Iterator[_Run]:
        """Yield each run that the words and the page have in common, and that cannot be made longer."""
        page = self._words
        # Runs that are shifted by the same amount are one run, until the position that is kept here.
        end_by_shift: dict[int, int] = {}
        for i in range(len(words) - RUN + 1):
            for j in self._starts.get(tuple(words[i : i + RUN]), ())[:_MOST_TRIED]:
                if end_by_shift.get(j - i, 0) <= i:
                    length = RUN
                    while i + length < len(words) and j + length < len(page) and words[i + length] == page[j + length]:
                        length += 1
                    end_by_shift[j - i] = i + length
                    yield _Run(length, i, j)

    def _occurrences(self, words: list[str]) -> list[range]:
        opening = words[:RUN] if len(words) >= RUN else words[:1]
        starts = self._starts.get(tuple(opening), ())
        return [range(j, j + len(words)) for j in starts if self._words[j : j + len(words)] == words][: 5 * _MOST_TRIED]

    def _place_short(self, sought: _Sought, gap: range, taken: set[int], *, must_fill_nodes: bool) -> None:
        """Put a text too short for a run, such as a heading, at the free place that is nearest to its neighbours.

        A place far from them will do only for a line that the page has once, in nodes of its own.
        """
        found = self._occurrences(sought.words[gap.start : gap.stop])
        if must_fill_nodes:
            found = [one for one in found if self._fills_its_nodes(self._joined(one))]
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
            after = self._marks[sought.places[gap.start - 1]][-1].node if gap.start else -1
            missing.append(Missing(after, sought.text[sought.tokens[gap[0]].start() : sought.tokens[gap[-1]].end()]))
        marks = self._joined(sorted(place for place in sought.places if place != NOWHERE))
        return Alignment(self._with_wordless_texts(marks), missing)

    def _fills_its_nodes(self, marks: list[Mark]) -> bool:
        return marks[0].start == 0 and marks[-1].stop == len(self._flow.pieces[marks[-1].node])

    def _joined(self, places: Iterable[int]) -> list[Mark]:
        """Neighbouring tokens become one mark."""
        marks: list[Mark] = []
        last = -2
        for place in places:
            for mark in self._marks[place]:
                if place == last + 1 and marks[-1].node == mark.node:
                    mark = Mark(mark.node, marks.pop().start, mark.stop)
                marks.append(mark)
            last = place
        return [self._with_punctuation(mark) for mark in marks]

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
