"""The tree of clean HTML. It is built anew from the chosen texts, so nothing of the page can run in it."""

import re
from collections.abc import Sequence

import numpy as np
from turbohtml import Element, Text

from blocklens.core.article.nesting import Box, Mark, Nest, Nesting, without_bare_holders
from blocklens.core.article.pictures import body_pictures
from blocklens.core.article.settings import LINKS, PICTURES
from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Values
from blocklens.core.page.grid import CELLS, Span, rows_of
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.code_language import language_of

_LINE_ENDS = re.compile(r"[ \t]*\n(\s*\n)?([ \t]*)")
_SPACES = re.compile(r"[ \t\r\f\v]+")
_HOLD_TEXT = frozenset({"li", "dt", "dd", "caption", "figcaption", *CELLS})
# In bytes. Outside `p`, a longer line that ends in `br` is a paragraph, and a shorter one is verse or an address.
_LONGEST_LINE = 120
_NEW_LINE, _NEW_PARAGRAPH = "\n", "\n\n"


def article_tree(page: Page, title: str, body: Nodes | str, keywords: Sequence[str], settings: Values) -> Element:
    """A body that is given as text has a paragraph for each line."""
    language = page.snapshot.head.language
    article = Element("article", {"dir": "auto", "lang": language} if language else {"dir": "auto"})
    if title:
        add(article, "h1").append(Text(title))
    if isinstance(body, str):
        for line in filter(str.strip, body.splitlines()):
            add(article, "p").append(Text(line.strip()))
    else:
        _Writer(page, body, settings, article).write()
    if keywords:
        add(add(article, "footer"), "p").append(Text(f"Keywords: {', '.join(keywords)}"))
    return article


def add(parent: Element, tag: str, attributes: dict[str, str] | None = None) -> Element:
    element = Element(tag, attributes or {})
    parent.append(element)
    return element


class _Writer:
    def __init__(self, page: Page, nodes: Nodes, settings: Values, article: Element) -> None:
        self.page, self.snapshot, self.flow, self.article = page, page.snapshot, page.flow, article
        self.chosen = page.snapshot.mask(nodes)
        self.nesting = Nesting(page, self.chosen, settings[LINKS])
        self.pictures = body_pictures(page, self.chosen) if settings[PICTURES] else {}
        self.spans: dict[int, Span] = {}
        # These are the open elements, from the outside in: boxes, then a paragraph or a block of code, then marks.
        self.boxes: list[tuple[Box, Element]] = []
        self.paragraph: Element | None = None
        self.marks: list[tuple[Mark, Element]] = []
        self.line_size = 0

    def write(self) -> None:
        last = -1
        for leaf in self._leaves():
            nest = self.nesting.of(leaf)
            self._open_boxes(nest.boxes if self.snapshot.tags[leaf] == "tr" else without_bare_holders(nest.boxes))
            if self.flow.code[leaf] >= 0 and self.flow.pieces[leaf]:
                self._write_code(last, leaf)
            elif self.flow.pieces[leaf] or leaf in self.pictures:
                gap = self._gap(last, leaf, nest)
                if gap and self.marks and self.marks[-1][0].tag == "code" and not self._share_code(last, leaf):
                    self.marks.pop()
                self._write_gap(gap, nest)
                self._write_leaf(leaf, nest)
            else:
                continue
            last = leaf
        for paragraph in self.article.select("p:only-of-type:first-child"):
            if isinstance(holder := paragraph.parent, Element) and holder.tag in _HOLD_TEXT:
                paragraph.unwrap()

    def _leaves(self) -> list[int]:
        """List the chosen texts, the pictures among them, and the rows and cells that keep a table's shape."""
        leaves = np.flatnonzero(self.chosen & (self.flow.lengths > 0)).tolist()
        leaves += [picture for picture, address in self.pictures.items() if address]
        length = self.nesting.chosen_length
        for table in self.snapshot.with_tag("table"):
            if length(table) and self.nesting.is_data_table(table):
                rows = rows_of(self.snapshot, table)
                merges_rows = any(down > 1 for cells in rows.values() for _, down in cells.values())
                for row, cells in rows.items():
                    self.spans |= cells
                    if merges_rows or length(row):
                        leaves += [row, *cells]
        return sorted(leaves)

    def _open_boxes(self, boxes: tuple[Box, ...]) -> None:
        shared = _shared_length([box for box, _ in self.boxes], boxes)
        if shared == len(self.boxes) == len(boxes):
            return
        del self.boxes[shared:]
        self.paragraph = None
        for i, box in enumerate(boxes[shared:], shared):
            numbers = {}
            if box.tag == "ol" and i + 1 < len(boxes):
                numbers = {"start": self.nesting.numbers[boxes[i + 1].node]}
            elif box.node in self.spans:
                numbers = dict(zip(("colspan", "rowspan"), self.spans[box.node], strict=True))
            attributes = {name: str(number) for name, number in numbers.items() if number != 1}
            self.boxes.append((box, add(self._innermost_box(), box.tag, attributes)))

    def _innermost_box(self) -> Element:
        return self.boxes[-1][1] if self.boxes else self.article

    def _write_code(self, last: int, leaf: int) -> None:
        flow = self.flow
        if self.paragraph is not None and flow.code[last] == flow.code[leaf]:
            gap = flow.gap_between(last, leaf)
        else:
            language = language_of(self.page, flow.code[leaf])
            names = {"class": f"language-{language}"} if language else {}
            self.paragraph, gap = add(add(self._innermost_box(), "pre"), "code", names), flow.indent(leaf)
        self.paragraph.append(Text(gap + flow.pieces[leaf]))

    def _share_code(self, last: int, leaf: int) -> bool:
        """Two names in code, with a space between them, are not one line of code."""
        return Mark("code") in self.nesting.of(self.snapshot.common_ancestor(last, leaf)).marks

    def _gap(self, last: int, leaf: int, nest: Nest) -> str:
        """Return the white space between two leaves in the same box. A blank line in it starts a new paragraph."""
        flow, snapshot = self.flow, self.snapshot
        keeps_space = snapshot.style_of[leaf].white_space == "keep"
        indent = flow.gaps[leaf].rpartition("\n")[2].strip("\t") if keeps_space and "\n" in flow.gaps[leaf] else ""
        if self.paragraph is None or flow.code[last] >= 0:
            return _NEW_PARAGRAPH + indent
        if last in self.pictures or leaf in self.pictures:
            return self._gap_beside_picture(last, leaf)
        gap = flow.gap_between(last, leaf)
        if flow.paragraphs[last] == flow.paragraphs[leaf] or gap in ("", " "):
            return gap
        if "\t" in gap and "\n" not in gap and self.line_size + self.page.sizes[leaf] <= 2 * _LONGEST_LINE:
            return " "
        is_short = self.line_size <= _LONGEST_LINE or snapshot.tags[flow.containers[leaf]] == "p"
        is_next_line = leaf in flow.after_line_break and flow.paragraphs[leaf] == flow.paragraphs[last] + 1
        return _NEW_LINE if is_next_line and (is_short or nest.innermost == "li") else _NEW_PARAGRAPH + indent

    def _gap_beside_picture(self, last: int, leaf: int) -> str:
        snapshot, between = self.snapshot, range(last, leaf + 1)
        has_block = any(
            snapshot.style_of[node].display in ("block", "cell") for node in between if not snapshot.texts[node]
        )
        if has_block or self.flow.containers[last] != self.flow.containers[leaf]:
            return _NEW_PARAGRAPH
        if "br" in snapshot.tags[last:leaf]:
            return _NEW_PARAGRAPH
        edges = snapshot.texts[last][-1:] + snapshot.texts[leaf][:1]
        return "" if edges.strip() else " "

    def _write_gap(self, gap: str, nest: Nest) -> None:
        """White space goes outside inline markup, unless the same markup is on both sides of it."""
        del self.marks[_shared_length([mark for mark, _ in self.marks], nest.marks) :]
        line_ends, indent = gap.count("\n"), gap.rpartition("\n")[2]
        if nest.innermost in HEADINGS and self.paragraph is not None:
            line_ends, gap = 0, gap and " "
        if line_ends > 1 or self.paragraph is None:
            holder = self._innermost_box()
            self.paragraph = holder if nest.innermost in HEADINGS else add(holder, "p")
            self.marks.clear()
        elif line_ends:
            # Markdown cannot break a line inside code.
            self.marks = [(mark, element) for mark, element in self.marks if mark.tag != "code"]
            add(self._innermost(), "br")
        elif gap:
            self._innermost().append(Text(" "))
        if line_ends:
            self.line_size = 0
            if indent and nest.innermost not in HEADINGS:
                self._innermost().append(Text("\xa0" * len(indent.expandtabs(4))))

    def _write_leaf(self, leaf: int, nest: Nest) -> None:
        if leaf in self.pictures:
            alt = " ".join(self.snapshot.attribute(leaf, "alt").split())
            add(self._open_marks(nest, ("a",)), "img", {"src": self.pictures[leaf], "alt": alt})
            return
        piece = self.flow.pieces[leaf]
        if self.snapshot.attributes[leaf] and piece.startswith("$"):
            add(self._open_marks(nest, ("a",)), "span", {"class": "math"}).append(Text(piece))
            return
        if not piece.startswith("["):
            piece = self.flow.as_shown.get(leaf, piece)
        start = 0
        for line_end in _LINE_ENDS.finditer(piece):
            self._write_words(piece[start : line_end.start()], nest)
            self._write_gap((_NEW_PARAGRAPH if line_end[1] else _NEW_LINE) + line_end[2], nest)
            start = line_end.end()
        self._write_words(piece[start:], nest)

    def _write_words(self, words: str, nest: Nest) -> None:
        self._open_marks(nest).append(Text(_SPACES.sub(" ", words)))
        self.line_size += len(words.encode(errors="replace"))

    def _open_marks(self, nest: Nest, only: tuple[str, ...] = ()) -> Element:
        marks = [mark for mark in nest.marks if not only or mark.tag in only]
        del self.marks[_shared_length([mark for mark, _ in self.marks], marks) :]
        for mark in marks[len(self.marks) :]:
            self.marks.append((mark, add(self._innermost(), mark.tag, {"href": mark.address} if mark.address else {})))
        return self._innermost()

    def _innermost(self) -> Element:
        assert self.paragraph is not None
        return self.marks[-1][1] if self.marks else self.paragraph


def _shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))
