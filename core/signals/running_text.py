"""The page's running text: the paragraphs of the one kind that most looks like an article.

The patents have no such notion. Several of our additions use it as an anchor.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes, no_nodes, totals_inside
from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Span, Step, Test, Verdict
from blocklens.core.base.wording import counted, percent, quoted
from blocklens.core.page import class_names
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.furniture import Furniture, find_furniture

SECTION = Section("running", "Running text")
SHORT_TEXT = SECTION.count(
    "short_text",
    30,
    0,
    300,
    "The first bytes of each paragraph get little weight, so that a long menu cannot beat a short article.",
    title="Bytes with little weight",
)
IN_FURNITURE = SECTION.share(
    "in_furniture",
    0.35,
    "The weight of text in a menu, comments or a footer. Other text has 100%.",
    title="Weight in menus and comments",
)
BEFORE_TITLE = SECTION.share(
    "before_title", 0.2, "The weight of text before the title. Other text has 100%.", title="Weight before the title"
)
FAR = SECTION.count(
    "far",
    2500,
    1,
    20000,
    "Paragraphs get half their weight if they start more than this many bytes below the title.",
    title="Distance that halves the weight",
)

TEXT_TAGS = HEADINGS | {"p", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "pre", "figure", "section"}
"""These tags give an article its structure. Other block tags only lay out the page."""
_KINDS_TRACED = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class RunningText(Finding):
    sizes: NDArray[np.int64]
    """For each node, this is how many bytes of running text it is."""
    furniture: dict[int, Furniture]
    """These elements are named as furniture, and do not hold the running text."""

    @classmethod
    def none_on(cls, page: Page) -> "RunningText":
        return cls(sizes=np.zeros(len(page.snapshot), dtype=np.int64), furniture={})

    def share(self, nodes: Nodes) -> float:
        return float(self.sizes[nodes].sum() / max(self.sizes.sum(), 1))


@dataclass
class _Kind:
    paragraphs: list[Paragraph] = field(default_factory=list)
    worth: float = 0.0
    distance: float | None = None
    """So much other text lies between the title and the kind's first paragraph under it."""
    score: float = 0.0

    @property
    def nodes(self) -> Nodes:
        return np.array([node for paragraph in self.paragraphs for node in paragraph.nodes], dtype=np.intp)


def find_running_text(page: Page, title: Nodes, settings: Values, *, is_traced: bool = True) -> RunningText:
    title_at = int(title[0]) if len(title) else -1
    ranked = _ranked_kinds(page, title_at, settings)
    sizes = np.zeros(len(page.snapshot), dtype=np.int64)
    nodes = ranked[0].nodes if ranked else no_nodes()
    if (nodes > title_at).any():
        nodes = nodes[nodes > title_at]
    sizes[nodes] = page.prose[nodes]
    steps = _steps(page, ranked, nodes, title_at, settings) if is_traced else []
    return RunningText(np.flatnonzero(sizes), steps, sizes=sizes, furniture=_furniture_outside(page, sizes))


def _ranked_kinds(page: Page, title_at: int, settings: Values) -> list[_Kind]:
    snapshot = page.snapshot
    numbers, discounts = _classify(page, title_at, settings[IN_FURNITURE])
    short, before_title = settings[SHORT_TEXT], settings[BEFORE_TITLE]
    kinds: dict[int, _Kind] = defaultdict(_Kind)
    passed = 0.0
    for paragraph in page.paragraphs:
        container, first = paragraph.container, paragraph.nodes[0]
        if first == title_at or paragraph.prose * 2 < paragraph.size:
            continue
        kind = kinds[numbers[container]]
        kind.paragraphs.append(paragraph)
        worth = max(paragraph.prose - short, paragraph.prose / 20) * discounts[container]
        if snapshot.tags[container] in HEADINGS or snapshot.style_of[container].white_space == "keep":
            worth /= 4
        if first < title_at:
            worth *= before_title
        elif title_at >= 0:
            # An article starts under its title. Comments and footers start after much other text.
            if kind.distance is None:
                kind.distance = passed
            passed += worth
        kind.worth += worth
    for kind in kinds.values():
        kind.score = kind.worth / (1 + (kind.distance or 0) / settings[FAR])
    return sorted(kinds.values(), key=lambda kind: -kind.score)


def _classify(page: Page, title_at: int, in_furniture: float) -> tuple[list[int], list[float]]:
    """Returns the number of each element's kind, and what its ancestors' names leave of its worth.

    Two nodes are of one kind where the same tags and classes lead down to the layout elements around them.
    Only the elements that hold prose are looked at.
    """
    snapshot, furniture = page.snapshot, page.once(find_furniture)
    kinds, discounts = [0] * len(snapshot), [1.0] * len(snapshot)
    paths: dict[tuple[int, str, str], int] = {}
    parents, tags, styles = snapshot.parents, snapshot.tags, snapshot.style_of
    # The root has no kind of its own.
    holds_prose = totals_inside(page.prose, snapshot.end_array) > page.prose
    for node in holds_prose.nonzero()[0][1:].tolist():
        parent, tag, style = parents[node], tags[node], styles[node]
        kinds[node], discounts[node] = kinds[parent], discounts[parent]
        is_doubted = (node in furniture or style.position == "fixed") and not snapshot.holds(node, title_at)
        if is_doubted:
            is_doubted_twice = discounts[node] < 1 or furniture.get(node) == Furniture.FOOTER
            discounts[node] = in_furniture**2 if is_doubted_twice else in_furniture
        if (tag not in TEXT_TAGS and style.display != "inline") or (is_doubted and tag != "p"):
            first_class = class_names.first_class(snapshot.attribute(node, "class"))
            kinds[node] = paths.setdefault((kinds[parent], tag, first_class), len(paths) + 1)
    return kinds, discounts


def _furniture_outside(page: Page, sizes: NDArray[np.int64]) -> dict[int, Furniture]:
    snapshot, furniture, found = page.snapshot, page.once(find_furniture), {}
    inside = totals_inside(sizes, snapshot.end_array)
    for (node, kind), held in zip(furniture.items(), inside[list(furniture)].tolist(), strict=True):
        # A paragraph such as `p.byline` is of the article's kind, and is furniture all the same.
        if not held or (snapshot.tags[node] == "p" and held * 4 < inside[0]):
            found[node] = kind
    return found


def _steps(page: Page, ranked: list[_Kind], chosen: Nodes, title_at: int, settings: Values) -> list[Step]:
    if not ranked:
        return [Step("kinds", Verdict.NOTED, None, "the page has no paragraphs other than links.")]
    sentence = f"the paragraphs are of {counted(len(ranked), 'kind')}, judging by their tags and classes."
    steps = [Step("kinds", Verdict.NOTED, None, sentence)]
    best = ranked[0]
    for place, kind in reversed(list(enumerate(ranked[:_KINDS_TRACED], 1))):
        opening = quoted(page.flow.pieces[kind.paragraphs[0].nodes[0]], 30)
        size = sum(paragraph.prose for paragraph in kind.paragraphs)
        sentence = f"it has {size:,} bytes in {counted(len(kind.paragraphs), 'paragraph')} from {opening} on"
        discount, test = _main_discount(page, kind, title_at, settings)
        sentence += f", and scores {kind.score:,.0f}{discount}."
        if kind is best:
            steps.append(Step("kinds", Verdict.TAKEN, Span("kind 1", chosen), f"{sentence} That is the best.", test))
        else:
            sentence += f" The best kind scores {best.score:,.0f}."
            steps.append(Step("kinds", Verdict.REFUSED, Span(f"kind {place}", kind.nodes), sentence, test))
    return steps


def _main_discount(page: Page, kind: _Kind, title_at: int, settings: Values) -> tuple[str, Test | None]:
    """Returns a clause on what lowered a kind's score."""
    snapshot, furniture = page.snapshot, page.once(find_furniture)
    for node in snapshot.ancestors(kind.paragraphs[-1].nodes[0]):
        if node in furniture and not snapshot.holds(node, title_at):
            share = settings[IN_FURNITURE]
            return f", as text in {furniture[node].value} counts for less", Test(IN_FURNITURE, share, share)
    if kind.paragraphs[-1].nodes[0] < title_at:
        share = settings[BEFORE_TITLE]
        return f", as text before the title counts for {percent(share)}", Test(BEFORE_TITLE, share, share)
    if kind.distance and kind.score < 0.9 * kind.worth:
        return f", as it starts {kind.distance:,.0f} bytes under the title", Test(FAR, kind.distance, settings[FAR])
    return "", None
