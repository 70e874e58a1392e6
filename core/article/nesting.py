"""Which of the page's elements each chosen node is written inside. Many only lay the page out, or are misplaced."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blocklens.core.article.addresses import link_address
from blocklens.core.base.nodes import totals_before
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.tables import is_data_table

LISTS = ("ul", "ol")
HOLD_NO_TEXT = (*LISTS, "dl", "table", "tr")
_PARENTS = {"li": LISTS, "dt": ("dl",), "dd": ("dl",), "td": ("tr",), "th": ("tr",), "tr": ("table",)}
_PARENTS |= {"caption": ("table",)}
_BLOCKS = {*HEADINGS, *HOLD_NO_TEXT, *_PARENTS, "blockquote", "figure", "figcaption"}
_INLINE = {"b": "strong", "i": "em", "s": "del", "strike": "del", "tt": "code", "kbd": "code", "samp": "code"} | {
    tag: tag for tag in ("a", "strong", "em", "del", "code", "sub", "sup")
}
# Markdown parsers give up on deeper nesting.
_DEEPEST = 14


class Box(NamedTuple):
    node: int
    tag: str
    """The element is written with this tag, which may not be the page's."""
    run: int = 0
    """A numbered list is written as several where its numbers jump. This tells them apart."""


class Mark(NamedTuple):
    """Inline elements that are alike are equal, so those that touch are written as one."""

    tag: str
    address: str = ""


class Nest(NamedTuple):
    boxes: tuple[Box, ...] = ()
    marks: tuple[Mark, ...] = ()

    @property
    def innermost(self) -> str:
        return self.boxes[-1].tag if self.boxes else ""


class Nesting:
    """Call `of` on nodes in document order, since list items are numbered as they are met."""

    def __init__(self, page: Page, chosen: NDArray[np.bool_], keeps_links: bool) -> None:
        self._page, self._snapshot, self._keeps_links = page, page.snapshot, keeps_links
        self._length_before = totals_before(page.flow.lengths * chosen)
        self._note_marks = frozenset(page.flow.note_marks)
        self._known = {-1: Nest()}
        self._last_items: dict[int, Nest] = {}
        self._items_written: dict[int, int] = {}
        self._tables: dict[int, bool] = {}
        self.numbers: dict[int, int] = {}
        """This has the number that the page shows beside each item of a numbered list."""

    def of(self, node: int) -> Nest:
        unknown = []
        while node not in self._known:
            unknown.append(node)
            node = self._snapshot.parents[node]
        nest = self._known[node]
        for node in reversed(unknown):
            nest = self._known[node] = self._inside(node, nest)
        return nest

    def chosen_length(self, node: int) -> int:
        return int(self._length_before[self._snapshot.ends[node]] - self._length_before[node])

    def is_data_table(self, table: int) -> bool:
        if table not in self._tables:
            self._tables[table] = is_data_table(self._page, table, self._length_before, self._length_before[-1])
        return self._tables[table]

    def _inside(self, node: int, nest: Nest) -> Nest:
        tag = self._snapshot.tags[node]
        if self._page.flow.code[node] >= 0:
            return nest
        if tag in _INLINE:
            return Nest(nest.boxes, self._marks_inside(node, _INLINE[tag], nest))
        if tag not in _BLOCKS or len(nest.boxes) >= _DEEPEST or nest.innermost in HEADINGS:
            return nest
        boxes = nest.boxes
        if tag in LISTS and nest.innermost in LISTS and boxes[-1].node in self._last_items:
            # Editors put a sub-list beside its item, and a browser shows it as if it were inside.
            boxes = self._last_items[boxes[-1].node].boxes
        elif tag not in _PARENTS:
            boxes = without_bare_holders(boxes)
        elif nest.innermost not in _PARENTS[tag] or self._is_frame(node):
            return nest
        if tag == "table" and (any(box.tag == "table" for box in boxes) or not self.is_data_table(node)):
            return nest
        if tag != "li":
            return Nest((*boxes, Box(node, self._below_title(tag))), nest.marks)
        item = Nest((*boxes[:-1], self._run_of(boxes[-1], node), Box(node, tag)), nest.marks)
        self._last_items[boxes[-1].node] = item
        return item

    def _below_title(self, tag: str) -> str:
        """The title is the only `h1`. Where the body has some too, all of its headings go down a level."""
        return f"h{min(int(tag[1]) + 1, 6)}" if tag in HEADINGS and self._has_top_headings else tag

    @cached_property
    def _has_top_headings(self) -> bool:
        return any(map(self.chosen_length, self._snapshot.with_tag("h1")))

    def _marks_inside(self, node: int, tag: str, nest: Nest) -> tuple[Mark, ...]:
        marks = nest.marks
        if node in self._note_marks:
            # Its link would lead back to the page, while the note itself is written below.
            tag = "sup"
        address = link_address(self._snapshot, node) if tag == "a" and self._keeps_links else ""
        is_own_anchor = nest.innermost in HEADINGS and self._snapshot.attribute(node, "href").startswith("#")
        if any(mark.tag == tag for mark in marks) or (tag == "a" and (not address or is_own_anchor)):
            return marks
        if tag in ("strong", "em") and Mark("code") in marks:
            return marks
        # Markdown has no markup inside code, so code is always innermost.
        return tuple(sorted((*marks, Mark(tag, address)), key=lambda mark: mark.tag == "code"))

    def _is_frame(self, node: int) -> bool:
        """An item with nearly all of the body in it only lays the page out."""
        is_item = self._snapshot.tags[node] in ("li", "dd")
        return is_item and self.chosen_length(node) > max(0.8 * self._length_before[-1], 200)

    def _run_of(self, holder: Box, item: int) -> Box:
        if holder.tag != "ol":
            return holder
        if holder.node not in self._items_written:
            self._number_items(holder.node)
        written = self._items_written[holder.node] = self._items_written.get(holder.node, 0) + 1
        return Box(holder.node, "ol", self.numbers.setdefault(item, written) - written)

    def _number_items(self, holder: int) -> None:
        snapshot, items, node = self._snapshot, [], holder + 1
        while node < snapshot.ends[holder]:
            if snapshot.tags[node] == "li":
                items.append(node)
            node = snapshot.ends[node] if snapshot.tags[node] in ("li", *LISTS) else node + 1
        step = -1 if "reversed" in (snapshot.attributes[holder] or ()) else 1
        number = _whole_number(snapshot.attribute(holder, "start"), len(items) if step < 0 else 1)
        for item in items:
            number = _whole_number(snapshot.attribute(item, "value"), number)
            self.numbers[item] = max(number, 0)
            number += step


def without_bare_holders(boxes: tuple[Box, ...]) -> tuple[Box, ...]:
    """Text that is directly inside a list or a table, and not in an item or a cell, is written outside it."""
    while boxes and boxes[-1].tag in HOLD_NO_TEXT:
        boxes = boxes[:-1]
    return boxes


def _whole_number(text: str, otherwise: int) -> int:
    text = text.strip()
    return int(text) if text.isdecimal() and len(text) < 9 else otherwise
