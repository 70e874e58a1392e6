"""Where labels lie on a measured page. A passage is found at its own XPath with its own text, or it is lost."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Role
from blocklens.core.page.alignment import PAST_THE_END, Aligner, Alignment, Mark
from blocklens.core.page.locate import xpaths
from blocklens.core.page.page import Page
from blocklens.core.workspace.labels import GIVEN, SOMEWHERE, Labels, Passage, Passages, items_apart


class Loose(NamedTuple):
    """This passage is not on the page. In the label's text it comes after the node `after`."""

    after: int
    passage: Passage


@dataclass(frozen=True)
class Placed:
    marks: tuple[Mark, ...] = ()
    loose: tuple[Loose, ...] = ()

    @cached_property
    def nodes(self) -> Nodes:
        return np.unique(np.array([mark.node for mark in self.marks], dtype=np.intp))


@dataclass(frozen=True)
class PlacedLabels:
    fields: Mapping[Role, Placed]
    blocks: tuple[Placed, ...]

    @property
    def lost(self) -> list[tuple[Role, str]]:
        """These texts should be on the page and are not. One that was typed into a field need not be."""
        return [
            (name, one.passage.text.strip())
            for name, placed in self.fields.items()
            for one in placed.loose
            if one.passage.at != GIVEN or name == "body"
        ]

    @property
    def lost_from_blocks(self) -> list[str]:
        return [one.passage.text.strip() or "a picture" for block in self.blocks for one in block.loose]


class Places:
    def __init__(self, page: Page) -> None:
        self.page, self._pieces = page, page.flow.pieces
        self._known: dict[tuple[Passages, bool], Placed] = {}

    def place(self, labels: Labels) -> PlacedLabels:
        fields = {name: self.find(passages, by_lines=name != "body") for name, passages in labels.fields.items()}
        return PlacedLabels(fields, self._find_blocks(labels.blocks))

    def find(self, passages: Passages, *, by_lines: bool = False) -> Placed:
        if (passages, by_lines) not in self._known:
            self._known[passages, by_lines] = self._find(passages, by_lines)
        return self._known[passages, by_lines]

    @cached_property
    def pictures(self) -> frozenset[int]:
        """A block may have pictures among its texts. A picture's mark and its passage are empty."""
        return frozenset(node for node in self.page.snapshot.pictures if not self._pieces[node])

    def marks_of(self, nodes: Iterable[int], *, with_pictures: bool = False) -> list[Mark]:
        wanted = (node for node in map(int, nodes) if self._pieces[node] or (with_pictures and node in self.pictures))
        return [Mark(node, 0, len(self._pieces[node])) for node in sorted(wanted)]

    def passages(self, placed: Placed, *, is_list: bool = False) -> Passages:
        """Return the passages that `find` turns back into the same marks."""
        rows = [((one.after, PAST_THE_END), one.passage) for one in placed.loose]
        last = None
        for mark in sorted(placed.marks):
            piece = self._pieces[mark.node]
            if not piece:
                rows.append(((mark.node, 0), Passage(self._paths[mark.node], 0, "")))
                continue
            gap = self._gap(last, mark, is_list) if last else "\n"
            offset = len(_without_spaces(piece[: mark.start]))
            passage = Passage(self._paths[mark.node], offset, gap + piece[mark.start : mark.stop])
            rows.append(((mark.node, mark.start), passage))
            last = mark
        passages = tuple(passage for _, passage in sorted(rows, key=lambda row: row[0]))
        return items_apart(passages) if is_list else passages

    def _gap(self, last: Mark, mark: Mark, is_list: bool) -> str:
        """Return the white space between two marks. A list's items are a line each, unless only markup splits one."""
        flow = self.page.flow
        if last.node == mark.node:
            return "\n" if is_list else " "
        reach_their_ends = mark.start == 0 and last.stop == len(self._pieces[last.node])
        if is_list:
            are_neighbours = reach_their_ends and len(flow.run_starts([last.node, mark.node])) == 1
            if not are_neighbours or flow.links[last.node] != flow.links[mark.node]:
                return "\n"
        return flow.gap_between(last.node, mark.node) or ("" if reach_their_ends else " ")

    @cached_property
    def _paths(self) -> list[str]:
        return xpaths(self.page.snapshot)

    @cached_property
    def _nodes(self) -> dict[str, list[int]]:
        """A shadow root's texts and its host's own can share a path."""
        found: dict[str, list[int]] = {}
        for node in (*self.page.flow.texts, *self.pictures):
            found.setdefault(self._paths[node], []).append(node)
        return found

    @cached_property
    def _aligner(self) -> Aligner:
        return Aligner(self.page)

    def _find(self, passages: Passages, by_lines: bool) -> Placed:
        marks: list[Mark] = []
        loose: list[Loose] = []
        for passage in passages:
            if passage.at == SOMEWHERE:
                aligner, text = self._aligner, passage.text
                found = _placed(aligner.align_lines(text) if by_lines else aligner.align_texts([text])[0])
                marks += found.marks
                loose += found.loose
            elif mark := self._mark(passage, marks[-1] if marks else None):
                marks.append(mark)
            else:
                loose.append(Loose(marks[-1].node if marks else -1, passage))
        return Placed(tuple(sorted(set(marks))), tuple(loose))

    def _find_blocks(self, blocks: tuple[Passages, ...]) -> tuple[Placed, ...]:
        # Those of a corpus are looked for together, so that no two take the same text.
        sought = [block for block in blocks if len(block) == 1 and block[0].at == SOMEWHERE]
        if any((block, False) not in self._known for block in sought):
            alignments = self._aligner.align_texts([block[0].text for block in sought])
            for block, alignment in zip(sought, alignments, strict=True):
                self._known[block, False] = _placed(alignment)
        return tuple(map(self.find, blocks))

    def _mark(self, passage: Passage, last: Mark | None) -> Mark | None:
        wanted = _without_spaces(passage.text)
        for node in sorted(self._nodes.get(passage.at, ()), key=lambda node: last is not None and node <= last.node):
            piece = self._pieces[node]
            shown = _without_spaces(piece)
            if shown == wanted and not passage.start:
                return Mark(node, 0, len(piece))
            if wanted and passage.start >= 0 and shown.startswith(wanted, passage.start):
                offsets = [i for i, character in enumerate(piece) if not character.isspace()]
                return Mark(node, offsets[passage.start], offsets[passage.start + len(wanted) - 1] + 1)
            if wanted and wanted == _without_spaces(self.page.flow.as_shown.get(node, "")):
                return Mark(node, 0, len(piece))
        return self._formula_around(passage.at)

    def _formula_around(self, path: str) -> Mark | None:
        """Older labels name the texts that a formula is drawn with."""
        while self._formulas and (path := path.rpartition("/")[0]):
            if (node := self._formulas.get(path)) is not None:
                return Mark(node, 0, len(self._pieces[node]))
        return None

    @cached_property
    def _formulas(self) -> dict[str, int]:
        return {self._paths[node]: node for node in self.page.snapshot.formulas}


def _placed(alignment: Alignment) -> Placed:
    loose = (Loose(after, Passage(GIVEN, 0, f"\n{text}")) for after, text in alignment.missing)
    return Placed(tuple(alignment.marks), tuple(loose))


def _without_spaces(text: str) -> str:
    """A style sheet decides what becomes of white space, and another viewport may have another."""
    return "".join(text.split())
