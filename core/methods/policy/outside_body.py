"""The marks of what is no part of an article, though a method may take it for one."""

import re
from collections.abc import Iterator

import numpy as np

from blocklens.core.base.nodes import totals_before
from blocklens.core.base.wording import percent
from blocklens.core.methods.policy.mark import Landmarks, Marked, inside
from blocklens.core.page import class_names
from blocklens.core.page.folds import says_read_more
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.footnotes import find_footnotes, links_back
from blocklens.core.signals.furniture import Furniture
from blocklens.core.signals.listings import find_listings
from blocklens.core.signals.metadata import declares_article
from blocklens.core.signals.next_articles import find_next_articles
from blocklens.core.signals.read_also import find_read_also
from blocklens.core.signals.tables import data_tables_among

_MOST_CAPTION_PARAGRAPHS = 3
_BOXES = ("div", "section", "ul", "ol", "header", "article", "center")
_ANCHOR_SIGN = re.compile(r"[#¶§🔗\ue000-\uf8ff]")
_EDIT_ADDRESS = re.compile(r"(?:action|do|cmd)=edit(?!.*redlink)|/_?edit(?:[/?#]|$)")
_EDIT_WORDS = ("edit", "bearbeiten", "modifier", "editar", "modifica", "править", "编辑", "編集")
_FEWEST_TEASERS, _LONGEST_TEASER = 3, 600
_FEWEST_ROWS = 3
_LINK_BACK = "it only links from a footnote back to the text."
# These are in characters.
_LONGEST_CONTROL = 19
_LONGEST_SCRIPT_NOTICE = 400
# These are in bytes.
_SHORTEST_HEADLINE = 20
_SHORTEST_SENTENCE = 80
_LONGEST_EDIT_LINE = 60


def title(on: Landmarks) -> Iterator[Marked]:
    page = on.page
    for texts in page.flow.by_paragraph(on.title.tolist()):
        paragraph = page.paragraphs[page.flow.paragraphs[texts[0]] - 1]
        # A title may be only the bold start of a paragraph.
        is_whole_line = paragraph.size < 2 * page.sizes[on.title].sum()
        yield Marked(paragraph.nodes if is_whole_line else texts, "it is the title.")


def keyword_list(on: Landmarks) -> Iterator[Marked]:
    yield Marked(on.keywords, "it is the list of keywords.")


def above_title(on: Landmarks) -> Iterator[Marked]:
    if len(on.title) and not on.running_text.sizes[: on.title[0]].any():
        yield Marked(range(on.title[0]), "it comes before the title.")


def furniture(on: Landmarks) -> Iterator[Marked]:
    for node, kind in on.running_text.furniture.items():
        yield Marked(inside(on.page, node), kind.reason)


def comments(on: Landmarks) -> Iterator[Marked]:
    """Only those on an article. On a page of discussion, what the markup calls comments is the content."""
    if (declares_article(on.page) or _article_with_title(on) >= 0) and not on.discussion.is_thread:
        for node in _furniture_of_kind(on, Furniture.COMMENTS):
            yield Marked(inside(on.page, node), Furniture.COMMENTS.reason)


def _furniture_of_kind(on: Landmarks, *kinds: Furniture) -> list[int]:
    return on.touching([node for node, kind in on.running_text.furniture.items() if kind in kinds])


def listed_comment(on: Landmarks) -> Iterator[Marked]:
    """What the result lists as a comment is never in its body too."""
    for comment in on.discussion.comments:
        yield Marked(comment.frame, f"it belongs to {comment.name}.")


def footer(on: Landmarks) -> Iterator[Marked]:
    """An article may have a footer of its own. So may a post, with the replies to it inside."""
    page = on.page
    for node in _furniture_of_kind(on, Furniture.FOOTER):
        if all(page.snapshot.nearest(tag, node) < 0 for tag in ("article", "main")):
            nodes = sorted(set(inside(page, node)).difference(on.discussion.nodes.tolist()))
            yield Marked(nodes, Furniture.FOOTER.reason, [_sentences(page, range(node))])


def _article_with_title(on: Landmarks) -> int:
    """Returns the `article` element around the title, or -1."""
    return on.page.snapshot.nearest("article", int(on.title[0])) if len(on.title) else -1


def _sentences(page: Page, part: range) -> list[int]:
    """Returns the first text of each paragraph there that is long enough for a sentence."""
    return [one.nodes[0] for one in page.paragraphs if one.prose >= _SHORTEST_SENTENCE and one.nodes[0] in part]


def script_notice(on: Landmarks) -> Iterator[Marked]:
    """Some forums keep a whole thread in `noscript`, so the tag alone says nothing."""
    for node in on.touching(on.page.snapshot.with_tag("noscript")):
        text = on.page.flow.text(inside(on.page, node))
        if len(text) < _LONGEST_SCRIPT_NOTICE and "javascript" in text.lower():
            yield Marked(inside(on.page, node), "it only asks for scripts to be switched on.")


def fixed_layer(on: Landmarks) -> Iterator[Marked]:
    snapshot = on.page.snapshot
    is_fixed = np.array([style.position == "fixed" for style in snapshot.styles])
    for node in on.touching(np.flatnonzero(is_fixed.take(snapshot.style_ids)).tolist()) if is_fixed.any() else ():
        if snapshot.ends[node] > node + 1 and not _holds_the_article(on, node):
            yield Marked(inside(on.page, node), "it is a dialog or a bar that floats over the page.")


def caption(on: Landmarks) -> Iterator[Marked]:
    """A caption has few paragraphs. "credit" is also a word in the class names of a page about credit cards."""
    page = on.page
    named = page.named(class_names.CAPTION)
    for node in on.touching(sorted({*named, *page.snapshot.with_tag("figcaption")})):
        paragraphs = page.flow.by_paragraph(inside(page, node))
        if len(paragraphs) <= _MOST_CAPTION_PARAGRAPHS and not _holds_the_article(on, node):
            yield Marked([text for texts in paragraphs for text in texts], "it is a picture's caption or credit.")


def _holds_the_article(on: Landmarks, element: int) -> bool:
    return on.running_text.share(on.page.snapshot.subtree(element)) >= 0.25


def box_of_links(on: Landmarks) -> Iterator[Marked]:
    """A box has no running text. Tables of data and the inner parts of lists are full of links too, and are none."""
    page, snapshot = on.page, on.page.snapshot
    sizes, prose, running = map(totals_before, (page.sizes, page.prose, on.running_text.sizes))
    tables = data_tables_among(page, snapshot.with_tag("table"))
    for node in snapshot.with_tag(*_BOXES):
        end = snapshot.ends[node]
        size = sizes[end] - sizes[node]
        in_links = size - (prose[end] - prose[node])
        if not in_links or running[end] > running[node] or snapshot.tags[snapshot.parents[node]] in ("td", "li"):
            continue
        if not any(node < table < end for table in tables):
            reason = f"{percent(in_links / size)} of its text is in links."
            yield Marked(inside(page, node), reason, share=in_links / size)


def later_article(on: Landmarks) -> Iterator[Marked]:
    if not len(on.title) or on.discussion.is_thread:
        return
    for article in filter(on.touches, find_next_articles(on.page, int(on.title[0]))):
        own_text = _sentences(on.page, range(on.title[0] + 1, article.start))
        yield Marked(article, "it is another article, below the page's own.", [own_text])


def read_also(on: Landmarks) -> Iterator[Marked]:
    """In a thread, such a link is part of what a member wrote."""
    for texts in () if on.discussion.is_thread else find_read_also(on.page, on.lines()):
        yield Marked(texts, "it only points to another story.")


def teasers(on: Landmarks) -> Iterator[Marked]:
    """Under a short article, a list of linked headlines with summaries can pass for the page's content.

    Only what the page declares tells it from a listing with an introduction.
    """
    page, snapshot = on.page, on.page.snapshot
    if not declares_article(page) or not len(on.title):
        return
    own = _article_with_title(on)
    end_of_article = snapshot.ends[own] if own >= 0 else len(snapshot)
    lists: dict[int, set[int]] = {}
    headlines = [one for one in snapshot.with_tag(*HEADINGS) if one > on.title[0] and _is_linked_headline(page, one)]
    if len(headlines) < _FEWEST_TEASERS:
        return
    sizes, prose = totals_before(page.sizes), totals_before(page.prose)
    for item in (_teaser_around(page, heading, prose) for heading in headlines):
        if item >= end_of_article or sizes[snapshot.ends[item]] - sizes[item] < _LONGEST_TEASER:
            lists.setdefault(snapshot.parents[item], set()).add(item)
    for items in (items for items in lists.values() if len(items) >= _FEWEST_TEASERS and on.touching(items)):
        nodes = [node for item in sorted(items) for node in inside(page, item)]
        if nodes[0] >= end_of_article or not np.delete(on.running_text.sizes, nodes)[nodes[0] :].any():
            article = _sentences(page, range(on.title[0] + 1, min(nodes[0], end_of_article)))
            yield Marked(nodes, "it is a teaser for another page, below the article.", [article])


def _is_linked_headline(page: Page, heading: int) -> bool:
    words = slice(heading, page.snapshot.ends[heading])
    return not any(page.prose[words].tolist()) and sum(page.sizes[words].tolist()) >= _SHORTEST_HEADLINE


def _teaser_around(page: Page, heading: int, prose_before: list[int]) -> int:
    """Returns the nearest element that has a summary too, with any wrappers that add no more of it."""
    item, summary = 0, 0
    for node in page.snapshot.ancestors(heading):
        prose = prose_before[page.snapshot.ends[node]] - prose_before[node]
        if summary and prose > summary:
            break
        item, summary = node, prose
    return item


def navigation_box(on: Landmarks) -> Iterator[Marked]:
    """Those outside the main part that has the title, and a wiki's navigation boxes wherever they are."""
    page, snapshot = on.page, on.page.snapshot
    found = page.named(class_names.NAVIGATION_BOX)
    around = list(snapshot.ancestors(int(on.title[0]))) if len(on.title) else []
    main = next((one for one in around if "main" in (snapshot.tags[one], snapshot.attribute(one, "role"))), 0)
    beside = [box for box in snapshot.children(snapshot.parents[main]) if box != main] if main else []
    for box in on.touching(beside):
        part = slice(box, snapshot.ends[box])
        if page.prose[part].sum() <= 0.3 * page.sizes[part].sum() and len(set(page.flow.links[part]) - {-1}) >= 3:
            found.append(box)
    for node in found:
        yield Marked(inside(page, node), "it is a box of links to other pages.")


def line_numbers(on: Landmarks) -> Iterator[Marked]:
    for listing in on.page.once(find_listings):
        yield Marked(listing.numbers, "it only numbers the lines of code.")


def sign_up_box(on: Landmarks) -> Iterator[Marked]:
    page = on.page
    for node in _furniture_of_kind(on, Furniture.SIGN_UP, Furniture.ADVERT):
        if "input" in page.snapshot.tags[node : page.snapshot.ends[node]]:
            yield Marked(inside(page, node), "it is a box that asks the reader to sign up.")


def row_of_buttons(on: Landmarks) -> Iterator[Marked]:
    """A line such as "Share, Copy link" stands under each item, and its links lead nowhere off the page."""
    page, flow = on.page, on.page.flow

    def is_row(line: Paragraph) -> bool:
        return not line.prose and all(_stays_on_page(page, flow.links[text]) for text in line.nodes)

    if not any(map(is_row, on.lines().values())):
        return
    rows: dict[str, list[list[int]]] = {}
    for line in filter(is_row, page.paragraphs):
        rows.setdefault(flow.line(line.nodes), []).append(line.nodes)
    for alike in rows.values():
        for nodes in alike if len(alike) >= _FEWEST_ROWS else ():
            yield Marked(nodes, "it is a row of buttons that the page repeats.")


def control(on: Landmarks) -> Iterator[Marked]:
    page, snapshot, flow = on.page, on.page.snapshot, on.page.flow
    for listing in page.once(find_listings):
        yield Marked(listing.buttons, "it is a button or a label on a block of code.")
    for footnote in page.once(find_footnotes):
        for link in links_back(page, footnote.note) if footnote.note is not None else ():
            yield Marked(inside(page, link), _LINK_BACK)
    texts = (text for line in on.lines().values() for text in line.nodes)
    for text in [text for text in texts if len(flow.pieces[text]) <= _LONGEST_CONTROL]:
        link, piece = flow.links[text], flow.pieces[text]
        if snapshot.tags[snapshot.parents[text]] == "button" and piece.lower().startswith("copy"):
            yield Marked([text], "it is a button for copying.")
        elif link >= 0 and _ANCHOR_SIGN.fullmatch(piece) and _is_anchor(page, text):
            yield Marked([text], "it is only a heading's anchor.")
        elif link >= 0 and piece.startswith("↩"):
            yield Marked([text], _LINK_BACK)
        elif snapshot.unfolded and says_read_more(piece) and _is_switch(page, text):
            yield Marked([text], "it only opens folded text.")


def edit_link(on: Landmarks) -> Iterator[Marked]:
    """A wiki has one in each heading's line, or just under it, often in brackets."""
    page, snapshot, flow = on.page, on.page.snapshot, on.page.flow
    for number, line in on.lines().items():
        is_heading = snapshot.tags[line.container] in HEADINGS
        if line.prose > _LONGEST_CONTROL and not is_heading:
            continue
        follows_heading = snapshot.tags[page.paragraphs[number - 1].container] in HEADINGS
        by_address = line.prose > 0 if is_heading else follows_heading and line.size < _LONGEST_EDIT_LINE
        if links := [text for text in line.nodes if _edits_page(page, text, by_address=by_address)]:
            brackets = [text for text in line.nodes if not flow.pieces[text].strip("[]()|· ")]
            yield Marked(sorted({*links, *brackets}), "it is a link for editing the page.")


def _edits_page(page: Page, text: int, *, by_address: bool) -> bool:
    snapshot, link = page.snapshot, page.flow.links[text]
    if link < 0:
        is_button = by_address and snapshot.tags[snapshot.parents[text]] == "button"
        return is_button and page.flow.pieces[text].lower() in _EDIT_WORDS
    if by_address and _EDIT_ADDRESS.search(snapshot.attribute(link, "href")):
        return True
    return class_names.EDIT_LINK.search(f"{page.names[link]} {page.names[snapshot.parents[link]]}") is not None


def _is_anchor(page: Page, text: int) -> bool:
    snapshot, flow, link = page.snapshot, page.flow, page.flow.links[text]
    is_in_heading = snapshot.tags[flow.containers[text]] in (*HEADINGS, "dt")
    stays_on_page = snapshot.attribute(link, "href").startswith("#") and flow.pieces[text] != "#"
    return (is_in_heading or stays_on_page) and flow.text(inside(page, link)) == flow.pieces[text]


def _is_switch(page: Page, text: int) -> bool:
    snapshot, link, parent = page.snapshot, page.flow.links[text], page.snapshot.parents[text]
    is_alone = snapshot.ends[parent] == parent + 2 and len(page.flow.pieces[text].split()) <= 2
    return is_alone and (link < 0 or _stays_on_page(page, link))


def _stays_on_page(page: Page, link: int) -> bool:
    return page.snapshot.attribute(link, "href").startswith(("#", "javascript"))
