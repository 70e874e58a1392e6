"""Mending puts back what belongs with the body's text, and takes out the controls that stand in it.

A method judges paragraphs by their words. A formula, a line of code or a footnote has too few for that.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.setting import Section, Setting
from blocklens.core.base.trace import Finding, Span, Step, Test, Verdict
from blocklens.core.methods.cleanup import LINE_NUMBERS
from blocklens.core.page.folds import says_read_more
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.footnotes import find_footnotes, links_back
from blocklens.core.signals.listings import find_listings
from blocklens.core.signals.tables import holds_data
from blocklens.core.stage import Context, Stage

SECTION = Section("mend", "Mending")
CODE = SECTION.addition(
    "code",
    "Take a block of code whole where the body has some of it, and short code after its text.",
    title="Take code whole",
)
TABLES = SECTION.addition(
    "tables", "Take a table of data whole, where the body has most of it.", title="Take tables whole"
)
FORMULAS = SECTION.addition("formulas", "Take a formula that stands next to the body's text.", title="Take formulas")
FOLDS = SECTION.addition(
    "folds",
    'Take folded answers and the rest after "read more", and take no folded text twice.',
    title="Take folded text",
)
SUBHEADINGS = SECTION.addition(
    "headings", "Take a heading between two texts of the body, or on the button that opens one.", title="Take headings"
)
QUOTED_POSTS = SECTION.addition(
    "quoted_posts", "Take the words of a social post whose card stands inside the body.", title="Take quoted posts"
)
FOOTNOTES = SECTION.addition("footnotes", "Take the footnotes whose marks are in the body.", title="Take footnotes")
CONTROLS = SECTION.addition(
    "controls",
    'Leave out copy buttons, "read more", and the anchors and edit links of headings.',
    title="Leave out buttons and anchors",
)

Kept = NDArray[np.bool_]
_ANCHOR_SIGN = re.compile(r"[#¶§🔗\ue000-\uf8ff]")
_EDIT_LINK = re.compile(r"editsection|edit-section|section-edit")
_POST_NAME = re.compile(r"(?<![a-z])(tweet|twitter|instagram|bluesky|mastodon|toot)(?![a-z])")
_POST_ADDRESS = re.compile(r"/status(es)?/\d|/profile/[^/]+/post/|/@[^/]+/(post/|\d)")
_EQUATION_NUMBER = re.compile(r"[(（][\w.-]{1,8}[)）]|[.,;]")
# These are in characters.
_SHORTEST_POST = 20
_SHORTEST_REPEAT = 40
_LONGEST_SHORT_CODE = 300


@dataclass(frozen=True)
class _Change:
    verdict: Verdict
    nodes: Iterable[int]
    sentence: str


@dataclass(frozen=True, eq=False)
class Mended(Finding):
    """Each of the steps takes or leaves out one thing."""


def mended(body: Stage[Finding], title: Stage[Finding]) -> Stage[Finding]:
    def mend(context: Context) -> Finding:
        page, found = context.page, context.result(body)
        kept = np.zeros(len(page.snapshot), dtype=bool)
        kept[found.nodes] = True
        is_free = np.ones(len(kept), dtype=bool)
        is_free[context.result(title).nodes] = False
        steps = []
        for switch, find_changes in _MENDS.items():
            for change in find_changes(page, kept) if context[switch] and len(found.nodes) else ():
                nodes, is_taken = np.fromiter(change.nodes, np.intp), change.verdict == Verdict.TAKEN
                nodes = nodes[
                    ~kept[nodes] & is_free[nodes] & (page.flow.lengths[nodes] > 0) if is_taken else kept[nodes]
                ]
                kept[nodes] = is_taken
                if len(nodes):
                    name = "added" if is_taken else "cut"
                    steps.append(
                        Step(name, change.verdict, Span(name, nodes), change.sentence, Test.switched_on(switch))
                    )
        return Mended(np.flatnonzero(kept), steps, confidence=found.confidence)

    return Stage("the mending", mend, role="body", settings=list(_MENDS), uses=[body, title])


def _subtree(page: Page, node: int) -> range:
    return range(node, page.snapshot.ends[node])


def _folds(page: Page, kept: Kept) -> Iterator[_Change]:
    flow = page.flow
    for fold in page.snapshot.unfolded:
        lines = flow.by_paragraph(_subtree(page, fold))
        if page.snapshot.tags[fold] == "details":
            opener, lines = (lines[0][-1], lines[1:]) if lines else (-1, [])
        else:
            opener = flow.text_before(lines[0][0]) if lines else -1
        if opener < 0:
            continue
        texts = [text for line in lines for text in line]
        if flow.pieces[opener].endswith(("?", "？", "؟")) and (kept[opener] or kept[texts].any()):
            question = page.paragraphs[bisect_right(page.paragraphs, opener, key=lambda one: one.nodes[0]) - 1].nodes
            yield _Change(Verdict.TAKEN, question + texts, "it is a question or its folded answer.")
        elif says_read_more(flow.pieces[opener]) and (before := flow.text_before(opener)) >= 0 and kept[before]:
            yield _Change(Verdict.TAKEN, texts, "it is the folded rest of the body's text.")
    yield from _repeats_of_folds(page, kept)


def _repeats_of_folds(page: Page, kept: Kept) -> Iterator[_Change]:
    """A page may show the start of a folded text, or have the text as tabs for one screen and folds for another."""
    snapshot, flow = page.snapshot, page.flow
    folds = [fold for fold in snapshot.unfolded if kept[fold : snapshot.ends[fold]].any()]
    if not folds:
        return
    is_folded = np.zeros(len(kept), dtype=bool)
    for fold in folds:
        is_folded[fold : snapshot.ends[fold]] = True
    seen = {flow.line(one.nodes) for one in page.paragraphs if kept[one.nodes[0]] and not is_folded[one.nodes[0]]}
    for fold in folds:
        whole = flow.line(_subtree(page, fold))
        lines = {flow.line(nodes) for nodes in flow.by_paragraph(_subtree(page, fold))}
        sibling = fold - 1
        while snapshot.parents[sibling] > snapshot.parents[fold]:
            sibling = snapshot.parents[sibling]
        shown = _subtree(page, sibling) if sibling > snapshot.parents[fold] else range(0)
        opening = re.split(r"\.\.\.|…", flow.line(shown))[0].strip()
        if len(whole) >= _SHORTEST_REPEAT and lines <= seen:
            yield _Change(Verdict.REFUSED, _subtree(page, fold), "it is folded, and the body has its text already.")
        elif len(opening) >= _SHORTEST_REPEAT and whole.startswith(opening) and not is_folded[sibling]:
            yield _Change(Verdict.REFUSED, shown, "it is only the start of the folded text after it.")
        seen |= lines


def _code(page: Page, kept: Kept) -> Iterator[_Change]:
    for listing in page.once(find_listings):
        is_short = page.flow.lengths[listing.code].sum() <= _LONGEST_SHORT_CODE
        if kept[listing.code].any() or (is_short and listing.before >= 0 and kept[listing.before]):
            yield _Change(Verdict.TAKEN, listing.code, "it is code that goes with the body's text.")


def _tables(page: Page, kept: Kept) -> Iterator[_Change]:
    snapshot, lengths = page.snapshot, page.flow.lengths

    def length(node: int) -> int:
        return int(lengths[node : snapshot.ends[node]].sum())

    for table in snapshot.with_tag("table"):
        inside = slice(table, snapshot.ends[table])
        is_mostly_kept = length(table) / 2 < lengths[inside][kept[inside]].sum() < length(table)
        is_headed = is_mostly_kept and "th" in snapshot.tags[inside] and "table" not in snapshot.tags[inside][1:]
        if is_headed and holds_data(page, table, length, 0):
            yield _Change(Verdict.TAKEN, _subtree(page, table), "it is in a table that is mostly in the body.")


def _formulas(page: Page, kept: Kept) -> Iterator[_Change]:
    flow = page.flow
    for formula in page.snapshot.formulas:
        before, after = flow.text_before(formula), flow.text_after(formula)
        if kept[formula] or (before >= 0 and kept[before]) or (after >= 0 and kept[after]):
            is_numbered = after >= 0 and _EQUATION_NUMBER.fullmatch(flow.pieces[after])
            nodes = [formula, after] if is_numbered else [formula]
            yield _Change(Verdict.TAKEN, nodes, "it is a formula next to the body's text.")


def _headings(page: Page, kept: Kept) -> Iterator[_Change]:
    flow = page.flow
    for heading in page.snapshot.with_tag(*HEADINGS):
        before, after = flow.text_before(flow.text_after(heading)), flow.text_after(page.snapshot.ends[heading] - 1)
        # A heading that is a link leads to another story.
        is_plain = not flow.link_lengths[heading : page.snapshot.ends[heading]].any()
        if not is_plain or min(before, after) < 0 or not kept[after]:
            continue
        is_in_button = page.snapshot.tags[page.snapshot.parents[flow.text_before(after)]] == "button"
        if kept[before] or is_in_button:
            yield _Change(Verdict.TAKEN, _subtree(page, heading), "it heads a part of the body.")


def _quoted_posts(page: Page, kept: Kept) -> Iterator[_Change]:
    """A post's card is one link, so a method takes it for a link to further reading."""
    snapshot, flow = page.snapshot, page.flow
    for link in {flow.links[text] for text in np.flatnonzero(flow.link_lengths >= _SHORTEST_POST).tolist()}:
        card = snapshot.parents[link]
        is_named = _POST_NAME.search(f"{page.names[link]} {page.names[card]}")
        if not (is_named or _POST_ADDRESS.search(snapshot.attribute(link, "href"))):
            continue
        for lines in (flow.by_paragraph(_subtree(page, box)) for box in (link, card)):
            before, after = flow.text_before(lines[0][0]), flow.text_after(lines[-1][-1])
            if len(lines) > 1 and min(before, after) >= 0 and kept[before] and kept[after]:
                longest = max(lines, key=lambda line: int(page.sizes[line].sum()))
                yield _Change(Verdict.TAKEN, longest, "it is a post that the body quotes.")


def _footnotes(page: Page, kept: Kept) -> Iterator[_Change]:
    for footnote in page.once(find_footnotes):
        if footnote.note is not None and kept[footnote.mark : page.snapshot.ends[footnote.mark]].any():
            back = {node for link in links_back(page, footnote.note) for node in _subtree(page, link)}
            words = [node for node in _subtree(page, footnote.note) if node not in back]
            yield _Change(Verdict.TAKEN, words, "it is a footnote whose mark is in the body.")
            yield _Change(Verdict.REFUSED, sorted(back), "it only links from a footnote back to the text.")


def _line_numbers(page: Page, _: Kept) -> Iterator[_Change]:
    for listing in page.once(find_listings):
        yield _Change(Verdict.REFUSED, listing.numbers, "it only numbers the lines of code.")


def _controls(page: Page, kept: Kept) -> Iterator[_Change]:
    snapshot, flow = page.snapshot, page.flow
    for listing in page.once(find_listings):
        yield _Change(Verdict.REFUSED, listing.buttons, "it is a button or a label on a block of code.")
    for text in np.flatnonzero(kept & (flow.lengths > 0) & (flow.lengths < 20)).tolist():
        link, parent = flow.links[text], snapshot.parents[text]
        is_heading = snapshot.tags[flow.containers[text]] in (*HEADINGS, "dt")
        is_own_link = link >= 0 and snapshot.attribute(link, "href").startswith("#") and flow.pieces[text] != "#"
        if snapshot.tags[parent] == "button" and flow.pieces[text].lower().startswith("copy"):
            yield _Change(Verdict.REFUSED, [text], "it is a button for copying.")
        elif link >= 0 and (is_heading or is_own_link) and _ANCHOR_SIGN.fullmatch(flow.text(_subtree(page, link))):
            yield _Change(Verdict.REFUSED, [text], "it is only a heading's anchor.")
        elif link >= 0 and flow.pieces[text].startswith("↩"):
            yield _Change(Verdict.REFUSED, [text], "it only links from a footnote back to the text.")
        elif link >= 0 and _EDIT_LINK.search(page.names[box := snapshot.parents[link]]):
            yield _Change(Verdict.REFUSED, _subtree(page, box), "it is a link for editing the page.")
        elif snapshot.unfolded and says_read_more(flow.pieces[text]) and _is_switch(page, text, parent):
            yield _Change(Verdict.REFUSED, [text], "it only opens folded text.")


def _is_switch(page: Page, text: int, parent: int) -> bool:
    snapshot, link = page.snapshot, page.flow.links[text]
    is_alone = snapshot.ends[parent] == parent + 2 and len(page.flow.pieces[text].split()) <= 2
    return is_alone and (link < 0 or snapshot.attribute(link, "href").startswith(("#", "javascript")))


_MENDS: dict[Setting[bool], Callable[[Page, Kept], Iterator[_Change]]] = {
    FOLDS: _folds,
    CODE: _code,
    TABLES: _tables,
    FORMULAS: _formulas,
    SUBHEADINGS: _headings,
    QUOTED_POSTS: _quoted_posts,
    FOOTNOTES: _footnotes,
    LINE_NUMBERS: _line_numbers,
    CONTROLS: _controls,
}
