"""The marks on a page that has no content, or shows only a part of it."""

from collections.abc import Iterator

import numpy as np

from blocklens.core.kinds.clues import own_nodes, own_sentences
from blocklens.core.kinds.guess import guess_kind
from blocklens.core.kinds.next_page import find_next_page
from blocklens.core.kinds.paywall import find_paywall
from blocklens.core.kinds.stage import NOUNS
from blocklens.core.kinds.unshown import declared_article, is_in_script_data
from blocklens.core.methods.policy.mark import Landmarks, Marked, inside


def error_or_wall(on: Landmarks) -> Iterator[Marked]:
    if (guess := on.page.once(guess_kind)).is_failure:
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
