"""What is taken out of any method's body. None of this is in the published methods, so each part has a switch."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Section, Setting, Values
from blocklens.core.base.trace import Span, Test, Trace, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.methods.method import Context, Finding
from blocklens.core.page.page import Page
from blocklens.core.signals.furniture import asks_for_scripts

SECTION = Section("trim", "Trimming")
ABOVE_TITLE = SECTION.switch("above_title", True, "Leave out what comes before the title.")
FURNITURE = SECTION.switch(
    "furniture", True, "Leave out what the markup calls a menu, comments, a sharing bar, an advert or the like."
)
LAYERS = SECTION.switch("layers", True, "Leave out what is fixed over the page, such as a cookie dialog.")
MAX_LINKS = SECTION.share(
    "max_link_density", 0.6, "Leave out a box in the body with more of its text in links than this."
)
CAPTIONS = SECTION.switch("captions", True, "Leave out the captions and credits of pictures.")
LINE_NUMBERS = SECTION.switch("line_numbers", True, "Leave out the line numbers beside code.")

_Cut = tuple[Nodes, str, Test | None]
_CAPTION = re.compile(r"(?<![a-z])(caption|credits?)(?![a-z])")
_BOXES = frozenset({"div", "section", "ul", "ol", "header", "article", "center"})


def trim(context: Context, body: Finding, settings: Values) -> Finding:
    kept = np.zeros(len(context.page.snapshot), dtype=bool)
    kept[body.nodes] = True
    has_text = context.page.flow.lengths > 0
    trace = Trace("body", list(body.steps))
    for nodes, sentence, test in _cuts(context, kept, settings):
        nodes = nodes[kept[nodes]]
        kept[nodes] = False
        if has_text[nodes].any():
            trace.add("trim", Verdict.REFUSED, Span("trimmed", nodes), sentence, test)
    return replace(body, nodes=np.flatnonzero(kept), steps=trace.steps)


def _on(switch: Setting[bool]) -> Test:
    return Test(switch, True, True)


def _cuts(context: Context, kept: NDArray[np.bool_], settings: Values) -> Iterator[_Cut]:
    page, running, title = context.page, context.running_text, context.title.nodes
    snapshot, ends = page.snapshot, page.snapshot.ends
    yield title, "it is the title.", None
    if settings[ABOVE_TITLE] and len(title) and not running.sizes[: title[0]].any():
        yield np.arange(title[0]), "it comes before the title.", _on(ABOVE_TITLE)

    held, sizes, prose, anchored = (
        [0, *np.cumsum(values).tolist()] for values in (page.sizes * kept, page.sizes, page.prose, running.sizes)
    )
    node, count = 0, len(snapshot)
    while node < count:
        end = ends[node]
        if held[end] == held[node] or end == node + 1:
            node = end
            continue
        size = sizes[end] - sizes[node]
        link_density = 1 - (prose[end] - prose[node]) / size
        of_running_text = (anchored[end] - anchored[node]) / max(anchored[-1], 1)
        cut = _cut(context, node, link_density, of_running_text, size / held[-1], settings)
        if cut:
            yield snapshot.subtree(node), *cut
        node = end if cut else node + 1


def _cut(
    context: Context, node: int, link_density: float, running: float, share: float, settings: Values
) -> tuple[str, Test] | None:
    page = context.page
    tag, style = page.snapshot.tags[node], page.snapshot.style_of[node]
    if settings[FURNITURE] and node in context.running_text.furniture:
        return f"its markup calls it {context.running_text.furniture[node]}.", _on(FURNITURE)
    if settings[FURNITURE] and tag == "noscript" and asks_for_scripts(page, node):
        return "it only asks for scripts to be switched on.", _on(FURNITURE)
    if running >= 0.25:
        return None
    if settings[LAYERS] and style.position == "fixed":
        return "it is fixed over the page.", _on(LAYERS)
    if settings[CAPTIONS] and is_caption(page, node):
        return "it is a picture's caption or credit.", _on(CAPTIONS)
    if settings[LINE_NUMBERS] and link_density == 0 and is_gutter(page, node):
        return "it only numbers the lines of code.", _on(LINE_NUMBERS)
    limit = settings[MAX_LINKS]
    if link_density > limit and tag in _BOXES and not running and share < 0.5 and not _holds_table(context, node):
        sentence = f"{percent(link_density)} of its text is in links, and {percent(limit)} is allowed."
        return sentence, Test(MAX_LINKS, link_density, limit)
    return None


def _holds_table(context: Context, node: int) -> bool:
    snapshot = context.page.snapshot
    return "th" in snapshot.tags[node : snapshot.ends[node]] or snapshot.tags[snapshot.parents[node]] in ("td", "li")


def is_caption(page: Page, node: int) -> bool:
    names = page.names[node]
    return page.snapshot.tags[node] == "figcaption" or (
        ("caption" in names or "credit" in names) and _CAPTION.search(names) is not None
    )


def is_gutter(page: Page, node: int) -> bool:
    snapshot, pieces = page.snapshot, page.flow.pieces
    end, style = snapshot.ends[node], snapshot.style_of[node]
    is_code = snapshot.tags[node] == "pre" or style.white_space == "keep" or "gutter" in page.names[node]
    if style.display == "inline" or not is_code:
        return False
    if not next(filter(None, pieces[node:end]), " ")[0].isdecimal():
        return False
    numbers = " ".join(pieces[node:end]).split()
    beside_code = len(numbers) > 1 or snapshot.tags[snapshot.parents[node]] == "td" or snapshot.tags[node] == "td"
    return beside_code and numbers == [str(number) for number in range(1, len(numbers) + 1)]
