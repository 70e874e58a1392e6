"""The result as clean HTML. It is built anew from the chosen texts, so nothing of the page can run in it."""

import re
from bisect import bisect_left
from html import escape

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.export.addresses import link_address, picture_address
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.pipeline.analysis import Analysis

_Element = tuple[int, str]
"""A node, or a paragraph's number made negative, and the tag that it is written as."""

_PARENTS = {"li": ("ul", "ol"), "dt": ("dl",), "dd": ("dl",), "td": ("tr",), "th": ("tr",), "tr": ("table",)}
_HOLD_TEXT = HEADINGS | {"pre", "li", "dt", "dd", "td", "th", "caption", "figcaption"}
_BLOCKS = _HOLD_TEXT | {"ul", "ol", "dl", "table", "tr", "blockquote", "figure"}
_INLINE = {"b": "strong", "i": "em", "s": "del", "tt": "code", "kbd": "code"} | {
    tag: tag for tag in ("a", "strong", "em", "del", "code", "sub", "sup")
}
_MONOSPACE = re.compile("mono|courier|consol|menlo|monaco|code", re.IGNORECASE)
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
        self.before = [0, *np.cumsum(page.flow.lengths * self.chosen).tolist()]
        self._is_data: dict[int, bool] = {}

    def write(self) -> list[str]:
        parts: list[str] = []
        opened: list[_Element] = []
        last = -1
        for leaf in self._leaves():
            path, piece = self._path(leaf), self.flow.pieces[leaf]
            same = next((i for i, pair in enumerate(zip(opened, path, strict=False)) if pair[0] != pair[1]), None)
            same = min(len(opened), len(path)) if same is None else same
            parts += map(_end_tag, reversed(opened[same:]))
            in_code = any(tag == "pre" for _, tag in path)
            new_block = not same or any(tag not in _INLINE for _, tag in opened[same:] + path[same:])
            gap = self.flow.gap_between(last, leaf) if piece and last >= 0 else self.flow.gaps[leaf]
            if not new_block:
                parts.append(gap if in_code else "<br>" if "\n" in gap else gap and " ")
            parts += map(self._start_tag, path[same:])
            if new_block and in_code:
                parts.append(self.flow.gaps[leaf].rpartition("\n")[2])
            if piece:
                parts.append(escape(piece, False) if in_code else escape(piece, False).replace("\n", "<br>"))
                last = leaf
            elif self.snapshot.tags[leaf] == "img":
                address, alt = picture_address(self.snapshot, leaf), self.snapshot.attribute(leaf, "alt")
                parts.append(f'<img src="{escape(address)}" alt="{escape(" ".join(alt.split()))}">')
            opened = path
        return [*parts, *map(_end_tag, reversed(opened))]

    def _held(self, node: int) -> int:
        return int(self.before[self.snapshot.ends[node]] - self.before[node])

    def _leaves(self) -> list[int]:
        """The chosen texts, the pictures among them, and the empty cells that keep a table's columns."""
        snapshot, texts, leaves = self.snapshot, self.flow.texts, []
        for node, tag in enumerate(snapshot.tags):
            if tag == "img":
                # A picture that did not load may have no box, and then is in no block.
                at = bisect_left(texts, node)
                among = 0 < at < len(texts) and self.chosen[texts[at - 1]] and self.chosen[texts[at]]
                is_pixel = snapshot.attribute(node, "width") in ("0", "1")
                keep = (self.chosen[node] or among) and not is_pixel and picture_address(snapshot, node)
            elif tag in ("td", "th"):
                keep = not self._held(node) and self._held(snapshot.parents[node]) and self._in_data_table(node)
            else:
                keep = self.chosen[node] and self.flow.pieces[node]
            leaves += [node] if keep else []
        return leaves

    def _path(self, leaf: int) -> list[_Element]:
        snapshot, container = self.snapshot, self.flow.containers[leaf]
        blocks: list[_Element] = []
        inline: dict[str, int] = {}
        for node in reversed([leaf, *snapshot.ancestors(leaf)]):
            tag = snapshot.tags[node]
            if tag in _INLINE and (tag != "a" or link_address(snapshot, node)):
                inline[_INLINE[tag]] = node
            elif tag in _BLOCKS and len(blocks) < _DEEPEST and self._fits(node, blocks):
                blocks.append((node, "h2" if tag == "h1" else tag))
        while blocks and blocks[-1][1] in ("ul", "ol", "dl", "table", "tr"):
            blocks.pop()
        node, tag = blocks[-1] if blocks else (-1, "")
        style = snapshot.style_of[container]
        if tag != "pre" and style.white_space == "keep" and _MONOSPACE.search(style.font_family):
            # Editors lay code out as a `div` for each line.
            parent = snapshot.parents[container]
            blocks.append((parent if snapshot.style_of[parent].white_space == "keep" else container, "pre"))
        elif not (tag in HEADINGS or tag == "pre" or node == leaf or (tag in _HOLD_TEXT and node == container)):
            by_line = snapshot.tags[container] != "p" and self.flow.pieces[leaf]
            blocks.append((-self.flow.paragraphs[leaf] if by_line else container, "p"))
        if blocks[-1][1] == "pre":
            return [*blocks, (blocks[-1][0], "code")]
        return blocks + sorted((node, tag) for tag, node in inline.items())

    def _fits(self, node: int, blocks: list[_Element]) -> bool:
        """Whether an element structures the text, where it stands, and does not merely lay out the page."""
        tag, around = self.snapshot.tags[node], blocks[-1][1] if blocks else ""
        if around == "pre" or around in HEADINGS or around not in _PARENTS.get(tag, (around,)):
            return False
        if tag == "table":
            return self._is_data_table(node)
        is_frame = tag in ("li", "dd") and self._held(node) > max(0.8 * self.before[-1], 200)
        return not is_frame and (tag != "caption" or around == "table")

    def _in_data_table(self, cell: int) -> bool:
        tables = (node for node in self.snapshot.ancestors(cell) if self.snapshot.tags[node] == "table")
        return self._is_data_table(next(tables, cell))

    def _is_data_table(self, table: int) -> bool:
        if table not in self._is_data:
            inside = range(table + 1, self.snapshot.ends[table])
            tags = self.snapshot.tags
            cells = [held for node in inside if tags[node] in ("td", "th") and (held := self._held(node))]
            nested = any(tags[node] == "table" for node in inside)
            is_frame = max(cells, default=0) > max(0.6 * self.before[-1], 200)
            self._is_data[table] = len(cells) > 1 and not nested and not is_frame
        return self._is_data[table]

    def _start_tag(self, element: _Element) -> str:
        node, tag = element
        if tag == "a":
            return f'<a href="{escape(link_address(self.snapshot, node))}">'
        names = {"td": ("colspan", "rowspan"), "th": ("colspan", "rowspan"), "ol": ("start",)}.get(tag, ())
        values = ((name, self.snapshot.attribute(node, name)) for name in names)
        numbers = "".join(f' {name}="{value}"' for name, value in values if re.fullmatch("[0-9]{1,3}", value))
        return f"<{tag}{numbers}>"


def _end_tag(element: _Element) -> str:
    return f"</{element[1]}>" + ("" if element[1] in _INLINE or element[1] in ("td", "th") else "\n")
