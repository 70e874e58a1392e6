"""The texts that stand out on a page, any of which could be its title."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.base.trace import Span
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS, Style
from blocklens.core.signals.headline import LONGEST

_ANCHOR_SIGNS = ("#", "¶", "§", "🔗")


@dataclass(frozen=True)
class ProminentText:
    span: Span
    heading: str | None
    """This is the heading's tag, or None for a paragraph that only looks like a heading."""
    text: str
    font_size: float

    @property
    def origin(self) -> str:
        return self.heading or "prominent text"


def find_prominent_texts(page: Page) -> list[ProminentText]:
    """Returns the headings, and the paragraphs that are bold or larger than most of the page's text."""
    snapshot = page.snapshot
    usual_size = snapshot.styles[int(np.bincount(snapshot.style_ids, page.sizes).argmax())].font_size
    in_heading, found = set[int](), []
    for heading in snapshot.with_tag(*HEADINGS):
        nodes = _words_of_heading(page, heading)
        if nodes and sum([len(page.flow.pieces[node]) for node in nodes]) <= LONGEST:
            in_heading.update(nodes)
            found.append(_prominent(page, snapshot.tags[heading], nodes))
    for paragraph in page.paragraphs:
        style, names = snapshot.style_of[paragraph.nodes[0]], page.names[paragraph.container]
        is_large = style.font_size > usual_size * 1.1 or style.font_weight >= 600
        stands_out = is_large or "title" in names or "headline" in names
        if stands_out and paragraph.size <= LONGEST and paragraph.nodes[0] not in in_heading:
            # A link or a date on the same line is set more plainly.
            alike = [node for node in paragraph.nodes if _font(snapshot.style_of[node]) >= _font(style)]
            found.append(_prominent(page, None, alike))
    return found


def _words_of_heading(page: Page, heading: int) -> list[int]:
    """A button, or a lone sign such as ¶ in a link of its own, is no word of the heading."""
    snapshot, flow = page.snapshot, page.flow
    inside = range(heading, snapshot.ends[heading])
    texts = [node for node in inside if flow.pieces[node]]
    texts = [node for node in texts if flow.links[node] < 0 or flow.pieces[node] not in _ANCHOR_SIGNS]
    if "button" not in snapshot.tags[heading : inside.stop]:
        return texts
    buttons = [node for node in inside if snapshot.tags[node] == "button"]
    return [node for node in texts if not any(snapshot.holds(button, node) for button in buttons)] or texts


def _font(style: Style) -> tuple[float, int]:
    return style.font_size, style.font_weight


def _prominent(page: Page, heading: str | None, nodes: list[int]) -> ProminentText:
    size = max([page.snapshot.style_of[node].font_size for node in nodes])
    span = Span(heading or "text", np.array(nodes, dtype=np.intp))
    return ProminentText(span, heading, page.flow.line(nodes), size)
