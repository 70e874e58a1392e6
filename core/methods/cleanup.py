"""The clean-up takes things out of a patent's body. None of it is in the patents, so each part is an addition."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes, totals_before
from blocklens.core.base.setting import Section, Setting, Values
from blocklens.core.base.trace import Finding, Reason, Span, Step, Test, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.methods.regions.keywords import Keywords
from blocklens.core.page.page import Page
from blocklens.core.signals import furniture
from blocklens.core.signals.running_text import RunningText
from blocklens.core.stage import Context, Stage

SECTION = Section("trim", "Clean-up")
TITLE = SECTION.addition("title", "Leave the title out of the body.", title="Leave out the title")
ABOVE_TITLE = SECTION.addition(
    "above_title", "Leave out what comes before the title.", title="Leave out what precedes the title"
)
FURNITURE = SECTION.addition(
    "furniture",
    "Leave out what the markup calls a menu, comments, a sharing bar, an advert or the like.",
    title="Leave out menus, comments and adverts",
)
LAYERS = SECTION.addition(
    "layers",
    "Leave out what is fixed over the page, such as a cookie dialog.",
    title="Leave out dialogs and fixed bars",
)
MAX_LINKS = SECTION.added_share(
    "max_link_density",
    0.6,
    "Leave out a box in the body with more of its text in links than this.",
    off=1,
    title="Most links in a box",
)
CAPTIONS = SECTION.addition("captions", "Leave out the captions and credits of pictures.", title="Leave out captions")
LINE_NUMBERS = SECTION.addition(
    "line_numbers", "Leave out the line numbers beside code.", title="Leave out line numbers"
)
KEYWORDS = SECTION.addition(
    "keywords", "Leave the list of keywords out of the body.", title="Leave out the keyword list"
)

READERS_OF_RUNNING_TEXT = (ABOVE_TITLE, FURNITURE, LAYERS, MAX_LINKS, CAPTIONS)
"""These hold back where a cut would take the running text."""
CUTS = (TITLE, *READERS_OF_RUNNING_TEXT)
_BOXES = frozenset({"div", "section", "ul", "ol", "header", "article", "center"})


@dataclass(frozen=True, eq=False)
class Cleaned(Finding):
    """Each of the steps is one cut."""


@dataclass(frozen=True)
class _Element:
    node: int
    link_density: float
    share_of_running_text: float
    share_of_body: float


def clean(page: Page, body: Finding, title: Nodes, running: RunningText, settings: Values) -> Cleaned:
    kept = np.zeros(len(page.snapshot), dtype=bool)
    kept[body.nodes] = True
    steps = []
    for nodes, reason in _cuts(page, kept, title, running, settings):
        nodes = nodes[kept[nodes]]
        kept[nodes] = False
        if len(nodes):
            steps.append(Step("cut", Verdict.REFUSED, Span("cut", nodes), *reason))
    return Cleaned(np.flatnonzero(kept), steps, confidence=body.confidence)


def without_keywords(body: Stage[Finding], keywords: Stage[Keywords], switch: Setting[bool]) -> Stage[Cleaned]:
    """The keywords are sought around the body, so they can be taken out of it only afterwards."""

    def cut_out(context: Context) -> Cleaned:
        whole, found = context.result(body), context.result(keywords)
        if not context[switch] or not len(found.nodes):
            return Cleaned(whole.nodes, confidence=whole.confidence)
        # The list's label and its commas go with it.
        first = found.nodes[0] if found.label is None else min(found.label, found.nodes[0])
        inside = (whole.nodes >= first) & (whole.nodes <= found.nodes[-1])
        span = Span("cut", whole.nodes[inside])
        step = Step("cut", Verdict.REFUSED, span, "it is the list of keywords.", Test.switched_on(switch))
        return Cleaned(whole.nodes[~inside], [step] if inside.any() else [], confidence=whole.confidence)

    return Stage("the clean-up", cut_out, role="body", settings=[switch], uses=[body, keywords])


def _cuts(
    page: Page, kept: NDArray[np.bool_], title: Nodes, running: RunningText, settings: Values
) -> Iterator[tuple[Nodes, Reason]]:
    if settings[TITLE]:
        yield title, ("it is the title.", Test.switched_on(TITLE))
    if settings[ABOVE_TITLE] and len(title) and not running.sizes[: title[0]].any():
        yield np.arange(title[0]), ("it comes before the title.", Test.switched_on(ABOVE_TITLE))

    ends = page.snapshot.ends
    in_body, sizes, prose, in_running = map(totals_before, (page.sizes * kept, page.sizes, page.prose, running.sizes))
    node = 0
    while node < len(ends):
        end = ends[node]
        if in_body[end] == in_body[node] or end == node + 1:
            node = end
            continue
        size = sizes[end] - sizes[node]
        element = _Element(
            node,
            link_density=1 - (prose[end] - prose[node]) / size,
            share_of_running_text=(in_running[end] - in_running[node]) / max(in_running[-1], 1),
            share_of_body=size / in_body[-1],
        )
        if reason := _reason_to_cut(page, element, running, settings):
            yield page.snapshot.subtree(node), reason
            node = end
        else:
            node += 1


def _reason_to_cut(page: Page, element: _Element, running: RunningText, settings: Values) -> Reason | None:
    node = element.node
    if node in running.furniture and settings[FURNITURE]:
        return running.furniture[node].reason, Test.switched_on(FURNITURE)
    if furniture.asks_for_scripts(page, node) and settings[FURNITURE]:
        return furniture.SCRIPT_NOTICE_REASON, Test.switched_on(FURNITURE)
    if element.share_of_running_text >= 0.25:
        return None
    if page.snapshot.style_of[node].position == "fixed" and settings[LAYERS]:
        return furniture.LAYER_REASON, Test.switched_on(LAYERS)
    if furniture.is_caption(page, node) and settings[CAPTIONS]:
        return furniture.CAPTION_REASON, Test.switched_on(CAPTIONS)
    limit = settings[MAX_LINKS]
    if element.link_density > limit and _is_box(page, element):
        sentence = f"{percent(element.link_density)} of its text is in links, and {percent(limit)} is allowed."
        return sentence, Test(MAX_LINKS, element.link_density, limit)
    return None


def _is_box(page: Page, element: _Element) -> bool:
    """A box is a small part of the body with no running text. Tables and lists of data are full of links too."""
    snapshot, node = page.snapshot, element.node
    if snapshot.tags[node] not in _BOXES or element.share_of_running_text or element.share_of_body >= 0.5:
        return False
    is_data = "th" in snapshot.tags[node : snapshot.ends[node]] or snapshot.tags[snapshot.parents[node]] in ("td", "li")
    return not is_data
