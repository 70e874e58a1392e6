"""The marks on a page that has no content, or shows only a part of it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from blocklens.core.kinds.clues import own_nodes, own_sentences
from blocklens.core.kinds.guess import guess_kind
from blocklens.core.kinds.next_page import find_next_page
from blocklens.core.kinds.paywall import find_paywall
from blocklens.core.kinds.stage import NOUNS
from blocklens.core.kinds.unshown import declared_article, is_in_script_data
from blocklens.core.methods.policy.mark import Landmarks, Marked, inside
from blocklens.core.page.class_names import first_class
from blocklens.core.page.page import Paragraph

_FEWEST_ENTRIES = 5
_SHORTEST_ENTRY = 15
"""It is in bytes. A shorter link is a button or a name."""
_LEVELS_ALIKE = 4


def entries_of_listing(on: Landmarks) -> Iterator[Marked]:
    """A bare list of headlines reads like a menu to the model. The entries are the largest set of like links."""
    page, snapshot = on.page, on.page.snapshot
    if page.once(guess_kind).kind != "listing":
        return
    is_own, start = page.once(own_nodes), on.title[0] if len(on.title) else 0
    alike = defaultdict[tuple[str, ...], list[Paragraph]](list)
    for line in page.paragraphs:
        if line.nodes[0] > start and is_own[line.nodes[0]] and line.size >= max(_SHORTEST_ENTRY, 2 * line.prose):
            around = islice(snapshot.ancestors(line.nodes[0]), _LEVELS_ALIKE)
            markup = (f"{snapshot.tags[node]}.{first_class(snapshot.attribute(node, 'class'))}" for node in around)
            alike[tuple(markup)].append(line)
    if lists := [lines for lines in alike.values() if len(lines) >= _FEWEST_ENTRIES]:
        entries = max(lists, key=lambda lines: sum(line.size for line in lines))
        yield Marked([node for line in entries for node in line.nodes], "it is one of the entries that the page lists.")


def error_or_wall(on: Landmarks) -> Iterator[Marked]:
    if (guess := on.page.once(guess_kind)).is_sure_failure:
        yield Marked(inside(on.page, 0), f"the page looks like {NOUNS[guess.kind]}.")


def teaser_of_paid_article(on: Landmarks) -> Iterator[Marked]:
    """Beside a long offer, the model may take the article's first lines for a summary."""
    if (paywall := on.page.once(find_paywall)) and paywall.teaser:
        yield Marked(paywall.teaser, "it is all that the paywall shows of the article.")


def paywall_offer(on: Landmarks) -> Iterator[Marked]:
    if (paywall := on.page.once(find_paywall)) and paywall.offer:
        yield Marked(paywall.offer, "it is a paywall's offer.")


def around_paid_article(on: Landmarks) -> Iterator[Marked]:
    """Where the article is only a line or two, the model may turn to a sidebar."""
    if on.page.once(find_paywall):
        frame = np.flatnonzero(~on.page.once(own_nodes)).tolist()
        yield Marked(frame, "it only surrounds an article that a paywall has cut short.")


def link_to_next_page(on: Landmarks) -> Iterator[Marked]:
    page = on.page
    if (following := page.once(find_next_page)) and following.link >= 0:
        for texts in page.flow.by_paragraph(inside(page, following.link)):
            if (line := page.paragraphs[page.flow.paragraphs[texts[0]] - 1]).prose <= line.size / 2:
                yield Marked(line.nodes, "it leads to the next page.")


def around_declared_article(on: Landmarks) -> Iterator[Marked]:
    if on.page.once(declared_article):
        yield Marked(inside(on.page, 0), "the page does not show its article, which is read from its JSON-LD instead.")


def around_script_data(on: Landmarks) -> Iterator[Marked]:
    page = on.page
    if page.once(is_in_script_data):
        own = set(np.flatnonzero(page.once(own_nodes)).tolist())
        if page.once(guess_kind).kind == "article":
            # A short line in an article's empty frame says only that it is loading.
            own = {node for paragraph in page.once(own_sentences) for node in paragraph.nodes}
        others = [node for node in inside(page, 0) if node not in own]
        yield Marked(others, "it only surrounds the content, which is in the data of the page's scripts.")
