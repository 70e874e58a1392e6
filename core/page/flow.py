"""The page's text as it reads: pieces, the white space between them, lines and paragraphs."""

import re
from collections.abc import Iterable

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.snapshot import TEXT, Snapshot

_WIDE = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_IS_WIDE = re.compile(f"[{_WIDE}]").match
# A line end in the source is a space, except between Chinese or Japanese characters.
_WRAP_IN_WIDE_TEXT = re.compile(f"(?<=[{_WIDE}])[ \t]*\n[ \t\n]*(?=[{_WIDE}])")
_SPACES = re.compile("[ \t\r\n\f\xa0]{2,}|[\t\r\n\f\xa0]")
_SPACES_IN_LINE = re.compile("[ \t\xa0]+")
_LINE_ENDS = re.compile(r" ?\n\s*")
_UNPRINTED = re.compile("[\xad\u200b\ufeff]")
# Inline boxes this many ems apart are separate words, with or without a space in the source.
_WORD_GAP = 0.3


class Flow:
    """These lists are indexed by node. They hold "" or 0 for a node that is not a text."""

    def __init__(self, snapshot: Snapshot) -> None:
        count = len(snapshot)
        self.pieces = [""] * count
        """A piece is a text without the white space around it."""
        self.gaps = [""] * count
        """A gap is the white space that a reader sees before a text."""
        self.paragraphs = [0] * count
        """Paragraphs are numbered from 1. A `br` or a table cell starts one too."""
        self.containers = [0] * count
        """A node's container is the nearest element around it that is laid out as a block."""
        self.links = [-1] * count
        """This is the link that a node is in, or -1."""
        self.texts: list[int] = []
        """These are the text nodes, in order."""
        self._read(snapshot)
        self._previous = dict(zip(self.texts[1:], self.texts, strict=False))
        self.lengths = np.fromiter(map(len, self.pieces), np.int64, count)
        self.link_lengths = np.where(np.array(self.links) >= 0, self.lengths, 0)

    def text(self, nodes: Nodes | Iterable[int]) -> str:
        """Return the text of these nodes, in document order, one paragraph a line."""
        pieces, parts, last = self.pieces, [], -1
        for node in sorted(nodes.tolist() if isinstance(nodes, np.ndarray) else nodes):
            if not pieces[node]:
                continue
            if last >= 0:
                parts.append(self.gap_between(last, node))
            parts.append(pieces[node])
            last = node
        return "".join(parts)

    def line(self, nodes: Nodes | Iterable[int]) -> str:
        """Return the same text on one line."""
        return " ".join(_WRAP_IN_WIDE_TEXT.sub("", self.text(nodes)).split())

    def run_starts(self, texts: Nodes | Iterable[int]) -> list[int]:
        """Return the first of each run of these texts that follow one another on the page."""
        among = set(map(int, texts))
        return sorted(node for node in among if self._previous.get(node) not in among)

    def gap_between(self, first: int, second: int) -> str:
        """Return the white space to put between two texts, whatever was left out between them."""
        if self._previous.get(second) == first:
            return self.gaps[second]
        return " " if self.paragraphs[first] == self.paragraphs[second] else "\n"

    def _read(self, snapshot: Snapshot) -> None:
        parents, styles = snapshot.parents, snapshot.style_of
        containers, links = self.containers, self.links
        # This is the inline-block that each node is in, or -1.
        inline_blocks = [-1] * len(snapshot)
        last, paragraph, space, breaks, last_block = -1, 0, "", 0, -1
        for node, tag in enumerate(snapshot.tags):
            parent, style = parents[node] if node else 0, styles[node]
            containers[node], links[node], inline_blocks[node] = (
                containers[parent],
                links[parent],
                inline_blocks[parent],
            )
            if tag != TEXT:
                if tag == "br":
                    breaks += 1
                    space += "\n"
                elif style.display == "inline-block":
                    inline_blocks[node] = node
                elif style.display != "inline":
                    containers[node] = node
                    # A floated or positioned picture does not end the line that it stands in.
                    last_block = node if style.position in ("static", "sticky") else last_block
                if tag == "a" and snapshot.attribute(node, "href"):
                    links[node] = node
                continue

            raw = snapshot.texts[node]
            raw = raw if raw.isascii() else _UNPRINTED.sub("", raw)
            piece = raw.strip()
            if not piece:
                space += raw
                continue
            start = raw.index(piece[0])
            space, trailing = space + raw[:start], raw[start + len(piece) :]
            keeps_space = style.white_space == "keep"
            if last < 0 or containers[last] != containers[node] or last_block > last:
                paragraph += 1
                gap = self._paragraph_gap(snapshot, last, node)
                gap += raw[:start].rpartition("\n")[2] if keeps_space else ""
            elif keeps_space:
                gap = space
            elif breaks or (style.white_space == "lines" and "\n" in space):
                paragraph += 1
                gap = "\n"
            elif space:
                wrapped = "\n" in space and _IS_WIDE(piece[0]) and _IS_WIDE(self.pieces[last][-1])
                gap = "" if wrapped else " "
            else:
                gap = " " if inline_blocks[last] != inline_blocks[node] and _stand_apart(snapshot, last, node) else ""
            self.pieces[node] = _collapse(piece, style.white_space)
            self.gaps[node] = gap.replace("\xa0", " ")
            self.paragraphs[node] = paragraph
            self.texts.append(node)
            last, space, breaks = node, trailing, 0

    def _paragraph_gap(self, snapshot: Snapshot, last: int, node: int) -> str:
        """Return a line end, or in a table's row a tab for each column, so that an empty cell shifts nothing."""
        cell = _cell_filled_by(snapshot, self.containers[node])
        if cell < 0 or last < 0 or last > cell:
            return "\n"
        row, skipped, before = snapshot.parents[cell], 0, cell - 1
        while before > row:
            while snapshot.parents[before] != row:
                before = snapshot.parents[before]
            if before <= last:
                break
            if snapshot.style_of[before].display == "cell":
                skipped += 1
            before -= 1
        if last > row:
            return "\t" * (skipped + 1) if _cell_filled_by(snapshot, self.containers[last]) == before else "\n"
        # Beside code, an empty cell is where a style sheet draws the line's number.
        return "\n" if snapshot.style_of[node].white_space == "keep" else "\n" + "\t" * skipped


def _cell_filled_by(snapshot: Snapshot, node: int) -> int:
    """Return the table cell that a block is or is all of, or else -1."""
    while snapshot.style_of[node].display != "cell":
        parent = snapshot.parents[node]
        if not node or parent != node - 1 or snapshot.ends[parent] != snapshot.ends[node]:
            return -1
        node = parent
    return node


def _collapse(piece: str, white_space: str) -> str:
    if white_space == "keep":
        return piece.replace("\xa0", " ")
    if white_space == "lines":
        return _LINE_ENDS.sub("\n", _SPACES_IN_LINE.sub(" ", piece))
    if "  " not in piece and piece.isprintable():
        return piece
    if "\n" in piece and not piece.isascii():
        piece = _WRAP_IN_WIDE_TEXT.sub("", piece)
    return _SPACES.sub(" ", piece)


def _stand_apart(snapshot: Snapshot, first: int, second: int) -> bool:
    if not snapshot.rendered:
        return False
    before, after = snapshot.boxes[first], snapshot.boxes[second]
    gap = max(after[0] - before[2], before[0] - after[2])
    return bool(gap >= _WORD_GAP * snapshot.style_of[second].font_size or after[1] >= before[3] - 1)
