"""Step 1: find the atoms. The walk runs from the leaves up, so that a box comes from what is visible in it."""

from itertools import pairwise

from blocklens.core.page.flow import Flow
from blocklens.core.page.snapshot import BOTTOM, CONTROLS, HEADINGS, PICTURES, TEXT, TOP, Box, Snapshot
from blocklens.core.vips.cuts import arrange
from blocklens.core.vips.parts import Axis, Part, Rule, area, stack, union

# In square pixels: about a line of buttons across a column, or a thumbnail with its caption.
_SMALL = 24_000
# A picture no wider or taller than this is a spacer or a tracking pixel.
_SPECK = 3.0
# An empty box no thicker than this is a drawn line.
_LINE = 8.0
# A fixed layer that ends above this is a bar along the top, and is read before the page.
_TOP_BAR = 200.0
_OBJECTS = PICTURES | CONTROLS


def find_atoms(snapshot: Snapshot, flow: Flow) -> Part | None:
    """Returns the page as one part, with its fixed layers set apart, or None where nothing is visible."""
    walk = _Walk(snapshot, flow)
    for node in range(len(snapshot) - 1, -1, -1):
        walk.visit(node)
    layers = walk.layers[::-1]
    bars = [layer for layer in layers if layer.box[3] <= _TOP_BAR]
    parts = [*bars, *([walk.parts[0]] if 0 in walk.parts else []), *(one for one in layers if one not in bars)]
    if len(parts) > 1:
        return stack(parts, Axis.LAYER)
    return parts[0] if parts else None


class _Walk:
    def __init__(self, snapshot: Snapshot, flow: Flow) -> None:
        self.snapshot, self.flow = snapshot, flow
        self.styles = snapshot.style_of
        self.boxes: list[Box] = snapshot.boxes.tolist()
        self.parts: dict[int, Part] = {}
        self.layers: list[Part] = []
        self.inline: dict[int, list[int]] = {}
        """These are the texts and pictures of each node that is only inline markup."""
        self.blank_lines = {i for i, pair in enumerate(pairwise(snapshot.tags), 1) if pair == ("br", "br")}
        """Each of these is the second of two `br`, which part paragraphs as surely as two `p` do."""
        self.rules: set[int] = set()
        """These nodes show nothing but a line."""

    def visit(self, node: int) -> None:
        snapshot, tag, style = self.snapshot, self.snapshot.tags[node], self.styles[node]
        if tag == TEXT:
            self.inline[node] = [node] if self.flow.pieces[node] else []
            return
        children = snapshot.children(node)
        if all(map(self.inline.__contains__, children)):
            # Only text and inline markup, however deeply nested.
            leaves = (
                [leaf for child in children for leaf in self.inline.pop(child)] if self._is_one_run(children) else None
            )
            if leaves is not None:
                left, top, right, bottom = self.boxes[node]
                if tag in _OBJECTS and not leaves and min(right - left, bottom - top) > _SPECK:
                    leaves = [node]
                if node and style.display in ("inline", "inline-block") and style.position != "fixed":
                    self.inline[node] = leaves
                elif leaves:
                    self._keep(node, self._atom(leaves))
                elif tag == "hr" or style.borders or (self._paints(node) and 0 < bottom - top <= _LINE):
                    self.rules.add(node)
                return

        parts = self._parts_among(children)
        if not parts:
            # Nothing visible inside: drop it.
            if style.borders & (TOP | BOTTOM) or any(child in self.rules for child in children):
                self.rules.add(node)
            elif style.display == "inline":
                self.inline[node] = []
            return
        # With one visible child this goes into it: `arrange` returns that child's part.
        part = arrange(snapshot, parts, style.rtl)
        if len(parts) > 1:
            self._judge(node, part, parts)
        self._keep(node, part)

    def _is_one_run(self, children: list[int]) -> bool:
        return self.blank_lines.isdisjoint(children) or self.styles[children[0]].white_space == "keep"

    def _parts_among(self, children: list[int]) -> list[Part]:
        """Returns the children's parts. Each run of inline children between them becomes an atom."""
        parts: list[Part] = []
        run: list[int] = []
        ruled = False
        for child in (*children, -1):
            inline = self.inline.pop(child, None)
            if inline is not None and child not in self.blank_lines:
                run += inline
                continue
            part = self.parts.pop(child, None)
            for found in (self._atom(run) if run else None, part):
                if found is not None:
                    found.borders |= TOP if ruled else 0
                    parts.append(found)
                    ruled = False
            run = []
            if child in self.rules:
                ruled = True
                if parts:
                    parts[-1].borders |= BOTTOM
        return parts

    def _atom(self, leaves: list[int]) -> Part:
        pieces, styles = self.flow.pieces, self.styles
        texts = [leaf for leaf in leaves if pieces[leaf]]
        length = sum(len(pieces[text]) for text in texts)
        fonts = {(styles[text].font_size, styles[text].font_weight) for text in texts}
        ends = texts or leaves
        box = union([self.boxes[leaf] for leaf in leaves])
        rule, doc = Rule.INLINE if texts else Rule.PICTURE, 10 if len(fonts) <= 1 else 9
        return Part(box, rule, -1, ends[0], ends[-1], length, nodes=leaves, doc=doc)

    def _judge(self, node: int, part: Part, children: list[Part]) -> None:
        """Applies the rules for an element with several visible children. The first that fits decides."""
        part.rule = Rule.ELEMENT
        starts_line = part.axis == Axis.HORIZONTAL or any(inner.parts for inner in part.parts)
        overflows = area(part.box) > 1.5 * area(self.boxes[node]) > 0
        if starts_line or overflows or any(child.background >= 0 for child in children):
            return
        largest = max(area(child.box) for child in children)
        has_text = any(child.element < 0 and child.length for child in children)
        if largest <= _SMALL / 4 or (has_text and area(part.box) <= _SMALL):
            tidy = self.snapshot.tags[node] in HEADINGS or self.snapshot.tags[node] in ("p", "li", "tr", "ul", "ol")
            part.rule, part.doc = Rule.SMALL, 6 + tidy + (area(part.box) <= _SMALL)

    def _paints(self, node: int) -> bool:
        style, parent = self.styles[node], self.snapshot.parents[node]
        return parent >= 0 and (style.textured or style.background != self.styles[parent].background)

    def _keep(self, node: int, part: Part) -> None:
        """Make the part this element's. A background or border is visible too, so it widens the box."""
        style = self.styles[node]
        part.element = node
        paints = self._paints(node)
        if (
            (paints or style.borders)
            and node not in part.nodes[:1]
            and self.snapshot.tags[node] not in ("html", "body")
        ):
            own, inner = self.boxes[node], part.box
            # A parent that its floats have collapsed shows nothing of its background.
            if style.display != "inline" and own[3] - own[1] >= (inner[3] - inner[1]) / 2:
                part.box = (min(own[0], inner[0]), min(own[1], inner[1]), max(own[2], inner[2]), max(own[3], inner[3]))
                part.nodes.append(node)
                part.borders |= style.borders
                if paints:
                    part.background = style.background + (style.textured << 24)
                    part.rule = Rule.BACKGROUND if part.parts else part.rule
        if style.position == "fixed" and node:
            part.rule = Rule.LAYER
            self.layers.append(part)
        else:
            self.parts[node] = part
