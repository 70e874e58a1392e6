"""What holds paragraphs together whatever they score: tables, lists, code, the lines between them, and pictures."""

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.outline import Column, Outline, last_marked, ratio, running_sum
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import PICTURES
from blocklens.core.signals import furniture
from blocklens.core.signals.running_text import TEXT_TAGS
from blocklens.core.signals.tables import is_data_table
from blocklens.core.vips.layout import Layout

# In CSS pixels. A smaller picture on a line of its own is an icon.
_SMALLEST_PICTURE = 60
# In UTF-8 bytes.
_LONGEST_CELL = 599


class Structure:
    def __init__(self, page: Page, outline: Outline) -> None:
        self._page, self._outline = page, outline
        snapshot, (start, stop) = page.snapshot, outline.spans
        self.wholes: Nodes = np.arange(len(outline.firsts))
        """The paragraphs of one data table, plain list or piece of code, share a number."""
        self.barred: dict[int, str] = {}
        """These paragraphs are never body, each for the reason given."""
        has_text = (stop > start).tolist()
        for node in snapshot.with_tag("ul", "ol"):
            # A plain list has one line for each item.
            if 1 < stop[node] - start[node] <= sum(snapshot.tags[one] == "li" for one in snapshot.children(node)):
                self.wholes[start[node] : stop[node]] = start[node]
        for node in reversed(snapshot.with_tag("pre", "table")):
            if has_text[node] and (snapshot.tags[node] == "pre" or self._is_headed_data(node)):
                self.wholes[start[node] : stop[node]] = start[node]
        for node in snapshot.with_tag("noscript"):
            if has_text[node] and furniture.asks_for_scripts(page, node):
                self.barred |= dict.fromkeys(range(start[node], stop[node]), furniture.SCRIPT_NOTICE_REASON)
        named = [node for node, names in enumerate(page.names) if "caption" in names or "credit" in names]
        could_be = sorted({*named, *snapshot.with_tag("figcaption")})
        self.captions = [node for node in could_be if has_text[node] and furniture.is_caption(page, node)]
        hosts = []
        for paragraph in page.paragraphs:
            node = paragraph.container
            while node and snapshot.tags[node] in TEXT_TAGS and snapshot.tags[node] not in ("figure", "section"):
                node = snapshot.parents[node]
            hosts.append(node)
        self._hosts = np.array(hosts)
        self._pictures = [node for node in snapshot.with_tag(*PICTURES) if _is_large_picture(page, node)]
        self._is_prose = np.array([2 * one.prose > one.size for one in page.paragraphs])

    def holes(self, kept: Column, largest: int) -> Column:
        """Marks short runs that were left out, in the same flow of text as the kept paragraphs on both their sides."""
        count = len(kept)
        before, after = last_marked(kept), count - 1 - last_marked(kept[::-1])[::-1]
        inside = ~kept & (before >= 0) & (after < count)
        before, after, sizes = np.maximum(before, 0), np.minimum(after, count - 1), running_sum(self._outline.sizes)
        in_flow = (self._hosts == self._hosts[before]) & (self._hosts == self._hosts[after])
        return np.asarray(inside & in_flow & self._is_prose & (sizes[after] - sizes[before + 1] <= largest))

    def pictures_among(self, kept: Column) -> Nodes:
        """Returns the pictures whose nearest surroundings with text, a caption aside, are mostly body."""
        snapshot, outline = self._page.snapshot, self._outline
        everything = np.arange(len(snapshot))
        sizes = outline.sum_of_paragraphs(outline.sizes, everything)
        is_body = ratio(outline.sum_of_paragraphs(outline.sizes * kept, everything), sizes) > 0.5
        found, chosen = [], outline.firsts[kept]
        first = snapshot.common_ancestor(chosen[0], chosen[-1]) if len(chosen) else len(snapshot)
        for node in self._pictures:
            if node >= first:
                around = [one for one in snapshot.ancestors(node) if sizes[one]]
                in_figure = snapshot.tags[around[0]] == "figure"
                is_near = chosen[0] < node < chosen[-1] or sizes[around[0]] < 1.2 * outline.sizes[kept].sum()
                surroundings = around[1] if in_figure and len(around) > 1 else around[0]
                if is_near and is_body[surroundings]:
                    found.append(node)
        return np.array(found, dtype=np.intp)

    def _is_headed_data(self, table: int) -> bool:
        """Without headings, a table of short cells may as well lay out a page or a forum's posts."""
        snapshot, (start, stop) = self._page.snapshot, self._outline.spans
        sizes = self._outline.sizes[start[table] : stop[table]].tolist()
        has_headings = "th" in snapshot.tags[table + 1 : snapshot.ends[table]]
        return has_headings and is_data_table(snapshot, table, sizes, _LONGEST_CELL)


def _is_large_picture(page: Page, node: int) -> bool:
    """With no browser, an image is taken to be large unless it declares otherwise."""
    snapshot = page.snapshot
    if snapshot.rendered:
        left, top, right, bottom = snapshot.boxes[node].tolist()
        return bool(page.once(Layout).positions[node] >= 0 and min(right - left, bottom - top) >= _SMALLEST_PICTURE)
    sides = (snapshot.attribute(node, name).removesuffix("px") for name in ("width", "height"))
    is_small = any(side.isdecimal() and float(side) < _SMALLEST_PICTURE for side in sides)
    return snapshot.tags[node] == "img" and not is_small
