"""The marks of what goes with an article's text. It has too few words, or too many links, for a method to judge."""

import re
from collections.abc import Iterator

from blocklens.core.methods.policy.mark import Landmarks, Marked, inside
from blocklens.core.page.folds import says_read_more
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.embedded_posts import find_embedded_posts
from blocklens.core.signals.footnotes import find_footnotes
from blocklens.core.signals.listings import find_listings
from blocklens.core.signals.posts.forum_signs import ForumSigns
from blocklens.core.signals.recipes import find_recipe
from blocklens.core.signals.tables import data_tables_among

_EQUATION_NUMBER = re.compile(r"[(（][\w.-]{1,8}[)）]|[.,;]")
_LONGEST_SHORT_CODE = 300
"""It is in characters."""
_LONGEST_SHORT_POST = 300
"""It is in bytes."""


def folded_text(on: Landmarks) -> Iterator[Marked]:
    page, flow = on.page, on.page.flow
    for fold in page.snapshot.unfolded:
        lines = flow.by_paragraph(inside(page, fold))
        if page.snapshot.tags[fold] == "details":
            opener, lines = (lines[0][-1], lines[1:]) if lines else (-1, [])
        else:
            opener = flow.text_before(lines[0][0]) if lines else -1
        if opener < 0:
            continue
        texts = [text for line in lines for text in line]
        if flow.pieces[opener].endswith(("?", "？", "؟")):
            question = page.paragraphs[flow.paragraphs[opener] - 1].nodes
            yield Marked(question + texts, "it is a question or its folded answer.", [[opener, *texts]])
        elif says_read_more(flow.pieces[opener]):
            yield Marked(texts, "it is the rest of the body, which was folded away.", [[flow.text_before(opener)]])


def code(on: Landmarks) -> Iterator[Marked]:
    for listing in on.page.once(find_listings):
        is_short = on.page.flow.lengths[listing.code].sum() <= _LONGEST_SHORT_CODE
        beside = [*listing.code, listing.before] if is_short else listing.code
        yield Marked(listing.code, "it is code that goes with the body's text.", [beside])


def data_table(on: Landmarks) -> Iterator[Marked]:
    """A forum lays its posts out in tables that have headings too."""
    tables = [] if on.discussion.is_thread else on.touching(on.page.snapshot.with_tag("table"))
    for table in data_tables_among(on.page, tables):
        yield Marked(inside(on.page, table), "it is in a table that is mostly in the body.")


def plain_list(on: Landmarks) -> Iterator[Marked]:
    """A plain list has one line for each item."""
    page, snapshot = on.page, on.page.snapshot
    for node in on.touching(snapshot.with_tag("ul", "ol")):
        lines = set(page.flow.paragraphs[node : snapshot.ends[node]]) - {0}
        if 1 < len(lines) <= sum(snapshot.tags[one] == "li" for one in snapshot.children(node)):
            yield Marked(inside(page, node), "a list is kept whole, so it follows most of the other items.")


def formula(on: Landmarks) -> Iterator[Marked]:
    flow = on.page.flow
    for node in on.page.snapshot.formulas:
        before, after = flow.text_before(node), flow.text_after(node)
        is_numbered = after >= 0 and _EQUATION_NUMBER.fullmatch(flow.pieces[after])
        nodes = [node, after] if is_numbered else [node]
        yield Marked(nodes, "it is a formula next to the body's text.", [[before, node, after]])


def heading(on: Landmarks) -> Iterator[Marked]:
    page, snapshot, flow = on.page, on.page.snapshot, on.page.flow
    for node in snapshot.with_tag(*HEADINGS):
        before, after = flow.text_before(flow.text_after(node)), flow.text_after(snapshot.ends[node] - 1)
        if min(before, after) < 0:
            continue
        # An edit link may share the heading's line.
        if flow.paragraphs[after] == flow.paragraphs[flow.text_before(after)]:
            after = flow.text_after(page.paragraphs[flow.paragraphs[after] - 1].nodes[-1])
        # A heading that is a link leads to another story.
        if not on.touches([after]) or flow.link_lengths[node : snapshot.ends[node]].any():
            continue
        is_in_button = snapshot.tags[snapshot.parents[flow.text_before(after)]] == "button"
        needs = [[after]] if is_in_button else [[before], [after]]
        yield Marked(inside(page, node), "it is a heading inside the body.", needs)


def embedded_post(on: Landmarks) -> Iterator[Marked]:
    """A method takes a post for a sharing bar by its names, or for further reading by its links."""
    flow, words_before = on.page.flow, dict[int, int]()
    for post in find_embedded_posts(on.page, on.span()):
        before, after = flow.text_before(post.texts[0]), flow.text_after(post.texts[-1])
        # In a run of posts, each goes with the words of the one before.
        words_before[post.texts[-1]] = post.words[0]
        beside = [[before, words_before.get(before, -1), after]] if post.is_quotation else [[before], [after]]
        yield Marked(post.words, "it is a post that the body quotes.", beside)


def short_post(on: Landmarks) -> Iterator[Marked]:
    """Beside its comments, a post of a sentence or two looks like a notice."""
    page, comments = on.page, on.discussion.comments
    if not (comments and len(on.title)):
        return
    between = page.flow.by_paragraph(range(on.title[-1] + 1, comments[0].frame.start))
    sentences = [line for line in between if page.flow.pieces[line[-1]].endswith(tuple(".!?。！？"))]
    if sum(page.prose[line].sum() for line in between) < _LONGEST_SHORT_POST:
        for line in sentences[:1]:
            if page.prose[line].any() and not page.once(ForumSigns).is_in_comments(line[0]):
                yield Marked(line, "it is the short post that the comments are on.")


def recipe(on: Landmarks) -> Iterator[Marked]:
    yield Marked(on.page.once(find_recipe), "it is one of a recipe's ingredients or steps.")


def footnote(on: Landmarks) -> Iterator[Marked]:
    for one in on.page.once(find_footnotes):
        if one.note is not None:
            reason = "it is a footnote that the body refers to."
            yield Marked(inside(on.page, one.note), reason, [inside(on.page, one.mark)])
