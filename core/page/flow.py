"""The page's text as it reads: pieces, the white space between them, lines and paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page import raised
from blocklens.core.page.code import starts_code, starts_line
from blocklens.core.page.grid import column_by_cell
from blocklens.core.page.snapshot import TEXT, Snapshot

_WIDE = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_IS_WIDE = re.compile(f"[{_WIDE}]").match
# A line end in the source is a space, except between Chinese or Japanese characters.
_WRAP_IN_WIDE_TEXT = re.compile(f"(?<=[{_WIDE}])[ \t]*\n[ \t\n]*(?=[{_WIDE}])")
_SPACES = re.compile("[ \t\r\n\f\xa0]{2,}|[\t\r\n\f\xa0]")
_SPACES_IN_LINE = re.compile("[ \t\xa0]+")
_LINE_END = re.compile(" ?\n ?")
_BLANK_LINES = re.compile("\n{3,}")
_SOURCE_WRAP = re.compile("[ \t]*\n[ \t]*")
_UNPRINTED = re.compile("[\xad\u200b\ufeff]")
# Inline boxes this many ems apart are separate words, with or without a space in the source.
_WORD_GAP = 0.3
# A flex box makes blocks of these, though they stay on their line.
_PHRASES = frozenset({"span", "b", "strong", "i", "em", "code", "label", "small", "time"})
_MAY_BE_CODE = frozenset({"pre", "code", "div", "table"})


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
        self.code = [-1] * count
        """This is the block of code that a node is in, or -1."""
        self.after_line_break: set[int] = set()
        """These texts start a line in the same block as the text before, with no blank line between."""
        self.note_marks: list[int] = []
        """These links are the marks of footnotes."""
        self.as_shown: dict[int, str] = {}
        """This has the page's own words for each piece that was given a bracket or a sign."""
        self._indents: dict[int, str] = {}
        self._columns: dict[int, dict[int, int]] = {}
        self._has_cells = any(style.display == "cell" for style in snapshot.styles)
        may_be_raised = self._read(snapshot)
        self._previous = [-1] * count
        for text, before in zip(self.texts[1:], self.texts, strict=False):
            self._previous[text] = before
        self._part_raised_texts(snapshot, may_be_raised)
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

    def length_added(self, nodes: Nodes, to: Nodes) -> int:
        """Return how much longer the text of `to` grows with these nodes. Spaces and line ends count."""
        return len(self.text(np.union1d(nodes, to))) - len(self.text(to))

    def line(self, nodes: Nodes | Iterable[int]) -> str:
        """Return the same text on one line."""
        text = self.text(nodes)
        return " ".join((_WRAP_IN_WIDE_TEXT.sub("", text) if "\n" in text else text).split())

    def run_starts(self, texts: Nodes | Iterable[int]) -> list[int]:
        """Return the first of each run of these texts that follow one another on the page."""
        among = set(map(int, texts))
        return sorted(node for node in among if self._previous[node] not in among)

    def text_before(self, text: int) -> int:
        """Return -1 for the page's first text, as `text_after` does for its last."""
        return self._previous[text] if text >= 0 else -1

    def text_after(self, text: int) -> int:
        at = bisect_right(self.texts, text)
        return self.texts[at] if at < len(self.texts) else -1

    def by_paragraph(self, nodes: Iterable[int]) -> list[list[int]]:
        """Return the texts among these nodes, a paragraph at a time."""
        texts = (node for node in nodes if self.pieces[node])
        return [list(run) for _, run in groupby(texts, self.paragraphs.__getitem__)]

    def gap_between(self, first: int, second: int) -> str:
        """Return the white space to put between two texts, whatever was left out between them."""
        if self._previous[second] == first >= 0:
            return self.gaps[second]
        if self.code[second] >= 0:
            return self._gap_in_code(first, second)
        return " " if self.paragraphs[first] == self.paragraphs[second] else "\n"

    def indent(self, node: int) -> str:
        """Return the white space that a text of code starts with, on its own line."""
        return self._indents.get(node, "")

    def _gap_in_code(self, first: int, second: int) -> str:
        """What was left out, such as a line's number, may have had the line's end before it."""
        if self.code[first] != self.code[second]:
            return "\n" + self.indent(second)
        left_out = sum(gap.count("\n") for gap in self.gaps[first + 1 : second])
        line_ends = max(left_out, self.gaps[second].count("\n"))
        return "\n" * line_ends + self.indent(second) if line_ends else " "

    def _read(self, snapshot: Snapshot) -> list[int]:
        """Return the elements that may be footnote marks, powers or indices."""
        parents, styles, attributes = snapshot.parents, snapshot.style_of, snapshot.attributes
        containers, links, code = self.containers, self.links, self.code
        # This is the inline-block that each node is in, or -1.
        inline_blocks = [-1] * len(snapshot)
        may_be_raised = []
        last, paragraph, space, breaks, last_block, code_lines = -1, 0, "", 0, -1, 0
        for node, tag in enumerate(snapshot.tags):
            parent, style = parents[node] if node else 0, styles[node]
            containers[node], links[node], inline_blocks[node] = (
                containers[parent],
                links[parent],
                inline_blocks[parent],
            )
            in_code = code[parent] >= 0
            if in_code:
                code[node] = code[parent]
            if tag != TEXT:
                if in_code:
                    code_lines += style.display == "inline" and starts_line(snapshot, node)
                elif (tag in _MAY_BE_CODE or style.white_space == "keep") and starts_code(snapshot, node):
                    code[node] = self._block_of_code(snapshot, last, node)
                if tag == "br":
                    breaks += 1
                    space += "\n"
                elif style.display == "inline-block":
                    inline_blocks[node] = node
                elif style.display != "inline":
                    containers[node] = node
                    # A floated or positioned picture does not end the line that it stands in.
                    last_block = node if style.position in ("static", "sticky") else last_block
                if tag == "a" and (address := snapshot.attribute(node, "href")):
                    links[node] = node
                    if "#" in address:
                        may_be_raised.append(node)
                elif tag in ("sup", "sub"):
                    may_be_raised.append(node)
                continue

            raw = snapshot.texts[node]
            raw = raw if raw.isascii() else _UNPRINTED.sub("", raw)
            keeps_space = in_code or style.white_space == "keep"
            if keeps_space:
                raw = _with_shown_line_ends(snapshot, node, raw)
            piece = raw.strip()
            if not piece:
                space += raw
                continue
            start = raw.index(piece[0])
            leading = raw[:start]
            space, trailing = space + leading, raw[start + len(piece) :]
            if last < 0 or containers[last] != containers[node] or last_block > last:
                paragraph += 1
                if keeps_space:
                    gap = self._gap_before_kept_space(snapshot, last, node, leading, breaks)
                elif last >= 0 and containers[last] == containers[node] and self._is_icon(snapshot, last_block, last):
                    gap = " " if piece[0].isalnum() or leading else ""
                else:
                    gap = self._paragraph_gap(snapshot, last, node)
            elif keeps_space:
                gap = "\n" * code_lines + space if code_lines and "\n" not in space else space
            elif breaks or (style.white_space == "lines" and "\n" in space):
                paragraph += 1
                gap = "\n"
                if (space.count("\n") if style.white_space == "lines" else breaks) == 1:
                    self.after_line_break.add(node)
            elif space:
                wrapped = "\n" in space and _IS_WIDE(piece[0]) and _IS_WIDE(self.pieces[last][-1])
                gap = "" if wrapped else " "
            else:
                gap = " " if inline_blocks[last] != inline_blocks[node] and _stand_apart(snapshot, last, node) else ""
            if in_code:
                self._indents[node] = leading.rpartition("\n")[2].replace("\xa0", " ")
            self.pieces[node] = _collapse(piece, "keep" if in_code else style.white_space)
            self.gaps[node] = gap.replace("\xa0", " ")
            self.paragraphs[node] = paragraph
            self.texts.append(node)
            if attributes[node] and piece.startswith("$$"):
                # A displayed formula has a line to itself.
                paragraph += last >= 0 and self.paragraphs[last] == paragraph
                self.paragraphs[node], self.gaps[node] = paragraph, gap if "\t" in gap else "\n"
                self.after_line_break.discard(node)
                last_block = node + 1
            last, space, breaks, code_lines = node, trailing, 0, 0
        return may_be_raised

    def _gap_before_kept_space(self, snapshot: Snapshot, last: int, node: int, leading: str, breaks: int) -> str:
        """A new block starts with its indentation. Inside one piece of code it keeps the blank lines before it too."""
        indent = leading.rpartition("\n")[2]
        if self.code[node] < 0:
            return self._paragraph_gap(snapshot, last, node) + indent
        line_ends = max(breaks, 1 + leading.count("\n")) if self.code[last] == self.code[node] else 1
        return "\n" * line_ends + indent

    def _is_icon(self, snapshot: Snapshot, block: int, last: int) -> bool:
        """Without its style sheet, the icon at the end of a link is a block, and would cut the sentence in two."""
        link = self.links[last]
        return link >= 0 and snapshot.holds(link, block) and "svg" in snapshot.tags[last : snapshot.ends[link]]

    def _block_of_code(self, snapshot: Snapshot, last: int, node: int) -> int:
        """Editors lay code out as a `div` or a row for each line. Lines that follow one another are one block."""
        block = self.code[last] if last >= 0 else -1
        if block < 0 or snapshot.tags[node] != snapshot.tags[block] or snapshot.tags[node] in ("pre", "code"):
            return node
        first, second = snapshot.parents[block], snapshot.parents[node]
        if snapshot.tags[node] == "td":
            first, second = snapshot.parents[first], snapshot.parents[second]
        is_one_line = "\n" not in self.pieces[last] and self.containers[last] >= block
        is_line = snapshot.parents[self.containers[last]] == snapshot.parents[node] or snapshot.tags[node] == "td"
        return block if first == second and is_one_line and is_line else node

    def _part_raised_texts(self, snapshot: Snapshot, elements: list[int]) -> None:
        pieces, changed = self.pieces, dict[int, str]()
        for element in elements:
            tag = snapshot.tags[element]
            if self.code[element] >= 0 or (tag == "a" and not raised.is_note_mark(snapshot, pieces, element)):
                continue
            texts = [node for node in range(element, snapshot.ends[element]) if pieces[node]]
            before = self._previous[texts[0]] if texts else -1
            if before < 0 or self.containers[before] != self.containers[texts[0]]:
                continue
            if tag == "a":
                self.note_marks.append(element)
                changed |= raised.bracketed(pieces, before, texts)
            elif not self.gaps[texts[0]] and texts[0] not in changed:
                changed[texts[0]] = raised.signed(tag, pieces[before], pieces[texts[0]])
        for node, piece in changed.items():
            if piece != pieces[node]:
                self.as_shown[node], pieces[node] = pieces[node], piece

    def _paragraph_gap(self, snapshot: Snapshot, last: int, node: int) -> str:
        """Return a line end, or in a table's row a tab for each column, so that no value is shifted."""
        cell = _cell_filled_by(snapshot, self.containers[node]) if self._has_cells else -1
        if cell < 0 or last < 0 or last > cell:
            return " " if snapshot.rendered and last >= 0 and self._share_a_line(snapshot, last, node) else "\n"
        row = snapshot.parents[cell]
        if last < row:
            return "\n" + "\t" * self._column(snapshot, cell)
        before = _cell_filled_by(snapshot, self.containers[last])
        if before < 0 or snapshot.parents[before] != row:
            return "\n"
        return "\t" * max(self._column(snapshot, cell) - self._column(snapshot, before), 1)

    def _column(self, snapshot: Snapshot, cell: int) -> int:
        """A style sheet can make a cell of any element, and such a cell is never merged."""
        row = snapshot.parents[cell]
        is_real = snapshot.tags[row] == "tr"
        table = next((one for one in snapshot.ancestors(row) if snapshot.tags[one] == "table"), row) if is_real else row
        if table not in self._columns:
            cells = (one for one in snapshot.children(row) if snapshot.style_of[one].display == "cell")
            self._columns[table] = (
                column_by_cell(snapshot, table) if is_real else {one: i for i, one in enumerate(cells)}
            )
        return self._columns[table].get(cell, 0)

    def _share_a_line(self, snapshot: Snapshot, last: int, node: int) -> bool:
        first, second = self.containers[last], self.containers[node]
        if first == second:
            return False
        holder = snapshot.parents[max(first, second)]
        if not all(
            one == holder or (snapshot.tags[one] in _PHRASES and snapshot.parents[one] == holder)
            for one in (first, second)
        ):
            return False
        before, after = snapshot.boxes[last].tolist(), snapshot.boxes[node].tolist()
        size = snapshot.style_of[node].font_size
        apart = max(after[0] - before[2], before[0] - after[2])
        return bool(-1 <= apart < 4 * size and after[1] < before[3] - size / 2 and before[1] < after[3] - size / 2)


def _with_shown_line_ends(snapshot: Snapshot, node: int, raw: str) -> str:
    """In code whose lines end in `br`, a line end in the source shows nothing."""
    raw = raw.replace("\r\n", "\n").replace("\r", "\n")
    is_beside_break = "br" in snapshot.tags[node - 1 : node + 2]
    return _SOURCE_WRAP.sub("", raw) if is_beside_break and snapshot.style_of[node].white_space == "collapse" else raw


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
        return _BLANK_LINES.sub("\n\n", _LINE_END.sub("\n", _SPACES_IN_LINE.sub(" ", piece.replace("\r", ""))))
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
