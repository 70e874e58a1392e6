"""Posts from social networks that an article embeds: as a network's own `blockquote`, or as a card that is one link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blocklens.core.page import class_names
from blocklens.core.page.page import Page

_POST_ADDRESS = re.compile(r"/status(es)?/\d|/profile/[^/]+/post/|/@[^/]+/(post/|\d)|//t\.me/\w+/\d")
# The networks add lines such as "— Al (@al) May 1", "View this post on Instagram" and the name of a video's music.
_NETWORKS_LINE = re.compile(r"^[—–♬]|\(@[\w.]+\)|^.{0,40}\b(?:Instagram|Threads|Mastodon)\b.{0,20}$")
_SHORTEST_POST = 20
"""It is in bytes."""


@dataclass(frozen=True)
class EmbeddedPost:
    words: list[int]
    """These texts are what its writer wrote."""
    texts: list[int]
    """These are all of its texts, with the writer's name and the day."""
    is_quotation: bool
    """It is otherwise a linked card, as a teaser may be too."""


def find_embedded_posts(page: Page) -> list[EmbeddedPost]:
    quotations = list(_quotations(page))
    taken = {text for post in quotations for text in post.texts}
    return quotations + [card for card in _cards(page) if card.words[0] not in taken]


def in_embedded_post(page: Page) -> NDArray[np.bool_]:
    """Tell for each paragraph whether it has the words of an embedded post."""
    words = [text for post in page.once(find_embedded_posts) for text in post.words]
    return np.isin([paragraph.nodes[0] for paragraph in page.paragraphs], words)


def _quotations(page: Page) -> Iterator[EmbeddedPost]:
    snapshot, flow = page.snapshot, page.flow
    for node in snapshot.with_tag("blockquote"):
        lines = flow.by_paragraph(range(node, snapshot.ends[node]))
        if not lines:
            continue
        ends_in_address = _POST_ADDRESS.search(snapshot.attribute(max(flow.links[lines[-1][-1]], 0), "href"))
        if not (ends_in_address or class_names.EMBEDDED_POST.search(page.names[node])):
            continue
        # The last line credits the writer, with a link.
        has_credit = len(lines) > 1 and any(flow.links[text] >= 0 for text in lines[-1])
        own = [line for line in (lines[:-1] if has_credit else lines) if not _NETWORKS_LINE.search(flow.line(line))]
        words = [text for line in own if " " in flow.line(line) or page.prose[line].any() for text in line]
        if words and (len(lines) > 1 or page.prose[words].any()):
            yield EmbeddedPost(words, [text for line in lines for text in line], is_quotation=True)


def _cards(page: Page) -> Iterator[EmbeddedPost]:
    snapshot, flow = page.snapshot, page.flow
    for link in sorted({flow.links[text] for text in np.flatnonzero(flow.link_lengths >= _SHORTEST_POST).tolist()}):
        card = snapshot.parents[link]
        is_named = class_names.EMBEDDED_POST.search(f"{page.names[link]} {page.names[card]}")
        if not (is_named or _POST_ADDRESS.search(snapshot.attribute(link, "href"))):
            continue
        for lines in (flow.by_paragraph(range(box, snapshot.ends[box])) for box in (link, card)):
            longest = max(lines, key=lambda line: int(page.sizes[line].sum()))
            if len(lines) > 1 and not _NETWORKS_LINE.search(flow.line(longest)):
                yield EmbeddedPost(longest, [text for line in lines for text in line], is_quotation=False)
