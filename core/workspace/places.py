"""Where labels lie on a measured page. A passage is found at its own XPath with its own text, or it is lost."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.alignment import Mark, Matcher
from blocklens.core.page.locate import xpaths
from blocklens.core.page.page import Page
from blocklens.core.workspace.labels import GIVEN, SOMEWHERE, Field, Labels, Passage, Passages


class Loose(NamedTuple):
    """A passage that is not on the page, and the node after which it keeps its turn."""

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
    fields: Mapping[Field, Placed]
    blocks: tuple[Placed, ...]

    @property
    def lost(self) -> list[tuple[str, str]]:
        """What should be on the page and is not: the kind of label, and its text."""
        named = [*self.fields.items(), *(("block", block) for block in self.blocks)]
        return [
            (name, one.passage.text.strip())
            for name, placed in named
            for one in placed.loose
            if one.passage.at != GIVEN or name in ("body", "block")
        ]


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

    def whole(self, nodes: Iterable[int]) -> list[Mark]:
        return [Mark(node, 0, len(self._pieces[node])) for node in sorted(map(int, nodes)) if self._pieces[node]]

    def passages(self, placed: Placed, *, keywords: bool = False) -> Passages:
        """What `find` turns back into the same marks."""
        flow, rows, last = self.page.flow, [(one.after, 2**31, one.passage) for one in placed.loose], None
        for mark in sorted(placed.marks):
            piece, gap = self._pieces[mark.node], "\n"
            if last and last.node != mark.node:
                is_whole = mark.start == 0 and last.stop == len(self._pieces[last.node])
                gap = flow.gap_between(last.node, mark.node) or " " * (not is_whole)
                is_one = is_whole and flow.links[last.node] == flow.links[mark.node]
                if keywords and not (is_one and len(flow.run_starts([last.node, mark.node])) == 1):
                    gap = "\n"
            elif last:
                gap = "\n" if keywords else " "
            start = len(_squeezed(piece[: mark.start]))
            rows.append(
                (mark.node, mark.start, Passage(self._paths[mark.node], start, gap + piece[mark.start : mark.stop]))
            )
            last = mark
        return tuple(passage for _, _, passage in sorted(rows, key=lambda row: row[:2]))

    @cached_property
    def _paths(self) -> list[str]:
        return xpaths(self.page.snapshot)

    @cached_property
    def _nodes(self) -> dict[str, list[int]]:
        """A shadow root's texts and its host's own can share a path."""
        found: dict[str, list[int]] = {}
        for node in self.page.flow.texts:
            found.setdefault(self._paths[node], []).append(node)
        return found

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.page)

    def _find(self, passages: Passages, by_lines: bool) -> Placed:
        marks: list[Mark] = []
        loose: list[Loose] = []
        for passage in passages:
            if passage.at == SOMEWHERE:
                found, left = self._matcher.short(passage.text) if by_lines else self._matcher.long([passage.text])[0]
                marks += found
                loose += [Loose(after, Passage(GIVEN, 0, f"\n{text}")) for after, text in left]
            elif mark := self._mark(passage, marks[-1] if marks else None):
                marks.append(mark)
            else:
                loose.append(Loose(marks[-1].node if marks else -1, passage))
        return Placed(tuple(sorted(set(marks))), tuple(loose))

    def _find_blocks(self, blocks: tuple[Passages, ...]) -> tuple[Placed, ...]:
        # Those of a corpus are looked for together, so that no two take the same text.
        sought = [block for block in blocks if len(block) == 1 and block[0].at == SOMEWHERE]
        if any((block, False) not in self._known for block in sought):
            matches = self._matcher.long([block[0].text for block in sought])
            for block, (found, left) in zip(sought, matches, strict=True):
                loose = tuple(Loose(after, Passage(GIVEN, 0, f"\n{text}")) for after, text in left)
                self._known[block, False] = Placed(tuple(found), loose)
        return tuple(map(self.find, blocks))

    def _mark(self, passage: Passage, last: Mark | None) -> Mark | None:
        wanted = _squeezed(passage.text)
        for node in sorted(self._nodes.get(passage.at, ()), key=lambda node: last is not None and node <= last.node):
            piece = self._pieces[node]
            shown = _squeezed(piece)
            if shown == wanted and not passage.start:
                return Mark(node, 0, len(piece))
            if wanted and passage.start >= 0 and shown.startswith(wanted, passage.start):
                offsets = [i for i, character in enumerate(piece) if not character.isspace()]
                return Mark(node, offsets[passage.start], offsets[passage.start + len(wanted) - 1] + 1)
        return None


def _squeezed(text: str) -> str:
    """A style sheet decides what becomes of white space, and another viewport may have another."""
    return "".join(text.split())
