"""The result as clean HTML. It is built anew from the chosen texts, so nothing of the page can run in it."""

import re
from bisect import bisect_left
from html import escape
from typing import NamedTuple

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.export.addresses import link_address, picture_address
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.signals.tables import is_data_table


class _Element(NamedTuple):
    node: int
    """A paragraph that has no element of its own has its number here, made negative."""
    tag: str
    """The element is written with this tag, which may not be the page's."""


_PARENTS = {"li": ("ul", "ol"), "dt": ("dl",), "dd": ("dl",), "td": ("tr",), "th": ("tr",), "tr": ("table",)}
_HOLD_TEXT = HEADINGS | {"pre", "li", "dt", "dd", "td", "th", "caption", "figcaption"}
_BLOCKS = _HOLD_TEXT | {"ul", "ol", "dl", "table", "tr", "blockquote", "figure"}
_INLINE = {"b": "strong", "i": "em", "s": "del", "tt": "code", "kbd": "code"} | {
    tag: tag for tag in ("a", "strong", "em", "del", "code", "sub", "sup")
}
_MONOSPACE = re.compile("mono|courier|consol|menlo|monaco|code", re.IGNORECASE)
_CELLS = ("td", "th")
_DEEPEST = 24


def article_html(result: Analysis) -> str:
    language = result.page.snapshot.head.language
    parts = [f'<article dir="auto" lang="{escape(language)}">\n' if language else '<article dir="auto">\n']
    if result.title:
        parts.append(f"<h1>{escape(result.title)}</h1>\n")
    parts += _Writer(result.page, result.findings["body"].nodes).write()
    if result.keywords:
        parts.append(f"<footer><p>Keywords: {escape(', '.join(result.keywords))}</p></footer>\n")
    return "".join(parts) + "</article>\n"


class _Writer:
    def __init__(self, page: Page, nodes: Nodes) -> None:
        self.snapshot, self.flow = page.snapshot, page.flow
        self.chosen = np.zeros(len(page.snapshot), dtype=bool)
        self.chosen[nodes] = True
        self.length_before = [0, *np.cumsum(page.flow.lengths * self.chosen).tolist()]
        self.body_length = self.length_before[-1]
        self._table_verdicts: dict[int, bool] = {}

    def write(self) -> list[str]:
        parts: list[str] = []
        opened: list[_Element] = []
        last_text = -1
        for leaf in self._leaves():
            path, piece = self._path(leaf), self.flow.pieces[leaf]
            shared = _shared_length(opened, path)
            in_code = any(element.tag == "pre" for element in path)
            new_block = not shared or any(element.tag not in _INLINE for element in opened[shared:] + path[shared:])
            parts += map(_end_tag, reversed(opened[shared:]))
            if not new_block:
                gap = self.flow.gap_between(last_text, leaf) if piece and last_text >= 0 else self.flow.gaps[leaf]
                parts.append(gap if in_code else _gap_html(gap))
            parts += map(self._start_tag, path[shared:])
            if new_block and in_code:
                indentation = self.flow.gaps[leaf].rpartition("\n")[2]
                parts.append(indentation)
            if piece:
                text = escape(piece, quote=False)
                parts.append(text if in_code else text.replace("\n", "<br>"))
                last_text = leaf
            elif self.snapshot.tags[leaf] == "img":
                address, alt = picture_address(self.snapshot, leaf), self.snapshot.attribute(leaf, "alt")
                parts.append(f'<img src="{escape(address)}" alt="{escape(" ".join(alt.split()))}">')
            opened = path
        return [*parts, *map(_end_tag, reversed(opened))]

    def _chosen_length(self, node: int) -> int:
        return int(self.length_before[self.snapshot.ends[node]] - self.length_before[node])

    def _leaves(self) -> list[int]:
        """List the chosen texts, the pictures among them, and the empty cells that keep a table's columns."""
        leaves = []
        for node, tag in enumerate(self.snapshot.tags):
            if tag == "img":
                is_written = self._is_body_picture(node)
            elif tag in _CELLS:
                is_written = self._is_empty_data_cell(node)
            else:
                is_written = bool(self.chosen[node] and self.flow.pieces[node])
            if is_written:
                leaves.append(node)
        return leaves

    def _is_body_picture(self, picture: int) -> bool:
        # A picture that did not load may have no box, and then is in no block.
        texts = self.flow.texts
        after = bisect_left(texts, picture)
        is_among = 0 < after < len(texts) and self.chosen[texts[after - 1]] and self.chosen[texts[after]]
        is_pixel = self.snapshot.attribute(picture, "width") in ("0", "1")
        return bool((self.chosen[picture] or is_among) and not is_pixel and picture_address(self.snapshot, picture))

    def _is_empty_data_cell(self, cell: int) -> bool:
        snapshot = self.snapshot
        if self._chosen_length(cell) or not self._chosen_length(snapshot.parents[cell]):
            return False
        tables = (node for node in snapshot.ancestors(cell) if snapshot.tags[node] == "table")
        return self._is_written_as_table(next(tables, cell))

    def _path(self, leaf: int) -> list[_Element]:
        snapshot, container = self.snapshot, self.flow.containers[leaf]
        blocks: list[_Element] = []
        inline: dict[str, int] = {}
        for node in reversed([leaf, *snapshot.ancestors(leaf)]):
            tag = snapshot.tags[node]
            if tag in _INLINE and (tag != "a" or link_address(snapshot, node)):
                inline[_INLINE[tag]] = node
            elif tag in _BLOCKS and len(blocks) < _DEEPEST and self._structures_text(node, blocks):
                blocks.append(_Element(node, "h2" if tag == "h1" else tag))
        while blocks and blocks[-1].tag in ("ul", "ol", "dl", "table", "tr"):
            blocks.pop()
        node, tag = blocks[-1] if blocks else (-1, "")
        style = snapshot.style_of[container]
        if tag != "pre" and style.white_space == "keep" and _MONOSPACE.search(style.font_family):
            # Editors lay code out as a `div` for each line.
            parent = snapshot.parents[container]
            blocks.append(_Element(parent if snapshot.style_of[parent].white_space == "keep" else container, "pre"))
        elif not (tag in HEADINGS or tag == "pre" or node == leaf or (tag in _HOLD_TEXT and node == container)):
            by_line = snapshot.tags[container] != "p" and self.flow.pieces[leaf]
            blocks.append(_Element(-self.flow.paragraphs[leaf] if by_line else container, "p"))
        if blocks[-1].tag == "pre":
            return [*blocks, _Element(blocks[-1].node, "code")]
        return blocks + sorted(_Element(node, tag) for tag, node in inline.items())

    def _structures_text(self, node: int, blocks: list[_Element]) -> bool:
        """An element may be out of place, or merely lay out the page."""
        tag, around = self.snapshot.tags[node], blocks[-1].tag if blocks else ""
        if around == "pre" or around in HEADINGS or around not in _PARENTS.get(tag, (around,)):
            return False
        if tag == "table":
            return self._is_written_as_table(node)
        is_frame = tag in ("li", "dd") and self._chosen_length(node) > max(0.8 * self.body_length, 200)
        return not is_frame and (tag != "caption" or around == "table")

    def _is_written_as_table(self, table: int) -> bool:
        """A cell with most of the body in it is the page's frame."""
        if table not in self._table_verdicts:
            snapshot = self.snapshot
            cells = (node for node in range(table + 1, snapshot.ends[table]) if snapshot.tags[node] in _CELLS)
            lengths = list(filter(None, map(self._chosen_length, cells)))
            self._table_verdicts[table] = is_data_table(snapshot, table, lengths, max(0.6 * self.body_length, 200))
        return self._table_verdicts[table]

    def _start_tag(self, element: _Element) -> str:
        node, tag = element
        if tag == "a":
            return f'<a href="{escape(link_address(self.snapshot, node))}">'
        names = {"td": ("colspan", "rowspan"), "th": ("colspan", "rowspan"), "ol": ("start",)}.get(tag, ())
        values = ((name, self.snapshot.attribute(node, name)) for name in names)
        numbers = "".join(f' {name}="{value}"' for name, value in values if re.fullmatch("[0-9]{1,3}", value))
        return f"<{tag}{numbers}>"


def _end_tag(element: _Element) -> str:
    ends_line = element.tag not in _INLINE and element.tag not in _CELLS
    return f"</{element.tag}>\n" if ends_line else f"</{element.tag}>"


def _shared_length(first: list[_Element], second: list[_Element]) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))


def _gap_html(gap: str) -> str:
    if "\n" in gap:
        return "<br>"
    return " " if gap else ""
